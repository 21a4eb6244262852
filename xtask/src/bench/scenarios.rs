//! The calls that are timed.

use camino::Utf8Path;
use magus_request::Host;
use magus_verdict::Decision::{self, Advise, Deny, Pass};
use serde_json::{Value, json};

use super::world::{ORCHESTRATOR, Setting, WORKER};

const LISTING: &str = "ls -la";
const PIPELINE: &str = "git status && git log --oneline 2>&1 | tail -20";
const RESET: &str = "git reset --hard";

/// Just under the limit on a shell line.
const MEBIBYTE: usize = (1 << 20) - 100;

/// One call, and the verdict that it must get for its time to count.
#[derive(Clone)]
pub struct Scenario {
    pub name: String,
    pub expect: Decision,
    pub host: Host,
    pub fresh: Option<Fresh>,
    call: Call,
    session: &'static str,
    agent: Option<&'static str>,
}

/// What is new in each round, so that every round is a first call.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fresh {
    Session,
    Commit,
}

#[derive(Clone)]
enum Call {
    Shell(String),
    Write { path: &'static str, content: String },
}

impl Scenario {
    fn new(name: &str, call: Call, expect: Decision) -> Self {
        let host = Host::ClaudeCode;
        Self { name: name.into(), expect, host, fresh: None, call, session: "solo", agent: None }
    }

    pub fn shell(name: &str, line: impl Into<String>, expect: Decision) -> Self {
        Self::new(name, Call::Shell(line.into()), expect)
    }

    fn write(name: &str, path: &'static str, content: impl Into<String>, expect: Decision) -> Self {
        Self::new(name, Call::Write { path, content: content.into() }, expect)
    }

    pub fn by_orchestrator(self) -> Self {
        Self { session: ORCHESTRATOR, ..self }
    }

    pub fn by_worker(self) -> Self {
        Self { agent: Some(WORKER), ..self.by_orchestrator() }
    }

    fn with_fresh(self, fresh: Fresh) -> Self {
        Self { fresh: Some(fresh), ..self }
    }

    /// The event that `host` would send in `round`.
    pub fn event(&self, host: Host, dir: &Utf8Path, round: u32) -> serde_json::Result<String> {
        let sample =
            |line| serde_json::from_str::<Value>(&magus_hosts::sample_event(host, dir, line));
        let mut event = match &self.call {
            Call::Shell(line) => sample(line)?,
            Call::Write { path, content } => {
                let mut event = sample("")?;
                event["tool_name"] = "Write".into();
                event["tool_input"] = json!({"file_path": dir.join(path), "content": content});
                event
            }
        };
        event["session_id"] = match self.fresh {
            Some(Fresh::Session) => format!("{}-{round}", self.session).into(),
            _ => self.session.into(),
        };
        if let Some(agent) = self.agent {
            event["agent_id"] = agent.into();
        }
        Ok(event.to_string())
    }
}

pub fn all() -> Vec<(Setting, Vec<Scenario>)> {
    vec![
        (Setting::Plain, [usual(), hosts(), advice(), large()].concat()),
        (Setting::LargeMagusfile, [usual(), after_a_commit()].concat()),
        (Setting::ManyFiles, [usual(), after_a_commit()].concat()),
        (Setting::Jobs, jobs()),
        (Setting::ManyRows, jobs()),
    ]
}

fn usual() -> Vec<Scenario> {
    vec![
        Scenario::shell("`ls -la`", LISTING, Pass),
        Scenario::shell("a git pipeline", PIPELINE, Pass),
        Scenario::write("a write", "src/lib.rs", "pub mod lexer;\n", Pass),
        Scenario::shell("`git reset --hard`", RESET, Deny),
    ]
}

fn hosts() -> Vec<Scenario> {
    let from = |host| {
        [(LISTING, Pass), (RESET, Deny)].map(|(line, expect)| Scenario {
            host,
            ..Scenario::shell(&format!("`{line}` from {host}"), line, expect)
        })
    };
    Host::ALL.into_iter().filter(|&host| host != Host::ClaudeCode).flat_map(from).collect()
}

fn advice() -> Vec<Scenario> {
    let settings = |name, expect| Scenario::write(name, ".claude/settings.json", "{}\n", expect);
    vec![settings("a session's first advice", Advise).with_fresh(Fresh::Session)]
}

/// Each input at two sizes, to show that ten times the input costs about ten times the time.
fn large() -> Vec<Scenario> {
    let sized = |(size, bytes): (&str, usize)| {
        let fill = |piece: &str| piece.repeat(bytes / piece.len());
        let heredoc = format!("cat > notes.md <<'END'\n{}END", fill("A line of notes.\n"));
        [
            Scenario::shell(&format!("{size} of commands"), fill("ls -la src | wc -l\n"), Pass),
            Scenario::shell(&format!("{size} heredoc"), heredoc, Pass),
            Scenario::write(&format!("{size} write"), "notes.md", fill("A line of notes.\n"), Pass),
        ]
    };
    [("0.1 MiB", MEBIBYTE / 10), ("1 MiB", MEBIBYTE)].into_iter().flat_map(sized).collect()
}

fn after_a_commit() -> Vec<Scenario> {
    vec![
        Scenario::shell("`ls -la` after a commit", LISTING, Pass).with_fresh(Fresh::Commit),
        Scenario::shell("`git reset --hard` after a commit", RESET, Deny).with_fresh(Fresh::Commit),
    ]
}

fn jobs() -> Vec<Scenario> {
    let write = |name, path, expect| Scenario::write(name, path, "\n", expect).by_worker();
    vec![
        Scenario::shell("a session with no jobs", LISTING, Pass),
        Scenario::shell("an orchestrator's `git status`", "git status", Pass).by_orchestrator(),
        Scenario::shell("an orchestrator's read", "cat src/lib.rs", Deny).by_orchestrator(),
        Scenario::shell("a worker's read", "cat src/lib.rs", Pass).by_worker(),
        write("a worker's write", "src/lib.rs", Pass),
        write("a worker's write outside its paths", "README.md", Deny),
    ]
}
