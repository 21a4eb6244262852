//! The `magus` command: arguments, streams and exit codes. The work is done in other crates.

mod args;
mod dispatch;
mod handover;
mod judge;
mod stdout;

use std::ffi::OsString;
use std::io::{self, Write as _};
use std::process::ExitCode;

use camino::Utf8PathBuf;

/// The exit status of a deny and of misuse.
const REFUSED: u8 = 2;

/// Runs the command with this process's arguments and streams.
pub fn main() -> ExitCode {
    let args: Vec<OsString> = std::env::args_os().skip(1).collect();
    // The hook's own command line has nothing to parse, and clap would cost a tenth of the call.
    let outcome = if args == ["guard"] {
        judge::run(&args::Judge::default(), None)
    } else {
        handover::run(&args).unwrap_or_else(|| dispatch::run(args::Cli::read()))
    };
    match outcome {
        Ok(status) => status.into(),
        Err(error) => {
            _ = writeln!(io::stderr(), "magus: {error:#}");
            REFUSED.into()
        }
    }
}

/// The current directory, by its old name if it has been deleted.
fn current_dir() -> Utf8PathBuf {
    let dir = std::env::current_dir().ok().or_else(|| Some(std::env::var_os("PWD")?.into()));
    dir.map_or_else(|| "/".into(), |dir| dir.to_string_lossy().as_ref().into())
}
