//! A table from keys to places in the file of rows, so that a hook call parses only the rows it
//! asks for.
//!
//! The layout is a stamp, the end of each of 256 buckets, then the buckets' entries, all as
//! little-endian 64-bit numbers. The stamp ties a saved table to one state of the file. A table
//! with any other stamp is ignored, so it cannot go stale.

use std::collections::HashMap;
use std::fs::{File, Metadata};
use std::io::{self, Read as _, Seek as _, SeekFrom};
use std::sync::Arc;

use camino::Utf8Path;

use crate::error::At as _;
use crate::{Error, Row, State, log};

/// A smaller file is parsed about as quickly as a saved table is opened.
const WORTH_SAVING_BYTES: u64 = 4096;

const FILE: &str = "guard.index";
const FORMAT: u64 = 1;
const STAMP: usize = 5;
/// Where the stamp has the length of the file of rows.
const LENGTH: usize = 1;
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

/// An index of the rows that was built in memory, and is worth saving.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Table(Arc<Vec<u8>>);

impl Table {
    /// Saves it beside the file of rows. Readers manage without it, so a failure is no fault.
    pub(crate) fn save(&self, log: &Utf8Path) {
        _ = magus_files::replace_private(&log.with_file_name(FILE), &self.0);
    }
}

/// The open file of rows, with its table.
#[derive(Debug)]
pub(crate) struct Index {
    log: File,
    head: Vec<u64>,
    source: Source,
}

#[derive(Debug)]
enum Source {
    Saved(File),
    Built(Table),
}

impl Source {
    fn numbers(&self, first: u64, count: u64) -> Option<Vec<u64>> {
        let bytes = match self {
            Self::Saved(file) => &read_at(file, first * 8, count * 8)?,
            Self::Built(Table(all)) => all.get((first * 8).try_into().ok()?..)?,
        };
        let numbers = bytes.as_chunks().0.get(..count.try_into().ok()?)?;
        Some(numbers.iter().copied().map(u64::from_le_bytes).collect())
    }
}

impl Index {
    /// Opens the file of rows at `path`, if there is one.
    pub(crate) fn open(path: &Utf8Path) -> Result<Option<Self>, Error> {
        let Some(log) = log::open(path)? else { return Ok(None) };
        let stamp = stamp(&log.metadata().at(path)?);
        let (head, source) = match saved(path, stamp) {
            Some(table) => table,
            None => build(&log, stamp).at(path)?,
        };
        Ok(Some(Self { log, head, source }))
    }

    /// The table, if saving it would spare later readers.
    pub(crate) fn unsaved(&self) -> Option<&Table> {
        match &self.source {
            Source::Built(table) if self.head[LENGTH] >= WORTH_SAVING_BYTES => Some(table),
            _ => None,
        }
    }

    /// Brings the saved table up to date.
    pub(crate) fn refresh(path: &Utf8Path) {
        if let Ok(Some(index)) = Self::open(path)
            && let Some(table) = index.unsaved()
        {
            table.save(path);
        }
    }

    /// The rows under `key`, and perhaps others. Each is parsed when it is asked for.
    pub(crate) fn find(&self, key: Key<'_>) -> impl Iterator<Item = Row> + use<'_> {
        let hash = key.hash();
        let entries = self.bucket(bucket(hash)).unwrap_or_default();
        let entries = entries.as_chunks::<ENTRY>().0.iter().filter(|entry| entry[0] == hash);
        entries.copied().collect::<Vec<_>>().into_iter().filter_map(|[_, offset, length]| {
            let line = read_at(&self.log, offset, length.min(self.head[LENGTH]))?;
            serde_json::from_slice(&line).ok()
        })
    }

    fn bucket(&self, number: usize) -> Option<Vec<u64>> {
        let ends = &self.head[STAMP..];
        let (start, end) = (number.checked_sub(1).map_or(0, |before| ends[before]), ends[number]);
        self.source.numbers(HEAD as u64 + start, end - start)
    }
}

fn saved(log: &Utf8Path, stamp: [u64; STAMP]) -> Option<(Vec<u64>, Source)> {
    (stamp[LENGTH] >= WORTH_SAVING_BYTES).then_some(())?;
    let file = magus_files::open_regular(&log.with_file_name(FILE)).ok()?;
    let entries = (file.metadata().ok()?.len() / 8).checked_sub(HEAD as u64)?;
    let source = Source::Saved(file);
    let head = source.numbers(0, HEAD as u64)?;
    let is_whole = head[STAMP..].is_sorted() && head[HEAD - 1] == entries;
    (is_whole && head[..STAMP] == stamp).then_some((head, source))
}

fn build(log: &File, stamp: [u64; STAMP]) -> io::Result<(Vec<u64>, Source)> {
    let (mut latest, mut entries) = (HashMap::new(), Vec::new());
    log::scan(log.take(stamp[LENGTH]), |place, row| {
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
    let head: Vec<_> =
        stamp.into_iter().chain((0..BUCKETS).map(|number| end(number) as u64)).collect();
    let bytes = head.iter().chain(entries.as_flattened()).flat_map(|it| it.to_le_bytes()).collect();
    Ok((head, Source::Built(Table(Arc::new(bytes)))))
}

fn read_at(mut file: &File, offset: u64, length: u64) -> Option<Vec<u8>> {
    let mut bytes = vec![0; length.try_into().ok()?];
    if length > 0 {
        file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(&mut bytes)).ok()?;
    }
    Some(bytes)
}
