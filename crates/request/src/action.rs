//! What a call would do.

use std::fmt;

use serde::Serialize;

/// What a call would do.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub enum Action {
    /// Run a shell line.
    Shell {
        /// The line, which may span many lines of text.
        line: String,
        /// The language of the line.
        dialect: Dialect,
        /// Whether the host leaves it running in the background.
        background: bool,
    },
    /// Change files with an edit tool or a patch.
    Write(Vec<FileChange>),
    /// Read files with a host's tool. A path may be a glob.
    Read(Vec<String>),
    /// Search files with a host's tool.
    Search(Search),
    /// Fetch a page or search the web.
    Fetch,
    /// Start a subagent.
    Spawn(Spawn),
    /// A subagent has started.
    Spawned {
        /// The title of its spawn.
        title: String,
        /// The host's id for it.
        child: String,
    },
    /// A tool or event that the guard does not judge.
    Other,
}

impl Action {
    /// A bash line that runs in the foreground.
    pub fn shell(line: impl Into<String>) -> Self {
        Self::Shell { line: line.into(), dialect: Dialect::Bash, background: false }
    }

    /// One change to one file.
    pub fn write(path: impl Into<String>, change: Change) -> Self {
        Self::Write(vec![FileChange { path: path.into(), change }])
    }
}

/// The shell line, or a few words on what a tool would do. The caller's text is not escaped.
impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Shell { line, .. } => f.write_str(line),
            Self::Write(files) => {
                let paths: Vec<_> = files.iter().map(|file| file.path.as_str()).collect();
                write!(f, "write {}", paths.join(", "))
            }
            Self::Read(paths) => write!(f, "read {}", paths.join(", ")),
            Self::Search(Search { paths, .. }) if paths.is_empty() => f.write_str("search ."),
            Self::Search(Search { paths, .. }) => write!(f, "search {}", paths.join(", ")),
            Self::Fetch => f.write_str("fetch from the web"),
            Self::Spawn(Spawn { title, .. }) => write!(f, "spawn {title}"),
            Self::Spawned { title, .. } => write!(f, "spawned {title}"),
            Self::Other => f.write_str("a tool that the guard does not judge"),
        }
    }
}

/// The language of a shell line.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Dialect {
    /// bash, or a shell near enough to read as bash.
    Bash,
    /// PowerShell.
    PowerShell,
}

/// One file that an edit tool or a patch touches.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct FileChange {
    /// The file.
    pub path: String,
    /// What happens to it.
    pub change: Change,
}

/// What happens to a file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub enum Change {
    /// It gets this content.
    Replace(String),
    /// These replacements are made in it, in order.
    Edit(Vec<Replacement>),
    /// It gets the content of another file, with these replacements made. That file's removal is
    /// a change of its own.
    MoveFrom {
        /// The other file.
        source: String,
        /// The replacements.
        edits: Vec<Replacement>,
    },
    /// It is deleted.
    Remove,
    /// It is written, with content that the event does not give.
    Unknown,
}

/// One replacement of text in a file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Replacement {
    /// The text to find. When it is empty, `new` is appended.
    pub old: String,
    /// The text to put in its place.
    pub new: String,
    /// Whether every occurrence is replaced, or only the first.
    pub all: bool,
}

/// A search by a host's own tool.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Search {
    /// The files or directories searched. None means the call's directory.
    pub paths: Vec<String>,
    /// A glob that selects files beneath those paths.
    pub glob: Option<String>,
    /// What the caller gets back.
    pub shows: Shows,
}

/// What a search gives back.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Shows {
    /// Something that depends on what the files hold.
    Content,
    /// File names alone.
    Names,
}

/// A request for a subagent.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Spawn {
    /// Its title, or the first line of its prompt on a host whose spawns have no free-text title.
    pub title: String,
    /// The model that it names.
    pub model: Option<String>,
}
