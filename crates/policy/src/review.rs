//! What a person should hear about a policy: its errors, what waits, and what is not enforced.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use magus_text::printable;
use magus_verdict::Setting;

use crate::catalog::{RuleSpec, build_tool_rules, unknown};
use crate::policy::Policy;
use crate::reader::MAX_REMARKS;
use crate::side::{Location, Remark};

/// A rule that the working tree sets lower than the last commit does.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
pub struct Loosening {
    /// The rule's name, as a verdict shows it.
    pub rule: String,
    /// What it does now.
    pub now: Setting,
    /// What it does once the working tree is committed.
    pub once_committed: Setting,
}

impl fmt::Display for Loosening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rule, now, once_committed } = self;
        write!(f, "{} goes from {now} to {once_committed} once committed", printable(rule))
    }
}

impl Policy {
    /// The entries of the working tree that are wrong, by file and line. `rules` is every rule that
    /// the guard has.
    pub fn errors(&self, rules: &[RuleSpec]) -> Vec<Remark> {
        let names = || rules.iter().map(|rule| rule.name).chain(build_tool_rules());
        let misnamed = self.working.builtins.iter().filter_map(|(name, builtin)| {
            let message = match rules.iter().find(|rule| rule.name == name) {
                Some(rule) if builtin.value.setting > rule.strictest() => {
                    format!("`{name}` only advises, and cannot be raised to deny")
                }
                None if !names().any(|known| known == name) => unknown("rule", name, names()),
                _ => return None,
            };
            Some(Remark { at: builtin.at.clone(), message })
        });
        let mut errors = self.working.errors.clone();
        errors.extend(misnamed.take(MAX_REMARKS));
        if let (Some(cause), Some(file)) = (&self.unreadable, self.files().next()) {
            let message = format!("no loosening applies, because {}", printable(cause));
            errors.insert(Remark { at: Location { file: file.to_owned(), line: 1 }, message });
        }
        errors.into_iter().collect()
    }

    /// What the working tree declares that is valid and has no effect on this guard.
    pub fn unenforced(&self, rules: &[RuleSpec]) -> Vec<Remark> {
        let foreign = build_tool_rules().filter(|&name| rules.iter().all(|it| it.name != name));
        let mut remarks = self.working.unenforced.clone();
        remarks.extend(foreign.filter_map(|name| {
            let message = format!("`{name}` is a rule of the build tool that this guard lacks");
            Some(Remark { at: self.working.builtins.get(name)?.at.clone(), message })
        }));
        remarks.into_iter().collect()
    }

    /// The loosenings that wait for a commit.
    pub fn loosenings(&self, rules: &[RuleSpec]) -> Vec<Loosening> {
        let built_in = rules.iter().map(|rule| Loosening {
            rule: rule.name.into(),
            now: self.setting(rule).in_force(),
            once_committed: self.working.effective(rule, self.working.root.is_some()).in_force(),
        });
        let mut kept = BTreeMap::new();
        for rule in &self.working.shell_rules {
            let decision = kept.entry(rule.identity()).or_insert(rule.decision);
            *decision = rule.decision.max(*decision);
        }
        let own = self.shell_rules().into_iter().map(|rule| Loosening {
            rule: rule.reported_name(),
            now: rule.decision,
            once_committed: kept.get(&rule.identity()).copied().unwrap_or(Setting::Off),
        });
        let mut listed = BTreeSet::new();
        let all = built_in.chain(own);
        all.filter(|it| it.once_committed < it.now && listed.insert(it.rule.clone())).collect()
    }
}
