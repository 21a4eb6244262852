//! A rule, and the macro that declares one.

use magus_policy::RuleSpec;

use crate::{Call, Example, Facts, Finding, Scope, Setting};

/// One rule of the guard. [`rule!`](crate::rule) declares it.
#[derive(Debug)]
pub struct Rule {
    /// The name that verdicts and policy files use.
    pub name: &'static str,
    /// Its setting when no policy names it.
    pub default: Setting,
    /// Where it applies.
    pub scope: Scope,
    /// What its check costs.
    pub cost: Cost,
    /// Its doc comment, a line at a time.
    pub doc: &'static [&'static str],
    /// Finds what the rule is about in a call. The engine reports the strictest finding that the
    /// caller has not heard yet.
    pub check: fn(&Call, &dyn Facts) -> Vec<Finding>,
}

/// What a rule's check costs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cost {
    /// It looks at the call and at a few files.
    Cheap,
    /// It may scan a repository. A host lets a call through when its hook times out, so such a rule
    /// runs last, and only when nothing has denied.
    Scan,
}

impl Rule {
    /// What policy needs to know of it.
    pub const fn spec(&self) -> RuleSpec {
        RuleSpec { name: self.name, default: self.default, scope: self.scope }
    }

    /// What it finds in a call. House style does not reach into the shell scripts that a call runs.
    pub fn findings(&self, call: &Call, facts: &dyn Facts) -> Vec<Finding> {
        match self.scope {
            Scope::Everywhere => (self.check)(call, facts),
            Scope::Workspace => (self.check)(call.as_typed(), facts),
        }
    }

    /// What it catches: the first paragraph of its doc comment.
    pub fn catches(&self) -> String {
        self.lines().take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
    }

    /// Its reasoning: the section "Why" of its doc comment, with each paragraph on one line.
    pub fn why(&self) -> String {
        let section = self.lines().skip_while(|line| *line != "## Why").skip(1);
        let lines: Vec<_> = section.take_while(|line| !line.starts_with("## ")).collect();
        let paragraphs = lines.split(|line| line.is_empty()).filter(|it| !it.is_empty());
        paragraphs.map(|lines| lines.join(" ")).collect::<Vec<_>>().join("\n\n")
    }

    /// The examples in its doc comment.
    pub fn examples(&self) -> Vec<Example> {
        let mut lines = self.lines();
        let mut examples = Vec::new();
        while let Some(line) = lines.next() {
            examples.extend(Example::read_fence(line, &mut lines).unwrap_or_default());
        }
        examples
    }

    pub(crate) fn lines(&self) -> impl Iterator<Item = &'static str> {
        self.doc.iter().map(|line| line.strip_prefix(' ').unwrap_or(line))
    }
}

/// Declares `pub static RULE`, whose doc comment is the one source of the rule's page.
///
/// The comment's first paragraph says what the rule catches and its section `## Why` gives the
/// reasoning. `check` returns an `Option` or a `Vec` of findings. A rule that may scan a repository
/// adds `cost: Scan` after its scope.
///
/// [`Example`] describes the fences that are executed. Under `cfg(test)` the macro adds the test
/// that does so, which needs `magus-rule-test` as a dev-dependency.
#[macro_export]
macro_rules! rule {
    (
        $(#[doc = $doc:literal])+
        name: $name:literal,
        default: $default:ident,
        scope: $scope:ident,
        $(cost: $cost:ident,)?
        check: $check:path $(,)?
    ) => {
        $(#[doc = $doc])+
        pub static RULE: $crate::Rule = $crate::Rule {
            name: $name,
            default: $crate::Setting::$default,
            scope: $crate::Scope::$scope,
            cost: [$($crate::Cost::$cost,)? $crate::Cost::Cheap][0],
            doc: &[$($doc),+],
            check: |call, facts| $check(call, facts).into_iter().collect(),
        };

        #[cfg(test)]
        #[test]
        fn the_examples_hold() {
            ::magus_rule_test::assert_examples(&RULE);
        }
    };
}
