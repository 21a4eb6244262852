//! Answers questions about a git repository. Nothing here writes, starts a process or runs a
//! filter, and each question opens only the part of the repository that it needs.
//!
//! ```
//! use magus_paths::Checkout;
//! use magus_repo::Repo;
//!
//! if let Some(repo) = Checkout::holding(".".as_ref()).map(Repo::new) {
//!     let manifest = repo.checkout().root.join("Cargo.toml");
//!     println!("at {:?}; tracked: {:?}", repo.head_id(), repo.tracks(&manifest));
//! }
//! ```

mod config;
mod head;
mod index;
mod loss;
mod markers;
mod objects;
mod reftable;
mod snapshot;
mod staged;
mod unstaged;
mod untracked;

use std::cell::OnceCell;
use std::path::PathBuf;

use camino::{Utf8Path, Utf8PathBuf};
use gix::bstr::{BStr, ByteSlice as _};
use magus_paths::Checkout;

pub use config::Config;
pub use head::CommitId;
pub use snapshot::{Entry, FileId, Snapshot};

/// A part of a repository that cannot be read, because it is damaged or in an unknown format.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("git's {part} cannot be read: {cause}")]
pub struct Error {
    part: &'static str,
    cause: String,
}

/// Names the part of the repository that a failure is about.
trait Reading<T> {
    fn reading(self, part: &'static str) -> Result<T, Error>;
}

impl<T, E: std::fmt::Display> Reading<T> for Result<T, E> {
    fn reading(self, part: &'static str) -> Result<T, Error> {
        self.map_err(|cause| Error { part, cause: cause.to_string() })
    }
}

/// One checkout's view of its repository. It remembers what it reads, so it sees no later change.
pub struct Repo {
    checkout: Checkout,
    head: OnceCell<Result<Option<CommitId>, Error>>,
    config: OnceCell<Config>,
    own_config: OnceCell<Result<gix::config::File, Error>>,
    index: OnceCell<Result<gix::index::File, Error>>,
    objects: OnceCell<Result<objects::Objects, Error>>,
}

impl Repo {
    /// Reads nothing yet.
    pub fn new(checkout: Checkout) -> Self {
        Self {
            checkout,
            head: OnceCell::new(),
            config: OnceCell::new(),
            own_config: OnceCell::new(),
            index: OnceCell::new(),
            objects: OnceCell::new(),
        }
    }

    /// The checkout.
    pub fn checkout(&self) -> &Checkout {
        &self.checkout
    }

    /// Where one of git's paths is on disk.
    fn on_disk(&self, path: &BStr) -> PathBuf {
        self.checkout.root.as_std_path().join(path.to_path_lossy())
    }
}

impl std::fmt::Debug for Repo {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Repo").field("checkout", &self.checkout).finish_non_exhaustive()
    }
}

/// The value in `cell`, or a copy of the error that making it gave.
fn once<T>(
    cell: &OnceCell<Result<T, Error>>,
    make: impl FnOnce() -> Result<T, Error>,
) -> Result<&T, Error> {
    cell.get_or_init(make).as_ref().map_err(Error::clone)
}

/// Refuses a FIFO or a device before gix opens it, which would block.
fn ensure_openable(path: &Utf8Path) -> Result<(), String> {
    match path.metadata() {
        Ok(found) if !found.is_file() => Err(format!("{path} is not a regular file")),
        _ => Ok(()),
    }
}

/// One of git's paths, with whatever is not UTF-8 replaced.
fn utf8(path: &BStr) -> Utf8PathBuf {
    path.to_string().into()
}
