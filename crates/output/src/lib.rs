//! The `-o` flag and the chart that the guard's reports share.

mod counts;

use std::fmt::Display;
use std::io::{self, Write};

use serde::Serialize;

pub use counts::{Counts, Tally};

/// The version of every report's JSON form.
const SCHEMA_VERSION: u32 = 1;

/// The `-o` flag.
#[derive(Debug, Clone, Copy, Default, clap::Args)]
pub struct Output {
    /// The form of the output
    #[arg(short = 'o', long = "output", value_enum, default_value_t)]
    pub format: Format,
}

/// The form of a report.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For people
    #[default]
    Text,
    /// One JSON object
    Json,
}

#[derive(Serialize)]
struct Versioned<'a, T> {
    schema_version: u32,
    #[serde(flatten)]
    report: &'a T,
}

impl Output {
    /// Writes a report. Its text ends its own lines and may hold colour, so `out` should be an
    /// `anstream` stream.
    pub fn print(self, out: &mut dyn Write, report: &(impl Display + Serialize)) -> io::Result<()> {
        match self.format {
            Format::Text => write!(out, "{report}"),
            Format::Json => {
                let report = Versioned { schema_version: SCHEMA_VERSION, report };
                writeln!(out, "{}", serde_json::to_string(&report)?)
            }
        }
    }
}

/// A count and its noun, such as `1 call` or `2 calls`.
pub fn plural(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
