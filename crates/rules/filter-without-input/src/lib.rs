//! The `filter-without-input` rule.

use magus_programs::waits_for_input;
use magus_rule_api::prelude::*;

rule! {
    /// A filter, shell or interpreter that would wait on an input that nothing feeds.
    ///
    /// ## Why
    /// Nobody types into an agent's shell. The command either hangs until the host gives up, or reads
    /// nothing and reports that it found nothing.
    ///
    /// The rule fires only when it is certain. An unknown option or operand passes.
    ///
    /// ## Examples
    /// ```console,deny
    /// $ grep -i warning
    /// $ sort -r | head -n 3
    /// ```
    /// ```console,pass
    /// $ grep -r warning
    /// $ { head -n 1; wc -l; } < README.md
    /// ```
    name: "filter-without-input",
    default: Deny,
    scope: Workspace,
    check: check,
}

fn check(call: &Call, _: &dyn Facts) -> Option<Finding> {
    let waits = |it: &&Command| {
        matches!(it.input, Stream::Unfed) && waits_for_input(it.program(), it.args())
    };
    let instead = Instead::say("name a file, or feed it with a pipe, `<` or a heredoc");
    Some(
        call.commands().find(waits)?.finding("would wait for input that nothing gives it", instead),
    )
}

#[cfg(test)]
mod tests {
    use magus_rule_test::{assert_denies, assert_passes};
    use rstest::rstest;

    use super::RULE;

    #[rstest]
    #[case("jq --arg who me .owner")]
    #[case("cat > notes.txt")]
    #[case("read answer")]
    #[case("bash -s")]
    #[case(r#"echo "$(wc -l)""#)]
    fn denies(#[case] line: &str) {
        assert_denies(&RULE, line);
    }

    #[rstest]
    #[case("git log | tail -n 40")]
    #[case("jq -n '{a: 1}'")]
    #[case("read -t 2 answer")]
    #[case("wc -l $files")]
    #[case("head --unheard-of")]
    #[case("ls | xargs grep warning")]
    #[case("exec < README.md; read first")]
    #[case("upper() { tr a-z A-Z; }; date | upper")]
    fn passes(#[case] line: &str) {
        assert_passes(&RULE, line);
    }
}
