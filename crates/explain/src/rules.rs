//! The rules that found something, and where each one's setting comes from.

use magus_policy::{Policy, ShellRule};
use magus_rule_api::{Rule, Setting};
use magus_verdict::{Decision, Ruling};
use serde::Serialize;

#[derive(Debug, Serialize)]
pub struct Fired {
    pub rule: String,
    pub decision: Decision,
    pub seen: String,
    pub instead: Vec<String>,
    /// The guard's own notices, such as `over-limit`, have no setting.
    #[serde(flatten)]
    pub set: Option<Set>,
}

#[derive(Debug, Serialize)]
pub struct Set {
    pub setting: Setting,
    /// `default`, or a file and line.
    pub origin: String,
    /// Only a workspace rule outside a workspace does not.
    pub applies: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub once_committed: Option<Setting>,
}

impl Fired {
    pub fn new(ruling: &Ruling, rules: &[&Rule], policy: &Policy) -> Self {
        Self {
            rule: ruling.rule.to_string(),
            decision: ruling.decision,
            seen: ruling.finding.seen.clone(),
            instead: ruling.finding.instead.iter().map(ToString::to_string).collect(),
            set: Set::of(&ruling.rule, rules, policy),
        }
    }
}

impl Set {
    fn of(name: &str, rules: &[&Rule], policy: &Policy) -> Option<Self> {
        let spec = rules.iter().find(|rule| rule.name == name).map(|rule| rule.spec());
        let (setting, origin, applies) = if let Some(spec) = &spec {
            let effective = policy.setting(spec);
            (effective.setting, effective.origin.to_string(), effective.applies)
        } else {
            let ShellRule { decision, origin, .. } =
                policy.shell_rules().into_iter().find(|it| it.reported_name() == name)?;
            (*decision, origin.to_string(), true)
        };
        let pending = policy.loosenings(spec.as_slice()).into_iter().find(|it| it.rule == name);
        Some(Self { setting, origin, applies, once_committed: pending.map(|it| it.once_committed) })
    }
}
