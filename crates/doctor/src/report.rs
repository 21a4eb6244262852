//! What was found, for people and as JSON.

use std::fmt;

use magus_output::plural;
use magus_text::printable;
use magus_text::style::{BAD, GOOD, STRONG, WARN};
use serde::Serialize;

/// How a check came out, from best to worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// All is as it should be.
    Ok,
    /// The guard works, and may do less than its user thinks.
    Warning,
    /// The guard, or a part of it, does not work.
    Fault,
}

#[derive(Serialize)]
pub struct Check {
    status: Status,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    fix: Option<String>,
}

impl Check {
    pub fn new(status: Status, message: impl Into<String>) -> Self {
        Self { status, message: message.into(), fix: None }
    }

    pub fn fixed_by(self, fix: impl Into<String>) -> Self {
        Self { fix: Some(fix.into()), ..self }
    }
}

/// The checks on one host, on the policy or on the state directory.
#[derive(Serialize)]
pub struct Section {
    name: &'static str,
    checks: Vec<Check>,
}

impl Section {
    pub const fn new(name: &'static str, checks: Vec<Check>) -> Self {
        Self { name, checks }
    }
}

#[derive(Serialize)]
pub struct Report {
    pub status: Status,
    sections: Vec<Section>,
}

impl Report {
    pub fn new(mut sections: Vec<Section>) -> Self {
        sections.retain(|section| !section.checks.is_empty());
        Self { status: statuses(&sections).max().unwrap_or(Status::Ok), sections }
    }
}

fn statuses(sections: &[Section]) -> impl Iterator<Item = Status> {
    sections.iter().flat_map(|section| &section.checks).map(|check| check.status)
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Section { name, checks } in &self.sections {
            writeln!(f, "{STRONG}{name}{STRONG:#}")?;
            for Check { status, message, fix } in checks {
                let (style, word) = match status {
                    Status::Ok => (GOOD, "ok"),
                    Status::Warning => (WARN, "warning"),
                    Status::Fault => (BAD, "fault"),
                };
                writeln!(f, "  {style}{word:7}{style:#}  {}", printable(message))?;
                if let Some(fix) = fix {
                    writeln!(f, "{:11}{}", "", printable(fix))?;
                }
            }
        }
        let count = |status| statuses(&self.sections).filter(|it| *it == status).count() as u64;
        let (faults, warnings) = (count(Status::Fault), count(Status::Warning));
        writeln!(f, "\n{}, {}", plural(faults, "fault"), plural(warnings, "warning"))
    }
}
