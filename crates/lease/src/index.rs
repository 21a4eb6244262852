//! A table from keys to places in the file of rows, so that a hook call parses only the rows it
//! asks for.
//!
//! The layout is a stamp, the end of each of 256 buckets, then the buckets' entries, all as
//! little-endian 64-bit numbers. The stamp ties a saved table to one state of the file. A table
//! with any other stamp is ignored, so it cannot go stale.

use std::collections::HashMap;
use std::fs::{File, Metadata};
use std::io::{self, Read as _, Seek as _, SeekFrom};

use camino::Utf8Path;

use crate::error::At as _;
use crate::{Error, Row, State, log};

/// A smaller file is parsed about as quickly as a saved table is opened.
const WORTH_SAVING_BYTES: u64 = 4096;

const FORMAT: u64 = 1;
const STAMP: usize = 5;
const BUCKETS: usize = 256;
const HEAD: usize = STAMP + BUCKETS;

/// A key's hash, then the offset and length of a line.
const ENTRY: usize = 3;

/// What rows are looked up by.
#[derive(Clone, Copy)]
pub(crate) enum Key<'a> {
    Id(&'a str),
    /// Running rows with a write path whose stem is this directory.
    Stem(&'a [&'a str]),
    /// Running rows with a write path whose stem lies beneath this directory.
    Above(&'a [&'a str]),
    /// Live rows taken in this checkout.
    Checkout(&'a Utf8Path),
    Output(&'a str),
}

impl Key<'_> {
    /// FNV-1a, which is the same in every build. A collision costs one needless row.
    fn hash(self) -> u64 {
        let (kind, parts) = match self {
            Self::Id(id) => (b'i', vec![id]),
            Self::Stem(names) => (b's', names.to_vec()),
            Self::Above(names) => (b'a', names.to_vec()),
            Self::Checkout(root) => (b'c', root.iter().collect()),
            Self::Output(reference) => (b'o', vec![reference]),
        };
        let bytes = parts.into_iter().flat_map(|part| part.bytes().chain([0])).chain([kind]);
        bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
        })
    }
}

fn hashes(row: &Row) -> Vec<u64> {
    let mut hashes = vec![Key::Id(&row.id).hash()];
    let checkout = row.checkout_root.as_deref().filter(|_| row.state.is_live());
    hashes.extend(checkout.map(|root| Key::Checkout(root).hash()));
    hashes.extend(row.output_ref().map(|reference| Key::Output(reference).hash()));
    for path in row.write_paths.iter().filter(|_| row.state == State::Running) {
        let stem = path.stem();
        hashes.push(Key::Stem(&stem).hash());
        hashes.extend((0..stem.len()).map(|depth| Key::Above(&stem[..depth]).hash()));
    }
    hashes
}

fn bucket(hash: u64) -> usize {
    hash.to_le_bytes()[0].into()
}

/// Writers append or rename, so every change moves the length or the inode. The times catch an
/// edit by hand.
fn stamp(file: &Metadata) -> [u64; STAMP] {
    #[cfg(unix)]
    let (inode, changed) = {
        use std::os::unix::fs::MetadataExt as _;
        (file.ino(), (file.ctime().cast_unsigned(), file.ctime_nsec().cast_unsigned()))
    };
    #[cfg(not(unix))]
    let (inode, changed) = {
        let since =
            file.modified().ok().and_then(|it| it.duration_since(std::time::UNIX_EPOCH).ok());
        (0, since.map_or((0, 0), |it| (it.as_secs(), it.subsec_nanos().into())))
    };
    [FORMAT, file.len(), inode, changed.0, changed.1]
}

/// The open file of rows, with its table.
#[derive(Debug)]
pub(crate) struct Index {
    log: File,
    head: Vec<u64>,
    entries: Entries,
}

#[derive(Debug)]
enum Entries {
    Saved(File),
    Built(Vec<u64>),
}

impl Index {
    /// Opens the file of rows at `path`, if there is one.
    pub(crate) fn open(path: &Utf8Path) -> Result<Option<Self>, Error> {
        let Some(log) = log::open(path)? else { return Ok(None) };
        let stamp = stamp(&log.metadata().at(path)?);
        let (head, entries) = match saved(path, stamp) {
            Some(table) => table,
            None => build(&log, stamp).at(path)?,
        };
        Ok(Some(Self { log, head, entries }))
    }

