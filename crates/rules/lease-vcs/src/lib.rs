//! The `lease-vcs` rule.

use magus_rule_api::jobs::{Row, State, report_back};
use magus_rule_api::prelude::*;

rule! {
    /// A worker's git command that changes what other workers share.
    ///
    /// ## Why
    /// Every worktree of a repository shares its branches, its stash and its remotes, and workers
    /// in one checkout share its index and files too. One worker's reset or rebase takes away work
    /// that another has not reported yet.
    ///
    /// A worker may not push, stash, reset, clean, revert, rebase, merge or pull, delete a branch
    /// or remove a worktree. It may commit and cherry-pick only in the linked worktree where it
    /// took its job, and not when that job is read-only or has ended. It may always read, `add`,
    /// `fetch`, restore named paths and make a branch.
    ///
    /// In its own checkout the integrator may do all of these but push. A main thread that holds a
    /// job with no parent is not limited.
    ///
    /// ## Examples
    /// ```console,deny,worker
    /// $ git rebase main
    /// $ git commit -m 'Lex raw strings'
    /// ```
    /// ```console,pass,worktree-worker
    /// $ git commit -m 'Describe raw strings'
    /// ```
    /// ```console,pass,integrator
    /// $ git merge lexer
    /// ```
    name: "lease-vcs",
    default: Deny,
    scope: Everywhere,
    check: check,
}

fn check(call: &Call, facts: &dyn Facts) -> Option<Finding> {
    call.commands().find_map(|command| {
        let change = Change::of(&*command.vcs()?)?;
        let (standing, caller) = (facts.standing(), &call.request.caller);
        let row = standing.limiting(caller)?;
        if caller.is_main_thread() && row.parent.is_none() {
            return None;
        }
        // Where the line does not tell its directory, the worker is taken to be in its own.
        let dir = command.dir.known().or(row.checkout_root.as_deref());
        let own = dir.and_then(|dir| facts.checkout(dir)).filter(|it| row.is_taken_in(&it.root));
        let integrates = own.as_ref().is_some_and(|it| standing.integrates(&it.root));
        let may_commit =
            own.is_some_and(|it| it.is_linked()) && row.state.is_live() && !row.read_only;
        if (integrates && change != Change::Push) || (may_commit && change == Change::Commit) {
            return None;
        }
        let could_integrate = standing.is_to_integrate() && change != Change::Push;
        let seen = change.complaint(row, could_integrate);
        let is_untaken =
            row.state == State::Declared && (could_integrate || change == Change::Commit);
        let take = is_untaken.then(|| code(format!("magus job exec {}", row.id)));
        let take = take.map(|exec| {
            Instead::say(format!("take the job with {exec} in the checkout that it is for"))
        });
        Some(command.finding(seen, report_back(call, row)).or(take))
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Change {
    Push,
    /// It adds commits to the branch that is checked out.
    Commit,
    Other,
}

impl Change {
    fn of(git: &Git) -> Option<Self> {
        let removes = (git.does("branch") && git.options.has_any("delete D"))
            || (git.does("update-ref") && git.options.has("d"))
            || (git.does("worktree") && git.subverb() == "remove");
        if git.does("push") {
            Some(Self::Push)
        } else if git.does("commit cherry-pick am") {
            Some(Self::Commit)
        } else {
            (removes || git.does("stash reset clean revert rebase merge pull"))
                .then_some(Self::Other)
        }
    }

    fn complaint(self, row: &Row, could_integrate: bool) -> String {
        let job = code(&row.id);
        match self {
            _ if !row.state.is_live() => format!("changes the repository, but job {job} has ended"),
            _ if could_integrate => format!("runs outside the checkout where job {job} was taken"),
            Self::Commit if row.read_only => format!("commits, but job {job} is read-only"),
            Self::Commit => format!(
                "commits where others work: job {job} was not taken in a linked worktree here"
            ),
            Self::Push => format!("publishes, which is not for the worker of job {job} to do"),
            Self::Other => format!("changes what job {job} shares with other workers"),
        }
    }
}
