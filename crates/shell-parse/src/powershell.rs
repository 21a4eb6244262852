//! The plain `program args` statements of PowerShell text.

use std::mem;

use crate::field::Field;
use crate::syntax::{Joint, Kind, Node, Part, Pipeline, Script, Word};

/// Reads the statements of PowerShell text that start with a program's name. Variables and
/// anything in brackets are unknown.
pub fn parse_powershell(mut text: &str) -> Script {
    let (mut pipelines, mut stages, mut words) = (Vec::new(), Vec::new(), Vec::new());
    loop {
        text = text.trim_start_matches([' ', '\t', '\r']);
        if let Some(rest) = text.strip_prefix("`\n").or_else(|| text.strip_prefix("`\r\n")) {
            text = rest;
        } else if text.starts_with("<#") {
            text = text.split_once("#>").map_or("", |(_, rest)| rest);
        } else if text.starts_with('#') {
            text = &text[text.find('\n').unwrap_or(text.len())..];
        } else if text.is_empty() || text.starts_with([';', '\n', '|', '&']) {
            stages.extend(statement(mem::take(&mut words)));
            let pipes = text.starts_with('|') && !text.starts_with("||");
            if !pipes && !stages.is_empty() {
                pipelines.push(Pipeline { joint: Joint::Sequence, stages: mem::take(&mut stages) });
            }
            if text.is_empty() {
                return Script(pipelines);
            }
            text = text.strip_prefix("||").unwrap_or(&text[1..]);
        } else {
            words.push(word(&mut text));
        }
    }
}

fn statement(words: Vec<String>) -> Option<Node> {
    words.first().filter(|program| !program.contains(Field::HOLE))?;
    let words = words.into_iter().map(|text| {
        let is_home = text == "~" || text.starts_with("~/");
        Word(vec![if is_home || text == "*" { Part::Bare(text) } else { Part::Quoted(text) }])
    });
    Some(Kind::Simple { assignments: Vec::new(), words: words.collect() }.into())
}

/// Reads one word, with `/` for each `\`.
fn word(text: &mut &str) -> String {
    for (open, close) in [("@'", "\n'@"), ("@\"", "\n\"@")] {
        if let Some(body) = text.strip_prefix(open) {
            let (content, rest) = body.split_once(close).unwrap_or((body, ""));
            *text = rest;
            return content.into();
        }
    }
    let (mut word, mut quote, mut brackets) = (String::new(), None, 0_usize);
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        let mut kept = None;
        match (c, quote) {
            (_, Some(mark)) if c == mark => quote = None,
            (_, Some('\'')) => kept = Some(c),
            ('`', _) => kept = chars.next(),
            ('$', _) => kept = Some(Field::HOLE),
            ('\'' | '"', None) => quote = Some(c),
            ('(' | '{', None) => brackets += 1,
            (')' | '}', None) => (brackets, kept) = (brackets.saturating_sub(1), Some(Field::HOLE)),
            (' ' | '\t' | '\r' | '\n' | ';' | '|' | '&', None) if brackets == 0 => break,
            _ => kept = Some(c),
        }
        word.extend(kept.filter(|_| brackets == 0).map(|c| if c == '\\' { '/' } else { c }));
        *text = chars.as_str();
    }
    word
}
