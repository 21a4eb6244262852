//! What reading a call needs to know about the machine.

use camino::{Utf8Path, Utf8PathBuf};

/// The machine that a call would run on. Every path is absolute.
pub trait Disk {
    /// The user's home directory.
    fn home(&self) -> Option<&Utf8Path>;

    /// The directory where the user's programs keep their state.
    fn state_home(&self) -> Option<&Utf8Path>;

    /// Where `path` leads from `dir`, through `..` and symbolic links. It need not exist.
    fn resolve(&self, dir: &Utf8Path, path: &str) -> Utf8PathBuf;

    /// Whether a directory is there.
    fn is_dir(&self, path: &Utf8Path) -> bool;

    /// Whether anything is there.
    fn exists(&self, path: &Utf8Path) -> bool;

    /// The names in a directory.
    fn entries(&self, dir: &Utf8Path) -> Vec<String>;

    /// A regular file's text, unless it is too large to be a script.
    fn read(&self, path: &Utf8Path) -> Option<String>;

    /// Enough of the start of a regular file to hold its `#!` line.
    fn peek(&self, path: &Utf8Path) -> Option<String>;

    /// The checkout that holds a resolved path.
    fn checkout(&self, path: &Utf8Path) -> Option<Checkout>;

    /// Whether git tracks a resolved path.
    fn is_tracked(&self, path: &Utf8Path) -> bool;

    /// What a git alias stands for in `dir`.
    fn git_alias(&self, dir: &Utf8Path, name: &str) -> Option<String>;
}

/// A git working tree.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Checkout {
    /// The top of the working tree.
    pub root: Utf8PathBuf,
    /// Where its own `HEAD` and index are.
    pub git_dir: Utf8PathBuf,
    /// The git directory that all worktrees of the repository share.
    pub common_dir: Utf8PathBuf,
}

impl Checkout {
    /// Whether `git worktree add` made it.
    pub fn is_linked(&self) -> bool {
        self.git_dir != self.common_dir
    }

    /// Whether a merge or a cherry-pick has stopped midway in it.
    pub fn is_midway(&self, disk: &dyn Disk) -> bool {
        ["MERGE_HEAD", "CHERRY_PICK_HEAD"].iter().any(|name| disk.exists(&self.git_dir.join(name)))
    }

    /// Whether both are worktrees of one repository. A clone is another repository.
    pub fn same_repository(&self, other: &Self) -> bool {
        self.common_dir == other.common_dir
    }
}
