//! `magus guard doctor`: is the guard working here?

mod hosts;
mod probe;
mod report;

use std::collections::BTreeMap;
use std::io::{self, Write};

use magus_install::Machine;
use magus_output::Output;
use magus_policy::{Policy, RuleSpec};
use magus_trail::Trail;

pub use report::Status;
use report::{Check, Report, Section};

/// Check that the guard is wired, answers, and reads its policy
///
/// Each hook that runs the guard is run once, as its host would run it, on a call that the guard
/// must refuse. The exit status is 1 if there is a fault.
#[derive(Debug, Clone, Default, clap::Args)]
#[command(after_help = "\
Examples:
  magus guard doctor           hosts, policy and state, with a fix for each fault
  magus guard doctor -o json   the same for a script")]
pub struct Args {
    /// The form of the report.
    #[command(flatten)]
    pub output: Output,
}

/// Prints the report, and returns the worst status in it. `policy` is the one that holds in the
/// current directory, and `rules` is every rule that the guard has.
pub fn run(
    args: &Args,
    machine: &Machine,
    policy: &Policy,
    rules: &[RuleSpec],
    out: &mut dyn Write,
) -> io::Result<Status> {
    let state_dir = machine.user.state.as_ref().map(|dir| dir.join("magus"));
    let last_calls =
        state_dir.as_ref().map_or(Ok(BTreeMap::new()), |dir| Trail::new(dir).last_calls());
    let mut state = vec![state_check(machine)];
    let last_calls = last_calls.unwrap_or_else(|error| {
        state.push(Check::new(Status::Fault, format!("the log is unreadable: {error}")));
        BTreeMap::new()
    });

    let mut sections = hosts::sections(machine, &last_calls);
    sections.push(Section::new("policy", policy_checks(policy, rules, machine)));
    sections.push(Section::new("state", state));
    let report = Report::new(sections);
    args.output.print(out, &report)?;
    Ok(report.status)
}

fn policy_checks(policy: &Policy, rules: &[RuleSpec], machine: &Machine) -> Vec<Check> {
    let files: Vec<_> = policy.files().map(|file| machine.show(file)).collect();
    let source = if files.is_empty() {
        "no policy file, so the defaults hold".into()
    } else {
        format!("read from {}", files.join(", "))
    };
    let scope = if policy.workspace_root().is_some() { "a workspace" } else { "not a workspace" };
    let remark = |status, it: magus_policy::Remark| {
        Check::new(status, format!("{}:{}: {}", machine.show(&it.at.file), it.at.line, it.message))
    };
    let mut checks = vec![Check::new(Status::Ok, format!("{source} ({scope})"))];
    checks.extend(policy.errors(rules).into_iter().map(|it| remark(Status::Fault, it)));
    checks.extend(
        policy.loosenings(rules).iter().map(|it| Check::new(Status::Warning, it.to_string())),
    );
    checks.extend(policy.unenforced(rules).into_iter().map(|it| remark(Status::Warning, it)));
    checks
}

fn state_check(machine: &Machine) -> Check {
    let fix = "Set XDG_STATE_HOME to a directory that you can write. Until then there is no log and no job store.";
    let Some(state) = &machine.user.state else {
        return Check::new(Status::Fault, "there is no state directory").fixed_by(fix);
    };
    let dir = state.join("magus/guard");
    let shown = machine.show(&dir);
    match magus_files::create_private_dir(&dir).and_then(|()| tempfile::tempfile_in(&dir)) {
        Ok(_) => Check::new(Status::Ok, format!("{shown} can be written")),
        Err(error) => {
            Check::new(Status::Fault, format!("{shown} cannot be written: {error}")).fixed_by(fix)
        }
    }
}
