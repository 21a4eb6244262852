//! `magus describe job`: all of one row.

use std::fmt;
use std::io::{self, Write};
use std::time::SystemTime;

use magus_lease::Row;
use magus_output::{Format, Output};
use magus_text::printable;
use magus_text::style::{FAINT, STRONG};

use crate::{Error, Jobs, coloured, listed};

/// Show one job
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  magus describe job lexer\n  magus describe job lexer -o json")]
pub struct Describe {
    /// The job
    id: String,
    #[command(flatten)]
    output: Output,
}

impl Describe {
    /// Prints the row. As JSON it is the store's own line.
    pub fn run(self, jobs: &Jobs, out: &mut dyn Write) -> Result<(), Error> {
        let row = jobs.store.get(&self.id)?;
        Ok(match self.output.format {
            Format::Text => write!(out, "{}", Details(&row, SystemTime::now())),
            Format::Json => {
                writeln!(out, "{}", serde_json::to_string(&row).map_err(io::Error::from)?)
            }
        }?)
    }
}

/// A row as a heading and one line for each thing that it sets.
pub(crate) struct Details<'a>(pub &'a Row, pub SystemTime);

impl fmt::Display for Details<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(row, now) = *self;
        let (id, state) = (printable(&row.id), coloured(row.state, 0));
        writeln!(f, "{STRONG}{id}{STRONG:#}  {state}  {}", row.age(now))?;
        let result = row.result.as_ref();
        let rejection =
            row.rejection.as_ref().map(|it| it.as_str().map_or_else(|| it.to_string(), Into::into));
        let fields = [
            ("parent", row.parent.clone()),
            ("criteria", row.criteria.clone()),
            ("writes", Some(writes(row))),
            ("except", Some(listed(&row.deny_paths))),
            ("reads", Some(listed(&row.read_paths))),
            ("check", row.validation.clone()),
            ("model", row.model.clone()),
            ("forked at", row.checkpoint.clone()),
            ("checkout", row.checkout_root.as_ref().map(ToString::to_string)),
            ("changed", result.map(|it| listed(&it.changed_paths))),
            ("risks", result.map(|it| it.unresolved_risks.join("; "))),
            ("checked by", result.and_then(|it| it.validation.as_ref()?.command.clone())),
            ("output", row.output_ref().map(Into::into)),
            ("rejected", rejection),
        ];
        for (mut label, value) in fields {
            for line in value.iter().flat_map(|value| value.lines()) {
                writeln!(f, "  {FAINT}{label:10}{FAINT:#}  {}", printable(line))?;
                label = "";
            }
        }
        Ok(())
    }
}

/// What a row's worker may write, before its deny paths.
pub(crate) fn writes(row: &Row) -> String {
    match &row.write_paths[..] {
        _ if row.read_only => "(read-only)".into(),
        [] => "(any path)".into(),
        paths => listed(paths),
    }
}
