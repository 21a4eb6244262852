//! `magus describe rules` and `magus describe rule NAME`.

use std::io::{self, Write};
use std::slice;

use magus_engine::notice;
use magus_output::{Format, Output};
use magus_policy::{Policy, nearest};
use magus_rule_api::page::Page;
use magus_rule_api::{Rule, Scope, Setting};
use magus_rule_test::Scenes;
use magus_text::style::{FAINT, STRONG, WARN};
use magus_text::{code, printable};
use serde::Serialize;

/// List every rule, and what it is set to here
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  magus describe rules\n  magus describe rules -o json")]
pub struct Rules {
    #[command(flatten)]
    output: Output,
}

/// Show a rule's page
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  magus describe rule whole-tree")]
pub struct OneRule {
    /// The rule's name, as a verdict gives it in brackets
    name: String,
    #[command(flatten)]
    output: Output,
}

/// Why a rule was not described.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// No rule has the name.
    #[error("no rule is named {}; the nearest is `{nearest}`", code(name))]
    Unknown {
        /// The name that was given.
        name: String,
        /// The rule whose name is most like it.
        nearest: String,
    },
    /// The name is that of one of the guard's own notices.
    #[error("`{name}` is a notice of the guard's own, which no policy sets. {meaning}")]
    Notice {
        /// The name that was given.
        name: String,
        /// What the notice is about.
        meaning: &'static str,
    },
    /// The output could not be written.
    #[error("cannot write the output")]
    Output(#[from] io::Error),
}

/// A rule, built in or declared by the workspace.
#[derive(Serialize)]
struct Entry {
    name: String,
    /// The default.
    decision: Setting,
    effective: Setting,
    /// What it will be set to once the working tree's policy is committed, if that is looser.
    #[serde(skip_serializing_if = "Option::is_none")]
    once_committed: Option<Setting>,
    scope: Scope,
    catches: String,
    why: String,
}

/// Every rule, with those that deny by default first.
fn entries(rules: &[&Rule], policy: &Policy) -> Vec<Entry> {
    let loosenings = policy.loosenings(&rules.iter().map(|rule| rule.spec()).collect::<Vec<_>>());
    let pending =
        |name: &str| loosenings.iter().find(|it| it.rule == name).map(|it| it.once_committed);
    let built_in = rules.iter().map(|rule| Entry {
        name: rule.name.into(),
        decision: rule.default,
        effective: policy.setting(&rule.spec()).in_force(),
        once_committed: pending(rule.name),
        scope: rule.scope,
        catches: rule.catches(),
        why: rule.why(),
    });
    let declared = policy.shell_rules().into_iter().map(|rule| Entry {
        name: rule.reported_name(),
        decision: rule.decision,
        effective: rule.decision,
        once_committed: pending(&rule.reported_name()),
        scope: Scope::Workspace,
        catches: format!(
            "{}, as {} declares.",
            code([slice::from_ref(&rule.program), &rule.args].concat().join(" ")),
            rule.origin
        ),
        why: rule.reason.clone(),
    });
    let mut entries: Vec<_> = built_in.chain(declared).collect();
    entries.sort_by(|a, b| (b.decision, &a.name).cmp(&(a.decision, &b.name)));
    entries
}

impl Rules {
    /// Prints the table of `rules` under `policy`.
    pub fn run(&self, rules: &[&Rule], policy: &Policy, out: &mut dyn Write) -> Result<(), Error> {
        let entries = entries(rules, policy);
        if self.output.format == Format::Json {
            return Ok(writeln!(out, "{}", serde_json::json!(entries))?);
        }
        let width = entries.iter().map(|entry| entry.name.len()).max().unwrap_or_default();
        writeln!(out, "{STRONG}DEFAULT  HERE     {:width$}  CATCHES{STRONG:#}", "RULE")?;
        for Entry { name, decision, effective, once_committed, catches, .. } in &entries {
            let style = if effective == decision { FAINT } else { WARN };
            let here = format!("{effective}{}", if once_committed.is_some() { "*" } else { "" });
            let (name, catches) = (printable(name), printable(catches));
            writeln!(out, "{decision:9}{style}{here:9}{style:#}{name:width$}  {catches}")?;
        }
        for Entry { name, once_committed, .. } in &entries {
            if let Some(setting) = once_committed {
                writeln!(out, "\n* {} becomes {setting} once that is committed.", printable(name))?;
            }
        }
        if policy.workspace_root().is_none() {
            writeln!(out, "\nThis is no workspace, so rules of house style are off unless named.")?;
        }
        Ok(())
    }
}

impl OneRule {
    /// Prints the page of one of `rules`, or of a rule that `policy` declares.
    pub fn run(&self, rules: &[&Rule], policy: &Policy, out: &mut dyn Write) -> Result<(), Error> {
        if let Some(meaning) = notice::meaning(&self.name) {
            return Err(Error::Notice { name: self.name.clone(), meaning });
        }
        let entries = entries(rules, policy);
        let Some(entry) = entries.iter().find(|entry| entry.name == self.name) else {
            let nearest = nearest(&self.name, entries.iter().map(|it| it.name.as_str()));
            let nearest = nearest.map(|(_, name)| printable(name).into()).unwrap_or_default();
            return Err(Error::Unknown { name: self.name.clone(), nearest });
        };
        let Entry { name, catches, why, .. } = entry;
        Ok(match (self.output.format, rules.iter().find(|rule| rule.name == name)) {
            (Format::Json, _) => writeln!(out, "{}", serde_json::json!(entry)),
            (Format::Text, Some(rule)) => write!(out, "{}", Page(rule, &Scenes)),
            (Format::Text, None) => {
                let [name, catches, why] = [name, catches, why].map(|text| printable(text));
                writeln!(out, "# {name}\n\n{catches}\n\n## Why\n\n{why}")
            }
        }?)
    }
}

#[cfg(test)]
mod tests {
    use magus_policy::{MemoryTree, Side};

    use super::*;

    fn side(magusfile: &str) -> Side {
        let tree = MemoryTree::from_iter([("/app/magusfile.buzz", magusfile)]);
        Side::read(&tree, "/app".as_ref(), Some("/app".as_ref()))
    }

    #[test]
    fn the_table_marks_a_loosening_that_awaits_its_commit() {
        let policy =
            Policy::new(side(r#"magus\guard.builtins({"sed-in-place": "off"});"#), side(""));
        let mut out = Vec::new();
        Rules { output: Output::default() }.run(magus_rules::ALL, &policy, &mut out).unwrap();
        let table = String::from_utf8(out).unwrap();
        assert!(table.lines().any(|line| line.contains("deny*") && line.contains("sed-in-place")));
        assert!(table.contains("* sed-in-place becomes off once that is committed."), "{table}");
    }

    #[test]
    fn a_notice_is_explained() {
        let asked = OneRule { name: "policy-unloaded".into(), output: Output::default() };
        let error = asked.run(&[], &Policy::default(), &mut Vec::new()).unwrap_err();
        assert!(error.to_string().contains("The other entries apply"), "{error}");
    }

    #[test]
    fn an_unknown_name_gets_the_nearest() {
        let asked = OneRule { name: "sed-inplace".into(), output: Output::default() };
        let error = asked.run(magus_rules::ALL, &Policy::default(), &mut Vec::new()).unwrap_err();
        assert!(error.to_string().ends_with("the nearest is `sed-in-place`"), "{error}");
    }
}
