//! Past calls, from the records that Claude Code and Codex keep of a session.

use std::borrow::Cow;

use camino::Utf8PathBuf;
use magus_request::{Action, Caller, Host, Stage};

use crate::envelope::Envelope;
use crate::event::skip_padding;
use crate::json::{Object, Value};
use crate::tools::{Tool, ToolCall};
use crate::{Dialect, Event};

/// A line that holds no record of a session.
#[derive(Debug, thiserror::Error)]
pub enum RecordError {
    /// It is not a JSON object.
    #[error("it is not a JSON object")]
    NotJson(#[source] serde_json::Error),
    /// It is JSON of some other kind.
    #[error("it is not a transcript record, a host event or a `command`")]
    Unknown,
}

/// Reads one file of JSON Lines: a Claude Code or Codex transcript, hook events, or objects with a
/// `command` and perhaps a `cwd`.
#[derive(Debug, Default)]
pub struct Transcript {
    /// Codex names its caller and directory in records of their own, ahead of the calls.
    session: Option<String>,
    agent: Option<String>,
    dir: Option<Utf8PathBuf>,
}

impl Transcript {
    /// The calls in the file's next line, each as its hook would have been asked.
    pub fn calls(&mut self, line: &[u8]) -> Result<Vec<Event>, RecordError> {
        let text = String::from_utf8_lossy(skip_padding(line));
        if text.is_empty() {
            return Ok(Vec::new());
        }
        let record = Object::parse(&text).map_err(RecordError::NotJson)?;
        if ["hook_event_name", "tool_name", "toolName"].iter().any(|key| record.has(key)) {
            let event = Envelope::new(record, None).event();
            return Ok(Vec::from_iter((event.stage != Stage::After).then_some(event)));
        }
        let dir = || record.name(&["cwd"]).map(|dir| dir.as_ref().into());
        Ok(match record.string(&["type"]).as_deref() {
            Some("assistant") => claude_calls(&record, dir().as_ref()),
            Some(kind) if record.has("payload") || !record.has("command") => {
                let payload = record.get("payload").and_then(Value::object);
                // The first versions of Codex wrote each item bare.
                Vec::from_iter(self.codex_call(kind, payload.as_ref().unwrap_or(&record)))
            }
            None if record.has("record_type") || record.has("instructions") => Vec::new(),
            _ => {
                let call = Tool::Shell.call_with(&record, None).ok_or(RecordError::Unknown)?;
                vec![event(Caller::default(), None, Some(call))]
            }
        })
    }

    fn codex_call(&mut self, kind: &str, item: &Object) -> Option<Event> {
        if let "session_meta" | "turn_context" = kind {
            self.dir = owned(item, "cwd").map(Into::into).or(self.dir.take());
            if kind == "session_meta" && self.session.is_none() {
                (self.session, self.agent) = match codex_parent(item) {
                    Some(parent) => (Some(parent), owned(item, "id")),
                    None => (owned(item, "id"), None),
                };
            }
            return None;
        }
        let call = match &*item.string(&["type"])? {
            "function_call" | "custom_tool_call" => tool_call(item, Host::Codex),
            "local_shell_call" => Tool::Shell.call(item.get("action")?),
            _ => return None,
        };
        let (session, agent) = (self.session.clone(), self.agent.clone());
        Some(event(Caller::new(Some(Host::Codex), session, agent), self.dir.as_ref(), call))
    }
}

fn claude_calls(record: &Object, dir: Option<&Utf8PathBuf>) -> Vec<Event> {
    let agent = owned(record, "agentId");
    let agent = agent.or_else(|| record.flag(&["isSidechain"]).then(|| "sidechain".into()));
    let caller = Caller::new(Some(Host::ClaudeCode), owned(record, "sessionId"), agent);
    let blocks = || record.get("message")?.object()?.get("content")?.array();
    let blocks = blocks().into_iter().flatten().filter_map(Value::object);
    blocks
        .filter(|block| block.string(&["type"]).is_some_and(|kind| kind == "tool_use"))
        .map(|block| event(caller.clone(), dir, tool_call(&block, Host::ClaudeCode)))
        .collect()
}

/// The session that spawned this one, if it is a subagent's.
fn codex_parent(meta: &Object) -> Option<String> {
    let source = meta.get("source")?.object()?;
    owned(&source.get("subagent")?.object()?.get("thread_spawn")?.object()?, "parent_thread_id")
}

fn tool_call(item: &Object, host: Host) -> Option<ToolCall> {
    Tool::named(&item.string(&["name"])?, host)?.call(item.values(&["input", "arguments"]).next()?)
}

fn event(caller: Caller, dir: Option<&Utf8PathBuf>, call: Option<ToolCall>) -> Event {
    let ToolCall { action, workdir } = call.unwrap_or_else(|| Action::Other.into());
    let dir = match (dir, workdir) {
        (Some(dir), Some(workdir)) if !workdir.starts_with('~') => Some(dir.join(workdir)),
        (dir, workdir) => workdir.map(Into::into).or_else(|| dir.cloned()),
    };
    Event { caller, action, stage: Stage::Before, dir, dialect: Dialect::Silent }
}

fn owned(object: &Object, key: &str) -> Option<String> {
    object.name(&[key]).map(Cow::into_owned)
}
