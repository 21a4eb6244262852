//! Words: quotes, escapes and expansions.

use std::mem;

use super::{Parsed, Parser, TooDeep, ends_word, name_length};
use crate::escapes::unescape;
use crate::syntax::{Operation, Parameter, Part, Substitution, Word};

/// Where text stands, which decides what ends it and what is special in it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Context {
    Word,
    /// Inside the parentheses of a pattern such as `@(a|b)`.
    Pattern,
    DoubleQuotes,
    /// All of the text, in which only `$`, `` ` `` and `\` are special.
    Heredoc,
    /// After the operator of a `${…}`.
    Operand {
        quoted: bool,
    },
}

impl Context {
    fn is_quoted(self) -> bool {
        matches!(self, Self::DoubleQuotes | Self::Heredoc | Self::Operand { quoted: true })
    }

    fn ends_at(self, byte: u8) -> bool {
        match self {
            Self::Word => ends_word(byte),
            Self::Pattern => matches!(byte, b'(' | b')' | b'\n'),
            Self::DoubleQuotes => byte == b'"',
            Self::Heredoc => false,
            Self::Operand { .. } => byte == b'}',
        }
    }

    /// Whether a backslash before `next` is an escape, and not itself.
    fn escapes(self, next: &str) -> bool {
        !self.is_quoted()
            || matches!(next, "$" | "`" | "\\")
            || (self != Self::Heredoc && next == "\"")
            || (self == Self::Operand { quoted: true } && next == "}")
    }
}

impl Word {
    fn push_text(&mut self, text: &str, quoted: bool) {
        match (self.0.last_mut(), quoted) {
            (Some(Part::Bare(last)), false) | (Some(Part::Quoted(last)), true) => {
                last.push_str(text);
            }
            (_, false) => self.push(Part::Bare(text.into())),
            (_, true) => self.push(Part::Quoted(text.into())),
        }
    }

    fn push(&mut self, part: Part) {
        if self.0.is_empty() {
            // Most words have one part, and a vector would make room for four.
            self.0.reserve_exact(1);
        }
        self.0.push(part);
    }
}

