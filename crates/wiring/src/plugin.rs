//! The plugin through which OpenCode, which has no command hooks, runs the guard.

use magus_request::Host;
use serde_json::Value;

use crate::events::PLUGIN_EVENT;
use crate::{GuardCommand, Hook};

const SOURCE: &str = include_str!("plugin.js");

/// The plugin that runs `program` as the guard.
pub fn plugin_source(program: &str) -> String {
    SOURCE.replacen(r#"["magus","#, &format!("[{},", Value::from(program)), 1)
}

/// The hook of a plugin that spells the guard's command in its string literals. What any plugin
/// but ours does with that command is not known.
pub fn read(source: &str) -> Option<Hook> {
    let source = source.replace("\r\n", "\n");
    let mut code = source.lines().map(str::trim_start).filter(|line| !line.starts_with(['/', '*']));
    let command = code.find_map(command_in)?;
    let is_plain = source.trim_end() == plugin_source(&command.program).trim_end();
    Some(Hook {
        host: Host::OpenCode,
        event: PLUGIN_EVENT.into(),
        filter: None,
        command: GuardCommand { is_plain, ..command },
        definition: source,
    })
}

/// The guard's command on a line of code, as one literal or as a program and its first argument.
fn command_in(code: &str) -> Option<GuardCommand> {
    let literals = literals(code);
    let as_argv = literals.windows(2).filter(|pair| pair[1] == "guard").map(shell_words::join);
    as_argv.chain(literals.iter().cloned()).find_map(|line| GuardCommand::read(&line))
}

fn literals(code: &str) -> Vec<String> {
    let mut literals = Vec::new();
    let mut chars = code.chars();
    while let Some(quote) = chars.find(|c| matches!(c, '"' | '\'' | '`')) {
        let mut literal = String::new();
        while let Some(c) = chars.next().filter(|c| *c != quote) {
            literal.extend(if c == '\\' { chars.next() } else { Some(c) });
        }
        literals.push(literal);
    }
    literals
}
