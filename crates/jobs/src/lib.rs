//! The job verbs of the `magus` command: [`Verb`] for `magus job`, [`List`] for `magus ls jobs`
//! and [`Describe`] for `magus describe job`.
//!
//! Each is a clap definition with a `run` method. Output may hold colour, so write it through
//! `anstream`. An [`Error`] has changed nothing, and is worth exit status 2.

mod describe;
mod fork;
mod list;
mod verb;

pub use describe::Describe;
pub use fork::Fork;
pub use list::List;
pub use verb::Verb;

use std::io;

use camino::{Utf8Path, Utf8PathBuf};
use magus_lease::{Identity, State, Store};
use magus_paths::Checkout;
use magus_repo::Repo;
use magus_text::{code, printable, style};

/// Why a verb did nothing.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The store refused.
    #[error(transparent)]
    Store(#[from] magus_lease::Error),
    /// The directory is in no checkout.
    #[error("jobs belong to a git repository, and {} is in none", printable(.0.as_str()))]
    NoRepository(Utf8PathBuf),
    /// The user has no state directory.
    #[error("there is nowhere to keep jobs: set HOME or XDG_STATE_HOME")]
    NoStateDirectory,
    /// The JSON on stdin cannot be used.
    #[error("cannot read the {what} on stdin: {}", printable(.cause))]
    BadInput {
        /// `row` or `result`.
        what: &'static str,
        /// What is wrong with it.
        cause: String,
    },
    /// The command line and the row on stdin name different jobs.
    #[error("the command names job {}, but the row on stdin has the id {}", code(.0), code(.1))]
    TwoIds(String, String),
    /// The output could not be written. The verb itself has taken effect.
    #[error("cannot write the output")]
    Output(#[from] io::Error),
}

/// The jobs of a repository, seen from one of its checkouts.
pub struct Jobs {
    store: Store,
    root: Utf8PathBuf,
    repo: Repo,
}

impl Jobs {
    /// The jobs of the repository that holds `dir`, kept under the user's state directory.
    pub fn open(dir: &Utf8Path, state_dir: Option<&Utf8Path>) -> Result<Self, Error> {
        let checkout = Checkout::holding(dir).ok_or_else(|| Error::NoRepository(dir.into()))?;
        let repo = Repo::new(checkout.clone());
        let identity = Identity::new(repo.remote_url().as_deref(), checkout.main_root());
        let store = Store::new(state_dir.ok_or(Error::NoStateDirectory)?, &identity);
        Ok(Self { store, root: checkout.root, repo })
    }
}

/// A state's name in its colour, padded to `width`.
fn coloured(state: State, width: usize) -> String {
    let colour = match state {
        State::Declared => style::FAINT,
        State::Running => style::STRONG,
        State::Exited => style::WARN,
        State::Pass => style::GOOD,
        State::Fail | State::NoReturn => style::BAD,
    };
    format!("{colour}{state:width$}{colour:#}")
}

/// Items with commas between them.
fn listed(items: &[impl ToString]) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}