impl Parser<'_> {
    pub(super) fn word(&mut self) -> Parsed<Option<Word>> {
        self.parts(Context::Word).map(|word| (!word.0.is_empty()).then_some(word))
    }

    pub(super) fn parts(&mut self, context: Context) -> Parsed<Word> {
        let mut word = Word::default();
        self.extend(&mut word, context)?;
        Ok(word)
    }

    /// Parses text that bash cuts out before it reads it, such as a heredoc's body.
    pub(super) fn apart<T>(
        &mut self,
        text: &str,
        parse: impl FnOnce(&mut Parser) -> Parsed<T>,
    ) -> Parsed<T> {
        self.spend_lookahead(text.len())?;
        let mut inner = Parser { lookahead: self.lookahead, ..Parser::new(text, self.depth) };
        let parsed = inner.nested(|inner| parse(inner));
        self.lookahead = inner.lookahead;
        parsed
    }

    fn extend(&mut self, word: &mut Word, context: Context) -> Parsed<()> {
        let quoted = context.is_quoted();
        while let Some(byte) = self.peek() {
            match byte {
                b'<' | b'>' if !quoted && self.rest[1..].starts_with('(') => {
                    let reads = self.take(2) == "<(";
                    let style = if reads {
                        Substitution::ProcessOutput
                    } else {
                        Substitution::ProcessInput
                    };
                    word.push(self.substitution(style, true)?);
                }
                b'(' if matches!(context, Context::Word | Context::Pattern)
                    && !word.0.is_empty()
                    && !self.at_empty_parens() =>
                {
                    word.push_text(self.take(1), false);
                    self.nested(|parser| parser.extend(word, Context::Pattern))?;
                    word.push_text(if self.eat(")") { ")" } else { "" }, false);
                }
                _ if context.ends_at(byte) => break,
                b'\\' => self.escape(word, context),
                b'$' => self.dollar(word, context)?,
                b'`' => self.backticks(word, context)?,
                b'\'' if !quoted => {
                    self.take(1);
                    word.push_text(self.take_until(|byte| byte == b'\''), true);
                    self.eat("'");
                }
                b'"' if context != Context::Heredoc => self.double_quotes(word)?,
                _ => {
                    word.push_text(self.take_char(), quoted);
                    let special = |byte| context.ends_at(byte) || b"\\$`'\"<>".contains(&byte);
                    word.push_text(self.take_until(special), quoted);
                }
            }
        }
        Ok(())
    }

    fn double_quotes(&mut self, word: &mut Word) -> Parsed<()> {
        self.take(1);
        if self.eat("\"") {
            word.push_text("", true);
        } else {
            self.extend(word, Context::DoubleQuotes)?;
            self.eat("\"");
        }
        Ok(())
    }

    fn escape(&mut self, word: &mut Word, context: Context) {
        self.take(1);
        let next = self.take_char();
        if next == "\n" {
            return;
        }
        if next.is_empty() || !context.escapes(next) {
            word.push_text("\\", true);
        }
        word.push_text(next, true);
    }

    fn dollar(&mut self, word: &mut Word, context: Context) -> Parsed<()> {
        let quoted = context.is_quoted();
        self.take(1);
        while self.eat("\\\n") {}
        if self.eat("(") {
            let arithmetic = self.arithmetic()?.map(Part::Arithmetic);
            word.push(
                arithmetic.map_or_else(|| self.substitution(Substitution::Dollar, quoted), Ok)?,
            );
        } else if self.eat("{") {
            word.push(self.nested(|parser| parser.braced(quoted))?);
        } else if let Some(expression) = self.bracketed()? {
            word.push(Part::Arithmetic(expression));
        } else if !quoted && self.eat("'") {
            let raw = self.take(length_before(self.rest, b'\'').unwrap_or(self.rest.len()));
            word.push_text(&unescape(raw), true);
            self.eat("'");
        } else if !quoted && self.peek() == Some(b'"') {
            self.double_quotes(word)?;
        } else {
            match self.parameter_name(1) {
                "" => word.push_text("$", quoted),
                name => word.push(Part::Parameter(Box::new(Parameter {
                    name: name.into(),
                    subscript: None,
                    operation: Operation::Value,
                    operand: Word::default(),
                    quoted,
                }))),
            }
        }
        Ok(())
    }

    fn parameter_name(&mut self, most_digits: usize) -> &str {
        let length = match self.peek() {
            Some(b'@' | b'*' | b'#' | b'?' | b'-' | b'$' | b'!') => 1,
            Some(b'0'..=b'9') => {
                self.rest.bytes().take_while(u8::is_ascii_digit).take(most_digits).count()
            }
            _ => name_length(self.rest),
        };
        self.take(length)
    }

    /// What follows `${`.
    fn braced(&mut self, quoted: bool) -> Parsed<Part> {
        if self.rest.starts_with([' ', '\t', '\n', '|']) {
            // bash 5.3 runs `${ command; }`.
            let script = self.list(&["}"])?;
            self.eat("}");
            return Ok(Part::Substitution { style: Substitution::Dollar, script, quoted });
        }
        let name = self.parameter_name(usize::MAX).to_owned();
        let subscript = self.bracketed()?;
        let operation = if self.peek() == Some(b'}') || self.eat(":?") || self.eat("?") {
            Operation::Value
        } else if self.eat(":-") || self.eat(":=") {
            Operation::OrIfEmpty
        } else if self.eat("-") || self.eat("=") {
            Operation::OrIfUnset
        } else {
            Operation::Other
        };
        let operand = self.parts(Context::Operand { quoted })?;
        self.eat("}");
        Ok(Part::Parameter(Box::new(Parameter { name, subscript, operation, operand, quoted })))
    }

    fn substitution(&mut self, style: Substitution, quoted: bool) -> Parsed<Part> {
        // A line end inside the substitution does not start a heredoc announced outside it.
        let outer = mem::take(&mut self.heredocs);
        let script = self.nested(Self::parenthesized)?;
        let inner = mem::replace(&mut self.heredocs, outer);
        self.heredocs.extend(inner);
        Ok(Part::Substitution { style, script, quoted })
    }

    fn backticks(&mut self, word: &mut Word, context: Context) -> Parsed<()> {
        self.take(1);
        let Some(length) = length_before(self.rest, b'`') else {
            word.push_text("`", true);
            return Ok(());
        };
        let mut text = String::with_capacity(length);
        let mut chars = self.take(length).chars().peekable();
        let escapable =
            |c: &char| "$`\\".contains(*c) || (*c == '"' && context == Context::DoubleQuotes);
        while let Some(c) = chars.next() {
            text.push(if c == '\\' { chars.next_if(escapable).unwrap_or(c) } else { c });
        }
        self.take(1);
        let script = self.apart(&text, |it| it.list(&[]))?;
        word.push(Part::Substitution {
            style: Substitution::Backtick,
            script,
            quoted: context.is_quoted(),
        });
        Ok(())
    }

    /// After one `(`: the expression, if this is `(( … ))` and not a subshell in a subshell.
    pub(super) fn arithmetic(&mut self) -> Parsed<Option<Word>> {
        let Some(inside) = self.rest.strip_prefix('(') else { return Ok(None) };
        let Some(length) = self.distance_to_closer(inside, b'(', b')')? else { return Ok(None) };
        let Some(rest) = inside[length..].strip_prefix("))") else { return Ok(None) };
        self.rest = rest;
        self.apart(&inside[..length], |it| it.parts(Context::Heredoc)).map(Some)
    }

    /// The expression of a `[ … ]` that starts here.
    fn bracketed(&mut self) -> Parsed<Option<Word>> {
        let Some(inside) = self.rest.strip_prefix('[') else { return Ok(None) };
        let Some(length) = self.distance_to_closer(inside, b'[', b']')? else { return Ok(None) };
        self.rest = &inside[length + 1..];
        self.apart(&inside[..length], |it| it.parts(Context::Heredoc)).map(Some)
    }

    /// How far into `text` the `closer` of an `opener` just before it lies.
    pub(super) fn distance_to_closer(
        &mut self,
        text: &str,
        opener: u8,
        closer: u8,
    ) -> Parsed<Option<usize>> {
        let (mut open, mut quote, mut escaped) = (1_usize, None, false);
        let found = text.bytes().position(|byte| {
            match (byte, quote) {
                _ if escaped => escaped = false,
                (b'\\', None | Some(b'"')) => escaped = true,
                (_, Some(mark)) if byte == mark => quote = None,
                (b'\'' | b'"', None) => quote = Some(byte),
                (_, None) => {
                    open = open + usize::from(byte == opener) - usize::from(byte == closer);
                }
                _ => {}
            }
            open == 0
        });
        self.spend_lookahead(found.unwrap_or(text.len()))?;
        Ok(found)
    }

    /// Only text that is nested, or left open, many times over can use the allowance up.
    fn spend_lookahead(&mut self, bytes: usize) -> Parsed<()> {
        self.lookahead = self.lookahead.checked_sub(bytes).ok_or(TooDeep)?;
        Ok(())
    }
}

/// The length of `text` before its first `mark` that no backslash escapes.
fn length_before(text: &str, mark: u8) -> Option<usize> {
    let mut escaped = false;
    text.bytes().position(|byte| {
        let found = byte == mark && !escaped;
        escaped = byte == b'\\' && !escaped;
        found
    })
}
