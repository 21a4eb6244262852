//! `cargo xtask layout`: lists the functions that a usual call runs, for the linker to keep together.

use std::collections::BTreeSet;
use std::fmt::Write as _;
use std::fs::{self, File};
use std::time::Duration;

use anyhow::{Context as _, Result};

use super::scenarios;
use super::world::{Setting, World};
use crate::process::{cargo, succeed, target_dir};

const HEADER: &str = "\
/* Written by `cargo xtask layout`. A call touches fewer pages when the functions that it runs lie
   together. A list that is out of date costs a little time and nothing else. */";

/// No usual event is longer.
const USUAL_EVENT_BYTES: usize = 4096;

/// A policy file is cached only once it is older than any file system's clock tick.
const SETTLING: Duration = Duration::from_secs(3);

pub fn run() -> Result<()> {
    let valgrind = which::which("valgrind").context("valgrind is not on PATH")?;
    let dir = target_dir()?.join("layout");
    let mut build = cargo();
    build.args(["build", "--release", "--locked", "--target-dir", dir.as_str()]);
    succeed(build.env("CARGO_PROFILE_RELEASE_STRIP", "false"))?;
    let (magus, profile) = (dir.join("release/magus"), dir.join("callgrind.out"));

    let mut patterns = BTreeSet::new();
    for (setting, scenarios) in scenarios::all() {
        if matches!(setting, Setting::ManyFiles | Setting::ManyRows) {
            continue;
        }
        let world = World::new(setting, &magus)?;
        std::thread::sleep(SETTLING);
        for scenario in scenarios.iter().filter(|it| it.fresh.is_none()) {
            let event = scenario.event(scenario.host, &world.repo, 0)?;
            if event.len() > USUAL_EVENT_BYTES {
                continue;
            }
            world.check(scenario)?;
            let mut trace = world.command(&valgrind);
            trace.args(["--tool=callgrind", "--demangle=no", "--compress-strings=no"]);
            trace.arg(format!("--callgrind-out-file={profile}")).args([magus.as_str(), "guard"]);
            succeed(trace.stdin(File::open(world.input("event.json", &event)?)?))?;
            let text = fs::read_to_string(&profile)?;
            patterns.extend(text.lines().filter_map(|line| pattern(line.strip_prefix("fn=")?)));
        }
    }
    let mut script = format!("{HEADER}\nSECTIONS {{ .text.hook : {{\n");
    for pattern in patterns {
        writeln!(script, "*(.text.*{pattern}*)")?;
    }
    script += "} } INSERT AFTER .text;\n";
    Ok(fs::write(crate::root().join("crates/cli/layout.ld"), script)?)
}

/// A Rust symbol, less the hashes that change from one build or compiler to the next.
fn pattern(symbol: &str) -> Option<String> {
    let symbol = symbol.split('\'').next()?.split(".llvm.").next()?;
    if symbol.starts_with("_ZN") {
        return Some(symbol[..symbol.rfind("17h")?].to_owned() + "17h");
    }
    // The newer mangling has each crate's hash between `Cs` and `_`.
    let mut pieces = symbol.strip_prefix("_R")?.split("Cs");
    let first = pieces.next()?;
    let rest = pieces.map(|piece| piece.split_once('_').map_or(piece, |(_, after)| after));
    Some([first].into_iter().chain(rest).collect::<Vec<_>>().join("Cs*"))
}

#[cfg(test)]
#[test]
fn a_pattern_has_no_hash() {
    assert_eq!(
        pattern("_ZN9magus_cli4main17h0123456789abcdefE'2").unwrap(),
        "_ZN9magus_cli4main17h"
    );
    assert_eq!(pattern("_RNvCsgEmfK2I1SDS_4core3fmt.llvm.75").unwrap(), "NvCs*4core3fmt");
    assert_eq!(pattern("malloc"), None);
}
