//! `magus guard replay`: what today's policy, or a proposed one, would have done to past calls.
//!
//! It streams its input and records nothing.

mod batch;
mod input;
mod judge;
mod report;

use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::mem;

use camino::{Utf8Path, Utf8PathBuf};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use magus_engine::Guard;
use magus_output::Output;
use magus_text::printable;

use crate::batch::Batch;
use crate::input::{Line, Lines};
use crate::judge::Judge;
use crate::report::{Place, Report};

const EXAMPLES: &str = "\
Examples:
  magus guard replay ~/.claude/projects/*/*.jsonl
  magus guard replay ~/.codex/sessions/*/*/*/*.jsonl
  magus guard replay --policy draft.buzz calls.jsonl
  echo '{\"command\": \"git reset --hard\"}' | magus guard replay -";

/// Judge past calls under today's policy, or a proposed one
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Claude Code or Codex transcripts, or JSON Lines of hook events or {"command": …}; - is stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<Utf8PathBuf>,
    /// Also show what would change if this policy file were committed
    #[arg(long, value_name = "FILE")]
    policy: Option<Utf8PathBuf>,
    /// How many examples to show for each rule
    #[arg(long, value_name = "COUNT", default_value_t = 3)]
    examples: usize,
    #[command(flatten)]
    output: Output,
}

/// Why a replay stopped.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file of calls could not be read.
    #[error("cannot read {}", printable(.0.as_str()))]
    Input(Utf8PathBuf, #[source] io::Error),
    /// The proposed policy could not be read.
    #[error("cannot read {}", printable(.0.as_str()))]
    Policy(Utf8PathBuf, #[source] magus_files::ReadError),
    /// The proposed policy has a wrong entry, so a comparison would mislead.
    #[error("with {} in place, {}", printable(.0.as_str()), .1)]
    WrongEntry(Utf8PathBuf, String),
    /// The input held no call, and lines that could not be read.
    #[error("found no call to replay: {0}")]
    NoCalls(String),
    /// The report could not be written.
    #[error("cannot write the output")]
    Output(#[from] io::Error),
}

/// Replays the files with the rules of `guard`. A call with no directory runs in `dir`.
pub fn run(args: &Args, guard: &Guard, dir: &Utf8Path, out: &mut dyn Write) -> Result<(), Error> {
    let (rules, user) = (guard.rules, &guard.machine.user);
    let judge = Judge { rules, user, dir, proposal: args.policy.as_deref() };
    judge.check_proposal()?;
    let mut report = Report::new(args.examples, args.policy.is_some());
    let progress = progress(&args.files)?;
    let mut batch = Batch::default();
    for file in &args.files {
        let unreadable = |error| Error::Input(file.clone(), error);
        let reader = progress.wrap_read(open(file).map_err(unreadable)?);
        for (number, line) in (1..).zip(Lines::new(BufReader::with_capacity(1 << 16, reader))) {
            let (place, Line { bytes, calls }) =
                (Place { file, line: number }, line.map_err(unreadable)?);
            match calls {
                Ok(calls) => batch.add(place, calls, bytes),
                Err(why) => report.skipped(place, &why),
            }
            if batch.is_full() {
                mem::take(&mut batch).judge(&judge, &mut report)?;
            }
        }
    }
    batch.judge(&judge, &mut report)?;
    progress.finish_and_clear();
    match report.nothing_readable() {
        Some(first_fault) => Err(Error::NoCalls(first_fault)),
        None => Ok(args.output.print(out, &report)?),
    }
}

fn open(file: &Utf8Path) -> io::Result<Box<dyn Read>> {
    Ok(if file == "-" { Box::new(io::stdin()) } else { Box::new(File::open(file)?) })
}

/// A bar that draws only when stderr is a terminal. Sizing it finds a mistyped name before the
/// work starts.
fn progress(files: &[Utf8PathBuf]) -> Result<ProgressBar, Error> {
    let mut bytes = 0;
    for file in files.iter().filter(|file| *file != "-") {
        bytes += file.metadata().map_err(|error| Error::Input(file.clone(), error))?.len();
    }
    let template =
        if bytes == 0 { "{spinner} {bytes}" } else { "{bar:30} {bytes} of {total_bytes}" };
    let style = ProgressStyle::with_template(template).map_err(io::Error::other)?;
    Ok(ProgressBar::new(bytes).with_style(style).with_finish(ProgressFinish::AndClear))
}
