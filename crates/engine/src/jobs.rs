//! The caller's standing among the repository's jobs, and what a call changes about it.

use std::cell::LazyCell;
use std::rc::Rc;

use camino::Utf8Path;
use magus_call::{Call, Command, Frame, JobCall, JobVerb};
use magus_lease::{Effect, Identity, Row, Standing, Store, Title, any_store, is_id};
use magus_repo::Repo;
use magus_request::{Action, Caller, Request, Stage, Thread};
use magus_rule_api::Facts as _;
use magus_verdict::{Decision, Ruling};

use crate::{Case, Machine, Situation, notice};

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

/// Records what a call changes about its caller, unless the call is stopped. Returns a deny if it
/// must not run without that record.
pub(crate) fn commit(case: &Case, decision: Decision) -> Option<Ruling> {
    let Situation { machine, request, repo, .. } = &case.facts;
    let upkeep = case.facts.jobs.get().map_or(&[][..], |loaded| loaded.standing.upkeep());
    let mut effects = Vec::new();
    if let Ok(call) = &case.call
        && decision != Decision::Deny
    {
        effects.extend(of_spawn(&case.facts).into_iter().map(|effect| (repo.clone(), effect)));
        effects.extend(of_job_verbs(call, &case.facts));
    }
    effects.splice(..0, upkeep.iter().map(|effect| (repo.clone(), effect.clone())));

    let mut refusal = None;
    for batch in
        effects.chunk_by(|a, b| a.0.as_ref().map(Rc::as_ptr) == b.0.as_ref().map(Rc::as_ptr))
    {
        let Some(store) = batch[0].0.as_ref().and_then(|repo| store(machine, repo)) else {
            continue;
        };
        let batch: Vec<_> = batch.iter().map(|(_, effect)| effect.clone()).collect();
        // Only an unrecorded binding would let a caller past its limits.
        if let Err(cause) = store.commit(&request.caller, &batch, machine.now)
            && batch.iter().any(|effect| matches!(effect, Effect::Take { .. }))
        {
            refusal = Some(notice::binding_unwritten(&cause));
        }
    }
    refusal
}

fn of_spawn(facts: &Situation) -> Vec<Effect> {
    let (title, child) = match &facts.request.action {
        Action::Spawn(spawn) if facts.request.stage != Stage::After => (&spawn.title, None),
        Action::Spawned { title, child } => (title, Some(child)),
        _ => return Vec::new(),
    };
    let standing = facts.standing();
    let Some(title) = Title::parse(title) else { return Vec::new() };
    let Some(Row { id, .. }) = standing.rows().titled(title) else { return Vec::new() };
    let hands_out = facts.request.caller.is_main_thread() && standing.is_unleased();
    // A worker must not give itself a role by spawning for its own row.
    let is_anothers = standing.lease() != Some(&id);
    let effects = [
        is_anothers.then(|| Effect::Spawn { id: id.clone(), role: title.role.into() }),
        hands_out.then(|| Effect::HandOut(id.clone())),
        child.map(|agent| Effect::Bind { id, agent: agent.clone() }),
    ];
    effects.into_iter().flatten().collect()
}

/// The effect of each job verb on a line, with the repository that the verb runs in.
fn of_job_verbs(call: &Call, facts: &Situation) -> Vec<(Option<Rc<Repo>>, Effect)> {
    let Request { caller, stage, .. } = facts.request;
    let mut effects = Vec::new();
    if *stage == Stage::After || caller.thread == Thread::Person {
        return effects;
    }
    let runs = |command: &&Command| command.frames().all(|it| *it != Frame::UncalledFunction);
    let held =
        || Some(facts.standing().lease().filter(|_| !facts.standing().is_unleased())?.to_owned());
    let mut held = LazyCell::new(held);
    for command in call.commands().filter(runs) {
        let Some(JobCall { verb, id: Some(id), dir, .. }) = command.job(facts) else { continue };
        // The line may be about to make the worktree that it enters.
        let dir = dir.known().filter(|dir| dir.is_dir());
        let repo = dir.map_or_else(|| facts.repo.clone(), |dir| facts.machine.repo(dir));
        let effect = match verb {
            _ if !is_id(&id) => continue,
            JobVerb::Fork if caller.is_main_thread() && held.is_none() => Effect::Fork(id),
            JobVerb::Exec => {
                *held = Some(id.clone());
                let checkout = dir.and(repo.as_ref()).map(|repo| repo.checkout().root.clone());
                Effect::Take { id, checkout }
            }
            JobVerb::Exit if caller.is_main_thread() => {
                held.take_if(|held| *held == id);
                Effect::Release(id)
            }
            _ => continue,
        };
        effects.push((repo, effect));
    }
    effects
}

/// Whether a main thread has handed out a row that is still live in the repository of `dir`.
pub(crate) fn orchestrates(machine: &Machine, caller: &Caller, dir: &Utf8Path) -> bool {
    let store = machine.repo(&machine.resolve(dir)).and_then(|repo| store(machine, &repo));
    let standing = store.and_then(|store| store.standing(caller, None, None, machine.now).ok());
    standing.is_some_and(|it| !it.handed_out().is_empty())
}
