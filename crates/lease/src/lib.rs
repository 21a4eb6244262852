//! The job store, and who holds which job.
//!
//! A [`Row`] is one job. A [`Store`] keeps the rows of one repository and moves them from state to
//! state. The guard asks the store for a caller's [`Standing`], which writes nothing, and commits
//! the [`Effect`]s of a call once it has let the call through.
//!
//! ```
//! use magus_lease::{Row, Standing, State};
//!
//! let lexer = Row { state: State::Running, write_paths: vec!["src".into()], ..Row::new("lexer") };
//! let standing = Standing::among([lexer]).under("lexer");
//! let row = standing.worker().unwrap();
//! assert!(row.may_write("src/lexer.rs") && !row.may_write("README.md"));
//! ```

mod declared;
mod effect;
mod error;
mod holders;
mod identity;
mod index;
mod ledger;
mod log;
mod row;
mod rows;
mod standing;
mod store;
mod title;
mod transitions;

pub use declared::DeclaredPath;
pub use effect::Effect;
pub use error::Error;
pub use identity::Identity;
pub use index::Table;
pub use row::{Check, Outcome, Row, State, Validation, is_id};
pub use rows::Rows;
pub use standing::{HandOut, Standing};
pub use store::{Store, any_store};
pub use title::{INTEGRATE, Title};

use std::fmt::Write as _;
use std::time::SystemTime;

use sha2::{Digest as _, Sha256};

/// The first `digits` hex digits of the SHA-256 of `text`.
fn digest(text: &str, digits: usize) -> String {
    Sha256::digest(text).iter().take(digits / 2).fold(String::new(), |mut hex, byte| {
        _ = write!(hex, "{byte:02x}");
        hex
    })
}

fn unix_seconds(time: SystemTime) -> u64 {
    time.duration_since(SystemTime::UNIX_EPOCH).map_or(0, |since| since.as_secs())
}
