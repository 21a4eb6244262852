//! What an agent host asked the guard, as plain data: who calls, where, and to do what.
//!
//! Paths in an [`Action`] are as the caller wrote them. They may be relative to
//! [`Request::dir`] or start with `~/`.

mod action;
mod caller;

pub use action::{Action, Change, Dialect, FileChange, Replacement, Search, Shows, Spawn};
pub use caller::{Caller, Host, Thread, UnknownHost};

use camino::Utf8PathBuf;

/// One call to judge.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Request {
    /// Who makes the call.
    pub caller: Caller,
    /// The absolute directory that the call runs in.
    pub dir: Utf8PathBuf,
    /// What the call would do.
    pub action: Action,
    /// When the host asks, which decides what an answer can still change.
    pub stage: Stage,
    /// The job that the caller says it acts under.
    pub lease: Option<String>,
}

impl Request {
    /// A person's call in `dir`, asked before it runs.
    pub fn new(dir: impl Into<Utf8PathBuf>, action: Action) -> Self {
        Self {
            caller: Caller::default(),
            dir: dir.into(),
            action,
            stage: Stage::Before,
            lease: None,
        }
    }
}

/// When a host asks about a call.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// Before the call. A deny stops it and advice reaches the model.
    Before,
    /// Before the call, on a host that takes advice only at [`Stage::After`].
    BeforeWithoutAdvice,
    /// After the call ran. Only advice can still be given.
    After,
    /// The call is under review and will not run, so nothing is recorded.
    Preview,
}
