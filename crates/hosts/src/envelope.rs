//! What an event says around its tool's input: the host, the caller, the moment and the directory.

use std::borrow::Cow;

use camino::{Utf8Path, Utf8PathBuf};
use magus_request::{Action, Caller, Host, Stage, Thread};

use crate::json::{Object, Value};
use crate::tools::{self, Tool, ToolCall};
use crate::{Dialect, Event};

/// Why a host sends an event.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Occasion {
    BeforeTool,
    /// Cursor's own event for a shell command or a spawn, which is itself the tool's input.
    Before(Tool),
    AfterTool,
    Unknown,
}

pub struct Envelope<'a> {
    fields: Object<'a>,
    host: Host,
    occasion: Occasion,
}

impl<'a> Envelope<'a> {
    pub fn new(fields: Object<'a>, fallback_host: Option<Host>) -> Self {
        let name = fields.string(&["hook_event_name"]).unwrap_or_default();
        let host = host_of(&fields, &name).or(fallback_host).unwrap_or(Host::ClaudeCode);
        let occasion = match &*name {
            "" if fields.has("toolResult") || fields.has("tool_response") => Occasion::AfterTool,
            "" | "PreToolUse" | "preToolUse" | "BeforeTool" | "tool.execute.before" => {
                Occasion::BeforeTool
            }
            "beforeShellExecution" => Occasion::Before(Tool::Shell),
            "subagentStart" if host == Host::Cursor => Occasion::Before(Tool::Spawn),
            "PostToolUse" | "AfterTool" => Occasion::AfterTool,
            _ => Occasion::Unknown,
        };
        Self { fields, host, occasion }
    }

    pub fn event(&self) -> Event {
        let ToolCall { action, workdir } = self.call().unwrap_or_else(|| Action::Other.into());
        let (stage, dialect) = (self.stage(), self.dialect());
        Event { caller: self.caller(), action, stage, dir: self.dir(workdir), dialect }
    }

    fn call(&self) -> Option<ToolCall> {
        let tool = || Tool::named(&self.fields.string(&["tool_name", "toolName"])?, self.host);
        let input = || self.fields.values(&["tool_input", "toolArgs"]).find(|it| !it.is_null());
        match (self.occasion, self.host) {
            (Occasion::BeforeTool, _) | (Occasion::AfterTool, Host::Gemini) => {
                tool()?.call(input()?)
            }
            (Occasion::Before(tool), _) => tool.call_with(&self.fields, None),
            (Occasion::AfterTool, Host::ClaudeCode) if tool()? == Tool::Spawn => {
                let child = self.fields.get("tool_response")?.object()?.name(&["agentId"])?.into();
                Some(Action::Spawned { title: tools::title(&input()?.object()?), child }.into())
            }
            (Occasion::AfterTool | Occasion::Unknown, _) => None,
        }
    }

    fn stage(&self) -> Stage {
        match (self.occasion, self.host) {
            (Occasion::AfterTool | Occasion::Unknown, _) => Stage::After,
            (_, Host::Gemini) => Stage::BeforeWithoutAdvice,
            (_, Host::Codex) if self.fields.flag(&["review_only"]) => Stage::Preview,
            _ => Stage::Before,
        }
    }

    fn dialect(&self) -> Dialect {
        match (self.occasion, self.host) {
            (Occasion::AfterTool, Host::Gemini) => Dialect::GeminiAfter,
            (Occasion::AfterTool | Occasion::Unknown, Host::Cursor) => Dialect::CursorSilent,
            (Occasion::AfterTool | Occasion::Unknown, _) => Dialect::Silent,
            (_, Host::ClaudeCode | Host::Codex) => Dialect::Claude,
            (_, Host::Cursor) => Dialect::Cursor,
            (_, Host::OpenCode) => Dialect::OpenCode,
            (_, Host::Gemini) => Dialect::GeminiBefore,
            (_, Host::Copilot) if self.fields.has("toolName") => Dialect::Copilot,
            (_, Host::Copilot) => Dialect::CopilotAsClaude,
        }
    }

    fn caller(&self) -> Caller {
        let id = |keys: &[&str]| self.fields.name(keys).map(Cow::into_owned);
        let session = id(&["session_id", "sessionId", "conversation_id"]);
        let agent = match self.host {
            Host::OpenCode => return self.opencode_caller(session),
            Host::Cursor => id(&["parent_tool_call_id"]),
            _ => id(&["agent_id", "agentId"]),
        };
        Caller::new(Some(self.host), session, agent)
    }

    /// An OpenCode subagent is a session of its own. The plugin sends its parent, null for a main
    /// thread, and nothing when its look-up fails.
    fn opencode_caller(&self, own: Option<String>) -> Caller {
        let (session, thread) = match self.fields.name(&["root_session_id", "parent_session_id"]) {
            Some(root) => {
                let title = self.fields.name(&["session_title"]).map(|it| spawn_title(&it).into());
                (Some(root.into()), Thread::Subagent { id: own.unwrap_or_default(), title })
            }
            None if self.fields.get("parent_session_id").is_some_and(Value::is_null) => {
                (own, Thread::ProvenMain)
            }
            None => (own, Thread::InferredMain),
        };
        Caller { host: Some(self.host), session, thread }
    }

    /// The workspace, the session's directory and the call's own, each taken from the one before.
    fn dir(&self, workdir: Option<String>) -> Option<Utf8PathBuf> {
        let root = self.fields.get("workspace_roots").and_then(|it| it.words().into_iter().next());
        let cwd = self.fields.string(&["cwd"]);
        // Cursor gives the call's directory in both places.
        let workdir = workdir.filter(|dir| cwd.as_deref() != Some(dir));
        [root.as_deref(), cwd.as_deref(), workdir.as_deref()]
            .into_iter()
            .flatten()
            .filter(|step| !step.is_empty())
            .map(Utf8Path::new)
            .fold(None, |dir: Option<Utf8PathBuf>, step| match dir {
                Some(dir) if !step.starts_with("~") => Some(dir.join(step)),
                _ => Some(step.into()),
            })
    }
}

/// The host that an event's own fields show. Hosts imitate Claude Code, so it is tried last.
fn host_of(fields: &Object, event_name: &str) -> Option<Host> {
    Some(match event_name {
        _ if fields.string(&["host"]).is_some_and(|it| it == Host::OpenCode.name()) => {
            Host::OpenCode
        }
        _ if fields.has("cursor_version") || fields.has("conversation_id") => Host::Cursor,
        _ if fields.has("toolName") => Host::Copilot,
        "BeforeTool" | "AfterTool" => Host::Gemini,
        _ if fields.has("turn_id") => Host::Codex,
        "PreToolUse" | "PostToolUse" if fields.has("timestamp") => Host::Copilot,
        "PreToolUse" | "PostToolUse" => Host::ClaudeCode,
        _ => return None,
    })
}

/// A session's title without the ` (@agent subagent)` that OpenCode 1 appends.
fn spawn_title(title: &str) -> &str {
    let split = title.strip_suffix(" subagent)").and_then(|rest| rest.rsplit_once(" (@"));
    split.map_or(title, |(own, _)| own)
}
