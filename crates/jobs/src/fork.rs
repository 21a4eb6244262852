//! `magus job fork`: a row from flags or from JSON.

use std::io::Read;

use magus_lease::{Check, DeclaredPath, Row};

use crate::Error;
use crate::verb::read_json;

/// The arguments of `magus job fork`.
#[derive(Debug, clap::Args)]
pub struct Fork {
    /// The job's name: up to 128 of a-z 0-9 - . /
    #[arg(required_unless_present = "stdin")]
    id: Option<String>,
    #[command(flatten)]
    flags: Flags,
    /// Read the row as JSON from stdin, in place of the other flags
    #[arg(long, conflicts_with = "Flags")]
    stdin: bool,
}

#[derive(Debug, clap::Args)]
struct Flags {
    /// The job that this one is part of
    #[arg(long, value_name = "ID")]
    parent: Option<String>,
    /// What done means
    #[arg(long, value_name = "TEXT")]
    criteria: Option<String>,
    /// What its worker may write, from the top of the checkout; repeat it or use commas
    #[arg(long, value_name = "PATHS")]
    write_paths: Vec<String>,
    /// What its worker may not write, even within the write paths
    #[arg(long, value_name = "PATHS")]
    deny_paths: Vec<String>,
    /// What its worker should read
    #[arg(long, value_name = "PATHS")]
    read_paths: Vec<String>,
    /// Its worker may write nothing in a checkout
    #[arg(long, conflicts_with = "write_paths")]
    read_only: bool,
    /// The model that should do it
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// The build tool's target that checks it
    #[arg(long, value_name = "'TARGET PROJECT'", value_parser = parse_check)]
    check: Option<Check>,
    /// Any command that checks it
    #[arg(long, value_name = "COMMAND")]
    check_line: Option<String>,
}

impl Fork {
    pub(crate) fn row(self, input: &mut dyn Read) -> Result<Row, Error> {
        let mut row = if self.stdin { read_json("row", input)? } else { self.flags.row() };
        match self.id {
            Some(id) if row.id.is_empty() => row.id = id,
            Some(id) if id != row.id => return Err(Error::TwoIds(id, row.id)),
            None if row.id.is_empty() => {
                return Err(Error::BadInput { what: "row", cause: "it has no `id`".into() });
            }
            _ => {}
        }
        if let (None, Some(Check { target, project, .. })) = (&row.validation, &row.check) {
            row.validation = Some(format!("magus run {target} {project}"));
        }
        Ok(row)
    }
}

impl Flags {
    fn row(self) -> Row {
        Row {
            parent: self.parent,
            criteria: self.criteria,
            write_paths: split_paths(&self.write_paths),
            deny_paths: split_paths(&self.deny_paths),
            read_paths: split_paths(&self.read_paths),
            read_only: self.read_only,
            model: self.model,
            check: self.check,
            validation: self.check_line,
            ..Row::default()
        }
    }
}

/// Splits at each comma that is not between a glob's braces.
fn split_paths(values: &[String]) -> Vec<DeclaredPath> {
    let paths = values.iter().flat_map(|value| {
        let mut depth = 0_usize;
        value.split(move |c| {
            depth = (depth + usize::from(c == '{')).saturating_sub(usize::from(c == '}'));
            c == ',' && depth == 0
        })
    });
    paths.map(|path| path.trim().into()).collect()
}

fn parse_check(text: &str) -> Result<Check, &'static str> {
    match text.split_whitespace().collect::<Vec<_>>()[..] {
        [target, project] => {
            Ok(Check { target: target.into(), project: project.into(), ..Check::default() })
        }
        _ => Err("give a target and a project, as in 'test .'; --check-line takes any command"),
    }
}
