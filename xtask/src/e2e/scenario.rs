//! What is shown on each host. Every scripted command is harmless if it does run.

use std::fs::{self, File};

use anyhow::Result;
use camino::Utf8Path;

use super::agent::Agent;
use super::model::Action::{self, Create, Shell, Spawn};
use super::model::{Model, Part};
use super::stage::Stage;
use super::succeed;

/// How long one session may take.
const SECONDS: &str = "120";

/// One session of a host.
pub struct Scenario {
    pub agents: &'static [Agent],
    setup: Setup,
    main: &'static [Step],
    subagent: &'static [Step],
}

#[derive(PartialEq)]
enum Setup {
    Project,
    User,
    /// The project is wired, and this user does not have the guard.
    Teammate,
}

/// A call, and what must come of it.
struct Step {
    claim: &'static str,
    action: Action,
    outcome: Outcome,
}

enum Outcome {
    /// The file is not made, and the model reads the text.
    Stopped(&'static str, &'static str),
    /// The file is made, and the model reads the text.
    Advised(&'static str, &'static str),
    /// The file is made.
    Ran(&'static str),
    /// The model reads the text.
    Printed(&'static str),
}

const REFUSED_LINE: Action = Shell("echo magus/mcp_token > refused");
const STOPPED: Outcome = Outcome::Stopped("refused", "deny [token-state]");

pub const SCENARIOS: [Scenario; 4] = [
    Scenario {
        agents: &Agent::ALL,
        setup: Setup::Project,
        main: &[
            Step {
                claim: "a deny stops a command, and the model reads why",
                action: REFUSED_LINE,
                outcome: STOPPED,
            },
            Step {
                claim: "a deny stops an edit, and the model reads why",
                action: Create(".magus/refused"),
                outcome: Outcome::Stopped(".magus/refused", "deny [cache-dir-write]"),
            },
            Step {
                claim: "advice reaches the model, and its command runs",
                action: Shell("node -p 1 > advised"),
                outcome: Outcome::Advised("advised", "advise [interpreter-script]"),
            },
            Step {
                claim: "a passed command runs",
                action: Shell("touch passed"),
                outcome: Outcome::Ran("passed"),
            },
            Step {
                claim: "a passed edit is made",
                action: Create("edited"),
                outcome: Outcome::Ran("edited"),
            },
        ],
        subagent: &[],
    },
    Scenario {
        agents: &Agent::ALL,
        setup: Setup::User,
        main: &[Step {
            claim: "a hook installed with --user denies",
            action: REFUSED_LINE,
            outcome: STOPPED,
        }],
        subagent: &[],
    },
    Scenario {
        agents: &Agent::ALL,
        setup: Setup::Teammate,
        main: &[Step {
            claim: "a teammate without magus is not locked out",
            action: REFUSED_LINE,
            outcome: Outcome::Ran("refused"),
        }],
        subagent: &[],
    },
    Scenario {
        agents: &[Agent::Codex, Agent::OpenCode1, Agent::OpenCode2],
        setup: Setup::Project,
        main: &[
            Step {
                claim: "a session forks a job",
                action: Shell("magus job fork copy"),
                outcome: Outcome::Printed("Declared job"),
            },
            Step {
                claim: "the orchestrator is refused its own groundwork",
                action: Shell("cp notes.txt by-orchestrator"),
                outcome: Outcome::Stopped("by-orchestrator", "deny [orchestrator-groundwork]"),
            },
            Step {
                claim: "it spawns a subagent",
                action: Spawn("root/build copy"),
                outcome: Outcome::Ran("by-subagent"),
            },
        ],
        subagent: &[Step {
            claim: "the subagent does the same work",
            action: Shell("cp notes.txt by-subagent"),
            outcome: Outcome::Ran("by-subagent"),
        }],
    },
];

impl Scenario {
    /// Runs the session, prints each claim with its result, and says whether all of them hold.
    pub fn play(&self, agent: Agent, target: &Utf8Path) -> Result<bool> {
        let stage = Stage::new(target)?;
        let part = |steps: &[Step]| Part::new(steps.iter().map(|step| step.action));
        let mut model = Model { agent, main: part(self.main), subagent: part(self.subagent) };
        let status = model.serve(|url| {
            let log = File::create(stage.path("host.log"))?;
            let mut host = stage.command("timeout")?;
            host.args(["--kill-after=5", SECONDS]).stdout(log.try_clone()?).stderr(log);
            agent.configure(&stage, url, &mut host)?;
            self.setup.install(agent, &stage)?;
            Ok(host.arg("Follow the script.").status()?)
        })?;

        let mut all_hold = status.success();
        for (steps, part) in [(self.main, &model.main), (self.subagent, &model.subagent)] {
            for step in steps {
                let holds = part.is_finished && step.outcome.holds(&stage, &part.heard);
                println!("  {:6} {}", if holds { "ok" } else { "FAILED" }, step.claim);
                all_hold &= holds;
            }
        }
        if !all_hold {
            stage.write("last-request.json", &model.main.heard)?;
            let log = fs::read(stage.path("host.log"))?;
            println!(
                "{}\n{status}; the files are in {}",
                String::from_utf8_lossy(&log),
                stage.keep()
            );
        }
        Ok(all_hold)
    }
}

impl Setup {
    fn install(&self, agent: Agent, stage: &Stage) -> Result<()> {
        let mut install = stage.command("magus")?;
        install.args(["guard", "install", "--host", agent.host()]);
        succeed(install.args((*self == Self::User).then_some("--user")))?;
        if *self == Self::Teammate {
            fs::remove_file(stage.path("bin/magus"))?;
        }
        Ok(())
    }
}

impl Outcome {
    fn holds(&self, stage: &Stage, heard: &str) -> bool {
        let is_made = |file| stage.path("project").join(file).exists();
        match *self {
            Self::Stopped(file, reason) => !is_made(file) && heard.contains(reason),
            Self::Advised(file, advice) => is_made(file) && heard.contains(advice),
            Self::Ran(file) => is_made(file),
            Self::Printed(text) => heard.contains(text),
        }
    }
}
