//! `magus guard log`.

use std::collections::VecDeque;
use std::fmt;
use std::io::Write;
use std::time::{Duration, SystemTime};

use magus_output::{Output, Tally};
use magus_request::Host;
use magus_text::style::FAINT;
use magus_trail::{Entry, Trail};
use magus_verdict::Decision;
use serde::Serialize;

use crate::{Error, shown};

const EXAMPLES: &str = "\
Examples:
  magus guard log
  magus guard log --since 2h --host codex
  magus guard log --rule whole-tree -n 100 -o json";

/// Show recent verdicts, and counts per rule
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// How many verdicts to list
    #[arg(short = 'n', long, value_name = "COUNT", default_value_t = 20)]
    limit: usize,
    /// List passes too
    #[arg(long)]
    all: bool,
    /// Only calls within this time, such as 30m or 2d
    #[arg(long, value_name = "AGE", value_parser = humantime::parse_duration)]
    since: Option<Duration>,
    /// Only calls on which this rule spoke
    #[arg(long, value_name = "NAME")]
    rule: Option<String>,
    /// Only calls from this host
    #[arg(long)]
    host: Option<Host>,
    #[command(flatten)]
    output: Output,
}

impl Args {
    fn selects(&self, entry: &Entry, now: SystemTime) -> bool {
        let age = now.duration_since(entry.at()).unwrap_or_default();
        self.since.is_none_or(|since| age <= since)
            && self.host.is_none_or(|host| entry.host == Some(host))
            && self
                .rule
                .as_ref()
                .is_none_or(|rule| entry.findings.iter().any(|it| it.rule == *rule))
    }
}

/// Lists the latest verdicts that `args` selects, and counts them all.
pub fn run(args: &Args, trail: &Trail, now: SystemTime, out: &mut dyn Write) -> Result<(), Error> {
    let mut report = Report { entries: VecDeque::new(), tally: Tally::default(), now };
    for entry in trail.entries()?.filter(|entry| args.selects(entry, now)) {
        report.tally.add(entry.findings.iter().map(|it| (it.rule.as_str(), it.decision)));
        if args.all || entry.decision != Decision::Pass || entry.allowed.is_some() {
            report.entries.push_back(entry);
        }
        if report.entries.len() > args.limit {
            report.entries.pop_front();
        }
    }
    Ok(args.output.print(out, &report)?)
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    tally: Tally,
    entries: VecDeque<Entry>,
    #[serde(skip)]
    now: SystemTime,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.tally.calls() == 0 {
            return writeln!(f, "No such calls are logged. `magus guard doctor` checks the hook.");
        }
        for entry in &self.entries {
            let (when, host) = (shown::when(entry, self.now), shown::host(entry));
            let reference = entry.reference.or(entry.allowed).map(String::from).unwrap_or_default();
            write!(
                f,
                "{FAINT}{when:>8}  {reference:19}{FAINT:#}  {host:11}  {:#}",
                entry.decision
            )?;
            for (index, finding) in entry.findings.iter().enumerate() {
                write!(f, "{} {}", if index == 0 { "" } else { "," }, shown::finding(finding))?;
            }
            writeln!(f, "{}", if entry.allowed.is_some() { ", allowed by a person" } else { "" })?;
        }
        write!(f, "{}{}", if self.entries.is_empty() { "" } else { "\n" }, self.tally)
    }
}
