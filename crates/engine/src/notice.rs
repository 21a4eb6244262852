//! What the guard says of its own accord. These are not rules, and no policy sets them.

use std::fmt::Display;

use magus_policy::Remark;
use magus_verdict::{Decision, Finding, Instead, Ruling};

const OVER_LIMIT: &str = "over-limit";
const UNFINISHED: &str = "guard-unfinished";
const POLICY_UNLOADED: &str = "policy-unloaded";
const JOBS_UNREADABLE: &str = "jobs-unreadable";
const BINDING_UNWRITTEN: &str = "binding-unwritten";

/// What the notice of this name is about.
pub fn meaning(name: &str) -> Option<&'static str> {
    Some(match name {
        OVER_LIMIT => {
            "A call that is too large or too deeply nested to read. What is unread could do anything."
        }
        UNFINISHED => {
            "A bug stopped a part of the guard. A rule that fails leaves the others to judge."
        }
        POLICY_UNLOADED => {
            "A policy entry that is wrong. The other entries apply, and `magus guard doctor` lists each fault."
        }
        JOBS_UNREADABLE => {
            "A job store that cannot be read. The lease rules stand aside until it is repaired."
        }
        BINDING_UNWRITTEN => {
            "A `magus job exec` that the guard cannot record. Its worker would run with no lease."
        }
        _ => return None,
    })
}

/// Denies a call that is too large to read.
pub fn over_limit(limit: impl Display) -> Ruling {
    let instead = Instead::say("split it into smaller calls, and pass large data in a file");
    Ruling::new(OVER_LIMIT, Decision::Deny, Finding::new(limit.to_string(), instead))
}

/// Says that `part` of the guard failed on a call.
pub fn unfinished(part: impl Display, decision: Decision) -> Ruling {
    let seen = format!("{part} failed on this call, which is a bug in the guard");
    let instead = Instead::say("tell the user, who can report it");
    Ruling::new(UNFINISHED, decision, Finding::new(seen, instead).once_per(part.to_string()))
}

pub(crate) fn policy_unloaded(errors: &[Remark]) -> Option<Ruling> {
    let (Remark { at, message }, others) = errors.split_first()?;
    let more = match others.len() {
        0 => String::new(),
        count => format!(", and {count} more"),
    };
    let seen = format!("a policy entry does not apply: {at}: {message}{more}");
    let finding = Finding::new(&seen, Instead::run(["magus", "guard", "doctor"]));
    Some(Ruling::new(POLICY_UNLOADED, Decision::Advise, finding.at(&at.file).once_per(seen)))
}

pub(crate) fn jobs_unreadable(cause: &str) -> Ruling {
    let seen = format!("leases are not enforced, because {cause}");
    let finding = Finding::new(seen, Instead::say("tell the user, who can repair the job store"));
    Ruling::new(JOBS_UNREADABLE, Decision::Advise, finding)
}

pub(crate) fn binding_unwritten(cause: &magus_lease::Error) -> Ruling {
    let seen = format!("the guard cannot record who takes this job: {cause}");
    let finding = Finding::new(seen, Instead::say("tell the user, who can repair the job store"));
    Ruling::new(BINDING_UNWRITTEN, Decision::Deny, finding)
}
