//! A verdict in the form that a host understands.

use magus_verdict::{Decision, Verdict};
use serde_json::{Value, json};

/// The longest text in an answer, in bytes. At 10,000 characters Cursor drops advice and Claude
/// Code moves it to a file.
const MAX_TEXT_BYTES: usize = 9_900;

/// The form of the answer to one event.
///
/// No form fits two hosts that differ at all, because Codex drops an answer with a key that it
/// does not know.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// Claude Code or Codex, before a call.
    Claude,
    /// Cursor, before a call.
    Cursor,
    /// The OpenCode plugin.
    OpenCode,
    /// Gemini CLI before a call, where it takes only a deny.
    GeminiBefore,
    /// Gemini CLI after a call, where it takes only advice.
    GeminiAfter,
    /// Copilot CLI, before a call.
    Copilot,
    /// Copilot CLI running a hook written for Claude Code. It gets both hosts' keys.
    CopilotAsClaude,
    /// An event that takes no answer.
    Silent,
    /// An event of Cursor's that takes no answer.
    CursorSilent,
}

impl Dialect {
    /// What to print for `verdict`. A pass never approves, so the host still asks its own
    /// permission.
    pub fn answer(self, verdict: &Verdict) -> String {
        let answer = match verdict.decision() {
            Decision::Pass => None,
            Decision::Advise => self.advice(&text(verdict)),
            Decision::Deny => self.denial(&text(verdict)),
        };
        match (answer, self) {
            (Some(answer), _) => answer.to_string(),
            // Cursor logs a hook that prints nothing as failed.
            (None, Self::Cursor | Self::CursorSilent) => "{}".into(),
            (None, _) => String::new(),
        }
    }

    fn denial(self, reason: &str) -> Option<Value> {
        match self {
            Self::Claude | Self::Copilot | Self::CopilotAsClaude => Some(self.enveloped(
                json!({"permissionDecision": "deny", "permissionDecisionReason": reason}),
            )),
            // Cursor's documentation gives the model one of these, and its code the other.
            Self::Cursor => {
                Some(json!({"permission": "deny", "user_message": reason, "agent_message": reason}))
            }
            Self::OpenCode | Self::GeminiBefore => {
                Some(json!({"decision": "deny", "reason": reason}))
            }
            Self::GeminiAfter | Self::Silent | Self::CursorSilent => None,
        }
    }

    fn advice(self, context: &str) -> Option<Value> {
        match self {
            Self::Claude | Self::Copilot | Self::CopilotAsClaude | Self::GeminiAfter => {
                Some(self.enveloped(json!({"additionalContext": context})))
            }
            Self::Cursor => Some(json!({"additional_context": context})),
            Self::OpenCode => Some(json!({"decision": "advise", "context": context})),
            Self::GeminiBefore | Self::Silent | Self::CursorSilent => None,
        }
    }

    /// Puts `fields` where this dialect looks for them: at the top, under the event's name, or both.
    fn enveloped(self, mut fields: Value) -> Value {
        let (mut top, event) = match self {
            Self::Claude => (json!({}), "PreToolUse"),
            Self::GeminiAfter => (json!({}), "AfterTool"),
            Self::CopilotAsClaude => (fields.clone(), "PreToolUse"),
            _ => return fields,
        };
        fields["hookEventName"] = event.into();
        top["hookSpecificOutput"] = fields;
        top
    }
}

fn text(verdict: &Verdict) -> String {
    let mut text = verdict.to_string();
    if text.len() > MAX_TEXT_BYTES {
        text.truncate(text.floor_char_boundary(MAX_TEXT_BYTES));
        text.push('…');
    }
    text
}
