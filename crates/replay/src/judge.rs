//! Judges past calls on every core, under one policy or two.

use std::collections::BTreeSet;

use camino::{Utf8Path, Utf8PathBuf};
use magus_engine::{Guard, Machine};
use magus_hosts::Event;
use magus_paths::UserDirs;
use magus_request::Action;
use magus_rule_api::Rule;
use magus_verdict::Verdict;
use rayon::prelude::*;

use crate::Error;

/// A guard remembers every path that it resolves, so it judges only this many calls.
const CALLS_PER_GUARD: usize = 512;

pub struct Judge<'a> {
    pub rules: &'a [&'a Rule],
    pub user: &'a UserDirs,
    /// Where a call runs if its own directory is not given or is gone.
    pub dir: &'a Utf8Path,
    pub proposal: Option<&'a Utf8Path>,
}

pub struct Judged {
    pub action: Action,
    pub today: Verdict,
    pub proposed: Option<Verdict>,
    pub is_relocated: bool,
}

/// A guard for which a policy file has been swapped.
struct Proposal<'a> {
    guard: Guard<'a>,
    file: &'a Utf8Path,
    /// The directories for which the guard has been given the proposed policy.
    swapped: BTreeSet<Utf8PathBuf>,
}

impl<'a> Judge<'a> {
    /// Fails on the first wrong entry that the proposal brings.
    pub fn check_proposal(&self) -> Result<(), Error> {
        let Some(mut proposal) = self.proposal() else { return Ok(()) };
        let specs: Vec<_> = self.rules.iter().map(|rule| rule.spec()).collect();
        let known = self.guard().machine.policy(self.dir).errors(&specs);
        let errors = proposal.guard_in(self.dir)?.machine.policy(self.dir).errors(&specs);
        match errors.into_iter().find(|error| !known.contains(error)) {
            Some(error) => Err(Error::WrongEntry(proposal.file.into(), error.to_string())),
            None => Ok(()),
        }
    }

    /// The verdicts, in the order of the calls.
    pub fn judge(&self, calls: Vec<Event>) -> Result<impl Iterator<Item = Judged>, Error> {
        let runs = calls.into_par_iter().chunks(CALLS_PER_GUARD).map(|run| self.judge_run(run));
        Ok(runs.collect::<Result<Vec<_>, _>>()?.into_iter().flatten())
    }

    fn judge_run(&self, calls: Vec<Event>) -> Result<Vec<Judged>, Error> {
        let (guard, mut proposal) = (self.guard(), self.proposal());
        let judge = |event: Event| {
            let mut request = event.into_request(self.dir, self.user.home.as_deref());
            let is_relocated = request.dir != self.dir && !request.dir.is_dir();
            if is_relocated {
                request.dir = self.dir.into();
            }
            let case = guard.examine(&request);
            let today = case.verdict(|_| false);
            let other = proposal.as_mut().map(|it| it.guard_in(case.facts.dir())).transpose()?;
            let proposed = other.map(|guard| guard.judge(&request));
            Ok(Judged { action: request.action, today, proposed, is_relocated })
        };
        calls.into_iter().map(judge).collect()
    }

    /// A guard that has read nothing yet, and takes no lease from this process's environment.
    fn guard(&self) -> Guard<'a> {
        Guard { rules: self.rules, machine: Machine::new(self.user.clone()) }
    }

    fn proposal(&self) -> Option<Proposal<'a>> {
        Some(Proposal { file: self.proposal?, guard: self.guard(), swapped: BTreeSet::new() })
    }
}

impl<'a> Proposal<'a> {
    fn guard_in(&mut self, dir: &Utf8Path) -> Result<&Guard<'a>, Error> {
        if !self.swapped.contains(dir) {
            let repo = self.guard.machine.repo(dir);
            let policy = magus_policy_load::load_proposed(dir, repo.as_deref(), self.file)
                .map_err(|error| Error::Policy(self.file.into(), error))?;
            self.guard.machine.assume_policy(dir, policy);
            self.swapped.insert(dir.into());
        }
        Ok(&self.guard)
    }
}
