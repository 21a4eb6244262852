//! Runs the three programs in a shuffled order, so that a busy machine slows them alike.

use std::fs::File;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use magus_request::Host;

use super::scenarios::{Fresh, Scenario};
use super::world::World;

/// A slow scenario stops short of its rounds after this long.
const TIME_PER_SCENARIO: Duration = Duration::from_secs(10);

/// What the peer says when it gives up, as it does past 1 MiB.
const PEER_FAILS: &str = "could not evaluate";

pub struct Programs {
    pub magus: Utf8PathBuf,
    pub peer: PathBuf,
    pub empty: PathBuf,
    pub gnu_time: Option<PathBuf>,
}

/// Median times in milliseconds, and the guard's peak resident memory.
pub struct Figures {
    pub magus: f64,
    /// The peer has no time on an input that it fails to read.
    pub peer: Option<f64>,
    pub empty: f64,
    pub peak_kib: Option<u32>,
}

impl Programs {
    pub fn measure(&self, world: &World, scenario: &Scenario, rounds: u32) -> Result<Figures> {
        world.check(scenario)?;
        // The peer does not read every host's events.
        let theirs =
            world.input("peer.json", &scenario.event(Host::ClaudeCode, &world.repo, 0)?)?;
        let prepare = |round| {
            if scenario.fresh == Some(Fresh::Commit) {
                world.commit();
            }
            world.input("magus.json", &scenario.event(scenario.host, &world.repo, round)?)
        };
        let mut times: [Vec<Duration>; 3] = Default::default();
        let start = Instant::now();
        for round in (1..=rounds).take_while(|_| start.elapsed() < TIME_PER_SCENARIO) {
            let ours = prepare(round)?;
            let mut order = [0, 1, 2];
            fastrand::shuffle(&mut order);
            for index in order {
                times[index].push(match index {
                    0 => time(world.command(&self.magus).arg("guard"), &ours)?,
                    1 => time(&mut self.peer(world), &theirs)?,
                    _ => time(&mut world.command(&self.empty), &theirs)?,
                });
            }
        }
        let [magus, peer, empty] = times.map(median_ms);
        let answer = self.peer(world).stdin(File::open(&theirs)?).output()?;
        let peer = (!String::from_utf8_lossy(&answer.stdout).contains(PEER_FAILS)).then_some(peer);
        Ok(Figures { magus, peer, empty, peak_kib: self.peak_kib(world, &prepare(rounds + 1)?) })
    }

    fn peer(&self, world: &World) -> Command {
        let mut peer = world.command(&self.peer);
        peer.args(["--mode", "claude"]);
        peer
    }

    /// A child's peak counts its parent's memory from before the `exec`, so the parent has to be as
    /// small as GNU time.
    fn peak_kib(&self, world: &World, event: &Utf8Path) -> Option<u32> {
        let mut time = world.command(self.gnu_time.as_ref()?);
        time.args(["-f", "%M", self.magus.as_str(), "guard"]).stdin(File::open(event).ok()?);
        String::from_utf8_lossy(&time.output().ok()?.stderr).trim().parse().ok()
    }
}

fn time(command: &mut Command, input: &Utf8Path) -> Result<Duration> {
    command.stdin(File::open(input)?).stdout(Stdio::null()).stderr(Stdio::null());
    let start = Instant::now();
    command.status()?;
    Ok(start.elapsed())
}

fn median_ms(mut times: Vec<Duration>) -> f64 {
    times.sort_unstable();
    times[times.len() / 2].as_secs_f64() * 1e3
}
