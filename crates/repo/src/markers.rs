//! The conflict markers that a commit would add.

use std::collections::BTreeMap;
use std::fs;
use std::ops::ControlFlow;

use gix::ObjectId;
use gix::bstr::{BStr, BString, ByteSlice as _};
use gix::index::entry::{Mode, Stage};
use gix::pathspec::{self, Search};
use magus_changes::{Intake, Marker, Reach, Selection};

use crate::snapshot::{Entry, FileId};
use crate::unstaged::MAX_CONTENT_BYTES;
use crate::untracked::Visitor;
use crate::{Error, Reading as _, Repo, Snapshot, utf8};

/// git takes a file for binary when this many of its first bytes hold a NUL.
const SNIFFED_BYTES: usize = 8000;

/// Where a commit takes a changed file from.
#[derive(Clone, Copy)]
enum Source {
    Index(ObjectId),
    Disk,
    Deleted,
}

type Changes = BTreeMap<BString, Source>;

/// How many times each marker line stands in some files.
type Tally = BTreeMap<BString, usize>;

impl Repo {
    /// The first new marker of each file that a commit would change. A marker is not new when `HEAD`
    /// has it in that file, or in one that the commit deletes, as a rename does. Binary files and
    /// files over 16 MiB are not searched.
    pub fn new_markers(&self, intake: &Intake) -> Result<Vec<Marker>, Error> {
        let (mut marked, mut deleted) = (Vec::new(), Vec::new());
        for (path, source) in self.changes(intake)? {
            match self.content(path.as_bstr(), source)? {
                Some(content) => marked.push((path, markers(&content))),
                None => deleted.push(path),
            }
        }
        marked.retain(|(_, markers)| !markers.is_empty());
        if marked.is_empty() {
            return Ok(Vec::new());
        }
        let head = self.head_id()?.map(|head| self.snapshot(head)).transpose()?;
        let mut moved = self.committed_markers(head.as_ref(), &deleted)?;
        let mut found = Vec::new();
        for (path, markers) in marked {
            let mut own = self.committed_markers(head.as_ref(), std::slice::from_ref(&path))?;
            let mut new =
                markers.iter().filter(|(_, it)| !take(&mut own, it) && !take(&mut moved, it));
            found.extend(new.next().map(|&(line, _)| Marker { file: utf8(path.as_bstr()), line }));
        }
        Ok(found)
    }

    fn changes(&self, intake: &Intake) -> Result<Changes, Error> {
        let mut changes = Changes::new();
        for change in self.staged()? {
            match change.entry {
                None => _ = changes.insert(change.path, Source::Deleted),
                Some(entry) if entry.stage() == Stage::Unconflicted && is_file(entry.mode) => {
                    changes.insert(change.path, Source::Index(entry.id));
                }
                Some(_) => {}
            }
        }
        for selection in intake.added.iter().chain(&intake.only) {
            self.stage(selection, &mut changes)?;
        }
        if let Some(only) = &intake.only {
            let mut search = self.search(only)?;
            changes.retain(|path, _| matches(&mut search, path.as_bstr()));
        }
        Ok(changes)
    }

    /// Notes the files that `git add` of a selection would take from the disk.
    fn stage(&self, selection: &Selection, changes: &mut Changes) -> Result<(), Error> {
        // git refuses a bad pathspec and adds nothing, and the commit may still follow.
        let Ok(mut search) = self.search(selection) else { return Ok(()) };
        let index = self.index()?;
        for entry in index.prefixed_entries(search.common_prefix()).unwrap_or_default() {
            let path = entry.path(index);
            if is_file(entry.mode) && matches(&mut search, path) && !self.is_untouched(entry)? {
                changes.insert(path.into(), Source::Disk);
            }
        }
        match selection.reach {
            Reach::Tracked => Ok(()),
            reach => self.walk_untracked(&mut Adding { search, reach, changes }),
        }
    }

    fn search(&self, selection: &Selection) -> Result<Search, Error> {
        let top = &self.checkout.root;
        let prefix =
            selection.dir.strip_prefix(top).ok().filter(|_| !selection.pathspecs.is_empty());
        let parse = |it: &String| pathspec::parse(it.as_bytes(), pathspec::Defaults::default());
        let patterns: Result<Vec<_>, _> = selection.pathspecs.iter().map(parse).collect();
        Search::from_specs(patterns.reading("pathspec")?, prefix.map(AsRef::as_ref), top.as_ref())
            .reading("pathspec")
    }

    /// What is to be searched of a file, or `None` when the commit deletes it.
    fn content(&self, path: &BStr, source: Source) -> Result<Option<Vec<u8>>, Error> {
        Ok(match source {
            Source::Deleted => None,
            Source::Index(id) => {
                Some(self.objects()?.blob(&id, MAX_CONTENT_BYTES)?.unwrap_or_default())
            }
            Source::Disk => {
                let path = self.on_disk(path);
                fs::symlink_metadata(&path).ok().map(|found| {
                    let is_searched = found.is_file() && found.len() <= MAX_CONTENT_BYTES;
                    is_searched.then(|| fs::read(path).ok()).flatten().unwrap_or_default()
                })
            }
        })
    }

    fn committed_markers(
        &self,
        head: Option<&Snapshot<'_>>,
        paths: &[BString],
    ) -> Result<Tally, Error> {
        let mut tally = Tally::new();
        let Some(head) = head else { return Ok(tally) };
        for path in paths {
            if let Some(Entry::File(FileId(id))) = head.get(&utf8(path.as_bstr()))? {
                let content = self.objects()?.blob(&id, MAX_CONTENT_BYTES)?.unwrap_or_default();
                for (_, marker) in markers(&content) {
                    *tally.entry(marker).or_default() += 1;
                }
            }
        }
        Ok(tally)
    }
}

struct Adding<'c> {
    search: Search,
    reach: Reach,
    changes: &'c mut Changes,
}

impl Visitor for Adding<'_> {
    fn takes_ignored(&self) -> bool {
        self.reach == Reach::All
    }

    fn enters(&self, dir: &BStr) -> bool {
        self.search.can_match_relative_path(dir, Some(true))
    }

    fn visit(&mut self, path: &BStr) -> ControlFlow<()> {
        if matches(&mut self.search, path) {
            self.changes.insert(path.into(), Source::Disk);
        }
        ControlFlow::Continue(())
    }
}

fn matches(search: &mut Search, file: &BStr) -> bool {
    let found = search.pattern_matching_relative_path(file, Some(false), &mut |_, _, _, _| false);
    found.is_some_and(|it| !it.is_excluded())
}

fn is_file(mode: Mode) -> bool {
    matches!(mode, Mode::FILE | Mode::FILE_EXECUTABLE)
}

/// Takes one `marker` off the tally, if it has one.
fn take(tally: &mut Tally, marker: &BString) -> bool {
    tally.get_mut(marker).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
}

/// The marker lines of a text, by number. `=======` is none, since it also underlines headings.
fn markers(content: &[u8]) -> Vec<(usize, BString)> {
    if content[..content.len().min(SNIFFED_BYTES)].contains(&0) {
        return Vec::new();
    }
    let is_marker = |line: &[u8]| {
        let label = ["<<<<<<<", "|||||||", ">>>>>>>"]
            .iter()
            .find_map(|it| line.strip_prefix(it.as_bytes()));
        label.is_some_and(|label| label.first().is_none_or(u8::is_ascii_whitespace))
    };
    let lines = (1..).zip(content.strip_prefix("\u{feff}".as_bytes()).unwrap_or(content).lines());
    lines.filter(|(_, line)| is_marker(line)).map(|(number, line)| (number, line.into())).collect()
}
