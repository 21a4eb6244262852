//! The file of rows: reading its lines, and adding to it without losing any.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufRead as _, BufReader, Read, Write as _};
use std::ops::Range;
use std::time::SystemTime;

use camino::{Utf8Path, Utf8PathBuf};
use magus_files::{ReadError, append_private};
use serde_json::Value;

use crate::error::At as _;
use crate::{Error, Row};

pub(crate) const SCHEMA_VERSION: u32 = 13;

/// What a header may require of a writer that this one honours.
const FEATURES: [&str; 4] =
    ["dead-job-end", "claim-declarations", "signature-goals", "job-generations"];

/// The size past which a writer compacts the file.
const COMPACT_BYTES: usize = 1 << 20;

/// How many ended rows outlive a compaction.
const ENDED_ROWS_KEPT: usize = 200;

/// Opens the file, if there is one.
pub(crate) fn open(path: &Utf8Path) -> Result<Option<File>, Error> {
    match magus_files::open_regular(path) {
        Ok(file) => Ok(Some(file)),
        Err(ReadError::Missing) => Ok(None),
        Err(cause) => Err(io::Error::other(cause)).at(path),
    }
}

/// Calls `visit` with the place and content of each line that is not blank. The content is `None`
/// when it does not parse, and a row with no id for a header.
pub(crate) fn scan(
    source: impl Read,
    mut visit: impl FnMut(Range<usize>, Option<Row>),
) -> io::Result<()> {
    let (mut source, mut line, mut end) = (BufReader::new(source), Vec::new(), 0);
    while source.read_until(b'\n', &mut line)? > 0 {
        end += line.len();
        let text = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii_start();
        if !text.is_empty() {
            let start = end - text.len();
            visit(start..start + text.trim_ascii_end().len(), serde_json::from_slice(text).ok());
        }
        line.clear();
    }
    Ok(())
}

/// The whole file, as a writer holds it. Lines that it keeps are copied byte for byte.
#[derive(Default)]
pub(crate) struct Log {
    path: Utf8PathBuf,
    bytes: Vec<u8>,
    headers: Vec<Range<usize>>,
    bad: Vec<Range<usize>>,
    latest: BTreeMap<String, (Range<usize>, Row)>,
    has_old_versions: bool,
    unknown_feature: Option<String>,
}

/// What a writer does to one row.
pub(crate) enum Edit {
    Put(Row),
    Remove(Row),
    Keep(Row),
}

impl Log {
    pub(crate) fn read(path: Utf8PathBuf) -> Result<Self, Error> {
        let mut bytes = Vec::new();
        if let Some(mut file) = open(&path)? {
            file.read_to_end(&mut bytes).at(&path)?;
        }
        let mut log = Self::default();
        scan(bytes.as_slice(), |place, row| log.note(place, row)).at(&path)?;
        Ok(Self { path, bytes, ..log })
    }

    fn note(&mut self, place: Range<usize>, row: Option<Row>) {
        match row {
            None => self.bad.push(place),
            Some(header) if header.id.is_empty() => {
                self.headers.push(place);
                let required = header.other.get("requires").and_then(Value::as_array);
                let names = required.into_iter().flatten().map(|it| it.as_str().unwrap_or("?"));
                if let Some(name) = names.into_iter().find(|name| !FEATURES.contains(name)) {
                    self.unknown_feature = Some(name.into());
                }
            }
            Some(row) => {
                self.has_old_versions |= self.latest.insert(row.id.clone(), (place, row)).is_some();
            }
        }
    }

