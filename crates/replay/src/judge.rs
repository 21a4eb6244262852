//! Judges one past call after another, under one policy or two.

use std::collections::BTreeSet;

use camino::{Utf8Path, Utf8PathBuf};
use magus_engine::{Guard, Machine};
use magus_hosts::Event;

use crate::Error;
use crate::report::{Place, Report};

/// A guard remembers every path that it resolves, so it is replaced after this many calls.
const CALLS_PER_GUARD: usize = 4096;

pub struct Judge<'a> {
    today: Guard<'a>,
    proposal: Option<Proposal<'a>>,
    dir: &'a Utf8Path,
    calls: usize,
}

/// A guard for which a policy file has been swapped.
struct Proposal<'a> {
    guard: Guard<'a>,
    file: &'a Utf8Path,
    /// The directories for which the guard has been given the proposed policy.
    swapped: BTreeSet<Utf8PathBuf>,
}

impl<'a> Judge<'a> {
    pub fn new(
        guard: &Guard<'a>,
        dir: &'a Utf8Path,
        policy: Option<&'a Utf8Path>,
    ) -> Result<Self, Error> {
        let mut proposal = policy.map(|file| Proposal::new(guard, file));
        if let Some(proposal) = &mut proposal {
            proposal.check(guard, dir)?;
        }
        Ok(Self { today: fresh(guard), proposal, dir, calls: 0 })
    }

    pub fn add(&mut self, event: Event, place: Place, report: &mut Report) -> Result<(), Error> {
        self.calls += 1;
        if self.calls.is_multiple_of(CALLS_PER_GUARD) {
            self.today = fresh(&self.today);
            self.proposal = self.proposal.take().map(|it| Proposal::new(&it.guard, it.file));
        }
        let mut request = event.into_request(self.dir, self.today.machine.user.home.as_deref());
        if request.dir != self.dir && !request.dir.is_dir() {
            request.dir = self.dir.into();
            report.relocated += 1;
        }
        let case = self.today.examine(&request);
        let today = case.verdict(|_| false);
        report.judged(place, &request.action, &today);
        if let Some(proposal) = &mut self.proposal {
            proposal.swap(case.facts.dir())?;
            report.compared(place, &request.action, &today, &proposal.guard.judge(&request));
        }
        Ok(())
    }
}

impl<'a> Proposal<'a> {
    fn new(like: &Guard<'a>, file: &'a Utf8Path) -> Self {
        Self { guard: fresh(like), file, swapped: BTreeSet::new() }
    }

    fn swap(&mut self, dir: &Utf8Path) -> Result<(), Error> {
        if !self.swapped.contains(dir) {
            let repo = self.guard.machine.repo(dir);
            let policy = magus_policy_load::load_proposed(dir, repo.as_deref(), self.file)
                .map_err(|error| Error::Policy(self.file.into(), error))?;
            self.guard.machine.assume_policy(dir, policy);
            self.swapped.insert(dir.into());
        }
        Ok(())
    }

    /// Fails on the first wrong entry that the proposal brings to `dir`.
    fn check(&mut self, today: &Guard, dir: &Utf8Path) -> Result<(), Error> {
        self.swap(dir)?;
        let specs: Vec<_> = today.rules.iter().map(|rule| rule.spec()).collect();
        let known = today.machine.policy(dir).errors(&specs);
        let errors = self.guard.machine.policy(dir).errors(&specs);
        match errors.into_iter().find(|error| !known.contains(error)) {
            Some(error) => Err(Error::WrongEntry(self.file.into(), error.to_string())),
            None => Ok(()),
        }
    }
}

/// The same rules and user, with nothing read yet and no lease from this process's environment.
fn fresh<'a>(like: &Guard<'a>) -> Guard<'a> {
    Guard { rules: like.rules, machine: Machine::new(like.machine.user.clone()) }
}
