//! The `lease-rebind` rule.

use magus_call::{JobCall, JobVerb};
use magus_rule_api::jobs::report_back;
use magus_rule_api::prelude::*;

rule! {
    /// A worker that takes, forks or ends a job that is not its own to act on.
    ///
    /// ## Why
    /// A lease limits nothing if its worker can step into another job, declare itself a wider one,
    /// or pass its own result. Those choices are the orchestrator's.
    ///
    /// A worker may take and exit its own job, and take another once it has exited. It may fork
    /// children of its job, and wait on, exit, fail or remove its descendants. It may list and
    /// describe any job.
    ///
    /// ## Examples
    /// ```console,deny,worker
    /// $ magus job exec docs
    /// $ magus job wait lexer
    /// ```
    /// ```console,pass,worker
    /// $ magus job fork lexer/strings --parent lexer --read-only
    /// $ magus ls jobs
    /// ```
    name: "lease-rebind",
    default: Deny,
    scope: Everywhere,
    check: check,
}

fn check(call: &Call, facts: &dyn Facts) -> Option<Finding> {
    let mut jobs = call.commands().filter_map(|it| Some((it, it.job(facts)?))).peekable();
    jobs.peek()?;
    let (own, rows) = (facts.standing().worker()?, facts.standing().rows());
    let (mut is_held, mut forked) = (own.state.is_open(), Vec::new());
    for (command, JobCall { verb, id, parent, .. }) in jobs {
        let is_descendant = |id: &String| {
            forked.contains(id) || rows.get(id).is_some_and(|row| rows.descends(&row, &own.id))
        };
        let complaint = match (verb, id) {
            (JobVerb::Fork, id)
                if parent.is_some_and(|it| it.known().is_none_or(|it| it == own.id)) =>
            {
                forked.extend(id);
                continue;
            }
            (JobVerb::Fork, _) => "forks a job whose `--parent` is not your job",
            (JobVerb::Exit, Some(id)) if id == own.id => {
                is_held = false;
                if call.request.caller.is_main_thread() {
                    return None;
                }
                continue;
            }
            (JobVerb::Exec, Some(id)) if is_held && id != own.id => "takes a second job",
            (JobVerb::Exec, _) | (_, None) => continue,
            (_, Some(id)) if is_descendant(&id) => continue,
            (_, Some(_)) => "is for the orchestrator of that job to run",
        };
        let seen = format!("{complaint}, and you are the worker of {}", code(&own.id));
        return Some(command.finding(seen, report_back(call, own)));
    }
    None
}
