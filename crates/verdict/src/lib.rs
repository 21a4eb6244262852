//! The guard's answer: decisions, the findings behind them, and their text and JSON.
//!
//! ```
//! use magus_verdict::{Decision, Finding, Instead, Ruling, Verdict};
//!
//! let finding = Finding::new("`git push -f` would overwrite the remote", Instead::run(["git", "push"]));
//! let verdict = Verdict::new(vec![Ruling::new("force-push", Decision::Deny, finding)]);
//! assert_eq!(
//!     verdict.to_string(),
//!     "deny [force-push]: `git push -f` would overwrite the remote.\n  instead: git push",
//! );
//! ```

mod decision;
mod finding;
mod verdict;

pub use decision::{Decision, Setting};
pub use finding::{Finding, Instead, Subject};
pub use verdict::{Ruling, Verdict};
