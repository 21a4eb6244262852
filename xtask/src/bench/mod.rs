//! `cargo xtask bench`: the whole process, timed beside a peer and an empty program.

pub mod layout;
mod measure;
mod scenarios;
mod world;

use anyhow::{Context as _, Result};
use camino::Utf8PathBuf;

use self::measure::{Figures, Programs};
use self::scenarios::Scenario;
use self::world::World;

const PEER: &str = "rippy";

/// Time `magus guard` beside rippy and an empty program, and print a Markdown table
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Only the scenarios whose row contains this text
    filter: Option<String>,
    /// How many times each program runs in each scenario
    #[arg(long, default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Time this binary instead of a fresh release build
    #[arg(long, value_name = "FILE")]
    binary: Option<Utf8PathBuf>,
}

pub fn run(args: &Args) -> Result<()> {
    let peer = which::which(PEER)
        .context("rippy is not on PATH; run `cargo install rippy-cli --version 0.2.6`")?;
    let magus = match &args.binary {
        Some(binary) => binary.canonicalize_utf8().with_context(|| format!("no {binary}"))?,
        None => crate::dist::build_release()?,
    };
    let gnu_time = which::which("gtime").or_else(|_| which::which("time")).ok();
    let programs = Programs { magus, peer, empty: which::which("true")?, gnu_time };

    println!(
        "| Where | Call | Verdict | magus, ms | {PEER}, ms | Empty, ms | Speed-up | Peak, MiB |"
    );
    println!("|---|---|---|--:|--:|--:|--:|--:|");
    for (setting, mut scenarios) in scenarios::all() {
        let row = |scenario: &Scenario| format!("{} | {}", setting.name(), scenario.name);
        scenarios.retain(|it| args.filter.as_ref().is_none_or(|text| row(it).contains(text)));
        if scenarios.is_empty() {
            continue;
        }
        let world = World::new(setting, &programs.magus)?;
        for scenario in &scenarios {
            let Figures { magus, peer, empty, peak_kib } =
                programs.measure(&world, scenario, args.rounds).with_context(|| row(scenario))?;
            let peak = peak_kib.map_or("?".into(), |kib| format!("{:.1}", f64::from(kib) / 1024.0));
            let times = match peer {
                Some(peer) => format!("{magus:.2} | {peer:.2} | {empty:.2} | {:.1}x", peer / magus),
                None => format!("{magus:.2} | fails | {empty:.2} | "),
            };
            println!("| {} | {} | {times} | {peak} |", row(scenario), scenario.expect);
        }
    }
    Ok(())
}
