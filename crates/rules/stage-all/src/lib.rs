//! The `stage-all` rule.

use magus_rule_api::prelude::*;

rule! {
    /// A `git add` of everything: `-A`, `-u` or `.`.
    ///
    /// ## Why
    /// A checkout holds more than the caller's own changes: other agents' work, scratch files and
    /// secrets. Staging by name commits only what was meant.
    ///
    /// ## Examples
    /// ```console,deny
    /// $ git add -A
    /// ```
    /// ```console,pass
    /// $ git add src/lib.rs README.md
    /// ```
    name: "stage-all",
    default: Deny,
    scope: Workspace,
    check: check,
}

fn check(call: &Call, facts: &dyn Facts) -> Option<Finding> {
    let (command, _) = call.git_commands().find(|(command, git)| {
        git.does("add")
            && match git.options.operands.as_slice() {
                [] => git.options.has_any("all update") && !git.options.has("pathspec-from-file"),
                paths => takes_whole_tree(command, paths, facts),
            }
    })?;
    let status = command.offer_git(call, ["status", "--short"]);
    let finding = command.finding("stages every change, whoever made it", status);
    Some(finding.or(Instead::say("git add <the paths that you changed>")))
}

#[cfg(test)]
mod tests {
    use magus_rule_test::{assert_denies, assert_passes};
    use rstest::rstest;

    use super::RULE;

    #[rstest]
    #[case("git stage --upd")]
    #[case("git -C src add ./")]
    #[case("git add README.md :/")]
    #[case("git add *")]
    #[case("git add -- ':!README.md'")]
    fn denies(#[case] line: &str) {
        assert_denies(&RULE, line);
    }

    #[rstest]
    #[case("git add -A src/")]
    #[case("git add .gitignore ./src/lib.rs '*.md'")]
    #[case("git add -n .")]
    #[case("git add -A --pathspec-from-file=list.txt")]
    fn passes(#[case] line: &str) {
        assert_passes(&RULE, line);
    }
}
