//! The cache: a fixed number of files, each with both sides for one directory.
//!
//! A directory's hash picks its file, so there is nothing to evict. The first line of a file is a
//! checksum of the rest together with the format and the directory, so a file that is damaged, old
//! or another directory's is passed over.

use std::hash::{DefaultHasher, Hash, Hasher as _};
use std::io;

use camino::{Utf8Path, Utf8PathBuf};
use magus_policy::Side;
use serde::{Deserialize, Serialize};

use crate::disk::Stamps;

/// Raise the number whenever the same policy files come to give another [`Side`].
const FORMAT: (&str, u32) = (env!("CARGO_PKG_VERSION"), 2);

const SLOTS: u64 = 512;

/// A larger record is not kept.
const MAX_RECORD_BYTES: usize = 128 << 10;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Record {
    pub working: Option<Working>,
    pub committed: Option<Committed>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Working {
    pub stamps: Stamps,
    pub side: Side,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Committed {
    pub id: String,
    pub side: Side,
}

/// Where one directory's record is kept.
#[derive(Debug)]
pub(crate) struct Slot {
    file: Utf8PathBuf,
    key: u64,
}

impl Slot {
    pub fn new(state: &Utf8Path, dir: &Utf8Path, checkout: Option<&Utf8Path>) -> Self {
        let key = hash((FORMAT, dir.as_str(), checkout.map(Utf8Path::as_str)));
        Self { file: state.join(format!("magus/guard/policy/{:03x}", key % SLOTS)), key }
    }

    pub fn read(&self) -> Option<Record> {
        let text = magus_files::read_text(&self.file).ok()?;
        let (checksum, json) = text.split_once('\n')?;
        (checksum == self.checksum(json)).then(|| serde_json::from_str(json).ok())?
    }

    fn checksum(&self, json: &str) -> String {
        format!("{:016x}", hash((self.key, json)))
    }
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// What a load learned that the cache lacks. Dropping it only leaves the next load as slow.
#[derive(Debug)]
pub struct PendingSave {
    slot: Slot,
    record: Box<Record>,
}

impl PendingSave {
    pub(crate) fn new(slot: Slot, record: Record) -> Self {
        Self { slot, record: Box::new(record) }
    }

    /// Writes the cache, atomically.
    pub fn commit(self) -> io::Result<()> {
        let json = serde_json::to_string(&self.record)?;
        if json.len() > MAX_RECORD_BYTES {
            return Ok(());
        }
        let text = format!("{}\n{json}", self.slot.checksum(&json));
        magus_files::replace_private(&self.slot.file, text.as_bytes())
    }
}
