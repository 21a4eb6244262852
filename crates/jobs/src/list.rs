//! `magus ls jobs`: the rows as a tree.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::io::Write;
use std::time::SystemTime;

use magus_lease::Row;
use magus_output::Output;
use magus_text::style::FAINT;
use magus_text::{excerpt, printable};
use serde::Serialize;

use crate::describe::writes;
use crate::{Error, Jobs, coloured, listed};

/// Rows deeper than this are indented no further.
const MAX_INDENT: usize = 16;

/// List the live jobs as a tree
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  magus ls jobs\n  magus ls jobs --all -o json")]
pub struct List {
    /// List the jobs that have ended too
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    output: Output,
}

impl List {
    /// Prints the rows, oldest first.
    pub fn run(self, jobs: &Jobs, out: &mut dyn Write) -> Result<(), Error> {
        let (mut shown, hidden): (Vec<_>, Vec<_>) =
            jobs.store.list()?.into_iter().partition(|row| self.all || row.state.is_live());
        shown.sort_by(|a, b| (a.created, &a.id).cmp(&(b.created, &b.id)));
        let report = Report { jobs: shown, hidden: hidden.len(), now: SystemTime::now() };
        Ok(self.output.print(out, &report)?)
    }
}

#[derive(Serialize)]
struct Report {
    jobs: Vec<Row>,
    #[serde(skip)]
    hidden: usize,
    #[serde(skip)]
    now: SystemTime,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tree = tree(&self.jobs);
        match tree.iter().map(|(label, _)| label.chars().count().max("JOB".len())).max() {
            None => writeln!(f, "No live jobs. `magus job fork ID` declares one.")?,
            Some(width) => {
                writeln!(f, "{FAINT}{:width$}  STATE       AGE  WRITES{FAINT:#}", "JOB")?;
                for (label, row) in tree {
                    let (state, age) = (coloured(row.state, 9), row.age(self.now));
                    writeln!(f, "{label:width$}  {state}  {age:>4}  {}", excerpt(&paths(row)))?;
                }
            }
        }
        if self.hidden > 0 {
            writeln!(f, "{FAINT}{} ended, which --all lists.{FAINT:#}", self.hidden)?;
        }
        Ok(())
    }
}

fn paths(row: &Row) -> String {
    match &row.deny_paths[..] {
        [] => writes(row),
        denied => format!("{} except {}", writes(row), listed(denied)),
    }
}

/// Each row after its parent, labelled with the branches that lead to it.
fn tree(rows: &[Row]) -> Vec<(String, &Row)> {
    let ids: BTreeSet<_> = rows.iter().map(|row| row.id.as_str()).collect();
    let mut children = BTreeMap::<_, Vec<_>>::new();
    for row in rows {
        children.entry(row.parent.as_deref().filter(|id| ids.contains(id))).or_default().push(row);
    }
    let (mut lines, mut seen) = (Vec::new(), BTreeSet::new());
    // Rows that form a ring have no root, so every row is tried as one in the end.
    for root in children.get(&None).into_iter().flatten().copied().chain(rows) {
        let mut open = vec![(root, String::new(), String::new())];
        while let Some((row, branch, indent)) = open.pop() {
            if !seen.insert(&row.id) {
                continue;
            }
            lines.push((format!("{branch}{}", printable(&row.id)), row));
            let below = children.get(&Some(row.id.as_str())).into_iter().flatten();
            open.extend(below.rev().enumerate().map(|(from_last, &child)| {
                let (fork, stem) =
                    if from_last == 0 { ("└─ ", "   ") } else { ("├─ ", "│  ") };
                let deeper = indent.chars().chain(stem.chars()).take(3 * MAX_INDENT).collect();
                (child, format!("{indent}{fork}"), deeper)
            }));
        }
    }
    lines
}
