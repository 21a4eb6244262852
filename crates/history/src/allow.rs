//! `magus guard allow`.

use std::fmt;
use std::io::Write;
use std::time::SystemTime;

use magus_output::Output;
use magus_text::age;
use magus_text::style::GOOD;
use magus_trail::{ALLOWANCE_LIFETIME, Entry, Reference, Trail};
use serde::Serialize;

use crate::{Error, shown};

const EXAMPLES: &str = "\
Run it in your own terminal: the guard refuses it from an agent.

Examples:
  magus guard log                          find the deny's reference
  magus guard allow grd0123456789abcdef    then have the agent repeat the call";

/// Let one denied call through, once, within the hour
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The reference at the end of the deny
    #[arg(value_name = "REF")]
    reference: Reference,
    #[command(flatten)]
    output: Output,
}

/// Grants the allowance, and says what it covers.
pub fn run(args: &Args, trail: &Trail, now: SystemTime, out: &mut dyn Write) -> Result<(), Error> {
    let deny = trail.allow(args.reference, now)?;
    let report = Report { allowed: deny, expires_in: ALLOWANCE_LIFETIME.as_secs(), now };
    Ok(args.output.print(out, &report)?)
}

#[derive(Serialize)]
struct Report {
    allowed: Entry,
    expires_in: u64,
    #[serde(skip)]
    now: SystemTime,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { allowed, now, .. } = self;
        writeln!(f, "{GOOD}Allowed once{GOOD:#}, within {}:", age(ALLOWANCE_LIFETIME))?;
        for finding in &allowed.findings {
            writeln!(f, "  {:#} {}", finding.decision, shown::finding(finding))?;
        }
        writeln!(f, "  {}, from {}", shown::when(allowed, *now), shown::caller(allowed))?;
        writeln!(f, "The same caller must repeat the call exactly, in the same directory.")
    }
}
