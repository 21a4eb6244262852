//! What a rule is made of: the [`rule!`] macro that declares one, the [`Facts`] that it may ask
//! for, and the [`page`] that its doc comment becomes.
//!
//! A rule is a function from a [`Call`] to its findings. It has no side effects, and it does not
//! choose between deny and advise: policy does.
//!
//! ```
//! use magus_rule_api::prelude::*;
//!
//! rule! {
//!     /// `terraform destroy`, which takes down what others are using.
//!     name: "terraform-destroy",
//!     default: Deny,
//!     scope: Everywhere,
//!     check: check,
//! }
//!
//! fn check(call: &Call, _: &dyn Facts) -> Option<Finding> {
//!     let destroys = |it: &&Command| it.is("terraform") && it.args().contains(&"destroy".into());
//!     let command = call.commands().find(destroys)?;
//!     let plan = Instead::run(["terraform", "plan", "-destroy"]);
//!     Some(command.finding("takes the stack down", plan))
//! }
//!
//! assert_eq!(RULE.catches(), "`terraform destroy`, which takes down what others are using.");
//! ```

mod example;
mod facts;
pub mod jobs;
mod offer;
pub mod page;
mod pathspec;
mod rule;
mod seen;
mod tokens;

pub use example::Example;
pub use facts::Facts;
pub use magus_call::Call;
pub use magus_policy::Scope;
pub use magus_verdict::{Finding, Setting};
pub use rule::{Cost, Rule};
pub use tokens::Tokens;

/// All that most rules need.
pub mod prelude {
    pub use camino::{Utf8Path, Utf8PathBuf};
    pub use magus_call::{
        Access, Call, Checkout, Command, Disk, Field, Frame, Output, Stream, Target, Use,
    };
    pub use magus_programs::{Git, is_one_of};
    pub use magus_text::code;
    pub use magus_verdict::{Finding, Instead};

    pub use crate::offer::Offer as _;
    pub use crate::pathspec::takes_whole_tree;
    pub use crate::seen::{Seen as _, shown_path};
    pub use crate::{Facts, rule};
}
