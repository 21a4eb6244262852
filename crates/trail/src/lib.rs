//! What the guard remembers: a log of verdicts, the advice that each caller has had, and the calls
//! that a person has allowed once.
//!
//! A command line can hold a secret, so none is stored. Nothing that a hook calls here can fail: a
//! trail that cannot be written leaves a verdict as it was.
//!
//! ```
//! use std::time::SystemTime;
//!
//! use magus_request::{Action, Request};
//! use magus_trail::Trail;
//! use magus_verdict::{Decision, Finding, Instead, Ruling, Verdict};
//!
//! # let scratch = tempfile::tempdir()?;
//! # let state_dir = camino::Utf8Path::from_path(scratch.path()).ok_or("not UTF-8")?;
//! let (trail, now) = (Trail::new(state_dir), SystemTime::now());
//! let request = Request::new("/repo", Action::shell("git push -f"));
//! let finding = Finding::new("it would overwrite the remote", Instead::run(["git", "push"]));
//! let mut verdict = Verdict::new(vec![Ruling::new("force-push", Decision::Deny, finding)]);
//! trail.record(&request, &mut verdict, now, |_, _| false);
//!
//! trail.allow(verdict.reference.as_deref().ok_or("not recorded")?.parse()?, now)?;
//! trail.take_allowance(&request, &mut verdict, now);
//! assert_eq!(verdict.decision(), Decision::Pass);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod allowances;
mod entry;
mod log;
mod marks;
mod reference;
mod stored;

use std::collections::BTreeMap;
use std::io;
use std::time::SystemTime;

use camino::{Utf8Path, Utf8PathBuf};
use magus_request::{Caller, Host, Request, Stage};
use magus_verdict::{Decision, Ruling, Verdict};

pub use allowances::ALLOWANCE_LIFETIME;
pub use entry::{Entry, Noted};
pub use reference::{BadReference, Reference};

use crate::allowances::Allowances;
use crate::log::Log;
use crate::marks::Marks;

/// Why the trail could not answer a person's command.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The log has no such verdict.
    #[error("no verdict {0} is in the log; `magus guard log` lists the recent ones")]
    NotFound(Reference),
    /// The verdict let its call through.
    #[error("{0} is not a deny, so there is nothing to allow")]
    NotDenied(Reference),
    /// The deny was recorded without the hash that matches its call.
    #[error("{0} cannot be matched to its call; make the call again and allow the new deny")]
    Unmatchable(Reference),
    /// A file could not be read or written.
    #[error("cannot use {path}")]
    Io {
        /// The file.
        path: Utf8PathBuf,
        /// The cause.
        source: io::Error,
    },
}

/// The guard's memory on this machine.
#[derive(Debug, Clone)]
pub struct Trail {
    dir: Utf8PathBuf,
}

impl Trail {
    /// The trail in `state_dir`, which is `<state>/magus`. This touches no file.
    pub fn new(state_dir: &Utf8Path) -> Self {
        Self { dir: state_dir.join("guard") }
    }

    /// Whether `ruling` is advice that `caller` has had in this session. A deny never is.
    pub fn already_said(&self, caller: &Caller, ruling: &Ruling) -> bool {
        ruling.decision == Decision::Advise && Marks(&self.dir).has(caller, ruling)
    }

    /// Turns a deny into a pass if a person has allowed this exact call, and uses the allowance up.
    /// The pass carries the reference of the deny that was allowed.
    pub fn take_allowance(&self, request: &Request, verdict: &mut Verdict, now: SystemTime) {
        if verdict.decision() == Decision::Deny
            && let Some(allowed) = Allowances(&self.dir).take(request, now)
        {
            let lease = verdict.lease.take();
            *verdict = Verdict::default();
            verdict.lease = lease;
            verdict.reference = Some(allowed.to_string());
        }
    }

    /// Logs what the caller is about to be told, sets the verdict's reference, and marks its advice
    /// as given.
    ///
    /// A new session's marks push out the oldest session's, unless `orchestrates` holds for that
    /// session's main thread in a directory where it was advised.
    pub fn record(
        &self,
        request: &Request,
        verdict: &mut Verdict,
        now: SystemTime,
        orchestrates: impl Fn(&Caller, &Utf8Path) -> bool,
    ) {
        let heard = match (request.stage, verdict.decision()) {
            (Stage::Preview, _) | (Stage::After, Decision::Pass | Decision::Deny) => return,
            (Stage::BeforeWithoutAdvice, Decision::Advise) => Decision::Pass,
            (_, decision) => decision,
        };
        let mut entry = Entry::pass(request, verdict, now);
        if heard != Decision::Pass {
            entry.decision = heard;
            entry.findings = verdict.rulings().iter().map(Noted::from).collect();
            entry.reference = Reference::random();
        }
        match heard {
            Decision::Pass => {
                entry.allowed = verdict.reference.as_ref().and_then(|it| it.parse().ok());
            }
            Decision::Advise => Marks(&self.dir).add(request, verdict.rulings(), orchestrates),
            Decision::Deny => entry.call = Allowances(&self.dir).call_hash(request).ok(),
        }
        // A reference that leads nowhere is worse than none.
        if let (Ok(()), Some(reference)) = (Log(&self.dir).append(&entry), entry.reference) {
            verdict.reference = Some(reference.to_string());
        }
    }

    /// Lets the call that was denied under `reference` through once, within
    /// [`ALLOWANCE_LIFETIME`]. Returns that deny.
    pub fn allow(&self, reference: Reference, now: SystemTime) -> Result<Entry, Error> {
        let mut entry = find(Log(&self.dir).entries()?, reference)?;
        if entry.decision != Decision::Deny {
            return Err(Error::NotDenied(reference));
        }
        let call = entry.call.take().filter(|call| stored::is_hex(call));
        Allowances(&self.dir).grant(&call.ok_or(Error::Unmatchable(reference))?, reference, now)?;
        Ok(entry)
    }

    /// The verdict recorded under `reference`.
    pub fn find(&self, reference: Reference) -> Result<Entry, Error> {
        find(self.entries()?, reference)
    }

    /// Every entry that is kept, oldest first.
    pub fn entries(&self) -> Result<impl Iterator<Item = Entry> + use<>, Error> {
        // A call's hash names the file that would allow it, so no report gets to show one.
        Ok(Log(&self.dir).entries()?.map(|entry| Entry { call: None, ..entry }))
    }

    /// When each host in the log last called.
    pub fn last_calls(&self) -> Result<BTreeMap<Host, SystemTime>, Error> {
        let mut last = BTreeMap::new();
        // Unlike `collect`, this holds one item per host however long the log is.
        last.extend(self.entries()?.filter_map(|entry| Some((entry.host?, entry.at()))));
        Ok(last)
    }
}

fn find(mut entries: impl Iterator<Item = Entry>, reference: Reference) -> Result<Entry, Error> {
    entries.find(|entry| entry.reference == Some(reference)).ok_or(Error::NotFound(reference))
}