    /// The entries, if saving them would spare later readers.
    pub(crate) fn unsaved(&self) -> Option<&[u64]> {
        match &self.entries {
            Entries::Built(entries) if self.head[1] >= WORTH_SAVING_BYTES => Some(entries),
            _ => None,
        }
    }

    /// Brings the saved table up to date. Readers manage without it, so a failure is no fault.
    pub(crate) fn refresh(path: &Utf8Path) {
        if let Ok(Some(index)) = Self::open(path)
            && let Some(entries) = index.unsaved()
        {
            let bytes = index.head.iter().chain(entries).flat_map(|number| number.to_le_bytes());
            _ = magus_files::replace_private(&table_path(path), &bytes.collect::<Vec<_>>());
        }
    }

    /// The rows under `key`, and perhaps others. Each is parsed when it is asked for.
    pub(crate) fn find(&self, key: Key<'_>) -> impl Iterator<Item = Row> + use<'_> {
        let hash = key.hash();
        let entries = self.bucket(bucket(hash)).unwrap_or_default();
        let entries = entries.as_chunks::<ENTRY>().0.iter().filter(|entry| entry[0] == hash);
        entries.copied().collect::<Vec<_>>().into_iter().filter_map(|[_, offset, length]| {
            let line = read_at(&self.log, offset, length.min(self.head[1]))?;
            serde_json::from_slice(&line).ok()
        })
    }

    fn bucket(&self, number: usize) -> Option<Vec<u64>> {
        let ends = &self.head[STAMP..];
        let (start, end) = (number.checked_sub(1).map_or(0, |before| ends[before]), ends[number]);
        match &self.entries {
            Entries::Saved(file) => read_numbers(file, HEAD as u64 + start, end - start),
            Entries::Built(all) => Some(all[start.try_into().ok()?..end.try_into().ok()?].to_vec()),
        }
    }
}

fn table_path(log: &Utf8Path) -> camino::Utf8PathBuf {
    log.with_file_name("guard.index")
}

fn saved(log: &Utf8Path, stamp: [u64; STAMP]) -> Option<(Vec<u64>, Entries)> {
    (stamp[1] >= WORTH_SAVING_BYTES).then_some(())?;
    let file = magus_files::open_regular(&table_path(log)).ok()?;
    let head = read_numbers(&file, 0, HEAD as u64)?;
    let entries = (file.metadata().ok()?.len() / 8).checked_sub(HEAD as u64)?;
    let is_whole = head[STAMP..].is_sorted() && head[HEAD - 1] == entries;
    (is_whole && head[..STAMP] == stamp).then_some((head, Entries::Saved(file)))
}

fn build(log: &File, stamp: [u64; STAMP]) -> io::Result<(Vec<u64>, Entries)> {
    let (mut latest, mut entries) = (HashMap::new(), Vec::new());
    log::scan(log.take(stamp[1]), |place, row| {
        let Some(row) = row.filter(|row| !row.id.is_empty()) else { return };
        let (offset, length) = (place.start as u64, place.len() as u64);
        entries.extend(hashes(&row).into_iter().map(|hash| [hash, offset, length]));
        latest.insert(row.id, offset);
    })?;
    let mut offsets: Vec<_> = latest.into_values().collect();
    offsets.sort_unstable();
    entries.retain(|entry| offsets.binary_search(&entry[1]).is_ok());
    entries.sort_unstable_by_key(|entry| (bucket(entry[0]), *entry));
    entries.dedup();
    let end = |number| entries.partition_point(|entry| bucket(entry[0]) <= number) * ENTRY;
    let head = stamp.into_iter().chain((0..BUCKETS).map(|number| end(number) as u64)).collect();
    Ok((head, Entries::Built(entries.into_flattened())))
}

fn read_at(mut file: &File, offset: u64, length: u64) -> Option<Vec<u8>> {
    let mut bytes = vec![0; length.try_into().ok()?];
    if length > 0 {
        file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(&mut bytes)).ok()?;
    }
    Some(bytes)
}

fn read_numbers(file: &File, first: u64, count: u64) -> Option<Vec<u64>> {
    let bytes = read_at(file, first * 8, count * 8)?;
    Some(bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect())
}
