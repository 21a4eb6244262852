//! Who holds which row, and in what role.

use std::collections::BTreeSet;
use std::time::SystemTime;

use camino::Utf8PathBuf;
use magus_request::{Caller, Host, Thread};
use serde::{Deserialize, Serialize};

use crate::ledger::LAPSE_SECONDS;
use crate::store::{read_note, write_note};
use crate::{Error, Row, State, Store, digest, unix_seconds};

const AGENTS: &str = "agents";
const CLAIM: &str = "pending";

/// A `job exec` that the guard let through. It may yet fail or be declined.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Claim {
    pub id: String,
    pub checkout: Option<Utf8PathBuf>,
    pub at: u64,
    /// Whether nobody had taken the row by then.
    pub was_untaken: bool,
}

impl Claim {
    /// Whether `row` shows that the command ran. The row may have ended before its worker's next
    /// call, which must not free that worker.
    pub(crate) fn is_met_by(&self, row: &Row) -> bool {
        match (&self.checkout, row.state) {
            (Some(root), State::Running) => row.running_outside(root).is_none(),
            (Some(root), _) => self.was_untaken && row.is_taken_in(root),
            (None, _) => self.was_untaken && row.checkout_root.is_some(),
        }
    }
}

/// The files that tie one caller to a row.
pub(crate) struct Seat(Utf8PathBuf);

impl Seat {
    pub(crate) fn binding(&self) -> Result<Option<String>, Error> {
        read_note(&self.0)
    }

    pub(crate) fn set_binding(&self, id: Option<&str>) -> Result<(), Error> {
        write_note(&self.0, id)
    }

    pub(crate) fn claim(&self) -> Result<Option<Claim>, Error> {
        let text = read_note(&self.0.with_extension(CLAIM))?;
        Ok(text.and_then(|text| serde_json::from_str(&text).ok()))
    }

    /// Removes and returns the claim, if it is to the row `id`.
    pub(crate) fn drop_claim(&self, id: &str) -> Result<Option<Claim>, Error> {
        let claim = self.claim()?.filter(|claim| claim.id == id);
        if claim.is_some() {
            self.set_claim(None)?;
        }
        Ok(claim)
    }

    pub(crate) fn set_claim(&self, claim: Option<&Claim>) -> Result<(), Error> {
        let line = claim.map(|claim| serde_json::json!(claim).to_string());
        write_note(&self.0.with_extension(CLAIM), line.as_deref())
    }
}

/// The file name for a thread of the caller's session. A person has none, and nor has a caller
/// that nothing tells from the next.
pub(crate) fn thread_name(caller: &Caller, agent: Option<&str>) -> Option<String> {
    let is_known = caller.thread != Thread::Person && (caller.session.is_some() || agent.is_some());
    let ids = [caller.host.map(Host::name), caller.session.as_deref(), agent];
    is_known.then(|| digest(&ids.map(Option::unwrap_or_default).join("\0"), 24))
}

impl Store {
    /// The seat of the subagent `agent` of the caller's session, or of its main thread.
    pub(crate) fn seat(&self, caller: &Caller, agent: Option<&str>) -> Option<Seat> {
        thread_name(caller, agent).map(|name| Seat(self.dir.join(AGENTS).join(name)))
    }

    pub(crate) fn role(&self, id: &str) -> Result<Option<String>, Error> {
        read_note(&self.role_path(id))
    }

    pub(crate) fn set_role(&self, id: &str, role: Option<&str>) -> Result<(), Error> {
        write_note(&self.role_path(id), role)
    }

    fn role_path(&self, id: &str) -> Utf8PathBuf {
        self.dir.join("roles").join(digest(id, 24))
    }

    /// Frees everyone who holds one of `ids`. A recent claim stays, because the line that forks an
    /// id again may also be the one that takes it.
    pub(crate) fn forget_holders(
        &self,
        ids: &BTreeSet<String>,
        now: SystemTime,
    ) -> Result<(), Error> {
        let is_stale = |claim: Claim| {
            ids.contains(&claim.id) && unix_seconds(now).saturating_sub(claim.at) > LAPSE_SECONDS
        };
        for path in self.files_in(AGENTS) {
            let seat = Seat(path.with_extension(""));
            if path.extension() == Some(CLAIM) {
                if seat.claim()?.is_some_and(is_stale) {
                    seat.set_claim(None)?;
                }
            } else if seat.binding()?.is_some_and(|id| ids.contains(&id)) {
                seat.set_binding(None)?;
            }
        }
        ids.iter().try_for_each(|id| self.set_role(id, None))
    }
}
