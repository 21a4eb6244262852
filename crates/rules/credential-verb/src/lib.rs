//! The `credential-verb` rule.

use magus_rule_api::prelude::*;

rule! {
    /// A magus verb that prints, mints or revokes a token.
    ///
    /// ## Why
    /// A person decides what an agent may do by issuing it a token. An agent that prints or mints one
    /// widens its own grant, and one that revokes a token cuts someone else off.
    ///
    /// ## Examples
    /// ```console,deny
    /// $ magus config token print
    /// $ magus config mcp connector create laptop
    /// ```
    /// ```console,pass
    /// $ magus config mcp connector ls
    /// ```
    name: "credential-verb",
    default: Deny,
    scope: Everywhere,
    check: check,
}

/// Each group of verbs, those of them that are a person's, and the group whose `ls` is offered.
const VERBS: [(&str, &str, &str); 3] = [
    ("config token", "print generate revoke", "config mcp connector"),
    ("config mcp connector", "create revoke", "config mcp connector"),
    ("config console token", "create revoke", "config console token"),
];

fn check(call: &Call, _: &dyn Facts) -> Option<Finding> {
    call.commands().find_map(|command| {
        let magus = command.magus()?;
        let (_, _, listed) = VERBS.iter().find(|(group, verbs, _)| magus.is(group, verbs))?;
        let ask = Instead::say("keep the token you were issued, and ask the user for any other");
        let list = Instead::line(format!("magus {listed} ls"));
        Some(command.finding("handles a credential, which is for a person to do", ask).or(list))
    })
}

#[cfg(test)]
mod tests {
    use magus_rule_test::{assert_denies, assert_passes};
    use rstest::rstest;

    use super::RULE;

    #[rstest]
    #[case("T=$(./magus -o json config token generate)")]
    #[case("/opt/bin/magus config console token revoke a")]
    fn denies(#[case] line: &str) {
        assert_denies(&RULE, line);
    }

    #[rstest]
    #[case("magus config token print --help")]
    #[case("echo magus config token print")]
    fn passes(#[case] line: &str) {
        assert_passes(&RULE, line);
    }
}
