//! Verdicts counted, in all and by rule.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use magus_text::excerpt;
use magus_text::style::{BAD, STRONG, WARN};
use magus_verdict::Decision;
use serde::Serialize;

use crate::plural;

/// The length of the longest bar, in characters.
const BAR_WIDTH: u64 = 30;

/// How often the guard, or one rule, denied and advised.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Counts {
    /// Denies.
    pub deny: u64,
    /// Pieces of advice.
    pub advise: u64,
}

impl Counts {
    fn add(&mut self, decision: Decision) {
        match decision {
            Decision::Deny => self.deny += 1,
            Decision::Advise => self.advise += 1,
            Decision::Pass => {}
        }
    }

    fn total(self) -> u64 {
        self.deny + self.advise
    }
}

/// Verdicts counted, in all and by rule. It displays as a line of totals and a bar per rule.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Tally {
    calls: u64,
    pass: u64,
    #[serde(flatten)]
    spoken: Counts,
    rules: BTreeMap<String, Counts>,
}

impl Tally {
    /// Counts one call, given each rule that spoke and its decision.
    pub fn add<'a>(&mut self, rulings: impl IntoIterator<Item = (&'a str, Decision)>) {
        let mut strictest = Decision::Pass;
        for (rule, decision) in rulings {
            self.rules.entry(rule.into()).or_default().add(decision);
            strictest = strictest.max(decision);
        }
        self.calls += 1;
        self.pass += u64::from(strictest == Decision::Pass);
        self.spoken.add(strictest);
    }

    /// How many calls were counted.
    pub fn calls(&self) -> u64 {
        self.calls
    }

    /// The rules that spoke, the busiest first.
    pub fn rules(&self) -> Vec<(&str, Counts)> {
        let mut rules: Vec<_> = self.rules.iter().map(|(rule, it)| (rule.as_str(), *it)).collect();
        rules.sort_by_key(|(_, counts)| Reverse(counts.total()));
        rules
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (calls, pass) = (plural(self.calls, "call"), self.pass);
        let Counts { deny, advise } = self.spoken;
        writeln!(f, "{STRONG}{calls}{STRONG:#}: {deny} denied, {advise} advised, {pass} passed")?;
        let rules = self.rules();
        let Some(most) = rules.first().map(|(_, counts)| counts.total().max(1)) else {
            return Ok(());
        };
        let bar = |count: u64, block: &str| -> String {
            (0..(count * BAR_WIDTH).div_ceil(most)).map(|_| block).collect()
        };
        let width = rules.iter().map(|(rule, _)| excerpt(rule).len()).fold(4, usize::max);
        writeln!(f, "\n{STRONG}{:width$}    deny  advise{STRONG:#}", "rule")?;
        for (rule, Counts { deny, advise }) in rules {
            let (rule, solid, light) = (excerpt(rule), bar(deny, "█"), bar(advise, "░"));
            write!(f, "{rule:width$}  {deny:6}  {advise:6}  ")?;
            writeln!(f, "{BAD}{solid}{BAD:#}{WARN}{light}{WARN:#}")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn tally() -> Tally {
        let mut tally = Tally::default();
        tally.add([]);
        tally.add([("whole-tree", Decision::Deny), ("a", Decision::Advise)]);
        (0..29).for_each(|_| tally.add([("whole-tree", Decision::Advise)]));
        tally
    }

    #[test]
    fn the_busiest_rule_has_the_longest_bar() {
        let lines = [
            "31 calls: 1 denied, 29 advised, 1 passed\n",
            "rule          deny  advise",
            &format!("whole-tree       1      29  █{}", "░".repeat(29)),
            "a                0       1  ░\n",
        ];
        assert_eq!(
            anstream::adapter::strip_str(&tally().to_string()).to_string(),
            lines.join("\n")
        );
    }

    #[test]
    fn the_json_counts_calls_and_rules() {
        let rules = json!({"a": {"deny": 0, "advise": 1}, "whole-tree": {"deny": 1, "advise": 29}});
        let expected = json!({"calls": 31, "pass": 1, "deny": 1, "advise": 29, "rules": rules});
        assert_eq!(json!(tally()), expected);
    }
}
