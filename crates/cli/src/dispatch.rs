//! Sends each verb to the crate that serves it.

use std::io::{self, Write};

use anyhow::{Context as _, ensure};
use camino::Utf8Path;
use clap::CommandFactory as _;
use magus_engine::Guard;
use magus_history::query::Reasoning;
use magus_jobs::Jobs;
use magus_text::code;

use crate::args::{Cli, Describe, GuardVerb, Judge, Ls, Query, Verb};
use crate::{current_dir, judge, stdout};

const NO_STATE: &str = "the guard keeps no record here: set HOME or XDG_STATE_HOME";

const MISPLACED: &str = "a command's flags follow its name, as in `magus guard log -o json`; \
    to judge the name as a line, put `--` before it";

pub fn run(Cli { dir, verb }: Cli) -> anyhow::Result<u8> {
    let dir = dir.map(|dir| current_dir().join(dir));
    if let Verb::Guard { verb, judge } = &verb {
        if verb.is_none() {
            return judge::run(judge, dir.as_deref());
        }
        ensure!(*judge == Judge::default(), MISPLACED);
    }
    let guard = Guard::new(magus_rules::ALL);
    let mut out = stdout::open();
    let status = serve(verb, &guard, dir.as_deref(), &mut out);
    out.flush()?;
    status
}

/// `chosen` is the directory of `-C`, which outranks an event's own.
fn serve(
    verb: Verb,
    guard: &Guard,
    chosen: Option<&Utf8Path>,
    out: &mut dyn Write,
) -> anyhow::Result<u8> {
    let dir = &guard.machine.resolve(chosen.unwrap_or(&current_dir()));
    // A call is judged even where its directory is gone.
    let judges = matches!(verb, Verb::Guard { verb: Some(GuardVerb::Explain { .. }), .. });
    ensure!(judges || chosen.is_none() || dir.is_dir(), "-C: {} is not a directory", code(dir));
    let jobs = || Jobs::open(dir, guard.machine.user.state.as_deref());
    match verb {
        Verb::Guard { verb: Some(verb), .. } => return serve_guard(verb, guard, dir, chosen, out),
        Verb::Guard { verb: None, .. } => {}
        Verb::Job(verb) => return Ok(verb.run(&jobs()?, &mut io::stdin(), out)?),
        Verb::Ls(Ls::Jobs(list)) => list.run(&jobs()?, out)?,
        Verb::Describe(Describe::Job(job)) => job.run(&jobs()?, out)?,
        Verb::Describe(Describe::Rule(it)) => {
            it.run(guard.rules, &guard.machine.policy(dir), out)?;
        }
        Verb::Describe(Describe::Rules(it)) => {
            it.run(guard.rules, &guard.machine.policy(dir), out)?;
        }
        Verb::Query(Query::Output(args)) => {
            let reasoning = |name: &str| {
                magus_rules::named(name)
                    .map(|it| Reasoning { catches: it.catches(), why: it.why() })
            };
            let trail = guard.trail().context(NO_STATE)?;
            magus_history::query::run(&args, &trail, reasoning, guard.machine.now, out)?;
        }
    }
    Ok(0)
}

fn serve_guard(
    verb: GuardVerb,
    guard: &Guard,
    dir: &Utf8Path,
    chosen: Option<&Utf8Path>,
    out: &mut dyn Write,
) -> anyhow::Result<u8> {
    let (trail, now) = (|| guard.trail().context(NO_STATE), guard.machine.now);
    match verb {
        GuardVerb::Wiring(command) => {
            magus_install::run(&command, &magus_install::Machine::from_env(dir)?, out)?;
        }
        GuardVerb::Doctor(args) => {
            let (machine, policy) =
                (magus_install::Machine::from_env(dir)?, guard.machine.policy(dir));
            let rules: Vec<_> = guard.rules.iter().map(|rule| rule.spec()).collect();
            let status = magus_doctor::run(&args, &machine, &policy, &rules, out)?;
            return Ok((status == magus_doctor::Status::Fault).into());
        }
        GuardVerb::Explain { call, output } => {
            output.print(out, &judge::explain(&call, guard, chosen)?)?;
        }
        GuardVerb::Replay(args) => magus_replay::run(&args, guard, dir, out)?,
        GuardVerb::Allow(args) => magus_history::allow::run(&args, &trail()?, now, out)?,
        GuardVerb::Log(args) => magus_history::log::run(&args, &trail()?, now, out)?,
        GuardVerb::Completions { shell } => {
            // The generator panics when a write fails.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "magus", &mut script);
            out.write_all(&script)?;
        }
        GuardVerb::Man { into } => std::fs::create_dir_all(&into)
            .and_then(|()| clap_mangen::generate_to(Cli::command(), &into))
            .with_context(|| format!("cannot write the man pages into {into}"))?,
    }
    Ok(0)
}
