//! The `orchestrator-groundwork` rule.

mod exempt;
mod offer;
mod work;

use magus_request::Thread;
use magus_rule_api::prelude::*;

use crate::work::Work;

rule! {
    /// A session that has handed work out, doing its own reading, searching, editing, running or
    /// merging.
    ///
    /// ## Why
    /// Whatever an orchestrator reads stays in its context, and is sent again with each later call.
    /// A worker starts with an empty context and returns only what it found. So once a session hands
    /// work out it plans and coordinates, and leaves the groundwork to workers.
    ///
    /// ## Who is judged
    /// A main thread orchestrates while a job that it handed out is declared, running or exited. It
    /// hands a job out by forking it, or by a spawn whose title names it. Only those jobs decide:
    /// the size of the context and the guard level, even `off`, do not.
    ///
    /// A job that the session takes with `magus job exec` is handed out no longer, and once every
    /// job has ended the rule is silent. It never judges a worker, a subagent or a person.
    ///
    /// Claude Code, Codex and OpenCode prove that the main thread calls, and there groundwork is
    /// refused. On other hosts that is inferred, and the session is advised once for each kind.
    ///
    /// ## What is groundwork
    /// A host's own tools count like their shell forms. Searches, reads and edits count only in a
    /// checkout of this repository.
    ///
    /// | Kind | What counts |
    /// |---|---|
    /// | Search | `rg`, `ag`, `ack`, `find`, `fd`, `grep -r`, `git grep` |
    /// | Read | A file given to `cat`, `sed`, `jq` and their like; `git blame`; `magus vcs ls-files`; `magus query output` of a run |
    /// | Diff | `git diff`, `git show` or `magus diff` that prints more than a summary; `git log -p` |
    /// | Run | A magus target; a Buzz program that reaches beyond `magus\job`; a build or a test |
    /// | Fetch | `curl`, `wget` |
    /// | Edit | Any write. Midway through a merge or a cherry-pick it is advised, and never refused |
    /// | Integration | `merge`, `rebase`, `pull`, `am`, `reset`, `stash`, `restore`, `checkout`, `switch -c`, `cherry-pick`, `revert`, `add` and `commit`, in git or `magus vcs`; the targets `go-build`, `generate` and `*-generate` |
    ///
    /// Integration belongs to the checkout's integrator: the subagent that is spawned as
    /// `<parent>/integrate <job>` and takes that job in the checkout.
    ///
    /// ## What passes
    /// - The job verbs, and graph reads such as `magus query`, `explain` and `affected --plan`.
    /// - `git status`, `log`, `fetch`, `branch`, `worktree`, `push` and a plain `switch`; `gh pr`.
    /// - The final gate, `magus run ci` or `magus affected ci`.
    /// - The check of a live job that the session forked, and the recorded output of a job's check.
    /// - Reading `AGENTS.md`, `MAGUS.md`, `SKILL.md` or a host's own instructions at any depth:
    ///   `CLAUDE.md`, `CLAUDE.local.md`, `GEMINI.md`, `copilot-instructions.md` and `.cursorrules`.
    /// - Paths outside the repository's checkouts, such as a plan or a memory under `~/`.
    /// - `./magus run go-build .` or its `go run` bootstrap, alone on a line, while `./magus` is
    ///   absent or older than the tracked `*.go` files and `go.mod`.
    ///
    /// Where `spawn-names-model` would refuse every spawn, the session is offered `magus job exec`.
    ///
    /// ## Examples
    /// ```console,deny,orchestrator
    /// $ rg parse src
    /// write> tests/api.rs
    /// $ git merge lexer
    /// ```
    /// ```console,pass,orchestrator
    /// $ git diff --stat main...lexer
    /// $ cargo test --test api
    /// $ cat ~/plans/today.md
    /// ```
    /// ```console,advise,inferred-orchestrator
    /// $ git show HEAD
    /// ```
    name: "orchestrator-groundwork",
    default: Deny,
    scope: Everywhere,
    check: check,
}

fn check(call: &Call, facts: &dyn Facts) -> Vec<Finding> {
    if !call.request.caller.is_main_thread() || !facts.standing().is_unleased() {
        return Vec::new();
    }
    // The job that has been quiet for longest is the likeliest to have lost its worker.
    let rows = facts.standing().handed_out().iter().map(|it| &it.row);
    let Some(row) = rows.min_by_key(|row| row.updated) else { return Vec::new() };
    let is_proven = call.request.caller.thread == Thread::ProvenMain;
    let finding = |work: Work| {
        let finding = offer::finding(&work, row, call, facts);
        match (is_proven, work.resolves_conflict) {
            (true, false) => finding.once_per(work.kind.name()),
            (false, false) => finding.advise_only().once_per(work.kind.name()),
            (_, true) => finding.advise_only().once_per("conflict"),
        }
    };
    work::in_call(call, facts).into_iter().map(finding).collect()
}
