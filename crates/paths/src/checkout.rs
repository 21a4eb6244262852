//! A git working tree and its directories.

use std::fs;

use camino::{Utf8Path, Utf8PathBuf};
use gix::discover::{DOT_GIT_DIR, is_git, parse};

use crate::{Resolver, utf8};

/// A git working tree. Its paths are absolute and free of links.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Checkout {
    /// The top of the working tree.
    pub root: Utf8PathBuf,
    /// Where its own `HEAD` and index are.
    pub git_dir: Utf8PathBuf,
    /// Where the objects, refs and configuration that all worktrees share are.
    pub common_dir: Utf8PathBuf,
}

impl Checkout {
    /// The checkout that holds whatever `path` leads to, its own `.git` included.
    ///
    /// Neither `GIT_DIR` nor the files' owner has a say. For many paths, and for what a damaged
    /// `.git` means, see [`Resolver::checkout`].
    pub fn holding(path: &Utf8Path) -> Option<Self> {
        let resolver = Resolver::default();
        resolver.checkout(&resolver.resolve(path, ""))
    }

    /// The checkout whose top is `root`, if that has a `.git` of any kind.
    pub(crate) fn at(root: &Utf8Path) -> Option<Self> {
        let dot_git = root.join(DOT_GIT_DIR);
        if fs::symlink_metadata(&dot_git).ok()?.is_dir() {
            return Some(Self { root: root.into(), git_dir: dot_git.clone(), common_dir: dot_git });
        }
        let gitfile = magus_files::read_text(&dot_git).ok();
        let target = gitfile.and_then(|text| parse::gitdir(text.as_bytes()).ok());
        let resolver = Resolver::default();
        let git_dir = resolver.resolve(root, target.map_or(dot_git, utf8));
        let common_dir = pointer(&resolver, &git_dir, "commondir").unwrap_or(git_dir.clone());
        Some(Self { root: root.into(), git_dir, common_dir })
    }

    /// Whether git would take this for a repository.
    pub(crate) fn is_sound(&self) -> bool {
        // gix opens these unchecked, and opening a FIFO blocks.
        let blocks = |name| fs::metadata(self.git_dir.join(name)).is_ok_and(|it| !it.is_file());
        !["HEAD", "commondir", "gitdir"].into_iter().any(blocks)
            && is_git(self.git_dir.as_std_path()).is_ok()
    }

    /// Whether `git worktree add` made this checkout.
    pub fn is_linked(&self) -> bool {
        self.git_dir != self.common_dir
    }

    /// Whether both are worktrees of one repository. A clone is another repository.
    pub fn same_repository(&self, other: &Self) -> bool {
        self.common_dir == other.common_dir
    }

    /// The top of the repository's main checkout. Seen from a linked worktree of a repository
    /// that is not kept in a `.git`, such as a bare one, it is the repository's own directory.
    pub fn main_root(&self) -> &Utf8Path {
        if self.is_linked() { without_dot_git(&self.common_dir) } else { &self.root }
    }

    /// Every checkout of the repository: the main one, unless there is none, then the linked ones
    /// by path.
    pub fn worktrees(&self) -> Vec<Self> {
        let resolver = Resolver::default();
        let checkout = |root: &Utf8Path, git_dir| Self {
            root: root.into(),
            git_dir,
            common_dir: self.common_dir.clone(),
        };
        let records = self.common_dir.join("worktrees").read_dir_utf8().into_iter().flatten();
        let mut all: Vec<_> = records
            .filter_map(|record| {
                let git_dir = resolver.resolve(record.ok()?.path(), "");
                Some(checkout(without_dot_git(&pointer(&resolver, &git_dir, "gitdir")?), git_dir))
            })
            .collect();
        all.sort_by(|a, b| a.root.cmp(&b.root));
        if self.main_root() != self.common_dir {
            all.insert(0, checkout(self.main_root(), self.common_dir.clone()));
        }
        all
    }
}

/// Where the one-line file `name` in `git_dir` points.
fn pointer(resolver: &Resolver, git_dir: &Utf8Path, name: &str) -> Option<Utf8PathBuf> {
    let text = magus_files::read_text(&git_dir.join(name)).ok()?;
    let target = text.trim_end_matches(['\r', '\n']);
    (!target.is_empty()).then(|| resolver.resolve(git_dir, target))
}

fn without_dot_git(path: &Utf8Path) -> &Utf8Path {
    path.parent().filter(|_| path.ends_with(DOT_GIT_DIR)).unwrap_or(path)
}
