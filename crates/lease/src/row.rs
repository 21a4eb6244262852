//! One job, as the store holds it.

use std::fmt;
use std::time::{Duration, SystemTime};

use camino::{Utf8Path, Utf8PathBuf};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

use crate::{DeclaredPath, unix_seconds};

/// Whether `text` can be a job's id: 1 to 128 of `a-z 0-9 - . /`, with no empty segment and none
/// that starts with `.` or `-`.
pub fn is_id(text: &str) -> bool {
    let is_segment = |segment: &str| {
        segment.starts_with(|c: char| c.is_ascii_alphanumeric())
            && segment.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'.'))
    };
    text.len() <= 128 && text.split('/').all(is_segment)
}

/// Where a job is in its life.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    /// Forked, and not yet taken.
    #[default]
    Declared,
    /// Taken by a worker.
    Running,
    /// Given back with a result that has not been accepted.
    Exited,
    /// Its result was accepted.
    Pass,
    /// Given up on.
    Fail,
    /// Given back with no result.
    NoReturn,
}

impl State {
    /// Whether the job has not ended.
    pub const fn is_live(self) -> bool {
        matches!(self, Self::Declared | Self::Running | Self::Exited)
    }

    /// Whether the job's work is still to be done.
    pub const fn is_open(self) -> bool {
        matches!(self, Self::Declared | Self::Running)
    }
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Declared => "declared",
            Self::Running => "running",
            Self::Exited => "exited",
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::NoReturn => "no_return",
        })
    }
}

/// One job.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, expecting = "a JSON object")]
pub struct Row {
    /// The version of the format that it was written in.
    pub schema_version: u32,
    /// Its name. See [`is_id`].
    pub id: String,
    /// Where it is in its life.
    pub state: State,
    /// When it was forked, in Unix seconds.
    pub created: u64,
    /// When it last changed, in Unix seconds.
    pub updated: u64,
    /// Set once a fork has checked the row.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub validated: Option<Value>,
    /// The job that it is part of.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "non_empty")]
    pub parent: Option<String>,
    /// What done means.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub criteria: Option<String>,
    /// What its worker may write. An empty list sets no limit.
    #[serde(skip_serializing_if = "Vec::is_empty", deserialize_with = "or_default")]
    pub write_paths: Vec<DeclaredPath>,
    /// What its worker may not write.
    #[serde(skip_serializing_if = "Vec::is_empty", deserialize_with = "or_default")]
    pub deny_paths: Vec<DeclaredPath>,
    /// What its worker should read.
    #[serde(skip_serializing_if = "Vec::is_empty", deserialize_with = "or_default")]
    pub read_paths: Vec<DeclaredPath>,
    /// Whether its worker may write nothing in a checkout.
    #[serde(skip_serializing_if = "std::ops::Not::not", deserialize_with = "or_default")]
    pub read_only: bool,
    /// The model that should do it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// The revision that it was forked at.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checkpoint: Option<String>,
    /// The checkout that it was taken in.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "non_empty")]
    pub checkout_root: Option<Utf8PathBuf>,
    /// The target that checks it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub check: Option<Check>,
    /// Its check as a command line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub validation: Option<String>,
    /// Why its result was not accepted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rejection: Option<Value>,
    /// What its worker reported.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<Outcome>,
    /// The keys that this program does not know.
    #[serde(flatten)]
    pub other: Map<String, Value>,
}

/// A target of the build tool, and the project to run it in.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, expecting = "an object with a target and a project")]
pub struct Check {
    /// The target.
    pub target: String,
    /// The project.
    pub project: String,
    /// The keys that this program does not know.
    #[serde(flatten)]
    pub other: Map<String, Value>,
}

/// What a worker reports when it gives its job back.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, expecting = "a JSON object")]
pub struct Outcome {
    /// The files that it changed, relative to the checkout.
    #[serde(deserialize_with = "or_default")]
    pub changed_paths: Vec<String>,
    /// What it could not settle.
    #[serde(deserialize_with = "or_default")]
    pub unresolved_risks: Vec<String>,
    /// How it checked its work.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub validation: Option<Validation>,
    /// The keys that this program does not know.
    #[serde(flatten)]
    pub other: Map<String, Value>,
}

/// A check that a worker ran.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, expecting = "an object with a command and an output_ref")]
pub struct Validation {
    /// The command line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// The reference under which the build tool recorded its output.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_ref: Option<String>,
    /// The keys that this program does not know.
    #[serde(flatten)]
    pub other: Map<String, Value>,
}

/// Go writes an empty list as `null`.
fn or_default<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de> + Default,
{
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}

/// Go writes an absent string as `""`.
fn non_empty<'de, D: Deserializer<'de>, T: From<String>>(from: D) -> Result<Option<T>, D::Error> {
    Ok(Option::<String>::deserialize(from)?.filter(|text| !text.is_empty()).map(T::from))
}

impl Row {
    /// A declared row that sets no limits.
    pub fn new(id: impl Into<String>) -> Self {
        Self { id: id.into(), ..Self::default() }
    }

    /// Whether the row's own declarations let its worker write `path`, which is relative to the
    /// checkout.
    pub fn may_write(&self, path: &str) -> bool {
        let covers = |paths: &[DeclaredPath]| paths.iter().any(|it| it.covers(path));
        !self.read_only
            && (self.write_paths.is_empty() || covers(&self.write_paths))
            && !covers(&self.deny_paths)
    }

    /// Whether it was taken in the checkout at `root`.
    pub fn is_taken_in(&self, root: &Utf8Path) -> bool {
        self.checkout_root.as_deref() == Some(root)
    }

    /// The checkout that it runs in, if that is known to be another than `root`.
    pub fn running_outside(&self, root: &Utf8Path) -> Option<&Utf8Path> {
        self.checkout_root.as_deref().filter(|own| self.state == State::Running && *own != root)
    }

    /// The recorded output of its check.
    pub fn output_ref(&self) -> Option<&str> {
        self.result.as_ref()?.validation.as_ref()?.output_ref.as_deref()
    }

    /// How long ago it last changed, such as `12m`.
    pub fn age(&self, now: SystemTime) -> String {
        magus_text::age(Duration::from_secs(unix_seconds(now).saturating_sub(self.updated)))
    }

    /// Its id, state and age as a clause, such as "job `lexer` has been running for 12m".
    pub fn status(&self, now: SystemTime) -> String {
        let (id, age) = (magus_text::code(&self.id), self.age(now));
        match self.state {
            State::Declared => format!("job {id} was declared {age} ago"),
            State::Running => format!("job {id} has been running for {age}"),
            State::Exited => format!("job {id} exited {age} ago"),
            ended => format!("job {id} ended as {ended} {age} ago"),
        }
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("lexer", true)]
    #[case("plan/v1.2-a", true)]
    #[case(&"a".repeat(128), true)]
    #[case(&"a".repeat(129), false)]
    #[case("", false)]
    #[case("Lexer", false)]
    #[case("a_b", false)]
    #[case("a//b", false)]
    #[case("a/", false)]
    #[case("../a", false)]
    #[case("a/-b", false)]
    fn ids_are_plain(#[case] text: &str, #[case] is: bool) {
        assert_eq!(is_id(text), is);
    }

    #[test]
    fn empty_values_read_as_absent() {
        let line = r#"{"id":"a","parent":"","write_paths":null,"checkout_root":"","result":null}"#;
        assert_eq!(serde_json::from_str::<Row>(line).unwrap(), Row::new("a"));
    }
}
