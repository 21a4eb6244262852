//! `cargo xtask e2e`: real agent hosts, wired by `magus guard install` and driven by a scripted
//! model, in a network namespace that has only loopback.

mod agent;
mod model;
mod protocol;
mod scenario;
mod stage;

use std::process::Command;
use std::{env, fs};

use anyhow::{Context as _, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use crate::process::{cargo, succeed, target_dir};
use agent::Agent;
use scenario::SCENARIOS;

/// Prove the hook on real Codex, Gemini CLI and OpenCode (needs Linux, npm and iproute2)
#[derive(Debug, clap::Args)]
pub struct E2e {
    /// The hosts to run [default: all]
    #[arg(value_enum)]
    agents: Vec<Agent>,
    /// Marks the copy of this program that runs in the namespace, and gives it the build directory.
    #[arg(long, hide = true)]
    isolated: Option<Utf8PathBuf>,
}

impl E2e {
    pub fn run(&self) -> Result<()> {
        let agents = if self.agents.is_empty() { &Agent::ALL[..] } else { &self.agents };
        if let Some(target) = &self.isolated {
            return play(agents, target);
        }
        let target = target_dir()?;
        succeed(cargo().args(["build", "--quiet", "--package", "magus-cli"]))?;
        agents.iter().try_for_each(|agent| agent.download(&target))?;

        // The process namespace ends whatever a host leaves running.
        let namespaces = "--map-root-user --net --pid --fork --kill-child --mount-proc";
        let mut unshare = Command::new("unshare");
        unshare.args(namespaces.split(' ')).arg(env::current_exe()?).args(env::args_os().skip(1));
        let status = unshare.args(["--isolated", target.as_str()]).status();
        ensure!(
            status.context("cannot run unshare, which is part of util-linux")?.success(),
            "the run failed"
        );
        Ok(())
    }
}

fn play(agents: &[Agent], target: &Utf8Path) -> Result<()> {
    let interfaces = fs::read_to_string("/proc/net/dev")?;
    let mut names = interfaces.lines().filter_map(|line| Some(line.split_once(':')?.0.trim()));
    ensure!(names.all(|name| name == "lo"), "the namespace has a network besides loopback");
    let search_path = format!("{}:/usr/sbin:/sbin", env::var("PATH")?);
    succeed(Command::new("ip").env("PATH", search_path).args(["link", "set", "lo", "up"]))?;

    let mut failures = 0;
    for &agent in agents {
        println!("{}", agent.package());
        for scenario in SCENARIOS.iter().filter(|it| it.agents.contains(&agent)) {
            failures += usize::from(!scenario.play(agent, target)?);
        }
    }
    ensure!(failures == 0, "{failures} of the scenarios failed");
    Ok(())
}
