//! Who makes a call.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A program that runs a coding agent and calls the guard as its hook.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Host {
    /// Claude Code.
    ClaudeCode,
    /// Codex CLI.
    Codex,
    /// Cursor.
    Cursor,
    /// OpenCode.
    #[serde(rename = "opencode")]
    OpenCode,
    /// Gemini CLI.
    Gemini,
    /// GitHub Copilot CLI.
    Copilot,
}

impl Host {
    /// Every host.
    pub const ALL: [Self; 6] =
        [Self::ClaudeCode, Self::Codex, Self::Cursor, Self::OpenCode, Self::Gemini, Self::Copilot];

    /// The name that `--host` takes.
    pub const fn name(self) -> &'static str {
        match self {
            Self::ClaudeCode => "claude-code",
            Self::Codex => "codex",
            Self::Cursor => "cursor",
            Self::OpenCode => "opencode",
            Self::Gemini => "gemini",
            Self::Copilot => "copilot",
        }
    }

    /// The thread of a call that carries no subagent's id. Only a host that marks every
    /// subagent's call proves anything by leaving the mark out.
    pub const fn unmarked_thread(self) -> Thread {
        match self {
            Self::ClaudeCode | Self::Codex | Self::OpenCode => Thread::ProvenMain,
            Self::Cursor | Self::Gemini | Self::Copilot => Thread::InferredMain,
        }
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A name that is not one of [`Host::ALL`].
#[derive(Debug, thiserror::Error)]
#[error("unknown host {0:?}; the hosts are {hosts}", hosts = Host::ALL.map(Host::name).join(", "))]
pub struct UnknownHost(String);

impl FromStr for Host {
    type Err = UnknownHost;

    fn from_str(name: &str) -> Result<Self, UnknownHost> {
        Self::ALL
            .into_iter()
            .find(|host| host.name() == name)
            .ok_or_else(|| UnknownHost(name.into()))
    }
}

/// Which thread of a session makes a call.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub enum Thread {
    /// No host is involved.
    #[default]
    Person,
    /// The main thread, on a host that would have said otherwise.
    ProvenMain,
    /// Probably the main thread, on a host that does not mark every subagent.
    InferredMain,
    /// A subagent.
    Subagent {
        /// The host's id for it.
        id: String,
        /// The title that it was spawned under, where the host repeats it with each call.
        title: Option<String>,
    },
}

/// Who makes a call. The default is a person.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Caller {
    /// The host, unless a person calls.
    pub host: Option<Host>,
    /// The host's id for the session, which a main thread shares with its subagents.
    pub session: Option<String>,
    /// The thread within that session.
    pub thread: Thread,
}

impl Caller {
    /// The caller that these ids describe.
    pub fn new(host: Option<Host>, session: Option<String>, agent: Option<String>) -> Self {
        let thread = match (agent, host) {
            (Some(id), _) => Thread::Subagent { id, title: None },
            (None, Some(host)) => host.unmarked_thread(),
            (None, None) => Thread::Person,
        };
        Self { host, session, thread }
    }

    /// The subagent's id, if the caller is one.
    pub fn agent(&self) -> Option<&str> {
        match &self.thread {
            Thread::Subagent { id, .. } => Some(id),
            _ => None,
        }
    }

    /// Whether the caller is a session's main thread, proven or inferred.
    pub fn is_main_thread(&self) -> bool {
        matches!(self.thread, Thread::ProvenMain | Thread::InferredMain)
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case(None, None, Thread::Person)]
    #[case(Some(Host::Codex), None, Thread::ProvenMain)]
    #[case(Some(Host::Gemini), None, Thread::InferredMain)]
    #[case(Some(Host::Cursor), Some("a1"), Thread::Subagent { id: "a1".into(), title: None })]
    fn the_ids_decide_the_thread(
        #[case] host: Option<Host>,
        #[case] agent: Option<&str>,
        #[case] thread: Thread,
    ) {
        assert_eq!(Caller::new(host, None, agent.map(Into::into)).thread, thread);
    }

    #[test]
    fn a_host_is_parsed_from_its_name() {
        for host in Host::ALL {
            assert_eq!(host.name().parse::<Host>().unwrap(), host);
        }
        assert!("claude".parse::<Host>().unwrap_err().to_string().contains("claude-code"));
    }
}
