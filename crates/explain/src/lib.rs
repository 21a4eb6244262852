//! `magus guard explain`: the way from a call to its verdict. It records nothing.

mod caller;
mod rules;
mod steps;
mod tree;

use camino::Utf8PathBuf;
use magus_engine::Guard;
use magus_request::Request;
use magus_rule_api::Facts as _;
use magus_verdict::Decision;
use serde::Serialize;

use crate::caller::Who;
use crate::rules::Fired;
use crate::steps::{Step, Touch};

/// How the guard reads a call, and why it answers as it does.
///
/// It displays as a tree with terminal colour, and serializes as `magus guard explain -o json`.
#[derive(Debug, Serialize)]
pub struct Explanation {
    input: String,
    decision: Decision,
    caller: Who,
    #[serde(flatten)]
    place: Place,
    commands: Vec<Step>,
    /// What a host's own tool touches.
    paths: Vec<Touch>,
    findings: Vec<Fired>,
    /// The rules that found something and are not in force.
    muted: Vec<Fired>,
}

#[derive(Debug, Serialize)]
struct Place {
    dir: Utf8PathBuf,
    checkout: Option<Utf8PathBuf>,
    workspace: Option<Utf8PathBuf>,
    policy_files: Vec<Utf8PathBuf>,
}

impl Explanation {
    /// Judges `request` as if its caller had heard no advice and had no allowance.
    pub fn new(guard: &Guard, request: &Request) -> Self {
        let case = guard.examine(request);
        let (verdict, facts) = (case.verdict(|_| false), &case.facts);
        let call = case.call.as_ref().ok();
        let fired = |ruling| Fired::new(ruling, guard.rules, facts.policy());
        Self {
            input: request.action.to_string(),
            decision: verdict.decision(),
            caller: Who::new(&request.caller, facts),
            place: Place {
                dir: guard.machine.resolve(&request.dir),
                checkout: facts.own_checkout().map(|checkout| checkout.root.clone()),
                workspace: facts.workspace().map(Into::into),
                policy_files: facts.policy().files().map(Into::into).collect(),
            },
            commands: call.map(Step::all).unwrap_or_default(),
            paths: call.iter().flat_map(|it| it.tool_accesses()).map(Touch::from).collect(),
            findings: verdict.rulings().iter().map(fired).collect(),
            muted: case.muted().iter().map(fired).collect(),
        }
    }
}
