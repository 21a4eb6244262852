//! Hooks in a host's JSON or TOML settings.

use jsonc_parser::ParseOptions;
use magus_request::Host;
use serde_json::Value;

use crate::{GuardCommand, Hook, Wiring};

/// JSON as people save it: comments and trailing commas are read, and nothing looser.
pub const JSON_SYNTAX: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// The settings that turn hooks off: the host, where the setting is, its name, and that value.
const SWITCHES: [(Host, &str, &str, bool); 5] = [
    (Host::ClaudeCode, "/disableAllHooks", "disableAllHooks", true),
    (Host::Copilot, "/disableAllHooks", "disableAllHooks", true),
    (Host::Gemini, "/hooksConfig/enabled", "hooksConfig.enabled", false),
    (Host::Codex, "/features/hooks", "features.hooks", false),
    (Host::Codex, "/features/codex_hooks", "features.codex_hooks", false),
];

/// The keys of a handler that can hold its shell line. The first one present is read, because
/// Copilot CLI prefers a line written for the platform's shell.
pub const COMMAND_KEYS: [&str; 3] = ["bash", "command", "powershell"];

/// The keys of a handler that leave its command to run as written.
const HARMLESS_KEYS: [&str; 9] = [
    "type",
    "name",
    "description",
    "statusMessage",
    "matcher",
    "timeout",
    "timeoutSec",
    "onFailure",
    "failClosed",
];

/// Why a file cannot be read.
#[derive(Debug, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct SyntaxError {
    /// The line, counted from 1.
    pub line: usize,
    /// What is wrong there.
    pub cause: String,
}

impl From<jsonc_parser::errors::ParseError> for SyntaxError {
    fn from(error: jsonc_parser::errors::ParseError) -> Self {
        Self { line: error.line_display(), cause: error.kind().to_string() }
    }
}

pub fn read_json(host: Host, text: &str) -> Result<Wiring, SyntaxError> {
    let parse = |options| jsonc_parser::parse_to_serde_value::<Value>(text, &options);
    let settings = parse(JSON_SYNTAX)?;
    let loose_syntax = if text.starts_with('\u{feff}') {
        Some("a byte-order mark")
    } else if parse(ParseOptions { allow_trailing_commas: false, ..JSON_SYNTAX }).is_err() {
        Some("a trailing comma")
    } else if host != Host::Gemini
        && parse(ParseOptions { allow_comments: false, ..JSON_SYNTAX }).is_err()
    {
        Some("a comment")
    } else {
        None
    };
    Ok(Wiring { loose_syntax, ..wiring(host, &settings) })
}

pub fn read_toml(host: Host, text: &str) -> Result<Wiring, SyntaxError> {
    toml::from_str(text).map(|settings| wiring(host, &settings)).map_err(|error| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        SyntaxError { line: before.split('\n').count(), cause: error.message().into() }
    })
}

/// The guard's command in one handler of an event.
pub fn command_of(handler: &Value) -> Option<GuardCommand> {
    let key = COMMAND_KEYS.into_iter().find(|key| handler[key].is_string())?;
    let words = handler["args"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let line = words.fold(handler[key].as_str()?.to_owned(), |line, word| {
        format!("{line} {}", shell_words::quote(word))
    });
    let command = GuardCommand::read(&line)?;
    let mut keys = handler.as_object()?.keys().map(String::as_str);
    let is_plain = command.is_plain && keys.all(|it| it == key || HARMLESS_KEYS.contains(&it));
    Some(GuardCommand { is_plain, ..command })
}

fn wiring(host: Host, settings: &Value) -> Wiring {
    let mut switched_off_by = SWITCHES.into_iter().find_map(|(of, pointer, name, off)| {
        (of == host && settings.pointer(pointer)? == off).then_some(name)
    });
    let mut hooks = Vec::new();
    for (event, entries) in settings["hooks"].as_object().into_iter().flatten() {
        for entry in entries.as_array().into_iter().flatten() {
            hooks
                .extend(handlers(host, entry).iter().filter_map(|it| hook(host, event, entry, it)));
        }
    }
    let is_guard = |name: &str| name == "magus-guard" || GuardCommand::read(name).is_some();
    let skipped = settings["hooksConfig"]["disabled"].as_array().into_iter().flatten();
    if host == Host::Gemini && skipped.filter_map(Value::as_str).any(is_guard) {
        switched_off_by = Some("hooksConfig.disabled");
    }
    Wiring { hooks, switched_off_by, loose_syntax: None }
}

/// The handlers of one entry in an event's list. Cursor and Copilot CLI list them ungrouped.
fn handlers(host: Host, entry: &Value) -> &[Value] {
    match entry["hooks"].as_array() {
        Some(group) => group,
        None if matches!(host, Host::Cursor | Host::Copilot) => std::slice::from_ref(entry),
        None => &[],
    }
}

fn hook(host: Host, event: &str, entry: &Value, handler: &Value) -> Option<Hook> {
    let one_second = if host == Host::Gemini { 1000.0 } else { 1.0 };
    let mut limits = ["timeout", "timeoutSec"].into_iter().filter_map(|key| handler.get(key));
    let is_awaited = ["async", "asyncRewake"].into_iter().all(|key| handler[key] != true)
        && limits.all(|limit| limit.as_f64().is_some_and(|it| it >= one_second));
    let is_command = handler.get("type").is_none_or(|kind| kind == "command");
    let command = command_of(handler).filter(|_| is_awaited && is_command)?;

    let matcher = entry.get("matcher").filter(|it| !matches!(it.as_str(), Some("" | "*" | ".*")));
    let filter = handler.get("if").or(matcher).filter(|it| !it.is_null());
    let mut definition = handler.as_object()?.clone();
    definition.retain(|key, _| !HARMLESS_KEYS.contains(&key.as_str()));
    Some(Hook {
        host,
        event: event.into(),
        filter: filter.map(|it| it.as_str().map_or_else(|| it.to_string(), Into::into)),
        command,
        definition: Value::Object(definition).to_string(),
    })
}
