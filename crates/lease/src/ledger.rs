//! What a session remembers of the rows that it forked and spawned.

use std::collections::{BTreeMap, BTreeSet};
use std::time::SystemTime;

use camino::{Utf8Path, Utf8PathBuf};
use magus_request::Caller;
use serde::{Deserialize, Serialize};

use crate::holders::thread_name;
use crate::store::{read_note, write_note};
use crate::{Error, HandOut, Rows, Store, unix_seconds};

/// How long a command that the guard let through has to show in the store.
pub(crate) const LAPSE_SECONDS: u64 = 600;

const SESSIONS: &str = "sessions";

/// One session's entries, by row id.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Ledger(BTreeMap<String, Entry>);

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Entry {
    /// When a fork was let through that the store has not shown yet.
    pub forking: Option<u64>,
    /// How the session handed the row out, if it has.
    pub handed: Option<Handed>,
    /// Whether any thread of the session spawned a subagent for it.
    pub spawned: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Handed {
    Fork,
    Spawn,
}

impl Entry {
    /// Drops what was known of a row that is gone. A fork under way is of its successor.
    fn forget(&mut self) {
        *self = Self { forking: self.forking, ..Self::default() };
    }

    fn lapse(&mut self, now: SystemTime) {
        self.forking.take_if(|at| unix_seconds(now).saturating_sub(*at) > LAPSE_SECONDS);
    }
}

impl Ledger {
    /// A damaged file reads as empty, and the next change replaces it.
    pub(crate) fn read(path: &Utf8Path) -> Result<Self, Error> {
        Ok(read_note(path)?.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default())
    }

    /// Changes the file at `path`. The caller holds the lock.
    pub(crate) fn update(path: &Utf8Path, change: impl FnOnce(&mut Self)) -> Result<(), Error> {
        let before = Self::read(path)?;
        let mut after = before.clone();
        change(&mut after);
        after.0.retain(|_, entry| *entry != Entry::default());
        if after == before {
            return Ok(());
        }
        let line = (!after.0.is_empty()).then(|| serde_json::json!(after).to_string());
        write_note(path, line.as_deref())
    }

    pub(crate) fn entry(&mut self, id: &str) -> &mut Entry {
        self.0.entry(id.into()).or_default()
    }

    /// The rows that a main thread has taken itself are handed out no longer.
    pub(crate) fn take_back(&mut self, caller: &Caller, ids: impl IntoIterator<Item = String>) {
        for id in ids.into_iter().filter(|_| caller.is_main_thread()) {
            let entry = self.entry(&id);
            (entry.forking, entry.handed) = (None, None);
        }
    }

    pub(crate) fn has_spawned(&self, id: &str) -> bool {
        self.0.get(id).is_some_and(|entry| entry.spawned)
    }

    /// Brings the entries in line with `rows`, and returns the live rows that are handed out.
    pub(crate) fn settle(&mut self, rows: &Rows, now: SystemTime) -> Vec<HandOut> {
        let mut handed_out = Vec::new();
        for (id, entry) in &mut self.0 {
            if let Some(row) = rows.get(id).filter(|row| row.state.is_live()) {
                let made_it = |at: &mut u64| (*at..=*at + LAPSE_SECONDS).contains(&row.created);
                if entry.forking.take_if(made_it).is_some() {
                    entry.handed = Some(Handed::Fork);
                }
                handed_out
                    .extend(entry.handed.map(|by| HandOut { row, forked: by == Handed::Fork }));
            } else {
                entry.forget();
            }
            entry.lapse(now);
        }
        handed_out
    }
}

impl Store {
    pub(crate) fn ledger_path(&self, caller: &Caller) -> Option<Utf8PathBuf> {
        thread_name(caller, None).map(|name| self.dir.join(SESSIONS).join(name))
    }

    pub(crate) fn forget_hand_outs(
        &self,
        ids: &BTreeSet<String>,
        now: SystemTime,
    ) -> Result<(), Error> {
        self.files_in(SESSIONS).try_for_each(|path| {
            Ledger::update(&path, |ledger| {
                for (_, entry) in ledger.0.iter_mut().filter(|(id, _)| ids.contains(*id)) {
                    entry.forget();
                    entry.lapse(now);
                }
            })
        })
    }
}
