//! `cargo xtask dist`: a release archive for this machine.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs;
use std::process::Command;

use anyhow::{Context as _, Result};
use camino::{Utf8Path, Utf8PathBuf};

use crate::process::{cargo, succeed, target_dir};

/// Each shell, and the name under which it looks for completions.
const COMPLETIONS: [(&str, &str); 4] = [
    ("bash", "magus.bash"),
    ("fish", "magus.fish"),
    ("powershell", "_magus.ps1"),
    ("zsh", "_magus"),
];

/// Builds the optimized binary, and returns its path.
pub fn build_release() -> Result<Utf8PathBuf> {
    eprintln!("building the release binary");
    succeed(cargo().args(["build", "--release", "--locked", "--package", "magus-cli"]))?;
    Ok(target_dir()?.join(format!("release/magus{EXE_SUFFIX}")))
}

/// Packs the binary, its man pages, its completions and the README. Returns the archive's path.
pub fn archive(root: &Utf8Path) -> Result<Utf8PathBuf> {
    let magus = build_release()?;
    let name = format!("magus-{}-{ARCH}-{OS}", env!("CARGO_PKG_VERSION"));
    let stage = tempfile::tempdir()?;
    let top = stage.path().join(&name);

    fs::create_dir_all(top.join("completions"))?;
    fs::copy(&magus, top.join(format!("magus{EXE_SUFFIX}")))?;
    fs::copy(root.join("README.md"), top.join("README.md")).context("cannot copy README.md")?;
    succeed(Command::new(&magus).args(["guard", "man"]).arg(top.join("man/man1")))?;
    for (shell, file) in COMPLETIONS {
        let script = succeed(Command::new(&magus).args(["guard", "completions", shell]))?;
        fs::write(top.join("completions").join(file), script)?;
    }

    let dist = target_dir()?.join("dist");
    fs::create_dir_all(&dist)?;
    let archive = dist.join(format!("{name}.tar.gz"));
    succeed(Command::new("tar").args(["-czf", archive.as_str(), &name]).current_dir(&stage))?;
    Ok(archive)
}
