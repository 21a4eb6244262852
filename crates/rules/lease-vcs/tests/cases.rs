//! What `lease-vcs` answers.
#![cfg(test)]

use magus_request::Action;
use magus_rule_lease_vcs::RULE;
use magus_rule_test::Decision::{self, Deny, Pass};
use magus_rule_test::{WORKTREE, World};
use rstest::rstest;

#[rstest]
#[case("git push origin docs", Deny)]
#[case("git stash -u", Deny)]
#[case("git reset HEAD~1", Deny)]
#[case("git clean -fd", Deny)]
#[case("git revert HEAD", Deny)]
#[case("git pull --rebase", Deny)]
#[case("git branch --del old", Deny)]
#[case("git branch -D old", Deny)]
#[case("git update-ref -d refs/heads/old", Deny)]
#[case("git worktree remove ../other", Deny)]
#[case("env sh -c 'git merge main'", Deny)]
#[case("magus vcs merge main", Deny)]
#[case("git -C ../app commit -m x", Deny)]
#[case("git commit -m 'git push'", Pass)]
#[case("cd docs && git cherry-pick 1a2b", Pass)]
#[case("cd \"$dir\" && git commit -m x", Pass)]
#[case("git add docs && git fetch && git restore docs/a.md", Pass)]
#[case("git switch -c topic && git branch other", Pass)]
#[case("git stash list; git clean -n; git push --dry-run; git merge-base a b", Pass)]
fn in_its_own_worktree(#[case] line: &str, #[case] expected: Decision) {
    World::default().as_worker("docs").in_dir(WORKTREE).assert(
        &RULE,
        Action::shell(line),
        expected,
    );
}

#[rstest]
fn a_job_that_may_not_write_may_not_commit(#[values("survey", "old", "tests")] lease: &str) {
    World::default().as_worker(lease).in_dir(WORKTREE).assert(
        &RULE,
        Action::shell("git commit"),
        Deny,
    );
}

#[rstest]
#[case("git rebase main && git commit && git branch -d docs", Pass)]
#[case("git push", Deny)]
#[case("git -C ../app-side merge main", Deny)]
fn the_integrator(#[case] line: &str, #[case] expected: Decision) {
    World::default().as_integrator().assert(&RULE, Action::shell(line), expected);
}

#[rstest]
#[case("plan", Pass)]
#[case("lexer", Deny)]
fn a_main_thread_is_limited_only_beneath_a_parent(#[case] lease: &str, #[case] expected: Decision) {
    World::default().among_jobs([], |it| it.under(lease)).assert(
        &RULE,
        Action::shell("git push"),
        expected,
    );
}
