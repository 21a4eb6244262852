//! `magus guard install` and `uninstall`.
//!
//! Every change is worked out before any is made, so a file that cannot be read leaves all files
//! as they were. Each file is then replaced in one step.

mod args;
mod disk;
mod edit;
mod identity;
mod machine;
mod plan;
mod receipt;
mod report;

use std::io::{self, Write};

use camino::Utf8PathBuf;
use magus_request::Host;
use magus_text::printable;

pub use args::{Args, Command};
pub use disk::read_settings;
pub use identity::is_this_program;
pub use machine::{Machine, Scope};
pub use report::left_to_do;

use plan::Change;

/// Why the command stopped.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file cannot be edited. No file has changed.
    #[error("{}: {fault}. Nothing was changed", printable(path.as_str()))]
    Unusable {
        /// The file.
        path: Utf8PathBuf,
        /// What is wrong with it.
        fault: Fault,
    },
    /// A file cannot be written. It is as it was.
    #[error("cannot write {}: {cause}", printable(path.as_str()))]
    Unwritable {
        /// The file.
        path: Utf8PathBuf,
        /// The system's reason.
        cause: io::Error,
    },
    /// No host was named and none was found.
    #[error(
        "found no agent host here or on PATH. Name one with --host: {}",
        Host::ALL.map(Host::name).join(", ")
    )]
    NoHost,
    /// `--user` was given and there is no home directory.
    #[error("--user needs a home directory, and HOME does not name one")]
    NoHome,
    /// The program's path is not one that a hook can hold.
    #[error("cannot wire {}: the program must be named `magus`, at a UTF-8 path", printable(.0))]
    Misnamed(String),
    /// The program's own path is unknown, or the output cannot be written.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// What is wrong with a hook file.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    /// It cannot be opened.
    #[error(transparent)]
    Unreadable(#[from] magus_files::ReadError),
    /// It does not parse.
    #[error(transparent)]
    Syntax(#[from] magus_wiring::SyntaxError),
    /// It has the name of the guard's plugin and is something else.
    #[error("it is not the guard's plugin; give it another name")]
    Foreign,
    /// It parses, and is not shaped as the host's settings are.
    #[error("{0}")]
    Shape(String),
}

/// Runs `command`, and tells `out` what it changed.
pub fn run(command: &Command, machine: &Machine, out: &mut dyn Write) -> Result<(), Error> {
    match command {
        Command::Install(args) => install(args, machine, out),
        Command::Uninstall(args) => uninstall(args, machine, out),
    }
}

fn install(args: &Args, machine: &Machine, out: &mut dyn Write) -> Result<(), Error> {
    let program = machine.hook_program()?;
    let dirs = args.dirs(machine, |dir| machine.has_host(dir))?;
    if dirs.is_empty() {
        return Err(Error::NoHost);
    }
    let plan = |dir: &magus_wiring::ConfigDir| Change::install(&dir.own_file(), program, machine);
    let changes = dirs.iter().map(plan).collect::<Result<Vec<_>, _>>()?;
    carry_out(&changes, args, machine, out)?;
    if !args.dry_run {
        report::installed(&changes, args.scope(), program, machine, out)?;
    }
    Ok(())
}

fn uninstall(args: &Args, machine: &Machine, out: &mut dyn Write) -> Result<(), Error> {
    let mut changes = Vec::new();
    for dir in args.dirs(machine, |_| true)? {
        for file in machine.files(&dir) {
            changes.extend(Change::uninstall(&file, &dir, machine)?);
        }
    }
    carry_out(&changes, args, machine, out)?;
    if !args.dry_run || changes.is_empty() {
        report::uninstalled(&changes, args.scope(), machine, out)?;
    }
    Ok(())
}

fn carry_out(
    changes: &[Change],
    args: &Args,
    machine: &Machine,
    out: &mut dyn Write,
) -> Result<(), Error> {
    if args.dry_run {
        return Ok(changes.iter().try_for_each(|change| report::diff(change, machine, out))?);
    }
    changes.iter().try_for_each(|change| change.apply(machine))
}
