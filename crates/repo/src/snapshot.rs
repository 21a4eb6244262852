//! The files of a commit.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use camino::Utf8Path;
use gix::ObjectId;
use gix::bstr::{BString, ByteSlice as _};
use gix::objs::tree::EntryKind;
use magus_files::MAX_TEXT_BYTES;

use crate::objects::{Directory, Objects};
use crate::{CommitId, Error, Repo};

/// The most symbolic links that one look-up follows.
const MAX_LINKS: usize = 40;

/// The longest target of a symbolic link, in bytes.
const MAX_LINK_BYTES: u64 = 4096;

/// The files of a commit. Paths are relative to its top. Symbolic links are followed within it, and
/// one that leads out of it leads nowhere.
pub struct Snapshot<'r> {
    objects: &'r Objects,
    top: ObjectId,
    directories: RefCell<BTreeMap<ObjectId, Rc<Directory>>>,
}

/// What a [`Snapshot`] has at a path.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Entry {
    /// A file. [`Snapshot::text`] reads it.
    File(FileId),
    /// A directory, with the names in it.
    Directory(Vec<String>),
}

/// A file of a [`Snapshot`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FileId(pub(crate) ObjectId);

impl Repo {
    /// The files of a commit.
    pub fn snapshot(&self, commit: CommitId) -> Result<Snapshot<'_>, Error> {
        let objects = self.objects()?;
        Ok(Snapshot { objects, top: objects.top_tree(commit)?, directories: RefCell::default() })
    }
}

impl Snapshot<'_> {
    /// What is at `path`. A submodule's files are not part of a commit.
    pub fn get(&self, path: &Utf8Path) -> Result<Option<Entry>, Error> {
        let mut ahead: Vec<BString> = path.iter().rev().map(BString::from).collect();
        let (mut here, mut above) = (self.top, Vec::new());
        let mut links = 0;
        while let Some(name) = ahead.pop() {
            match (name.as_slice(), self.directory(here)?.get(&name)) {
                (b"" | b".", _) => {}
                (b"..", _) => match above.pop() {
                    Some(parent) => here = parent,
                    None => return Ok(None),
                },
                (_, Some(&(EntryKind::Tree, id))) => above.push(std::mem::replace(&mut here, id)),
                (_, Some((EntryKind::Link, id))) if links < MAX_LINKS => {
                    links += 1;
                    let target = self.objects.blob(id, MAX_LINK_BYTES)?;
                    let Some(target) = target.filter(|it| !it.starts_with(b"/")) else {
                        return Ok(None);
                    };
                    ahead.extend(target.rsplit_str("/").map(BString::from));
                }
                (_, Some((EntryKind::Blob | EntryKind::BlobExecutable, id)))
                    if ahead.is_empty() =>
                {
                    return Ok(Some(Entry::File(FileId(*id))));
                }
                _ => return Ok(None),
            }
        }
        Ok(Some(Entry::Directory(self.directory(here)?.keys().map(BString::to_string).collect())))
    }

    /// A file's text, or `None` when it is over [`MAX_TEXT_BYTES`].
    pub fn text(&self, file: FileId) -> Result<Option<String>, Error> {
        Ok(self.objects.blob(&file.0, MAX_TEXT_BYTES)?.map(magus_files::text))
    }

    fn directory(&self, id: ObjectId) -> Result<Rc<Directory>, Error> {
        if let Some(known) = self.directories.borrow().get(&id) {
            return Ok(Rc::clone(known));
        }
        let directory = Rc::new(self.objects.directory(&id)?);
        self.directories.borrow_mut().insert(id, Rc::clone(&directory));
        Ok(directory)
    }
}

impl std::fmt::Debug for Snapshot<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Snapshot").field("top", &self.top).finish_non_exhaustive()
    }
}
