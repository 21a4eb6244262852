//! The host's side of the exchange, for checking that a wired command really answers.

use camino::Utf8Path;
use magus_request::Host;
use serde_json::{Value, json};

/// The event that `host` sends before its main thread runs `shell_line` in `dir`. It names no
/// session, so answering it leaves no session's marks.
pub fn sample_event(host: Host, dir: &Utf8Path, shell_line: &str) -> String {
    let (mut event, name, tool) = match host {
        Host::ClaudeCode => (json!({}), "PreToolUse", "Bash"),
        Host::Codex => (json!({"turn_id": "sample"}), "PreToolUse", "Bash"),
        Host::Cursor => (json!({"cursor_version": "sample"}), "preToolUse", "Shell"),
        Host::OpenCode => {
            (json!({"host": host, "parent_session_id": null}), "tool.execute.before", "bash")
        }
        Host::Gemini => (json!({}), "BeforeTool", "run_shell_command"),
        Host::Copilot => {
            let input = json!({"command": shell_line});
            return json!({"cwd": dir, "toolName": "bash", "toolArgs": input}).to_string();
        }
    };
    event["hook_event_name"] = name.into();
    event["cwd"] = json!(dir);
    event["tool_name"] = tool.into();
    event["tool_input"] = json!({"command": shell_line});
    event.to_string()
}

/// Whether `host` takes `answer` to its [`sample_event`] as a deny with a reason.
pub fn is_deny(host: Host, answer: &str) -> bool {
    let (decision, reason) = match host {
        Host::ClaudeCode | Host::Codex => (
            "/hookSpecificOutput/permissionDecision",
            "/hookSpecificOutput/permissionDecisionReason",
        ),
        Host::Cursor => ("/permission", "/user_message"),
        Host::OpenCode | Host::Gemini => ("/decision", "/reason"),
        Host::Copilot => ("/permissionDecision", "/permissionDecisionReason"),
    };
    let answer: Value = serde_json::from_str(answer).unwrap_or_default();
    let text = |pointer| answer.pointer(pointer).and_then(Value::as_str).unwrap_or_default();
    text(decision) == "deny" && !text(reason).is_empty()
}
