//! `magus query output grd…`.

use std::collections::BTreeMap;
use std::fmt;
use std::io::Write;
use std::time::SystemTime;

use magus_output::Output;
use magus_text::style::STRONG;
use magus_trail::{Entry, Reference, Trail};
use magus_verdict::Decision;
use serde::Serialize;

use crate::{Error, shown};

const EXAMPLES: &str = "\
Examples:
  magus query output grd0123456789abcdef
  magus query output grd0123456789abcdef -o json";

/// Show a past verdict, with the reasoning of its rules
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The reference at the end of the verdict
    #[arg(value_name = "REF")]
    reference: Reference,
    #[command(flatten)]
    output: Output,
}

/// What a rule's page says about it.
#[derive(Debug, Serialize)]
pub struct Reasoning {
    /// What the rule catches, in a sentence.
    pub catches: String,
    /// Why that matters.
    pub why: String,
}

/// Shows a verdict. `reasoning` looks a rule up by name; a workspace's own rules have no page.
pub fn run(
    args: &Args,
    trail: &Trail,
    reasoning: impl Fn(&str) -> Option<Reasoning>,
    now: SystemTime,
    out: &mut dyn Write,
) -> Result<(), Error> {
    let entry = trail.find(args.reference)?;
    let rules =
        entry.findings.iter().filter_map(|it| Some((it.rule.clone(), reasoning(&it.rule)?)));
    let report = Report { rules: rules.collect(), entry, reference: args.reference, now };
    Ok(args.output.print(out, &report)?)
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    entry: Entry,
    rules: BTreeMap<String, Reasoning>,
    #[serde(skip)]
    reference: Reference,
    #[serde(skip)]
    now: SystemTime,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { entry, rules, reference, now } = self;
        for finding in &entry.findings {
            writeln!(f, "{:#} {}", finding.decision, shown::finding(finding))?;
        }
        let time = humantime::format_rfc3339_seconds(entry.at());
        writeln!(f, "  when: {time}, {}", shown::when(entry, *now))?;
        writeln!(f, "  caller: {}", shown::caller(entry))?;
        if entry.decision == Decision::Deny {
            writeln!(f, "  a person can allow it once: magus guard allow {reference}")?;
        }
        for (rule, Reasoning { catches, why }) in rules {
            writeln!(f, "\n{STRONG}{rule}{STRONG:#}: {catches}\n\n{}", why.trim_end())?;
            writeln!(f, "\nMore: magus describe rule {rule}")?;
        }
        Ok(())
    }
}
