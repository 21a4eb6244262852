//! The disk as a policy tree, and the proof that what was read from it still stands.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::fs::Metadata;
use std::time::{Duration, SystemTime};

use camino::{Utf8Path, Utf8PathBuf};
use magus_files::ReadError;
use magus_policy::{Kind, Tree};
use serde::{Deserialize, Serialize};

/// Longer than a tick of the clock that stamps files with fractions of a second.
const FINE_TICK: Duration = Duration::from_millis(100);

/// Longer than a tick of any file system that stamps whole seconds.
const COARSE_TICK: Duration = Duration::from_secs(3);

/// What every change to a file or a directory changes, once a tick has passed since the last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
struct Stamp {
    is_directory: bool,
    length: u64,
    /// The device and the inode.
    identity: (u64, u64),
    /// The time of the last change since the epoch. No program can set it, unlike that of the last
    /// write, so a system that lacks it cannot vouch for a file.
    changed: Option<Duration>,
}

impl Stamp {
    fn at(path: &Utf8Path) -> Option<Self> {
        let found = path.metadata().ok()?;
        let (identity, changed) = inode(&found);
        Some(Self { is_directory: found.is_dir(), length: found.len(), identity, changed })
    }

    /// Whether a change after `now` is sure to get another stamp.
    fn is_settled(self, now: Duration) -> bool {
        self.changed.is_some_and(|changed| {
            let tick = if changed.subsec_nanos() == 0 { COARSE_TICK } else { FINE_TICK };
            now.saturating_sub(changed) > tick
        })
    }
}

#[cfg(unix)]
fn inode(found: &Metadata) -> ((u64, u64), Option<Duration>) {
    use std::os::unix::fs::MetadataExt as _;

    let changed = found.ctime().try_into().ok().zip(found.ctime_nsec().try_into().ok());
    ((found.dev(), found.ino()), changed.map(|(seconds, nanos)| Duration::new(seconds, nanos)))
}

#[cfg(not(unix))]
fn inode(_: &Metadata) -> ((u64, u64), Option<Duration>) {
    ((0, 0), None)
}

/// Every path that was looked at, and what was there.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Stamps(BTreeMap<Utf8PathBuf, Option<Stamp>>);

impl Stamps {
    /// Whether reading again would give the same.
    pub fn hold(&self) -> bool {
        self.0.iter().all(|(path, stamp)| Stamp::at(path) == *stamp)
    }
}

/// The disk. It stamps each path before it reads it.
pub(crate) struct Disk {
    started: Duration,
    stamps: RefCell<Stamps>,
    /// Whether a read failed for a cause that may pass with no change to the file.
    has_failed: Cell<bool>,
}

impl Disk {
    pub fn new() -> Self {
        let started = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        Self { started, stamps: RefCell::default(), has_failed: Cell::new(false) }
    }

    /// The stamps, if they are sure to show any later change to what was read.
    pub fn into_stamps(self) -> Option<Stamps> {
        let stamps = self.stamps.into_inner();
        let is_settled = stamps.0.values().flatten().all(|stamp| stamp.is_settled(self.started));
        (is_settled && !self.has_failed.get()).then_some(stamps)
    }

    fn stamp(&self, path: &Utf8Path) -> Option<Stamp> {
        *self.stamps.borrow_mut().0.entry(path.to_owned()).or_insert_with(|| Stamp::at(path))
    }
}

impl Tree for Disk {
    fn kind(&self, path: &Utf8Path) -> Option<Kind> {
        Some(if self.stamp(path)?.is_directory { Kind::Directory } else { Kind::File })
    }

    fn read(&self, path: &Utf8Path) -> Result<String, ReadError> {
        self.stamp(path).ok_or(ReadError::Missing)?;
        magus_files::read_text(path).inspect_err(|_| self.has_failed.set(true))
    }

    fn list(&self, dir: &Utf8Path) -> Vec<String> {
        if self.kind(dir) != Some(Kind::Directory) {
            return Vec::new();
        }
        let entries = dir.read_dir_utf8().inspect_err(|_| self.has_failed.set(true));
        entries.into_iter().flatten().flatten().map(|it| it.file_name().to_owned()).collect()
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case::same_tick(Some(10_500), 10_504, false)]
    #[case::later(Some(10_500), 10_700, true)]
    #[case::whole_seconds(Some(10_000), 11_900, false)]
    #[case::whole_seconds_later(Some(10_000), 14_000, true)]
    #[case::from_the_future(Some(20_500), 10_000, false)]
    #[case::no_change_time(None, 10_000, false)]
    fn a_stamp_settles_after_its_tick(
        #[case] changed: Option<u64>,
        #[case] now: u64,
        #[case] is_settled: bool,
    ) {
        let changed = changed.map(Duration::from_millis);
        let stamp = Stamp { is_directory: false, length: 1, identity: (1, 1), changed };
        assert_eq!(stamp.is_settled(Duration::from_millis(now)), is_settled);
    }
}
