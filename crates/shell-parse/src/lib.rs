//! Reads a shell line as bash would, without running it.
//!
//! [`parse`] gives a [`Script`], and [`Word::expand`] turns one of its words into the [`Field`]s
//! that a program would receive. What only running the line could tell stays marked as unknown.
//!
//! The parser makes one pass, takes time and memory in step with the line, and accepts any text:
//! a line that bash refuses may be valid zsh, so whatever can be read from it is returned.
//!
//! ```
//! let script = magus_shell_parse::parse(r#"echo "rm is text here: $(\git re'set' --hard)""#)?;
//! let commands = script.commands();
//! assert_eq!(commands[0], ["git", "reset", "--hard"]);
//! assert_eq!(commands[1][1].known(), None);
//! # Ok::<(), magus_shell_parse::TooDeep>(())
//! ```

mod escapes;
mod expand;
mod field;
mod flatten;
mod parser;
mod powershell;
mod syntax;

pub use escapes::unescape;
pub use expand::Environment;
pub use field::Field;
pub use parser::{MAX_NESTING, TooDeep, is_declarer, is_name, parse};
pub use powershell::parse_powershell;
pub use syntax::{
    Assignment, Joint, Kind, Node, Operation, Parameter, Part, Pipeline, Redirect, Redirection,
    Script, Substitution, Word,
};
