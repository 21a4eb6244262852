//! The guard's entries, put into JSON settings and taken out with the text around them left alone.

use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode};
use jsonc_parser::json;
use magus_request::Host;
use magus_wiring::{
    COMMAND_KEYS, File, GuardCommand, HookEvent, JSON_SYNTAX, SyntaxError, hook_events, hook_line,
};

use crate::Fault;

/// `text` with a hook that runs `program` on each event that lacks one. A plain hook that runs the
/// guard from another path is pointed at `program`.
pub fn wire(file: &File, text: &str, program: &str) -> Result<String, Fault> {
    let unserved = |text: &str| -> Result<Vec<&HookEvent>, Fault> {
        let hooks = file.read(text)?.hooks;
        let events = hook_events(file.host).iter();
        Ok(events.filter(|event| !hooks.iter().any(|hook| hook.serves(event))).collect())
    };
    let (root, line) = (parse(text)?, hook_line(file.host, program));
    let settings =
        root.object_value_or_create().ok_or_else(|| misshapen("the top level", "an object"))?;
    for (handler, _) in plain_handlers(&settings).filter(|(_, it)| it.program != program) {
        let keys = COMMAND_KEYS.into_iter().filter_map(|key| handler.get(key));
        keys.for_each(|key| key.set_value(line.as_str().into()));
    }
    for event in unserved(text)? {
        if matches!(file.host, Host::Cursor | Host::Copilot) && settings.get("version").is_none() {
            settings.append("version", json!(1));
        }
        let hooks = settings
            .object_value_or_create("hooks")
            .ok_or_else(|| misshapen("`hooks`", "an object"))?;
        let entries = hooks.array_value_or_create(event.name);
        let entries =
            entries.ok_or_else(|| misshapen(&format!("`hooks.{}`", event.name), "an array"))?;
        entries.append(entry(file.host, event, &line));
    }
    let text = root.to_string();
    match unserved(&text)?.first() {
        Some(event) => Err(Fault::Shape(format!(
            "`hooks` or `hooks.{}` is given twice, and the later one hides the other",
            event.name
        ))),
        None => Ok(text),
    }
}

/// `text` without the hooks that only run the guard, and without the lists that this empties.
pub fn unwire(text: &str) -> Result<String, Fault> {
    let root = parse(text)?;
    if let Some(settings) = root.object_value() {
        plain_handlers(&settings).for_each(|(handler, _)| remove_with_emptied(handler.into()));
    }
    Ok(root.to_string())
}

/// Whether `text` holds no more than what [`wire`] puts around its hooks in a new file.
pub fn is_husk(text: &str) -> bool {
    matches!(&*text.split_whitespace().collect::<String>(), "{}" | r#"{"version":1}"#)
}

fn parse(text: &str) -> Result<CstRootNode, SyntaxError> {
    Ok(CstRootNode::parse(text, &JSON_SYNTAX)?)
}

fn misshapen(part: &str, shape: &str) -> Fault {
    Fault::Shape(format!("{part} is not {shape}"))
}

fn entry(host: Host, event: &HookEvent, line: &str) -> CstInputValue {
    let handler = match host {
        Host::Cursor => return json!({"command": line, "timeout": 10}),
        Host::Copilot => return json!({"type": "command", "command": line, "timeoutSec": 10}),
        Host::Gemini => {
            json!({"name": "magus-guard", "type": "command", "command": line, "timeout": 10000})
        }
        _ => json!({"type": "command", "command": line, "timeout": 10}),
    };
    let handlers = CstInputValue::Array(vec![handler]);
    match event.tool {
        Some(tool) => json!({"matcher": tool, "hooks": handlers}),
        None => json!({"hooks": handlers}),
    }
}

/// The handlers, on any event, that run the guard and nothing else.
fn plain_handlers(settings: &CstObject) -> impl Iterator<Item = (CstObject, GuardCommand)> + use<> {
    let objects = |list: CstArray| list.elements().into_iter().filter_map(|it| it.as_object());
    let events = settings.object_value("hooks").into_iter().flat_map(|hooks| hooks.properties());
    let entries = events.filter_map(|event| event.array_value()).flat_map(objects);
    let handlers = entries.flat_map(move |entry| match entry.array_value("hooks") {
        Some(group) => objects(group).collect(),
        None => vec![entry],
    });
    handlers.filter_map(|handler| {
        let command = magus_wiring::command_of(&handler.to_serde_value()?)?;
        command.is_plain.then_some((handler, command))
    })
}

/// Removes a handler, or the widest entry around it that holds nothing else.
fn remove_with_emptied(handler: CstNode) {
    match emptied_without(&handler) {
        Some(entry) => remove_with_emptied(entry),
        None => handler.remove(),
    }
}

/// The entry that would hold nothing without `member`: a key with its value, or a group of handlers.
fn emptied_without(member: &CstNode) -> Option<CstNode> {
    let container = member.parent()?;
    let outer = container.parent()?;
    if outer.is_array() {
        // A group's other keys only say when its handlers run.
        return Some(container.into());
    }
    let mut others = member.previous_siblings().chain(member.next_siblings());
    let is_alone = others.all(|it| it.is_token() || it.is_whitespace() || it.is_newline());
    (is_alone && outer.is_object_prop()).then(|| outer.into())
}
