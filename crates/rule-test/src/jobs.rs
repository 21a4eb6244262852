//! Callers among jobs.

use magus_lease::{INTEGRATE, Row, Standing, State};
use magus_request::{Caller, Host};

use crate::scenes::Scene;
use crate::{ROOT, WORKTREE, World};

/// The jobs of the pretend repository. `plan` is the parent of the next five.
///
/// | Job | State | Taken in | Limits |
/// |---|---|---|---|
/// | `plan` | running | | |
/// | `lexer` | running | [`ROOT`] | writes `src`, except `src/lib.rs` |
/// | `docs` | running | [`WORKTREE`] | writes `docs/**/*.md` |
/// | `survey` | running | [`WORKTREE`] | read-only |
/// | `merge` | running | [`ROOT`] | |
/// | `tests` | declared | | writes `tests`, checked by `cargo test --test api` |
/// | `old` | pass | [`WORKTREE`] | |
pub fn rows() -> Vec<Row> {
    let child = |id| Row { parent: Some("plan".into()), ..Row::new(id) };
    let running = |id, root: &str| Row {
        state: State::Running,
        checkout_root: Some(root.into()),
        ..child(id)
    };
    vec![
        Row { state: State::Running, ..Row::new("plan") },
        Row {
            write_paths: vec!["src".into()],
            deny_paths: vec!["src/lib.rs".into()],
            ..running("lexer", ROOT)
        },
        Row { write_paths: vec!["docs/**/*.md".into()], ..running("docs", WORKTREE) },
        Row { read_only: true, ..running("survey", WORKTREE) },
        running("merge", ROOT),
        Row {
            write_paths: vec!["tests".into()],
            validation: Some("cargo test --test api".into()),
            ..child("tests")
        },
        Row { state: State::Pass, parent: None, ..running("old", WORKTREE) },
    ]
}

impl World {
    /// Sets who the caller is among the jobs, starting from no lease among [`rows`] and `more`.
    #[must_use]
    pub fn among_jobs(
        mut self,
        more: impl IntoIterator<Item = Row>,
        set: impl FnOnce(Standing) -> Standing,
    ) -> Self {
        self.standing = set(Standing::among(rows().into_iter().chain(more)));
        self
    }

    /// Makes the caller a subagent under the lease `id`, among [`rows`].
    #[must_use]
    pub fn as_worker(self, id: &str) -> Self {
        self.as_subagent().among_jobs([], |it| it.under(id))
    }

    /// Makes the caller the integrator of [`ROOT`], who holds `merge`.
    #[must_use]
    pub fn as_integrator(self) -> Self {
        self.as_subagent().among_jobs([], |it| it.under("merge").in_role(INTEGRATE))
    }

    /// Makes the caller's session the one that forked `tests`.
    #[must_use]
    pub fn as_orchestrator(self) -> Self {
        self.among_jobs([], |it| it.having_forked("tests"))
    }

    /// Makes the caller the main thread of another host.
    #[must_use]
    pub fn on_host(mut self, host: Host) -> Self {
        self.caller = Caller::new(Some(host), self.caller.session, None);
        self
    }
}

pub(crate) const SCENES: &[Scene] = &[
    Scene {
        name: "worker",
        caption: "From the worker of `lexer`, which may write `src` except `src/lib.rs`:",
        set: |world| world.as_worker("lexer"),
    },
    Scene {
        name: "worktree-worker",
        caption: "From the worker of `docs`, in the linked worktree where it took that job:",
        set: |world| world.as_worker("docs").in_dir(WORKTREE),
    },
    Scene {
        name: "integrator",
        caption: "From the integrator of this checkout:",
        set: World::as_integrator,
    },
    Scene {
        name: "ended",
        caption: "From a subagent whose job `old` has passed:",
        set: |world| world.as_worker("old"),
    },
    Scene {
        name: "undeclared",
        caption: "Under the lease `ghost`, which is no job:",
        set: |world| world.as_worker("ghost"),
    },
    Scene {
        name: "unleased",
        caption: "With no lease, while `lexer` is running with the write path `src`:",
        set: |world| world.among_jobs([], |it| it),
    },
    Scene {
        name: "spawner",
        caption: "From a session that has spawned for `lexer`, now running, and `tests`, still declared:",
        set: |world| world.among_jobs([], |it| it.having_spawned("lexer").having_spawned("tests")),
    },
    Scene {
        name: "orchestrator",
        caption: "From a main thread that forked `tests`, whose check is `cargo test --test api`:",
        set: World::as_orchestrator,
    },
    Scene {
        name: "inferred-orchestrator",
        caption: "From that session on Cursor, which does not prove that the main thread calls:",
        set: |world| world.as_orchestrator().on_host(Host::Cursor),
    },
    Scene {
        name: "strict",
        caption: "At the level `strict`:",
        set: |world| world.magusfile(r#"import "magus"; magus\guard.profile("strict");"#),
    },
];
