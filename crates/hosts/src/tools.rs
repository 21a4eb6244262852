//! The hosts' tools as actions.
//!
//! One table serves every host. They borrow each other's names for tools and fields, and no name
//! means two things.

use std::borrow::Cow;

use camino::Utf8Path;
use magus_request::{Action, Change, Dialect, FileChange, Host, Replacement, Search, Shows, Spawn};

use crate::json::{self, Object, Value};

const FILE: &[&str] = &["file_path", "filePath", "path", "notebook_path", "absolute_path"];
const SEARCHED: &[&str] = &["path", "paths", "dir_path", "file_path"];
const WORKDIR: &[&str] = &["workdir", "dir_path", "cwd", "working_directory"];
const CONTENT: &[&str] = &["content", "file_text"];
const PATCH: &[&str] = &["command", "patchText", "patch", "input"];

/// What a tool does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    Shell,
    PowerShell,
    /// A shell command that always runs in the background.
    Monitor,
    Write,
    Edit,
    Patch,
    Delete,
    Read,
    ReadMany,
    Grep,
    Glob,
    Fetch,
    Spawn,
}

/// What a call does, and the directory that it names for itself.
pub struct ToolCall {
    pub action: Action,
    pub workdir: Option<String>,
}

impl From<Action> for ToolCall {
    fn from(action: Action) -> Self {
        Self { action, workdir: None }
    }
}

impl Tool {
    pub fn named(name: &str, host: Host) -> Option<Self> {
        Some(match name {
            "Bash" | "bash" | "Shell" | "shell" | "run_shell_command" | "shell_command"
            | "exec_command" | "local_shell" => Self::Shell,
            "PowerShell" | "powershell" => Self::PowerShell,
            "Monitor" => Self::Monitor,
            "Write" | "write" | "write_file" | "create" => Self::Write,
            "Edit" | "edit" | "MultiEdit" | "multiedit" | "NotebookEdit" | "replace"
            | "str_replace_editor" => Self::Edit,
            "apply_patch" | "patch" => Self::Patch,
            "Delete" => Self::Delete,
            "Read" | "read" | "read_file" | "view" | "view_image" => Self::Read,
            "read_many_files" => Self::ReadMany,
            "Grep" | "grep" | "rg" | "grep_search" | "search_file_content" => Self::Grep,
            "Glob" | "glob" => Self::Glob,
            "WebFetch" | "WebSearch" | "Fetch" | "webfetch" | "websearch" | "web_fetch"
            | "web_search" | "google_web_search" => Self::Fetch,
            "Agent" | "Task" | "task" | "Workflow" | "subagent" | "invoke_agent" => Self::Spawn,
            // Codex joins a namespace to this name with no separator.
            _ if host == Host::Codex
                && name.ends_with("spawn_agent")
                && !name.starts_with("mcp__") =>
            {
                Self::Spawn
            }
            _ => return None,
        })
    }

    /// The call that `input` describes: an object, a string of JSON, or the tool's bare text.
    pub fn call(self, input: Value) -> Option<ToolCall> {
        let Some(text) = input.string() else { return self.call_with(&input.object()?, None) };
        match Object::parse(&text) {
            Ok(fields) => self.call_with(&fields, None),
            Err(_) => self
                .call_with(&Object::default(), Some(json::string(&text).as_ref().unwrap_or(&text))),
        }
    }

    pub fn call_with(self, input: &Object, bare: Option<&str>) -> Option<ToolCall> {
        let action = match self {
            Self::Shell | Self::PowerShell | Self::Monitor => return self.shell(input, bare),
            Self::Write => write(input, &whole(input).unwrap_or(Change::Unknown)),
            Self::Edit => edit(input, bare),
            Self::Patch => patch(input, bare),
            Self::Delete => write(input, &Change::Remove),
            Self::Read => Action::Read(paths(input, FILE)),
            Self::ReadMany => Action::Read(paths(input, &["include", "paths"])),
            Self::Grep => Action::Search(Search {
                paths: paths(input, SEARCHED),
                glob: input.name(&["glob", "include", "include_pattern"]).map(Cow::into_owned),
                shows: Shows::Content,
            }),
            Self::Glob => glob(input),
            Self::Fetch => Action::Fetch,
            Self::Spawn => Action::Spawn(Spawn {
                title: title(input),
                // Where the input is a whole event, `model` is the model of the caller.
                model: input
                    .name(&[if input.has("hook_event_name") { "subagent_model" } else { "model" }])
                    .map(Cow::into_owned),
            }),
        };
        Some(action.into())
    }

