//! Runs other programs.

use std::env;
use std::process::Command;

use anyhow::{Context as _, Result, ensure};
use camino::Utf8PathBuf;

/// Runs a command and returns what it prints. Its errors are shown only if it fails.
pub fn succeed(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot run {program}"))?;
    let (stdout, stderr) =
        (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    ensure!(output.status.success(), "{program} failed:\n{stdout}{stderr}");
    Ok(stdout.into())
}

/// The cargo that started this program, at the top of the workspace.
pub fn cargo() -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.current_dir(crate::root());
    cargo
}

/// Cargo's build directory.
pub fn target_dir() -> Result<Utf8PathBuf> {
    let mut metadata = cargo_metadata::MetadataCommand::new();
    Ok(metadata.current_dir(crate::root()).no_deps().exec()?.target_directory)
}
