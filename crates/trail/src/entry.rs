//! What is kept of one call.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use magus_request::{Host, Request};
use magus_verdict::{Decision, Ruling, Subject, Verdict};
use serde::{Deserialize, Serialize};

use crate::{Reference, stored};

/// The most that is kept of an id, a name or a path, in bytes, so that no call can flood the log.
const MAX_FIELD_BYTES: usize = 1024;

/// The last second that a timestamp can spell, at the end of the year 9999.
const LAST_SECOND: u64 = 253_402_300_799;

/// What is kept of one call.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    /// When it was judged, in seconds since 1970.
    pub time: u64,
    /// What the caller was told.
    pub decision: Decision,
    /// The verdict's name. A pass has none.
    #[serde(rename = "ref", skip_serializing_if = "Option::is_none")]
    pub reference: Option<Reference>,
    /// The host, unless a person called.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub host: Option<Host>,
    /// The host's id for the session.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session: Option<String>,
    /// The host's id for the subagent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    /// The job that the caller acted under.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lease: Option<String>,
    /// Every rule that spoke, strictest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<Noted>,
    /// For a call that a person let through, the deny that they allowed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allowed: Option<Reference>,
    /// For a deny, the keyed hash by which the same call is known again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) call: Option<String>,
}

impl Entry {
    pub(crate) fn pass(request: &Request, verdict: &Verdict, now: SystemTime) -> Self {
        Self {
            time: stored::seconds(now),
            decision: Decision::Pass,
            reference: None,
            host: request.caller.host,
            session: request.caller.session.as_deref().map(clip),
            agent: request.caller.agent().map(clip),
            lease: verdict.lease.as_deref().map(clip),
            findings: Vec::new(),
            allowed: None,
            call: None,
        }
    }

    /// [`Entry::time`] as a moment.
    pub fn at(&self) -> SystemTime {
        UNIX_EPOCH + Duration::from_secs(self.time.min(LAST_SECOND))
    }
}

/// What is kept of one ruling.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Noted {
    /// The rule's name.
    pub rule: String,
    /// Its effective decision.
    pub decision: Decision,
    /// The program and path that it judged.
    #[serde(flatten)]
    pub subject: Subject,
}

impl From<&Ruling> for Noted {
    fn from(Ruling { rule, decision, finding }: &Ruling) -> Self {
        let subject = Subject {
            program: finding.subject.program.as_deref().map(clip),
            path: finding.subject.path.as_ref().map(|path| clip(path.as_str()).into()),
        };
        Self { rule: clip(rule), decision: *decision, subject }
    }
}

fn clip(text: &str) -> String {
    text[..text.floor_char_boundary(MAX_FIELD_BYTES)].into()
}
