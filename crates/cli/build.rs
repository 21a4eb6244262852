//! Links release builds statically and at a fixed address on Linux with glibc, which takes a third
//! off the time of a call, and with the hook's own functions together as `layout.ld` lists them.
//!
//! `crt-static` would do the same, but it cannot be set from a package: it is lost on `cargo
//! install`, and it breaks procedural macros unless a target is named.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// rustc asks for these as shared libraries. A linker script of that name answers with archives.
const STAND_INS: [(&str, &str); 3] = [
    ("libc.so", "GROUP(-l:libc.a -l:libgcc.a -l:libgcc_eh.a)"),
    ("libgcc_s.so", "GROUP(-l:libgcc.a -l:libgcc_eh.a)"),
    ("libm.so", "INPUT(-l:libm.a)"),
];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=layout.ld");
    let var = |name| env::var(name).unwrap_or_default();
    let is_native_glibc = var("TARGET") == var("HOST") && var("TARGET").ends_with("-linux-gnu");
    if var("PROFILE") != "release" || !is_native_glibc {
        return Ok(());
    }
    let dir = PathBuf::from(var("OUT_DIR"));
    for (name, script) in STAND_INS {
        fs::write(dir.join(name), script)?;
    }
    let statically = [format!("-L{}", dir.display()), "-static".into(), "-no-pie".into()];
    let layout = [format!("-T{}/layout.ld", var("CARGO_MANIFEST_DIR"))];
    let mut args = Vec::new();
    for wanted in [&statically[..], &layout] {
        let more = [&args, wanted].concat();
        if links_and_runs(&var("RUSTC"), &dir, &more)? {
            args = more;
        }
    }
    for arg in args {
        println!("cargo::rustc-link-arg-bins={arg}");
    }
    Ok(())
}

/// Whether a program that unwinds works when it is linked so. A system may lack `libc.a`, and
/// not every linker takes every argument.
fn links_and_runs(rustc: &str, dir: &Path, args: &[String]) -> io::Result<bool> {
    let (source, program) = (dir.join("probe.rs"), dir.join("probe"));
    fs::write(&source, "fn main() { std::panic::catch_unwind(|| panic!()).unwrap_err(); }")?;
    let mut compile = Command::new(rustc);
    compile.arg(&source).arg("-o").arg(&program);
    compile.args(args.iter().map(|arg| format!("-Clink-arg={arg}")));
    compile.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    let succeeds = |command: &mut Command| command.output().is_ok_and(|it| it.status.success());
    Ok(succeeds(&mut compile) && succeeds(&mut Command::new(&program)))
}
