//! Redirects and heredocs.

use std::mem;
use std::sync::{Arc, OnceLock};

use super::word::Context;
use super::{Parsed, Parser, name_length};
use crate::syntax::{Part, Redirect, Redirection, Word};

/// Each operator before any that is a prefix of it, with the descriptor that it implies.
const OPERATORS: [(&str, u32, Redirection); 12] = [
    ("<<<", 0, Redirection::Text),
    ("<<-", 0, Redirection::Text),
    ("<<", 0, Redirection::Text),
    ("<&", 0, Redirection::Duplicate),
    ("<>", 0, Redirection::Append),
    ("<", 0, Redirection::Read),
    ("&>>", 1, Redirection::Append),
    ("&>", 1, Redirection::Write),
    (">>", 1, Redirection::Append),
    (">&", 1, Redirection::Duplicate),
    (">|", 1, Redirection::Write),
    (">", 1, Redirection::Write),
];

/// The lowest descriptor that bash gives to `{name}>file`.
const NAMED_DESCRIPTOR: u32 = 10;

/// A heredoc whose body starts after the current line.
pub(super) struct Pending {
    delimiter: String,
    quoted: bool,
    strips_tabs: bool,
    body: Arc<OnceLock<Word>>,
}

impl Parser<'_> {
    pub(super) fn redirect(&mut self) -> Parsed<Option<Redirect>> {
        let (prefix, rest) = self.rest.split_at(descriptor_length(self.rest));
        if !rest.starts_with(['<', '>', '&']) || rest[1..].starts_with('(') {
            return Ok(None);
        }
        let Some(&(operator, implied, mut operation)) = OPERATORS.iter().find(|(operator, ..)| {
            rest.starts_with(operator) && (prefix.is_empty() || !operator.starts_with('&'))
        }) else {
            return Ok(None);
        };
        self.rest = &rest[operator.len()..];
        self.skip_blanks();
        let descriptor =
            if prefix.is_empty() { implied } else { prefix.parse().unwrap_or(NAMED_DESCRIPTOR) };
        let spelling = self.rest;
        let mut word = self.word()?.unwrap_or_default();
        match operator {
            "<<" | "<<-" => {
                let spelling = &spelling[..spelling.len() - self.rest.len()];
                let body = self.await_heredoc(spelling, &word, operator == "<<-");
                return Ok(Some(Redirect { descriptor, operation, word: body }));
            }
            "<<<" => word.0.push(Part::Quoted("\n".into())),
            ">&" if !word.bare().is_some_and(is_descriptor) => operation = Redirection::Write,
            _ => {}
        }
        Ok(Some(Redirect { descriptor, operation, word: Arc::new(word.into()) }))
    }

    fn await_heredoc(
        &mut self,
        spelling: &str,
        word: &Word,
        strips_tabs: bool,
    ) -> Arc<OnceLock<Word>> {
        let literal = word.0.iter().map(|part| match part {
            Part::Bare(text) | Part::Quoted(text) => Some(text.as_str()),
            _ => None,
        });
        // A delimiter is never expanded, so `$x` in one stands for itself.
        let delimiter = literal
            .collect::<Option<String>>()
            .unwrap_or_else(|| spelling.replace(['"', '\''], ""));
        let quoted = spelling.replace("\\\n", "").contains(['"', '\'', '\\']);
        let body = Arc::<OnceLock<Word>>::default();
        self.heredocs.push(Pending { delimiter, quoted, strips_tabs, body: Arc::clone(&body) });
        body
    }

    /// Reads the pending bodies. `crlf` tells how the line that announced them ended.
    pub(super) fn heredoc_bodies(&mut self, crlf: bool) -> Parsed<()> {
        for heredoc in mem::take(&mut self.heredocs) {
            let text = self.heredoc_text(&heredoc, crlf);
            let word = if heredoc.quoted {
                Word(vec![Part::Quoted(text)])
            } else {
                self.apart(&text, |it| it.parts(Context::Heredoc))?
            };
            heredoc.body.get_or_init(|| word);
        }
        Ok(())
    }

    fn heredoc_text(&mut self, heredoc: &Pending, crlf: bool) -> String {
        let mut text = String::new();
        while !self.rest.is_empty() {
            if heredoc.strips_tabs {
                self.rest = self.rest.trim_start_matches('\t');
            }
            // Inside `$( )`, bash also ends a heredoc at `EOF)`.
            if let Some(rest) = self.rest.strip_prefix(&heredoc.delimiter)
                && self.open_parens > 0
                && rest.starts_with(')')
            {
                self.rest = rest;
                break;
            }
            let start = text.len();
            loop {
                let line = self.take_until(|byte| byte == b'\n');
                text.push_str(line);
                let backslashes = line.bytes().rev().take_while(|byte| *byte == b'\\').count();
                if !self.eat("\n") || heredoc.quoted || backslashes % 2 == 0 {
                    break;
                }
                text.pop();
            }
            let line = &text[start..];
            if line == heredoc.delimiter
                || (crlf && line.strip_suffix('\r') == Some(&heredoc.delimiter))
            {
                text.truncate(start);
                break;
            }
            text.push('\n');
        }
        text
    }
}

/// The length of a leading `2` or `{name}`.
fn descriptor_length(text: &str) -> usize {
    let named = text.strip_prefix('{').and_then(|inside| {
        let length = name_length(inside);
        (length > 0 && inside[length..].starts_with('}')).then_some(length + 2)
    });
    named.unwrap_or_else(|| text.bytes().take_while(u8::is_ascii_digit).count())
}

fn is_descriptor(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-')
}
