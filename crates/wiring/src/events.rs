//! The events that the guard listens to.

use magus_request::Host;

/// An event in a host's settings that should call the guard.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct HookEvent {
    /// The host's name for it.
    pub name: &'static str,
    /// The one tool that it is needed for. Without one it is needed for all.
    pub tool: Option<&'static str>,
}

/// The name under which a plugin's hook is listed.
pub(crate) const PLUGIN_EVENT: &str = "tool.execute.before";

/// The events of `host` that should call the guard. The first is the one that can refuse a call.
pub const fn hook_events(host: Host) -> &'static [HookEvent] {
    match host {
        // Only the later event ties a spawn's title to the subagent's id.
        Host::ClaudeCode => &[
            HookEvent { name: "PreToolUse", tool: None },
            HookEvent { name: "PostToolUse", tool: Some("Agent") },
        ],
        Host::Codex => &[HookEvent { name: "PreToolUse", tool: None }],
        Host::Cursor | Host::Copilot => &[HookEvent { name: "preToolUse", tool: None }],
        Host::OpenCode => &[HookEvent { name: PLUGIN_EVENT, tool: None }],
        // Advice reaches the model only after the call.
        Host::Gemini => &[
            HookEvent { name: "BeforeTool", tool: None },
            HookEvent { name: "AfterTool", tool: None },
        ],
    }
}

/// Whether `name` is the event `wanted` of `host`. Cursor and Copilot also take Claude Code's
/// spelling.
pub(crate) fn is_event(host: Host, name: &str, wanted: &str) -> bool {
    name == wanted
        || (matches!(host, Host::Cursor | Host::Copilot)
            && (name, wanted) == ("PreToolUse", "preToolUse"))
}

/// Whether a hook on the event `name` can refuse a call.
pub(crate) fn can_refuse(host: Host, name: &str) -> bool {
    is_event(host, name, hook_events(host)[0].name)
        || (host == Host::Cursor && name == "beforeShellExecution")
}
