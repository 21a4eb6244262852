//! A commit as a policy tree.

use std::cell::OnceCell;

use camino::Utf8Path;
use magus_files::ReadError;
use magus_policy::{Kind, Side, Tree};
use magus_repo::{CommitId, Entry, Error, Repo, Snapshot};

/// The side of `commit`. One object that cannot be read fails all of it, since what is left could be
/// looser than the whole.
pub(crate) fn read_side(repo: &Repo, commit: CommitId, dir: &Utf8Path) -> Result<Side, Error> {
    let top = &repo.checkout().root;
    let tree = CommitTree { top, files: repo.snapshot(commit)?, failure: OnceCell::new() };
    let side = Side::read(&tree, dir, Some(top));
    tree.failure.into_inner().map_or(Ok(side), Err)
}

struct CommitTree<'r> {
    top: &'r Utf8Path,
    files: Snapshot<'r>,
    failure: OnceCell<Error>,
}

impl CommitTree<'_> {
    fn get(&self, path: &Utf8Path) -> Option<Entry> {
        let found = self.files.get(path.strip_prefix(self.top).ok()?);
        found.map_err(|error| self.failure.set(error)).ok()?
    }
}

impl Tree for CommitTree<'_> {
    fn kind(&self, path: &Utf8Path) -> Option<Kind> {
        Some(match self.get(path)? {
            Entry::File(_) => Kind::File,
            Entry::Directory(_) => Kind::Directory,
        })
    }

    fn read(&self, path: &Utf8Path) -> Result<String, ReadError> {
        match self.get(path) {
            Some(Entry::File(file)) => {
                let text = self.files.text(file).map_err(|error| self.failure.set(error));
                text.ok().flatten().ok_or(ReadError::TooLarge)
            }
            Some(Entry::Directory(_)) => Err(ReadError::NotRegular),
            None => Err(ReadError::Missing),
        }
    }

    fn list(&self, dir: &Utf8Path) -> Vec<String> {
        match self.get(dir) {
            Some(Entry::Directory(names)) => names,
            _ => Vec::new(),
        }
    }
}
