//! Who calls, and in what role.

use std::fmt;

use magus_request::{Caller, Host, Thread};
use magus_rule_api::Facts;
use magus_text::excerpt;
use serde::Serialize;

#[derive(Debug, Serialize)]
pub struct Who {
    host: Option<Host>,
    session: Option<String>,
    agent: Option<String>,
    thread: &'static str,
    role: Role,
    /// The job that the caller holds, or those that it handed out.
    jobs: Vec<String>,
}

#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Role {
    Unleased,
    Orchestrator,
    Worker,
    Integrator,
}

impl Who {
    pub fn new(caller: &Caller, facts: &dyn Facts) -> Self {
        let standing = facts.standing();
        let integrates = facts.own_checkout().is_some_and(|it| standing.integrates(&it.root));
        let (role, jobs) = match (standing.worker(), standing.handed_out()) {
            (Some(row), _) if integrates => (Role::Integrator, vec![row.id.clone()]),
            (Some(row), _) => (Role::Worker, vec![row.id.clone()]),
            (None, []) => (Role::Unleased, Vec::new()),
            (None, out) => (Role::Orchestrator, out.iter().map(|it| it.row.id.clone()).collect()),
        };
        let thread = match caller.thread {
            Thread::Person => "person",
            Thread::ProvenMain => "main",
            Thread::InferredMain => "inferred main",
            Thread::Subagent { .. } => "subagent",
        };
        let (session, agent) = (caller.session.clone(), caller.agent().map(Into::into));
        Self { host: caller.host, session, agent, thread, role, jobs }
    }
}

impl fmt::Display for Who {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.host, &self.agent) {
            (None, None) => f.write_str("a person")?,
            (None, Some(agent)) => write!(f, "subagent {}", excerpt(agent))?,
            (Some(host), Some(agent)) => write!(f, "{host}, subagent {}", excerpt(agent))?,
            (Some(host), None) => write!(f, "{host}, {} thread", self.thread)?,
        }
        if let Some(session) = &self.session {
            write!(f, " of session {}", excerpt(session))?;
        }
        let role = match self.role {
            Role::Unleased => return f.write_str(", with no job"),
            Role::Orchestrator => "orchestrator of",
            Role::Worker => "worker on",
            Role::Integrator => "integrator on",
        };
        write!(f, ", {role} {}", excerpt(&self.jobs.join(", ")))
    }
}
