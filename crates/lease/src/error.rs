//! Why the store did not do what was asked.

use std::io;

use camino::{Utf8Path, Utf8PathBuf};
use magus_text::{code, printable};

use crate::State;

/// Why the store did not do what was asked. No row has changed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The system refused.
    #[error("cannot use {}: {cause}", printable(.path.as_str()))]
    Io {
        /// The file.
        path: Utf8PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// Another writer kept this lock for too long.
    #[error("another program still holds the lock {}; try again", printable(.0.as_str()))]
    Busy(Utf8PathBuf),
    /// The store's header requires a feature that this program lacks.
    #[error("the job store is read-only here: it requires {}, which this program lacks", code(.0))]
    Requires(String),
    /// A store of the older format is in the way.
    #[error("the job store is read-only here: {} is of an older format", printable(.0.as_str()))]
    OlderFormat(Utf8PathBuf),
    /// The text is not an id.
    #[error(
        "{} is not a job id: use 1 to 128 of a-z 0-9 - . / with no part empty or starting with . or -",
        code(.0)
    )]
    BadId(String),
    /// The text cannot be declared as a path.
    #[error("cannot declare the path {}: {why}", code(.path))]
    BadPath {
        /// The text.
        path: String,
        /// What is wrong with it.
        why: &'static str,
    },
    /// The row would be its own ancestor.
    #[error("job {} cannot descend from itself", code(.0))]
    Cycle(String),
    /// No row has this id.
    #[error("there is no job {}; `magus ls jobs --all` lists them", code(.0))]
    NoSuchJob(String),
    /// The row has ended.
    #[error("job {} has ended as {state}; fork it again to start afresh", code(.id))]
    Ended {
        /// Its id.
        id: String,
        /// How it ended.
        state: State,
    },
    /// A live row has this id.
    #[error("that id is taken: {0}")]
    Live(String),
    /// The write paths meet those of an unrelated row.
    #[error("the write path {} overlaps {}, which is claimed: {holder}", code(.ours), code(.theirs))]
    Overlap {
        /// The new row's path.
        ours: String,
        /// The other row's path.
        theirs: String,
        /// The other row, and how to end it.
        holder: String,
    },
    /// The row is running in another checkout.
    #[error("it was taken in {}: {holder}", printable(.checkout.as_str()))]
    Elsewhere {
        /// That checkout.
        checkout: Utf8PathBuf,
        /// The row, and how to end it.
        holder: String,
    },
}

/// Names the file that an I/O error is about.
pub(crate) trait At<T> {
    fn at(self, path: &Utf8Path) -> Result<T, Error>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: &Utf8Path) -> Result<T, Error> {
        self.map_err(|cause| Error::Io { path: path.into(), cause })
    }
}
