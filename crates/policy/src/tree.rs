//! The files that a side is read from, and where among them its policy is.

use std::collections::BTreeMap;

use camino::{Utf8Path, Utf8PathBuf};
use magus_files::ReadError;

/// The policy file that makes a workspace.
pub const MAGUSFILE: &str = "magusfile.buzz";

/// The policy file that only the guard reads. It makes no workspace.
pub const GUARD_FILE: &str = "magus-guard.buzz";

/// The directory that can stand for a [`MAGUSFILE`].
const MAGUSFILES: &str = "magusfiles";

/// The file that marks a workspace's root outright.
const ROOT_MARK: &str = "magus.yaml";

/// No system opens a longer path, in bytes.
const MAX_PATH_BYTES: usize = 4096;

/// What is at a path.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Anything but a directory.
    File,
    /// A directory.
    Directory,
}

/// Files by absolute path, such as the disk's or a commit's.
pub trait Tree {
    /// What is at `path`, if anything.
    fn kind(&self, path: &Utf8Path) -> Option<Kind>;

    /// The text of a file.
    fn read(&self, path: &Utf8Path) -> Result<String, ReadError>;

    /// The names in a directory, in any order.
    fn list(&self, dir: &Utf8Path) -> Vec<String>;
}

/// A [`Tree`] in memory, collected from paths and their texts.
#[derive(Debug, Clone, Default)]
pub struct MemoryTree(BTreeMap<Utf8PathBuf, String>);

impl<P: Into<Utf8PathBuf>, T: Into<String>> FromIterator<(P, T)> for MemoryTree {
    fn from_iter<I: IntoIterator<Item = (P, T)>>(files: I) -> Self {
        Self(files.into_iter().map(|(path, text)| (path.into(), text.into())).collect())
    }
}

impl Tree for MemoryTree {
    fn kind(&self, path: &Utf8Path) -> Option<Kind> {
        let file = self.0.keys().find(|it| it.starts_with(path))?;
        Some(if file == path { Kind::File } else { Kind::Directory })
    }

    fn read(&self, path: &Utf8Path) -> Result<String, ReadError> {
        self.0.get(path).cloned().ok_or(ReadError::Missing)
    }

    fn list(&self, dir: &Utf8Path) -> Vec<String> {
        let inside = self.0.keys().filter(|it| it.parent() == Some(dir));
        inside.filter_map(|it| it.file_name().map(str::to_owned)).collect()
    }
}

/// The root of the workspace that `dir` is in.
pub(crate) fn workspace_root<'d>(
    tree: &dyn Tree,
    dir: &'d Utf8Path,
    checkout: Option<&Utf8Path>,
) -> Option<&'d Utf8Path> {
    let holds = |dir: &Utf8Path, name, kind| tree.kind(&dir.join(name)) == Some(kind);
    let upward: Vec<_> = dir.ancestors().filter(|it| it.as_str().len() < MAX_PATH_BYTES).collect();
    let marked = upward.iter().find(|it| holds(it, ROOT_MARK, Kind::File));
    let outermost = || {
        let mut downward =
            upward.iter().rev().filter(|it| checkout.is_none_or(|top| it.starts_with(top)));
        downward
            .find(|it| holds(it, MAGUSFILE, Kind::File) || holds(it, MAGUSFILES, Kind::Directory))
    };
    marked.or_else(outermost).copied()
}

/// The magusfiles of the workspace at `root`, in the order that they are read.
pub(crate) fn magusfiles(tree: &dyn Tree, root: &Utf8Path) -> Vec<Utf8PathBuf> {
    let (file, dir) = (root.join(MAGUSFILE), root.join(MAGUSFILES));
    if tree.kind(&file).is_some() {
        return vec![file];
    }
    // As in a shell's `*.buzz`, a hidden name is left out: editors keep their locks under one.
    let visible = tree.list(&dir).into_iter().filter(|name| !name.starts_with('.'));
    let mut files: Vec<_> = visible.map(|name| dir.join(name)).collect();
    files.retain(|file| file.extension() == Some("buzz"));
    files.sort();
    files
}
