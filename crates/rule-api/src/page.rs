//! A rule's page, which `magus describe rule` prints and `cargo xtask docs` saves.

use std::fmt;

use magus_policy::{GUARD_FILE, MAGUSFILE};
use magus_verdict::Verdict;

use crate::{Example, Rule, Scope, Setting};

/// Where a page's examples are run.
pub trait Theatre {
    /// What `rule` answers to the example.
    fn play(&self, rule: &Rule, example: &Example) -> Verdict;

    /// A sentence that introduces a scene.
    fn caption(&self, scene: &str) -> Option<&'static str>;
}

/// A rule's page in Markdown. Each example is followed by the verdict that the rule really gives.
pub struct Page<'a>(pub &'a Rule, pub &'a dyn Theatre);

impl fmt::Display for Page<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(rule, _) = self;
        let place = match rule.scope {
            Scope::Everywhere => "everywhere",
            Scope::Workspace => "in a workspace",
        };
        writeln!(f, "# {}\n\n{}\n", rule.name, rule.catches())?;
        writeln!(f, "Default: **{}**. It applies {place}.", rule.default)?;
        let mut lines = rule.lines().skip_while(|line| !line.is_empty());
        let mut is_apart = false;
        while let Some(line) = lines.next() {
            if let Some(examples) = Example::read_fence(line, &mut lines) {
                f.write_str(if is_apart { "" } else { "\n" })?;
                self.examples(f, &examples)?;
                is_apart = false;
            } else if !(is_apart && line.is_empty()) {
                let is_heading = line.starts_with("## ");
                writeln!(f, "{line}{}", if is_heading { "\n" } else { "" })?;
                is_apart = is_heading || line.is_empty();
            }
        }
        self.setting(f)
    }
}

impl Page<'_> {
    fn examples(&self, f: &mut fmt::Formatter<'_>, examples: &[Example]) -> fmt::Result {
        let Self(rule, theatre) = self;
        if let Some(caption) = examples.first().and_then(|it| theatre.caption(it.scene?)) {
            writeln!(f, "{caption}\n")?;
        }
        writeln!(f, "```console")?;
        for example in examples {
            writeln!(f, "{example}\n{}", theatre.play(rule, example))?;
        }
        writeln!(f, "```")
    }

    fn setting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(Rule { name, default, .. }, _) = self;
        let (other, choices) = match default {
            Setting::Advise => (Setting::Off, "`advise` or `off`"),
            Setting::Deny | Setting::Off => (Setting::Advise, "`deny`, `advise` or `off`"),
        };
        let files = if self.0.spec().is_known_to_build_tool() {
            format!("`{MAGUSFILE}` or `{GUARD_FILE}`")
        } else {
            format!("`{GUARD_FILE}`")
        };
        writeln!(f, "\n## Setting it\n\nIn {files}, set it to {choices}:\n")?;
        writeln!(f, "```buzz\nmagus\\guard.builtins({{\"{name}\": \"{other}\"}});\n```\n")?;
        writeln!(f, "A tightening applies at once, and a loosening once it is committed.")
    }
}
