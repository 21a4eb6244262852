//! Where a repository's jobs are kept, and the one way to change them.

use std::collections::BTreeSet;
use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::ErrorKind;
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use camino::{Utf8Path, Utf8PathBuf};
use magus_files::ReadError;

use crate::error::At as _;
use crate::index::Index;
use crate::log::{Edit, Log};
use crate::{Error, Identity, Row, Rows};

/// How long a job verb waits for the writers before it.
const WRITER_WAIT: Duration = Duration::from_secs(10);

/// How long a hook waits. A host lets a call through when its hook times out.
const HOOK_WAIT: Duration = Duration::from_secs(2);

const STORES: &str = "magus/jobs";

/// Whether any repository has a store under the user's state directory. It costs one system call,
/// where finding a repository's [`Identity`] costs many.
pub fn any_store(state_dir: &Utf8Path) -> bool {
    state_dir.join(STORES).exists()
}

/// The jobs of one repository, in the place and format of the magus build tool.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Store {
    pub(crate) dir: Utf8PathBuf,
}

impl Store {
    /// Names the store under the user's state directory. Nothing is read or made.
    pub fn new(state_dir: &Utf8Path, identity: &Identity) -> Self {
        Self { dir: state_dir.join(STORES).join(identity.directory_name()) }
    }

    /// The file of rows.
    pub fn path(&self) -> Utf8PathBuf {
        self.dir.join("jobs.jsonl")
    }

    /// The rows as they stand now, to look some up.
    pub fn rows(&self) -> Result<Rows, Error> {
        Index::open(&self.path()).map(Rows::stored)
    }

    /// Every row, in the order of their last change.
    pub fn list(&self) -> Result<Vec<Row>, Error> {
        Log::read(self.path()).map(Log::into_rows)
    }

    /// Makes the edit that `decide` picks with the lock held, and returns the row.
    pub(crate) fn edit(
        &self,
        now: SystemTime,
        decide: impl Fn(&Log) -> Result<Edit, Error>,
    ) -> Result<Row, Error> {
        if !self.path().exists() {
            // A refusal must not leave a new store behind.
            decide(&Log::default())?;
        }
        let _lock = lock(&self.path().with_extension("jsonl.lock"), WRITER_WAIT)?;
        let log = Log::read(self.path())?;
        let edit = decide(&log)?;
        if let Edit::Keep(row) = edit {
            return Ok(row);
        }
        log.check_writable()?;
        if let Edit::Put(row) = &edit
            && row.state.is_live()
            && log.get(&row.id).is_some_and(|old| !old.state.is_live())
        {
            self.forget(&BTreeSet::from([row.id.clone()]), now)?;
        }
        let retired = log.write(&edit, now)?;
        // The edit stands by now. A binding left behind names no row, and so grants nothing.
        _ = self.forget(&retired, now);
        Index::refresh(&self.path());
        let (Edit::Put(row) | Edit::Remove(row) | Edit::Keep(row)) = edit;
        Ok(row)
    }

    /// Locks what only the guard writes. It is not the rows' lock, so no hook waits for a verb.
    pub(crate) fn lock_memory(&self) -> Result<File, Error> {
        lock(&self.dir.join("guard.lock"), HOOK_WAIT)
    }

    fn forget(&self, ids: &BTreeSet<String>, now: SystemTime) -> Result<(), Error> {
        if ids.is_empty() {
            return Ok(());
        }
        let _lock = self.lock_memory()?;
        self.forget_holders(ids, now)?;
        self.forget_hand_outs(ids, now)
    }

    /// The files in one of the store's directories.
    pub(crate) fn files_in(&self, name: &str) -> impl Iterator<Item = Utf8PathBuf> {
        let entries = self.dir.join(name).read_dir_utf8().into_iter().flatten().flatten();
        entries.map(camino::Utf8DirEntry::into_path)
    }
}

/// Holds `flock` on `path` until the file is dropped or the process dies.
fn lock(path: &Utf8Path, wait: Duration) -> Result<File, Error> {
    let mut options = OpenOptions::new();
    let file = magus_files::open_private(path, options.append(true).create(true)).at(path)?;
    let started = Instant::now();
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(cause)) => return Err(cause).at(path),
            Err(_) if started.elapsed() > wait => return Err(Error::Busy(path.into())),
            Err(_) => thread::sleep(Duration::from_millis(1)),
        }
    }
}

/// The text of a small file, if it exists.
pub(crate) fn read_note(path: &Utf8Path) -> Result<Option<String>, Error> {
    match magus_files::read_text(path) {
        Ok(text) => Ok(Some(text.trim().to_owned()).filter(|text| !text.is_empty())),
        Err(ReadError::Missing) => Ok(None),
        Err(cause) => Err(std::io::Error::other(cause)).at(path),
    }
}

/// Replaces a small file with one line, or removes it.
pub(crate) fn write_note(path: &Utf8Path, line: Option<&str>) -> Result<(), Error> {
    match line {
        Some(line) => magus_files::replace_private(path, format!("{line}\n").as_bytes()).at(path),
        None => match fs::remove_file(path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(()),
            removed => removed.at(path),
        },
    }
}
