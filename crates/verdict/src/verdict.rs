//! The answer to one call.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::fmt;

use serde::{Serialize, Serializer};

use crate::{Decision, Finding, Instead};

/// The version of the JSON form.
const SCHEMA_VERSION: u32 = 1;

/// A finding, with the rule that made it and the decision that policy gave it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Ruling {
    /// The rule's name.
    pub rule: Cow<'static, str>,
    /// The effective decision.
    pub decision: Decision,
    /// What the rule saw.
    #[serde(skip)]
    pub finding: Finding,
}

impl Ruling {
    /// Rules on a finding. The finding's ceiling may lower `decision`.
    pub fn new(rule: impl Into<Cow<'static, str>>, decision: Decision, finding: Finding) -> Self {
        Self { rule: rule.into(), decision: decision.min(finding.ceiling), finding }
    }
}

/// The answer to one call. The default is a pass.
///
/// It displays as the text that a host receives; the alternate form (`{:#}`) adds terminal colour.
/// It serializes as the output of `magus guard -o json`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Verdict {
    rulings: Vec<Ruling>,
    /// The `grd…` reference under which the verdict was recorded.
    pub reference: Option<String>,
    /// The job that the caller acted under.
    pub lease: Option<String>,
}

impl Verdict {
    /// Puts denies before advice and otherwise keeps the order given.
    pub fn new(mut rulings: Vec<Ruling>) -> Self {
        rulings.retain(|ruling| ruling.decision != Decision::Pass);
        rulings.sort_by_key(|ruling| Reverse(ruling.decision));
        Self { rulings, ..Self::default() }
    }

    /// The strictest decision of any rule.
    pub fn decision(&self) -> Decision {
        self.rulings.first().map_or(Decision::Pass, |first| first.decision)
    }

    /// Every rule that spoke, strictest first.
    pub fn rulings(&self) -> &[Ruling] {
        &self.rulings
    }

    /// The offered commands that can be run exactly as given, without repeats.
    pub fn next(&self) -> Vec<&str> {
        let mut lines = Vec::new();
        for instead in self.rulings.iter().flat_map(|ruling| &ruling.finding.instead) {
            if let Instead::Run(line) = instead
                && !lines.contains(&line.as_str())
            {
                lines.push(line.as_str());
            }
        }
        lines
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.rulings.is_empty() {
            return Decision::Pass.fmt(f);
        }
        for (index, Ruling { rule, decision, finding }) in self.rulings.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { "\n" })?;
            decision.fmt(f)?;
            let (rule, seen) = (magus_text::excerpt(rule), magus_text::printable(&finding.seen));
            write!(f, " [{rule}]: {seen}.")?;
            for (index, instead) in finding.instead.iter().enumerate() {
                write!(f, "\n  {}: {instead}", if index == 0 { "instead" } else { "     or" })?;
            }
        }
        let Some(reference) = &self.reference else { return Ok(()) };
        write!(f, "\n  details: magus query output {reference}")?;
        if self.decision() == Decision::Deny {
            write!(f, "\n  a person can allow it once: magus guard allow {reference}")?;
        }
        Ok(())
    }
}

impl Serialize for Verdict {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let decision = self.decision();
        let text_for = |wanted| (decision == wanted).then(|| self.to_string());
        Json {
            schema_version: SCHEMA_VERSION,
            decision,
            rule: self.rulings.first().map(|first| &*first.rule),
            reason: text_for(Decision::Deny),
            context: text_for(Decision::Advise),
            reference: self.reference.as_deref(),
            lease: self.lease.as_deref(),
            findings: &self.rulings,
            next: self.next().into_iter().map(|run| Next { run }).collect(),
        }
        .serialize(serializer)
    }
}

#[derive(Serialize)]
struct Json<'a> {
    schema_version: u32,
    decision: Decision,
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    context: Option<String>,
    #[serde(rename = "ref", skip_serializing_if = "Option::is_none")]
    reference: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lease: Option<&'a str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    findings: &'a [Ruling],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    next: Vec<Next<'a>>,
}

#[derive(Serialize)]
struct Next<'a> {
    run: &'a str,
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn mixed() -> Verdict {
        let soft = Finding::new("soft", Instead::say("wait")).advise_only();
        let hard = Finding::new("hard\u{1b}", Instead::run(["ls"])).or(Instead::say("ask"));
        let rulings =
            vec![Ruling::new("a", Decision::Deny, soft), Ruling::new("b", Decision::Deny, hard)];
        Verdict { reference: Some("grd1".into()), ..Verdict::new(rulings) }
    }

    #[test]
    fn the_text_names_every_rule_with_the_deny_first() {
        let lines = [
            "deny [b]: hard\\u{1b}.",
            "  instead: ls",
            "       or: ask",
            "advise [a]: soft.",
            "  instead: wait",
            "  details: magus query output grd1",
            "  a person can allow it once: magus guard allow grd1",
        ];
        assert_eq!(mixed().to_string(), lines.join("\n"));
    }

    #[test]
    fn the_json_lists_findings_and_runnable_offers() {
        let expected = json!({
            "schema_version": 1, "decision": "deny", "rule": "b", "reason": mixed().to_string(),
            "ref": "grd1", "next": [{"run": "ls"}],
            "findings": [{"rule": "b", "decision": "deny"}, {"rule": "a", "decision": "advise"}],
        });
        assert_eq!(json!(mixed()), expected);
    }

    #[test]
    fn a_pass_leaves_empty_keys_out() {
        assert_eq!(json!(Verdict::default()), json!({"schema_version": 1, "decision": "pass"}));
        assert_eq!(Verdict::default().to_string(), "pass");
    }
}
