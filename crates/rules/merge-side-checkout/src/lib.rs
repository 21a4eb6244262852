//! The `merge-side-checkout` rule.

use magus_rule_api::prelude::*;

rule! {
    /// Taking a file whole from `MERGE_HEAD`, `ORIG_HEAD`, `CHERRY_PICK_HEAD` or `REVERT_HEAD`.
    ///
    /// ## Why
    /// That replaces the file with one side's copy and marks it resolved. The other side's changes
    /// are gone, even those that merged cleanly, and nothing shows that they were ever there.
    ///
    /// ## Examples
    /// ```console,deny
    /// $ git checkout MERGE_HEAD -- src/lib.rs
    /// ```
    /// ```console,pass
    /// $ git checkout --theirs Cargo.lock
    /// $ git show MERGE_HEAD:src/lib.rs
    /// ```
    name: "merge-side-checkout",
    default: Deny,
    scope: Everywhere,
    check: check,
}

const SIDES: &str = "MERGE_HEAD ORIG_HEAD CHERRY_PICK_HEAD REVERT_HEAD";

fn check(call: &Call, _: &dyn Facts) -> Option<Finding> {
    call.git_commands().filter(|(_, git)| git.does("checkout restore")).find_map(
        |(command, git)| {
            let (source, paths) = git.source_and_paths();
            let side = source
                .filter(|it| it.split(['^', '~']).next().is_some_and(|it| is_one_of(it, SIDES)))?;
            if paths.is_empty() && !git.options.has("pathspec-from-file") {
                return None;
            }
            let diff =
                ["diff".into(), side.clone(), "--".into()].into_iter().chain(paths.iter().cloned());
            let finding = command
                .finding("would drop the other side's changes", command.offer_git(call, diff));
            Some(finding.or(Instead::say("resolve each conflict in the file with your edit tool")))
        },
    )
}

#[cfg(test)]
mod tests {
    use magus_rule_test::{assert_denies, assert_offers, assert_passes};
    use rstest::rstest;

    use super::RULE;

    #[rstest]
    #[case("git checkout ORIG_HEAD README.md")]
    #[case("git restore -s CHERRY_PICK_HEAD Cargo.lock")]
    #[case("git restore --source=REVERT_HEAD^ -- Cargo.lock")]
    fn denies(#[case] line: &str) {
        assert_denies(&RULE, line);
    }

    #[rstest]
    #[case("git checkout MERGE_HEAD")]
    #[case("git checkout main -- MERGE_HEAD")]
    #[case("git diff MERGE_HEAD -- src/lib.rs")]
    fn passes(#[case] line: &str) {
        assert_passes(&RULE, line);
    }

    #[rstest]
    #[case("git -C src checkout MERGE_HEAD -- lib.rs", "git -C src diff MERGE_HEAD -- lib.rs")]
    fn offers(#[case] line: &str, #[case] next: &str) {
        assert_offers(&RULE, line, next);
    }
}
