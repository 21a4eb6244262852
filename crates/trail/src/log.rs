//! The verdict log: a current file that every call appends to, and the one before it.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Seek as _};

use camino::Utf8Path;

use crate::{Entry, Error, stored};

const CURRENT: &str = "log.jsonl";
const PREVIOUS: &str = "log.1.jsonl";
const LOCK: &str = "log.lock";

/// The size at which the current file replaces the previous one.
const ROTATE_AT_BYTES: u64 = 4 << 20;

pub struct Log<'a>(pub &'a Utf8Path);

impl Log<'_> {
    pub fn append(&self, entry: &Entry) -> io::Result<()> {
        let mut file = magus_files::append_private(&self.0.join(CURRENT), &stored::line(entry)?)?;
        if file.stream_position()? >= ROTATE_AT_BYTES {
            // The entry is safe either way, and the next call tries again.
            self.rotate().ok();
        }
        Ok(())
    }

    /// Writers take no lock: one that opened the file before the rename adds to the previous file.
    /// The lock only keeps a second rotation from replacing a full file with a new one.
    fn rotate(&self) -> io::Result<()> {
        let lock = self.0.join(LOCK);
        let lock = magus_files::open_private(&lock, OpenOptions::new().append(true).create(true))?;
        lock.try_lock()?;
        let current = self.0.join(CURRENT);
        if fs::metadata(&current)?.len() >= ROTATE_AT_BYTES {
            fs::rename(current, self.0.join(PREVIOUS))?;
        }
        Ok(())
    }

    pub fn entries(&self) -> Result<impl Iterator<Item = Entry> + use<>, Error> {
        // Opened in this order, a rotation between the two cannot hide the newest entries.
        let (current, previous) = (self.open(CURRENT)?, self.open(PREVIOUS)?);
        Ok(previous.into_iter().chain(current).flat_map(stored::records))
    }

    fn open(&self, name: &str) -> Result<Option<File>, Error> {
        let path = self.0.join(name);
        match File::open(&path) {
            Ok(file) => Ok(Some(file)),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(source) => Err(Error::Io { path, source }),
        }
    }
}
