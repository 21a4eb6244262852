//! Expands a request, once, into the commands that it would run and the files that it would touch.
//!
//! [`Call::read`] follows a shell line through variables, directories, substitutions, wrappers,
//! nested shells, git aliases, script files and Buzz programs. A host's own read, search and edit
//! tools give the same [`Access`]es as their shell forms. Nothing is run, and the disk is reached
//! only through [`Disk`].

mod access;
mod call;
mod command;
mod content;
mod disk;
mod job;
mod limit;
mod target;
mod walk;

pub use access::Access;
pub use call::Call;
pub use command::{Command, Frame, LoopKind, Output, ScriptFile};
pub use disk::{Checkout, Disk};
pub use job::JobCall;
pub use limit::{Limit, MAX_DEPTH, MAX_LINE_BYTES};
pub use magus_programs::{Field, JobVerb, Stream, Use};
pub use magus_shell_parse::{Joint, Substitution};
pub use target::Target;
