//! Where each agent host keeps its hooks, and whether a file there runs the guard. Nothing here
//! touches the disk.
//!
//! ```
//! use magus_request::Host;
//!
//! let file = magus_wiring::Locations::default().file("/shop/.cursor/hooks.json".as_ref()).unwrap();
//! assert_eq!(file.host, Host::Cursor);
//! let wiring = file.read(r#"{"hooks": {"preToolUse": [{"command": "magus guard"}]}}"#)?;
//! assert!(wiring.runs_guard());
//! # Ok::<(), magus_wiring::SyntaxError>(())
//! ```

mod command;
mod events;
mod locations;
mod plugin;
mod settings;
mod wiring;

pub use command::{GuardCommand, hook_line};
pub use events::{HookEvent, hook_events};
pub use locations::{ConfigDir, File, Format, Locations};
pub use plugin::plugin_source;
pub use settings::{COMMAND_KEYS, JSON_SYNTAX, SyntaxError, command_of};
pub use wiring::{Hook, Wiring};
