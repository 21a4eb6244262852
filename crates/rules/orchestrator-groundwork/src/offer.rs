//! What an orchestrator is told, and how it can get the work done.

use magus_policy::RuleSpec;
use magus_rule_api::Setting;
use magus_rule_api::jobs::{Row, State, end_if_abandoned};
use magus_rule_api::prelude::*;

use crate::work::{Kind, Source, Work};

/// The finding for `work`. `live` is one of the rows that make the session an orchestrator.
pub(crate) fn finding(work: &Work, live: &Row, call: &Call, facts: &dyn Facts) -> Finding {
    let (plan, first) = if no_spawn_could_pass(call, facts) {
        take_a_job(work, facts)
    } else {
        delegate(work, facts)
    };
    let rest = format!(
        "in a session that has handed work out ({}): {plan}",
        live.status(facts.standing().now())
    );
    let does = match work.kind {
        Kind::Search => "searches",
        Kind::Read => "reads",
        Kind::Diff => "prints a full diff",
        Kind::Run => "builds or runs code",
        Kind::Fetch => "fetches a page",
        Kind::Edit => "writes",
        Kind::Integration => "integrates",
    };
    let finding = match &work.source {
        Source::Command(command) => command.finding(format!("{does} {rest}"), first),
        Source::File(access, _) => access
            .finding(format!("{does} {} {rest}", shown_path(&access.path, call, facts)), first),
        Source::FetchTool => Finding::new(format!("this call {does} {rest}"), first),
    };
    finding.or(if live.state == State::Exited {
        job_verb("wait", &live.id)
    } else {
        end_if_abandoned(live)
    })
}

fn no_spawn_could_pass(call: &Call, facts: &dyn Facts) -> bool {
    let policy = facts.policy();
    policy.setting(&RuleSpec::SPAWN_NAMES_MODEL).in_force() == Setting::Deny
        && call.request.caller.host.is_some_and(|host| policy.tiers_leave_out(host))
}

/// How to hand the work to a subagent, and the first step.
fn delegate(work: &Work, facts: &dyn Facts) -> (String, Instead) {
    let spawn = |parent: &str, role: &str, id: &str| {
        let (title, exec) =
            (code(format!("{parent}/{role} {id}")), code(format!("magus job exec {id}")));
        format!("spawn a worker titled {title} to take it with {exec}")
    };
    let fork = |role, name, flags: &[&str]| {
        let id = unused_id(name, facts);
        let plan = format!("fork a job, and {}", spawn("root", role, &id));
        (plan, Instead::run(["magus", "job", "fork", &id].iter().chain(flags)))
    };
    if work.kind == Kind::Integration || work.resolves_conflict {
        let (plan, first) = fork("integrate", "merge", &[]);
        return (format!("{plan} in this checkout"), first);
    }
    let path = match &work.source {
        _ if work.kind != Kind::Edit => return fork("scout", "survey", &["--read-only"]),
        Source::File(_, placed)
            if !placed.relative().is_empty() && !placed.relative().contains(',') =>
        {
            placed.relative()
        }
        _ => return fork("work", "change", &[]),
    };
    // A second job for a path that one has claimed could not be forked.
    let standing = facts.standing();
    let claims = |row: &&Row| {
        row.state.is_open() && row.write_paths.iter().any(|it| it.overlaps(&path.into()))
    };
    let handed = standing.handed_out().iter().map(|it| &it.row).find(claims).cloned();
    match handed.or_else(|| standing.rows().claiming(path).next()) {
        None => fork("work", "change", &["--write-paths", path]),
        Some(row) => {
            let first = match row.state {
                State::Declared => {
                    Instead::say(spawn(row.parent.as_deref().unwrap_or("root"), "work", &row.id))
                }
                _ => job_verb("wait", &row.id),
            };
            (format!("that path is for job {}", code(&row.id)), first)
        }
    }
}

/// How the session can become a worker itself, and the first step.
fn take_a_job(work: &Work, facts: &dyn Facts) -> (String, Instead) {
    let allows_it = |row: &Row| match (work.kind, &work.source) {
        (Kind::Integration, _) => row.parent.is_none(),
        (Kind::Edit, Source::File(_, placed)) => row.may_write(placed.relative()),
        _ => true,
    };
    let mut handed = facts.standing().handed_out().iter().map(|it| &it.row);
    let plan = "the model tiers give this host no workers, so take a job yourself".to_owned();
    if let Some(row) = handed.find(|row| row.state == State::Declared && allows_it(row)) {
        return (plan, job_verb("exec", &row.id));
    }
    let id = unused_id("own", facts);
    (plan, Instead::line(format!("magus job fork {id} && magus job exec {id}")))
}

fn job_verb(verb: &str, id: &str) -> Instead {
    Instead::run(["magus", "job", verb, id])
}

/// `name`, or else the first of `name-2`, `name-3` and so on that no row has.
fn unused_id(name: &str, facts: &dyn Facts) -> String {
    let (mut id, mut number) = (name.to_owned(), 1);
    while facts.standing().rows().get(&id).is_some() {
        number += 1;
        id = format!("{name}-{number}");
    }
    id
}