    fn shell(self, input: &Object, bare: Option<&str>) -> Option<ToolCall> {
        let line = |command: Value| match command.string() {
            Some(line) => Some(line.into_owned()),
            None => command.array().map(|_| shell_words::join(command.words())),
        };
        let action = Action::Shell {
            line: input.values(&["command", "cmd"]).find_map(line).or(bare.map(Into::into))?,
            dialect: if self == Self::PowerShell { Dialect::PowerShell } else { Dialect::Bash },
            background: self == Self::Monitor
                || input.flag(&["run_in_background", "is_background", "background"]),
        };
        Some(ToolCall { action, workdir: input.name(WORKDIR).map(Cow::into_owned) })
    }
}

/// A spawn's title, else the first line of its prompt.
pub fn title(input: &Object) -> String {
    let first_item = || {
        let items = input.get("items")?.array()?;
        items.into_iter().find_map(|item| item.object()?.name(&["text"]))
    };
    let text = input.name(&["description", "prompt", "message", "task"]).or_else(first_item);
    text.unwrap_or_default().trim_start().lines().next().unwrap_or_default().trim_end().into()
}

/// Every path under `keys`. All are judged, so a field that the host ignores cannot hide the one
/// that it uses.
fn paths(input: &Object, keys: &[&str]) -> Vec<String> {
    let words = input.values(keys).flat_map(Value::words);
    let mut paths: Vec<_> = words.filter(|path| !path.is_empty()).map(Cow::into_owned).collect();
    paths.dedup();
    paths
}

fn write(input: &Object, change: &Change) -> Action {
    let at = |path| FileChange { path, change: change.clone() };
    Action::Write(paths(input, FILE).into_iter().map(at).collect())
}

fn whole(input: &Object) -> Option<Change> {
    input.string(CONTENT).map(|content| Change::Replace(content.into()))
}

/// Copilot also files its patch tool, and an editor that can view and create, under editing.
fn edit(input: &Object, bare: Option<&str>) -> Action {
    let files = paths(input, FILE);
    if files.is_empty() {
        return patch(input, bare);
    }
    let change = match (replacements(input), input.string(&["command"]).as_deref()) {
        (None, Some("view")) => return Action::Read(files),
        (_, Some("create")) => whole(input).unwrap_or(Change::Unknown),
        (None, _) => Change::Unknown,
        // With nothing to find, an edit tool writes the whole file.
        (Some(edits), _) => match &*edits {
            [only] if only.old.is_empty() => Change::Replace(only.new.clone()),
            _ => Change::Edit(edits),
        },
    };
    write(input, &change)
}

fn replacements(input: &Object) -> Option<Vec<Replacement>> {
    if let Some(only) = replacement(input) {
        return Some(vec![only]);
    }
    input.get("edits")?.array()?.into_iter().map(|edit| replacement(&edit.object()?)).collect()
}

fn replacement(input: &Object) -> Option<Replacement> {
    Some(Replacement {
        old: input.string(&["old_string", "oldString", "old_str"])?.into(),
        new: input.string(&["new_string", "newString", "new_str"])?.into(),
        all: input.flag(&["replace_all", "replaceAll", "allow_multiple"]),
    })
}

fn patch(input: &Object, bare: Option<&str>) -> Action {
    let texts = input.values(PATCH).flat_map(Value::words).chain(bare.map(Cow::from));
    Action::Write(texts.flat_map(|text| magus_patch::parse(&text)).collect())
}

fn glob(input: &Object) -> Action {
    let mut paths = paths(input, SEARCHED);
    let pattern = input.name(&["pattern"]);
    let mut glob = pattern.as_deref();
    if let Some((dir, rest)) = glob.and_then(own_directory) {
        glob = Some(rest);
        if paths.is_empty() || !dir.starts_with("..") {
            paths = vec![dir.into()];
        } else {
            paths = paths.iter().map(|path| Utf8Path::new(path).join(dir).into()).collect();
        }
    }
    Action::Search(Search { paths, glob: glob.map(Into::into), shows: Shows::Names })
}

/// Splits a pattern that leaves the searched directory into the directory it names and the rest.
fn own_directory(pattern: &str) -> Option<(&str, &str)> {
    let path = Utf8Path::new(pattern);
    if !(path.has_root() || path.starts_with("~") || path.starts_with("..")) {
        return None;
    }
    let literal = pattern.split(['*', '?', '[', '{']).next()?;
    let slash = literal.rfind(std::path::is_separator)?;
    Some((&pattern[..slash.max(1)], &pattern[slash + 1..]))
}
