//! What a commit takes in and what a worktree would lose, as plain data. A rule asks in these terms
//! and `magus-repo` answers in them, so neither depends on the other.

use camino::Utf8PathBuf;

/// What a `git commit` takes in. The default is the index as it stands.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Intake {
    /// Files that are staged from the working tree first, by `git add`, `-a` or `--include`.
    pub added: Vec<Selection>,
    /// The commit's own paths. It then takes these from the working tree, and nothing else.
    pub only: Option<Selection>,
}

/// Files of the working tree, as git's pathspecs choose them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Selection {
    /// The directory that the pathspecs start from.
    pub dir: Utf8PathBuf,
    /// The pathspecs. None at all is the whole checkout.
    pub pathspecs: Vec<String>,
    /// Which of the matching files count.
    pub reach: Reach,
}

/// Which files a [`Selection`] may choose.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Those that git tracks.
    Tracked,
    /// Untracked ones too, unless they are ignored.
    Unignored,
    /// Ignored ones too.
    All,
}

/// A conflict marker that a commit would add.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Marker {
    /// The file, relative to the top of the checkout.
    pub file: Utf8PathBuf,
    /// The marker's line, from 1.
    pub line: usize,
}

/// Work that only a worktree holds. Paths are relative to its top.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Loss {
    /// A file that differs from the last commit, in the index or on disk.
    Modified(Utf8PathBuf),
    /// A file that git neither tracks nor ignores.
    Untracked(Utf8PathBuf),
    /// A detached `HEAD` that no ref reaches, by its id.
    Unreachable(String),
}
