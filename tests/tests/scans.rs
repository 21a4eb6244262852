//! The rules that scan a checkout, through the real binary and real git.
#![cfg(test)]

use magus_tests::Sandbox;
use rstest::rstest;

#[rstest]
#[case("", "pass")]
#[case("echo draft >notes.md", "deny [worktree-remove]")]
#[case("echo draft >>README.md; git add -u", "deny [worktree-remove]")]
#[case("git switch -q --detach; commit", "deny [worktree-remove]")]
#[case("echo draft >notes.md; commit", "pass")]
#[case("cd ..; rm -r side", "pass")]
fn a_worktree_is_removed_only_when_nothing_is_lost(#[case] setup: &str, #[case] verdict: &str) {
    let sandbox = Sandbox::plain();
    sandbox.sh(&format!("git worktree add -q ../side; cd ../side; {setup}"));
    for line in ["git worktree remove --force ../side", "git -C src worktree remove side"] {
        let said = sandbox.judge(line);
        assert!(said.starts_with(verdict), "{said}");
    }
}

#[rstest]
#[case("", "git commit -am merge", "deny [conflict-commit]")]
#[case("", "cd src && git add *.rs && git commit -m merge", "deny [conflict-commit]")]
#[case("git add -u", "git commit --no-edit", "deny [conflict-commit]")]
#[case("git add -u; echo d >src/lib.rs", "git commit -m merge", "deny [conflict-commit]")]
#[case("git add -u; echo d >src/lib.rs", "git add src && git commit -m merge", "pass")]
#[case("", "git checkout --ours src/lib.rs && git commit -am merge", "pass")]
#[case("commit; echo d >>src/lib.rs", "git commit -am more", "pass")]
fn a_merge_is_committed_only_once_resolved(
    #[case] setup: &str,
    #[case] line: &str,
    #[case] verdict: &str,
) {
    let sandbox = Sandbox::plain();
    sandbox.sh(&format!(
        "git switch -qc side; echo b >src/lib.rs; commit; git switch -q main; echo c >src/lib.rs; commit
         git merge -q side || true; {setup}"
    ));
    let said = sandbox.judge(line);
    assert!(said.starts_with(verdict), "{said}");
}
