//! How a file on disk differs from the index.

use std::fs;
use std::sync::atomic::AtomicBool;

use gix::bstr::ByteSlice as _;
use gix::index::entry::{Flags, Mode, Stage, Stat, stat};
use gix::index::{Entry, fs::Metadata};
use gix::objs::{Kind, compute_hash, compute_stream_hash};

use crate::{Error, Repo};

/// The largest file whose content is held in memory, in bytes.
pub(crate) const MAX_CONTENT_BYTES: u64 = 16 << 20;

/// Fractions of a second count, or every file of a fresh checkout would be in doubt.
const COMPARE: stat::Options =
    stat::Options { trust_ctime: true, check_stat: true, use_nsec: true, use_stdev: false };

impl Repo {
    /// Whether the file's metadata proves that it is as the index has it.
    pub(crate) fn is_untouched(&self, entry: &Entry) -> Result<bool, Error> {
        let index = self.index()?;
        let is_in_doubt = entry.stage() != Stage::Unconflicted
            || entry.flags.contains(Flags::INTENT_TO_ADD)
            || entry.stat.is_racy(index.timestamp(), COMPARE);
        Ok(match Metadata::from_path_no_follow(&self.on_disk(entry.path(index))) {
            Ok(found) => !is_in_doubt && has_same_stat(entry, &found),
            Err(_) => entry.flags.contains(Flags::SKIP_WORKTREE),
        })
    }

    /// Whether a file or a link differs from the index, line ends aside.
    pub(crate) fn is_modified(&self, entry: &Entry) -> Result<bool, Error> {
        if self.is_untouched(entry)? {
            return Ok(false);
        }
        let path = self.on_disk(entry.path(self.index()?));
        let Ok(found) = Metadata::from_path_no_follow(&path) else { return Ok(true) };
        let has = |feature| self.config().flag(feature).unwrap_or(true);
        if entry
            .mode
            .change_to_match_fs(&found, has("core.symlinks"), has("core.fileMode"))
            .is_some()
        {
            return Ok(true);
        }
        // A filter made this file, and running one is not for the guard. Its metadata must do.
        if has_same_stat(entry, &found) && self.objects()?.size(&entry.id)? != Some(found.len()) {
            return Ok(false);
        }
        let hash = entry.id.kind();
        let is_stored =
            |bytes: &[u8]| compute_hash(hash, Kind::Blob, bytes).is_ok_and(|id| id == entry.id);
        let is_same = if found.is_symlink() && entry.mode == Mode::SYMLINK {
            fs::read_link(path).is_ok_and(|target| is_stored(target.as_os_str().as_encoded_bytes()))
        } else if !found.is_file() {
            false
        } else if found.len() <= MAX_CONTENT_BYTES {
            fs::read(path)
                .is_ok_and(|bytes| is_stored(&bytes) || is_stored(&bytes.replace("\r\n", "\n")))
        } else {
            fs::File::open(path).is_ok_and(|mut file| {
                let (progress, stop) = (&mut gix::progress::Discard, &AtomicBool::new(false));
                compute_stream_hash(hash, Kind::Blob, &mut file, found.len(), progress, stop)
                    .is_ok_and(|id| id == entry.id)
            })
        };
        Ok(!is_same)
    }
}

fn has_same_stat(entry: &Entry, found: &Metadata) -> bool {
    Stat::from_fs(found).is_ok_and(|stat| stat.matches(&entry.stat, COMPARE))
}
