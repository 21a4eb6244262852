//! The `shared-stash` rule.

use magus_rule_api::prelude::*;

rule! {
    /// A `git stash` with no label, or a `pop`, `apply` or `drop` that names no entry.
    ///
    /// ## Why
    /// All worktrees of a repository share one stack of stashes. While agents work side by side, the
    /// top entry is as likely another's as your own, and an entry with no label cannot be told apart.
    ///
    /// ## Examples
    /// ```console,deny
    /// $ git stash
    /// $ git stash pop
    /// ```
    /// ```console,pass
    /// $ git stash push -m lexer-spike
    /// $ git stash apply 3f9c2ab
    /// ```
    name: "shared-stash",
    default: Deny,
    scope: Workspace,
    check: check,
}

fn check(call: &Call, _: &dyn Facts) -> Option<Finding> {
    call.git_commands().filter(|(_, git)| git.does("stash")).find_map(|(command, git)| {
        let names_more = git.options.operands.len() > usize::from(!git.subverb().is_empty());
        match git.subverb() {
            _ if names_more || git.options.has_any("message pathspec-from-file") => None,
            "" | "push" | "save" => Some(command.finding(
                "leaves an unlabelled entry on the stack that all worktrees share",
                Instead::say("git stash push -m <label>"),
            )),
            verb @ ("pop" | "apply" | "drop") => {
                let list = command.offer_git(call, ["stash", "list"]);
                let finding =
                    command.finding("takes the top entry, which may be another worktree's", list);
                Some(finding.or(Instead::say(format!("git stash {verb} <entry>"))))
            }
            _ => None,
        }
    })
}

#[cfg(test)]
mod tests {
    use magus_rule_test::{assert_denies, assert_passes};
    use rstest::rstest;

    use super::RULE;

    #[rstest]
    #[case("git stash -u")]
    #[case("git stash save")]
    #[case("git pull && git -C . stash drop -q")]
    fn denies(#[case] line: &str) {
        assert_denies(&RULE, line);
    }

    #[rstest]
    #[case("git stash list")]
    #[case("git stash --help")]
    #[case("git stash -- src/lib.rs")]
    #[case("git stash save wip")]
    #[case(r#"git stash pop "$entry""#)]
    fn passes(#[case] line: &str) {
        assert_passes(&RULE, line);
    }
}
