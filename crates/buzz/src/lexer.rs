//! Text to tokens. An interpolation comes out as a pair of brackets, so nothing here recurses.

use memchr::{memchr, memchr3, memmem};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// An identifier or a keyword.
    Word,
    /// `@"any text"`.
    QuotedWord,
    Number,
    /// A string with no interpolation.
    Str,
    /// `(`, `[`, `{`, or the quote of a string up to its first interpolation.
    Open(u8),
    /// The partner of the [`Kind::Open`] that holds the same byte.
    Close(u8),
    Punct(u8),
    /// A character, a pattern, or the text between two interpolations.
    Opaque,
    /// A string or a comment that the text ends in.
    Unterminated,
    End,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Token {
    pub kind: Kind,
    pub start: usize,
    pub end: usize,
}

impl Token {
    pub fn is_identifier(self) -> bool {
        matches!(self.kind, Kind::Word | Kind::QuotedWord)
    }
}

/// A string whose interpolation is being read.
struct Interpolation {
    quote: u8,
    open_braces: usize,
}

/// The ASCII bytes of identifiers and numbers.
const IN_WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0_u8;
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

/// A position in the text, with one token of look-ahead.
pub(crate) struct Lexer<'s> {
    source: &'s str,
    interpolations: Vec<Interpolation>,
    /// The token that [`Lexer::bump`] returns next.
    pub ahead: Token,
}

impl<'s> Lexer<'s> {
    pub fn new(source: &'s str, offset: usize) -> Self {
        let ahead = Token { kind: Kind::End, start: offset, end: offset };
        let mut lexer = Self { source, interpolations: Vec::new(), ahead };
        lexer.jump(offset);
        lexer
    }

    #[inline]
    pub fn bump(&mut self) -> Token {
        let token = self.ahead;
        self.jump(token.end);
        token
    }

