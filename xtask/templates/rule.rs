//! The `RULE-NAME` rule.

use magus_rule_api::prelude::*;

rule! {
    /// What the rule catches, in one sentence.
    ///
    /// ## Why
    /// What goes wrong without it.
    ///
    /// ## Examples
    /// ```console,deny
    /// $ RULE-NAME --now
    /// ```
    /// ```console,pass
    /// $ echo RULE-NAME --now
    /// ```
    name: "RULE-NAME",
    default: Deny,
    scope: Workspace,
    check: check,
}

fn check(call: &Call, _: &dyn Facts) -> Option<Finding> {
    let command = call.commands().find(|it| it.is("RULE-NAME"))?;
    Some(command.finding("does harm", Instead::say("what to do instead")))
}

#[cfg(test)]
mod tests {
    use magus_rule_test::{assert_denies, assert_passes};
    use rstest::rstest;

    use super::RULE;

    #[rstest]
    #[case("sudo RULE-NAME")]
    fn denies(#[case] line: &str) {
        assert_denies(&RULE, line);
    }

    #[rstest]
    #[case("man RULE-NAME")]
    fn passes(#[case] line: &str) {
        assert_passes(&RULE, line);
    }
}
