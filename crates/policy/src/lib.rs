//! Reads a workspace's policy without running it, and says what each rule is set to.
//!
//! A [`Side`] is what the policy files of one [`Tree`] declare. A [`Policy`] joins the working
//! tree's side with the last commit's, and for each rule the stricter one wins. So a tightening
//! applies at once, and a loosening once it is committed.
//!
//! ```
//! use magus_policy::{Policy, RuleSpec, Scope};
//! use magus_verdict::Setting;
//!
//! let rule = RuleSpec { name: "sed-in-place", default: Setting::Deny, scope: Scope::Workspace };
//! let policy = Policy::from_magusfile("/ws", r#"magus\guard.builtins({"sed-in-place": "advise"});"#);
//! assert_eq!(policy.setting(&rule).setting, Setting::Advise);
//! assert_eq!(policy.setting(&rule).origin.to_string(), "/ws/magusfile.buzz:1");
//! ```

mod catalog;
mod data;
mod policy;
mod reader;
mod review;
mod side;
mod tree;

pub use catalog::{Level, RuleSpec, Scope, nearest};
pub use policy::{Effective, Origin, Policy};
pub use review::Loosening;
pub use side::{Location, Remark, ShellRule, Side};
pub use tree::{GUARD_FILE, Kind, MAGUSFILE, MemoryTree, Tree};