    pub(crate) fn get(&self, id: &str) -> Option<&Row> {
        self.latest.get(id).map(|(_, row)| row)
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = &Row> {
        self.latest.values().map(|(_, row)| row)
    }

    /// The rows in the order of their last change.
    pub(crate) fn into_rows(self) -> Vec<Row> {
        let mut rows: Vec<_> = self.latest.into_values().collect();
        rows.sort_by_key(|(place, _)| place.start);
        rows.into_iter().map(|(_, row)| row).collect()
    }

    /// The ids above `row`, nearest first.
    pub(crate) fn ancestors(&self, row: &Row) -> Vec<String> {
        crate::rows::ancestors(row, |id| self.get(id)?.parent.clone())
    }

    pub(crate) fn check_writable(&self) -> Result<(), Error> {
        let older = self.path.with_extension("json");
        match &self.unknown_feature {
            Some(name) => Err(Error::Requires(name.clone())),
            None if older.exists() => Err(Error::OlderFormat(older)),
            None => Ok(()),
        }
    }

    /// Makes an edit last, and returns the ids that left the file. The caller holds the lock.
    pub(crate) fn write(mut self, edit: &Edit, now: SystemTime) -> Result<BTreeSet<String>, Error> {
        let (on_disk, mut retired) = (self.bytes.len(), BTreeSet::new());
        match edit {
            Edit::Put(row) => self.push(row).at(&self.path)?,
            Edit::Remove(row) => _ = retired.insert(row.id.clone()),
            Edit::Keep(_) => return Ok(retired),
        }
        let is_large = self.bytes.len() > COMPACT_BYTES;
        if is_large {
            retired.extend(self.expired());
        }
        let is_tidy = !self.headers.is_empty() && self.bad.is_empty();
        if is_tidy && retired.is_empty() && !(is_large && self.has_old_versions) {
            append_private(&self.path, &self.bytes[on_disk..]).at(&self.path)?;
        } else {
            self.rewrite(&retired, now)?;
        }
        Ok(retired)
    }

    fn push(&mut self, row: &Row) -> io::Result<()> {
        if self.bytes.last().is_some_and(|last| *last != b'\n') {
            self.bytes.push(b'\n');
        }
        let start = self.bytes.len();
        serde_json::to_writer(&mut self.bytes, row)?;
        self.note(start..self.bytes.len(), Some(row.clone()));
        self.bytes.push(b'\n');
        Ok(())
    }

    /// The ended rows that are neither recent nor above a live one.
    fn expired(&self) -> Vec<String> {
        let (live, mut ended): (Vec<_>, Vec<_>) =
            self.latest.values().partition(|(_, row)| row.state.is_live());
        let mut needed = BTreeSet::new();
        for (_, row) in live {
            let mut next = row.parent.as_ref();
            while let Some(id) = next.filter(|id| needed.insert(*id)) {
                next = self.get(id).and_then(|row| row.parent.as_ref());
            }
        }
        ended.sort_by_key(|(place, row)| Reverse((row.updated, place.start)));
        let old = ended.iter().skip(ENDED_ROWS_KEPT).map(|(_, row)| &row.id);
        old.filter(|id| !needed.contains(id)).cloned().collect()
    }

    /// Saves what leaves the file before replacing it, so a kill repeats a line and loses none.
    fn rewrite(&self, retired: &BTreeSet<String>, now: SystemTime) -> Result<(), Error> {
        let mut rows: Vec<_> = self.latest.values().collect();
        rows.sort_by_key(|(place, _)| place.start);
        let (gone, kept): (Vec<_>, Vec<_>) =
            rows.into_iter().partition(|(_, row)| retired.contains(&row.id));

        let stamp = humantime::format_rfc3339_seconds(now).to_string().replace(['-', ':'], "");
        let archive = self.path.with_file_name(format!("jobs-{stamp}.jsonl"));
        save(&archive, &self.lines(gone.iter().map(|(place, _)| place)))?;
        save(&self.path.with_extension("jsonl.bad"), &self.lines(&self.bad))?;

        let mut content = self.lines(&self.headers);
        if content.is_empty() {
            content = format!("{{\"schema_version\":{SCHEMA_VERSION}}}\n").into_bytes();
        }
        content.extend(self.lines(kept.iter().map(|(place, _)| place)));
        // One fixed name, so that killed writers leave no heap of drafts.
        let draft = self.path.with_extension("jsonl.new");
        let mut options = OpenOptions::new();
        magus_files::open_private(&draft, options.write(true).create(true).truncate(true))
            .and_then(|mut file| file.write_all(&content).and_then(|()| file.sync_data()))
            .and_then(|()| fs::rename(&draft, &self.path))
            .at(&draft)
    }

    fn lines<'a>(&self, places: impl IntoIterator<Item = &'a Range<usize>>) -> Vec<u8> {
        let mut lines = Vec::new();
        for place in places {
            lines.extend_from_slice(&self.bytes[place.clone()]);
            lines.push(b'\n');
        }
        lines
    }
}

fn save(path: &Utf8Path, lines: &[u8]) -> Result<(), Error> {
    if lines.is_empty() {
        return Ok(());
    }
    append_private(path, lines).and_then(|file| file.sync_data()).at(path)
}
