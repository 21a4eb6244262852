//! `cargo xtask test`: every test that needs only Rust and git.

use anyhow::{Result, ensure};

use crate::process::{cargo, succeed};

pub fn run() -> Result<()> {
    let is_missing = succeed(cargo().args(["nextest", "--version"])).is_err();
    let install = is_missing.then_some("install --locked cargo-nextest@0.9.143");
    // nextest does not run the examples in the documentation.
    let tests = ["nextest run --locked --workspace", "test --locked --workspace --doc --quiet"];
    for step in install.into_iter().chain(tests) {
        ensure!(cargo().args(step.split(' ')).status()?.success(), "`cargo {step}` failed");
    }
    Ok(())
}
