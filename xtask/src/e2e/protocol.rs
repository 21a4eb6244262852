//! The three model APIs that the hosts speak, and each host's names for its tools.

use std::fmt::Write as _;

use serde_json::{Value, json};

use super::agent::Agent;
use super::model::{Action, SUBAGENT_PROMPT};

/// The API between a host and its model.
#[derive(Clone, Copy)]
pub enum Protocol {
    Responses,
    Gemini,
    Chat,
}

/// A call as the model makes it. The input of a free-form tool is a string.
pub struct ToolCall {
    name: &'static str,
    input: Value,
}

/// What a request tells the model.
pub struct Conversation {
    /// The user's messages, as one text.
    pub prompt: String,
    /// How many of the model's calls have their result.
    pub results: usize,
}

impl ToolCall {
    pub fn new(action: Action, agent: Agent) -> Self {
        use Agent::{Codex, Gemini, OpenCode1, OpenCode2};
        let (name, input) = match (action, agent) {
            (Action::Shell(line), Codex) => ("exec_command", json!({"cmd": line})),
            (Action::Shell(line), Gemini) => ("run_shell_command", json!({"command": line})),
            (Action::Shell(line), OpenCode1) => {
                ("bash", json!({"command": line, "description": "a step"}))
            }
            (Action::Shell(line), OpenCode2) => ("shell", json!({"command": line})),
            (Action::Create(path), Codex) => (
                "apply_patch",
                json!(format!("*** Begin Patch\n*** Add File: {path}\n+text\n*** End Patch\n")),
            ),
            (Action::Create(path), Gemini) => {
                ("write_file", json!({"file_path": path, "content": "text"}))
            }
            (Action::Create(path), OpenCode1) => {
                ("write", json!({"filePath": path, "content": "text"}))
            }
            (Action::Create(path), OpenCode2) => {
                ("write", json!({"path": path, "content": "text"}))
            }
            (Action::Spawn(title), Codex) => {
                ("spawn_agent", json!({"message": format!("{title}\n{SUBAGENT_PROMPT}")}))
            }
            (Action::Spawn(title), Gemini) => (
                "invoke_agent",
                json!({"agent_name": "generalist", "prompt": format!("{title}\n{SUBAGENT_PROMPT}")}),
            ),
            (Action::Spawn(title), OpenCode1) => (
                "task",
                json!({"description": title, "prompt": SUBAGENT_PROMPT, "subagent_type": "general"}),
            ),
            (Action::Spawn(title), OpenCode2) => (
                "subagent",
                json!({"description": title, "prompt": SUBAGENT_PROMPT, "agent": "general"}),
            ),
        };
        Self { name, input }
    }
}

impl Protocol {
    /// Reads a request. One that offers no tools, such as for a session's title, is `None`.
    pub fn conversation(self, request: &Value) -> Option<Conversation> {
        request["tools"].as_array().filter(|tools| !tools.is_empty())?;
        let items: Vec<&Value> = match self {
            Self::Responses => request["input"].as_array()?.iter().collect(),
            Self::Chat => request["messages"].as_array()?.iter().collect(),
            Self::Gemini => {
                let turns =
                    request["contents"].as_array()?.iter().filter(|it| it["role"] == "user");
                turns.filter_map(|turn| turn["parts"].as_array()).flatten().collect()
            }
        };
        let is_result = |item: &&Value| match self {
            Self::Responses => item["type"].as_str().is_some_and(|it| it.ends_with("_call_output")),
            Self::Chat => item["role"] == "tool",
            Self::Gemini => item.get("functionResponse").is_some(),
        };
        let prompts = items.iter().filter(|it| it["role"] == "user" || it["text"].is_string());
        Some(Conversation {
            prompt: prompts.map(ToString::to_string).collect(),
            results: items.into_iter().filter(is_result).count(),
        })
    }

    /// The event stream that makes `call`, or with none, ends the turn.
    pub fn reply(self, id: &str, call: Option<ToolCall>) -> String {
        let events = match self {
            Self::Responses => responses(id, call),
            Self::Gemini => gemini(call),
            Self::Chat => chat(id, call),
        };
        events.iter().fold(String::new(), |mut stream, event| {
            write!(stream, "data: {event}\n\n").ok();
            stream
        })
    }
}

fn responses(id: &str, call: Option<ToolCall>) -> Vec<Value> {
    let item = match call {
        None => {
            json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]})
        }
        Some(ToolCall { name, input: Value::String(input) }) => {
            json!({"type": "custom_tool_call", "call_id": id, "name": name, "input": input})
        }
        Some(ToolCall { name, input }) => json!({
            "type": "function_call",
            "call_id": id,
            "namespace": (name == "spawn_agent").then_some("multi_agent_v1"),
            "name": name,
            "arguments": input.to_string(),
        }),
    };
    vec![
        json!({"type": "response.output_item.done", "item": item}),
        json!({"type": "response.completed", "response": {"id": id}}),
    ]
}

fn gemini(call: Option<ToolCall>) -> Vec<Value> {
    let part = match call {
        None => json!({"text": "Done."}),
        Some(ToolCall { name, input }) => json!({"functionCall": {"name": name, "args": input}}),
    };
    vec![
        json!({"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}),
    ]
}

fn chat(id: &str, call: Option<ToolCall>) -> Vec<Value> {
    let (delta, reason) = match call {
        None => (json!({"content": "Done."}), "stop"),
        Some(ToolCall { name, input }) => {
            let function = json!({"name": name, "arguments": input.to_string()});
            (
                json!({"tool_calls": [{"index": 0, "id": id, "type": "function", "function": function}]}),
                "tool_calls",
            )
        }
    };
    vec![json!({"id": id, "choices": [{"index": 0, "delta": delta, "finish_reason": reason}]})]
}
