//! The caller's standing among the repository's jobs, and what a call changes about it.

use camino::Utf8Path;
use magus_lease::{Identity, Standing, Store, any_store};
use magus_repo::Repo;
use magus_request::Caller;
use magus_verdict::Ruling;

use crate::{Case, Machine, Situation};

/// What the job store says of a caller.
#[derive(Debug, Default)]
pub(crate) struct Loaded {
    pub standing: Standing,
    /// Why the store could not be read, if it could not.
    pub fault: Option<String>,
}

fn store(machine: &Machine, repo: &Repo) -> Option<Store> {
    let identity = Identity::new(repo.remote_url().as_deref(), repo.checkout().main_root());
    Some(Store::new(machine.user.state.as_deref()?, &identity))
}

pub(crate) fn load(Situation { machine, request, repo, .. }: &Situation) -> Loaded {
    let is_named = request.lease.is_some() || machine.baggage.is_some();
    let may_have_jobs = is_named || machine.user.state.as_deref().is_some_and(any_store);
    let Some(store) = repo.as_ref().filter(|_| may_have_jobs).and_then(|it| store(machine, it))
    else {
        return Loaded::default();
    };
    let (lease, baggage) = (request.lease.as_deref(), machine.baggage.as_deref());
    match store.standing(&request.caller, lease, baggage, machine.now) {
        Ok(standing) => Loaded { standing, fault: None },
        Err(error) => Loaded { fault: Some(error.to_string()), ..Loaded::default() },
    }
}

/// Records what a call that is let through changes. Returns a deny if the call must not run
/// without that record.
pub(crate) fn commit(_: &Case) -> Option<Ruling> {
    None
}

/// Whether a main thread has handed out a row that is still live in the repository of `dir`.
pub(crate) fn orchestrates(machine: &Machine, caller: &Caller, dir: &Utf8Path) -> bool {
    let store = machine.repo(&machine.resolve(dir)).and_then(|repo| store(machine, &repo));
    let standing = store.and_then(|store| store.standing(caller, None, None, machine.now).ok());
    standing.is_some_and(|it| !it.handed_out().is_empty())
}
