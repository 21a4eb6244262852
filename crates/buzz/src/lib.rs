//! Reads the imports, constants and namespaced calls of a Buzz program without running it.
//!
//! Reading never fails: broken text gives what can be read, and a [`Fault`]. Time grows with the
//! length of the text however it nests, and an argument is parsed only when it is asked for.
//!
//! ```
//! use magus_buzz::{Program, Value};
//!
//! let program = Program::read(r#"import "proc" as p; p\exec("git", args: ["status"]);"#);
//! let call = program.calls().find(|call| call.is(r"proc\exec")).unwrap();
//! let arguments = call.arguments();
//! assert_eq!(arguments.get(0, "cmd").and_then(Value::as_str), Some("git"));
//! assert_eq!(arguments.get(1, "args").and_then(Value::as_strings), Some(vec!["status"]));
//! ```

mod lexer;
mod literal;
mod outline;
mod program;
mod scope;
#[cfg(test)]
mod tests;
mod value;

pub use outline::FaultKind;
pub use program::{Call, Constant, Fault, Program};
pub use scope::{Binding, Import, Name};
pub use value::{Arguments, Entry, Value};
