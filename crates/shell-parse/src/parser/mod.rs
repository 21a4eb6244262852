//! The parser: one pass, no backtracking and no syntax errors.
//!
//! Anything left open closes at the end of the text, and a stray closer is skipped.

mod command;
mod compound;
mod redirect;
mod word;

pub use self::command::is_declarer;
use crate::syntax::{Joint, Kind, Node, Pipeline, Script};

/// How deep groups, loops, quotes and substitutions of any kind may nest.
pub const MAX_NESTING: usize = 128;

/// A line nests deeper than [`MAX_NESTING`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("the line nests more than {MAX_NESTING} levels deep")]
pub struct TooDeep;

type Parsed<T> = Result<T, TooDeep>;

/// Parses bash. A [`Field::HOLE`](crate::Field::HOLE) in `line` stands for unknown text.
pub fn parse(line: &str) -> Result<Script, TooDeep> {
    Parser::new(line, 0).list(&[])
}

/// Whether `text` can name a variable.
pub fn is_name(text: &str) -> bool {
    !text.is_empty() && name_length(text) == text.len()
}

/// The length of the variable name that `text` starts with.
pub(crate) fn name_length(text: &str) -> usize {
    if text.starts_with(|c: char| c.is_ascii_digit()) {
        return 0;
    }
    text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count()
}

/// Reserved words that only continue or close a compound command.
const CLOSERS: [&str; 8] = ["then", "elif", "else", "fi", "do", "done", "esac", "}"];

struct Parser<'a> {
    /// The text that is not read yet.
    rest: &'a str,
    depth: usize,
    /// How many enclosing constructs a `)` would close.
    open_parens: usize,
    heredocs: Vec<redirect::Pending>,
    /// How many more bytes may be scanned ahead, so that looking ahead stays linear.
    lookahead: usize,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, depth: usize) -> Self {
        let lookahead = text.len().saturating_mul(16) + 65_536;
        Self { rest: text, depth, open_parens: 0, heredocs: Vec::new(), lookahead }
    }

    /// Pipelines up to one of `ends`, which is left unread.
    fn list(&mut self, ends: &[&str]) -> Parsed<Script> {
        let mut pipelines = Vec::new();
        let mut joint = Joint::Sequence;
        let mut chain_start = 0;
        loop {
            self.skip_lines()?;
            let keyword = self.keyword();
            let ends_arm = self.rest.starts_with(";;") || self.rest.starts_with(";&");
            if self.rest.is_empty()
                || ends.contains(&keyword)
                || (ends_arm && ends.contains(&"esac"))
                || (self.peek() == Some(b')') && self.open_parens > 0)
            {
                return Ok(Script(pipelines));
            }
            if self.eat("&&") {
                joint = Joint::And;
            } else if self.eat("||") {
                joint = Joint::Or;
            } else if !self.rest.starts_with("&>") && self.eat("&") {
                // `&` applies to the whole `&&` and `||` chain before it.
                if chain_start < pipelines.len() {
                    let stages = vec![background(pipelines.split_off(chain_start))];
                    pipelines.push(Pipeline { joint: Joint::Sequence, stages });
                    chain_start = pipelines.len();
                }
            } else if CLOSERS.contains(&keyword) {
                self.take(keyword.len());
            } else if !(self.eat(";") || self.eat("|") || self.eat(")")) {
                if joint == Joint::Sequence {
                    chain_start = pipelines.len();
                }
                pipelines.push(Pipeline { joint, stages: self.stages()? });
                joint = Joint::Sequence;
            }
        }
    }

    fn stages(&mut self) -> Parsed<Vec<Node>> {
        let mut stages = vec![self.command()?];
        while !self.rest.starts_with("||") && (self.eat("|&") || self.eat("|")) {
            self.skip_lines()?;
            stages.push(self.command()?);
        }
        Ok(stages)
    }

    /// The list after a `(`, and its `)`.
    fn parenthesized(&mut self) -> Parsed<Script> {
        self.open_parens += 1;
        let script = self.list(&[])?;
        self.open_parens -= 1;
        self.eat(")");
        Ok(script)
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= MAX_NESTING {
            return Err(TooDeep);
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    fn peek(&self) -> Option<u8> {
        self.rest.bytes().next()
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    /// Reads up to the first byte that `stops`, which must hold for ASCII alone.
    fn take_until(&mut self, stops: impl Fn(u8) -> bool) -> &'a str {
        self.take(self.rest.bytes().position(stops).unwrap_or(self.rest.len()))
    }

    fn take_char(&mut self) -> &'a str {
        self.take(self.rest.chars().next().map_or(0, char::len_utf8))
    }

    fn eat(&mut self, expected: &str) -> bool {
        self.rest.strip_prefix(expected).map(|rest| self.rest = rest).is_some()
    }

    /// The next token, if it is short enough to be a reserved word.
    fn keyword(&self) -> &'a str {
        const LONGEST: usize = "function".len();
        let length =
            self.rest.bytes().take(LONGEST + 1).take_while(|byte| !ends_word(*byte)).count();
        if length > LONGEST { "" } else { &self.rest[..length] }
    }

    fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.skip_blanks();
        self.keyword() == keyword && self.eat(keyword)
    }

    /// Skips blanks, line continuations and a comment.
    fn skip_blanks(&mut self) {
        while self.eat(" ")
            || self.eat("\t")
            || self.eat("\\\n")
            || (!self.rest.starts_with("\r\n") && self.eat("\r"))
        {}
        if self.peek() == Some(b'#') {
            self.take_until(|byte| byte == b'\n');
        }
    }

    /// Skips blanks and line ends, reading the heredoc bodies that follow a line end.
    fn skip_lines(&mut self) -> Parsed<()> {
        loop {
            self.skip_blanks();
            let crlf = self.eat("\r\n");
            if !crlf && !self.eat("\n") {
                return Ok(());
            }
            self.heredoc_bodies(crlf)?;
        }
    }
}

/// Whether an unquoted byte ends a word. A carriage return does, so CRLF reads like LF.
fn ends_word(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n' | b';' | b'&' | b'|' | b'<' | b'>' | b'(' | b')')
}

fn background(chain: Vec<Pipeline>) -> Node {
    Kind::Background(Script(chain)).into()
}
