//! Turns each agent host's hook event into a [`Request`](magus_request::Request), and a verdict
//! into the answer that the same host understands.
//!
//! ```
//! use magus_request::{Action, Host};
//! use magus_verdict::Verdict;
//!
//! let text = r#"{"conversation_id":"c1","tool_name":"Shell","tool_input":{"command":"ls"}}"#;
//! let event = magus_hosts::decode(text.as_bytes(), None)?;
//! assert_eq!(event.caller.host, Some(Host::Cursor));
//! assert_eq!(event.action, Action::shell("ls"));
//! assert_eq!(event.dialect.answer(&Verdict::default()), "{}");
//! # Ok::<(), magus_hosts::DecodeError>(())
//! ```

mod dialect;
mod envelope;
mod event;
mod json;
mod probe;
mod tools;
mod transcript;

pub use dialect::Dialect;
pub use event::{DecodeError, Event, MAX_EVENT_BYTES, decode, decode_truncated, is_event};
pub use probe::{is_deny, sample_event};
pub use transcript::{RecordError, Transcript};