    pub fn eat(&mut self, kind: Kind) -> bool {
        let found = self.ahead.kind == kind;
        if found {
            self.bump();
        }
        found
    }

    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.text(self.ahead) == keyword && self.eat(Kind::Word)
    }

    pub fn text(&self, token: Token) -> &'s str {
        self.source.get(token.start..token.end).unwrap_or_default()
    }

    /// The name that an identifier spells.
    pub fn identifier(&self, token: Token) -> &'s str {
        let text = self.text(token);
        text.strip_prefix("@\"").and_then(|rest| rest.strip_suffix('"')).unwrap_or(text)
    }

    /// Takes the `\name` or `.name` that continues a dotted name.
    #[inline]
    pub fn segment(&mut self) -> Option<(u8, Token)> {
        let Kind::Punct(separator @ (b'\\' | b'.')) = self.ahead.kind else { return None };
        self.bump();
        self.ahead.is_identifier().then(|| (separator, self.bump()))
    }

    /// Makes the first token from `offset` on the one ahead.
    #[inline]
    pub fn jump(&mut self, offset: usize) {
        let bytes = self.source.as_bytes();
        let mut start = offset;
        let (kind, end) = loop {
            let Some(&byte) = bytes.get(start) else { break (Kind::End, start) };
            let next = start + 1;
            if IN_WORD[usize::from(byte)] {
                break if byte.is_ascii_digit() {
                    (Kind::Number, self.number_end(next))
                } else {
                    (Kind::Word, self.word_end(next))
                };
            }
            break match byte {
                ..=b' ' => {
                    start = next;
                    continue;
                }
                0x80.. => match self.blank_end(start) {
                    Some(end) => {
                        start = end;
                        continue;
                    }
                    None => (Kind::Word, self.word_end(start)),
                },
                b'/' if matches!(bytes.get(next), Some(b'/' | b'*')) => {
                    let Some(end) = self.comment_end(start) else { break self.unterminated() };
                    start = end;
                    continue;
                }
                b'(' | b'[' => (Kind::Open(byte), next),
                b')' => (Kind::Close(b'('), next),
                b']' => (Kind::Close(b'['), next),
                b'{' => self.open_brace(next),
                b'}' => self.close_brace(next),
                b'"' | b'`' => self.string(byte, next),
                b'@' if bytes.get(next) == Some(&b'"') => self.quoted(Kind::QuotedWord, next + 1),
                b'$' if bytes.get(next) == Some(&b'"') => self.quoted(Kind::Opaque, next + 1),
                b'\'' => self.character(next),
                _ => (Kind::Punct(byte), next),
            };
        };
        self.ahead = Token { kind, start, end };
    }

    #[inline]
    fn word_end(&self, mut at: usize) -> usize {
        while let Some(&byte) = self.source.as_bytes().get(at)
            && (IN_WORD[usize::from(byte)] || !byte.is_ascii() && self.blank_end(at).is_none())
        {
            at += 1;
        }
        at
    }

    /// The end of a character that shows as nothing, such as the no-break space of pasted text.
    #[cold]
    fn blank_end(&self, at: usize) -> Option<usize> {
        let next = self.source.get(at..)?.chars().next()?;
        (next.is_whitespace() || matches!(next, '\u{200b}' | '\u{feff}'))
            .then(|| at + next.len_utf8())
    }

    fn number_end(&self, at: usize) -> usize {
        let end = self.word_end(at);
        match self.source.as_bytes()[end..] {
            [b'.', b'0'..=b'9', ..] => self.word_end(end + 1),
            _ => end,
        }
    }

    fn comment_end(&self, start: usize) -> Option<usize> {
        let (opener, body) = self.source.as_bytes()[start..].split_at(2);
        let length = match opener {
            b"//" => memchr(b'\n', body).unwrap_or(body.len()),
            _ => memmem::find(body, b"*/")? + 2,
        };
        Some(start + 2 + length)
    }

    fn character(&self, at: usize) -> (Kind, usize) {
        match self.source.as_bytes()[at..] {
            [b'\\', _, b'\'', ..] => (Kind::Opaque, at + 3),
            [_, b'\'', ..] => (Kind::Opaque, at + 2),
            _ => (Kind::Opaque, at),
        }
    }

    fn open_brace(&mut self, end: usize) -> (Kind, usize) {
        if let Some(interpolation) = self.interpolations.last_mut() {
            interpolation.open_braces += 1;
        }
        (Kind::Open(b'{'), end)
    }

    fn close_brace(&mut self, end: usize) -> (Kind, usize) {
        if let Some(Interpolation { quote, .. }) =
            self.interpolations.pop_if(|it| it.open_braces == 0)
        {
            return match self.string(quote, end) {
                (Kind::Str, end) => (Kind::Close(quote), end),
                (Kind::Open(_), end) => (Kind::Opaque, end),
                unterminated => unterminated,
            };
        }
        if let Some(interpolation) = self.interpolations.last_mut() {
            interpolation.open_braces -= 1;
        }
        (Kind::Close(b'{'), end)
    }

    /// Reads a string's text up to its closing quote or its next interpolation.
    fn string(&mut self, quote: u8, at: usize) -> (Kind, usize) {
        match self.unescaped(quote, b'{', at) {
            Some((b'{', end)) => {
                self.interpolations.push(Interpolation { quote, open_braces: 0 });
                (Kind::Open(quote), end)
            }
            Some((_, end)) => (Kind::Str, end),
            None => self.unterminated(),
        }
    }

    /// Reads double-quoted text that does not interpolate.
    fn quoted(&self, kind: Kind, at: usize) -> (Kind, usize) {
        self.unescaped(b'"', b'"', at).map_or_else(|| self.unterminated(), |(_, end)| (kind, end))
    }

    /// The first `quote` or `stop` that no backslash escapes, and the offset after it.
    fn unescaped(&self, quote: u8, stop: u8, mut at: usize) -> Option<(u8, usize)> {
        let bytes = self.source.as_bytes();
        loop {
            at += memchr3(quote, stop, b'\\', bytes.get(at..)?)? + 1;
            match bytes[at - 1] {
                b'\\' if quote == b'"' || bytes.get(at) == Some(&b'{') => at += 1,
                b'\\' => {}
                found => return Some((found, at)),
            }
        }
    }

    fn unterminated(&self) -> (Kind, usize) {
        (Kind::Unterminated, self.source.len())
    }
}
