//! The commands that look back at recorded verdicts: `guard log`, `guard allow` and `query output`.

pub mod allow;
pub mod log;
pub mod query;

mod shown;

use std::io;

/// Why a command failed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The trail had no answer.
    #[error(transparent)]
    Trail(#[from] magus_trail::Error),
    /// The output could not be written.
    #[error("cannot write the output")]
    Output(#[from] io::Error),
}
