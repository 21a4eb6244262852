//! What the guard says of its own accord. These are not rules, and no policy sets them.

use std::fmt::Display;

use magus_policy::Remark;
use magus_verdict::{Decision, Finding, Instead, Ruling};

/// Denies a call that is too large to read.
pub fn over_limit(limit: impl Display) -> Ruling {
    let instead = Instead::say("split it into smaller calls, and pass large data in a file");
    Ruling::new("over-limit", Decision::Deny, Finding::new(limit.to_string(), instead))
}

/// Says that `part` of the guard failed on a call.
pub fn unfinished(part: impl Display, decision: Decision) -> Ruling {
    let seen = format!("{part} failed on this call, which is a bug in the guard");
    let instead = Instead::say("tell the user, who can report it");
    Ruling::new(
        "guard-unfinished",
        decision,
        Finding::new(seen, instead).once_per(part.to_string()),
    )
}

pub(crate) fn policy_unloaded(errors: &[Remark]) -> Option<Ruling> {
    let (Remark { at, message }, others) = errors.split_first()?;
    let more = match others.len() {
        0 => String::new(),
        count => format!(", and {count} more"),
    };
    let seen = format!("a policy entry does not apply: {at}: {message}{more}");
    let finding = Finding::new(&seen, Instead::run(["magus", "guard", "doctor"]));
    Some(Ruling::new("policy-unloaded", Decision::Advise, finding.at(&at.file).once_per(seen)))
}

pub(crate) fn jobs_unreadable(cause: &str) -> Ruling {
    let seen = format!("leases are not enforced, because {cause}");
    let finding = Finding::new(seen, Instead::say("tell the user, who can repair the job store"));
    Ruling::new("jobs-unreadable", Decision::Advise, finding)
}

pub(crate) fn binding_unwritten(cause: &magus_lease::Error) -> Ruling {
    let seen = format!("the guard cannot record who takes this job: {cause}");
    let finding = Finding::new(seen, Instead::say("tell the user, who can repair the job store"));
    Ruling::new("binding-unwritten", Decision::Deny, finding)
}
