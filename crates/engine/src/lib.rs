//! Judges a request with a set of rules, on the real machine.
//!
//! [`Guard::judge`] writes nothing. [`Guard::answer`] is what a hook calls: it also uses up an
//! allowance, leaves out advice that the caller has had, and records what it said.
//!
//! ```
//! use magus_engine::Guard;
//! use magus_request::{Action, Request};
//! use magus_rule_api::prelude::*;
//!
//! rule! {
//!     /// `shutdown`, which ends everybody's work.
//!     name: "no-shutdown",
//!     default: Deny,
//!     scope: Everywhere,
//!     check: check,
//! }
//!
//! fn check(call: &Call, _: &dyn Facts) -> Option<Finding> {
//!     let command = call.commands().find(|it| it.is("shutdown"))?;
//!     Some(command.finding("stops the machine", Instead::say("ask its owner")))
//! }
//!
//! let request = Request::new("/", Action::shell("sudo sh -c 'shutdown now'"));
//! let verdict = Guard::new(&[&RULE]).judge(&request);
//! assert!(verdict.to_string().starts_with("deny [no-shutdown]: `shutdown now` stops"));
//! ```

mod case;
mod declared;
mod facts;
mod jobs;
mod machine;
pub mod notice;

use magus_request::{Request, Stage};
use magus_rule_api::Rule;
use magus_trail::Trail;
use magus_verdict::Verdict;

pub use case::Case;
pub use facts::Situation;
pub use machine::Machine;

/// A set of rules on a machine.
#[derive(Debug)]
pub struct Guard<'a> {
    /// The rules, in the order that equal decisions are reported.
    pub rules: &'a [&'a Rule],
    /// The machine. It remembers what it reads, so a guard sees no later change to the disk.
    pub machine: Machine,
}

impl<'a> Guard<'a> {
    /// A guard on the machine that this process's environment describes.
    pub fn new(rules: &'a [&'a Rule]) -> Self {
        Self { rules, machine: Machine::from_env() }
    }

    /// Reads a request, ready to be judged or looked into.
    pub fn examine<'c>(&'c self, request: &'c Request) -> Case<'c> {
        Case::open(self, request)
    }

    /// What every rule says of a request. Nothing is written.
    pub fn judge(&self, request: &Request) -> Verdict {
        self.examine(request).verdict(|_| false)
    }

    /// Judges a call that is about to run, and records the verdict and its effects.
    pub fn answer(&self, request: &Request) -> Verdict {
        let case = self.examine(request);
        let Some(trail) = self.trail() else { return case.verdict(|_| false) };
        let mut verdict = case.verdict(|ruling| trail.already_said(&request.caller, ruling));
        if request.stage == Stage::Preview {
            return verdict;
        }
        trail.take_allowance(request, &mut verdict, self.machine.now);
        if let Some(refusal) = jobs::commit(&case, verdict.decision()) {
            verdict = Verdict::new(vec![refusal]);
        }
        let orchestrates = |caller: &_, dir: &_| jobs::orchestrates(&self.machine, caller, dir);
        trail.record(request, &mut verdict, self.machine.now, orchestrates);
        self.machine.save_policies();
        verdict
    }

    /// The guard's memory, if the user has a state directory.
    pub fn trail(&self) -> Option<Trail> {
        Some(Trail::new(&self.machine.user.state.as_ref()?.join("magus")))
    }
}
