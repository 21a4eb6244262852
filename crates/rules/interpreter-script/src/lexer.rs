//! Tells a script's code from its strings and comments, and no more.

use magus_programs::{Language, is_one_of};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Token<'s> {
    Word(&'s str),
    /// A string literal, without its quotes.
    Text(&'s str),
    /// perl's `s///`.
    Substitution,
    /// Any other character, a line end included.
    Mark(char),
}

pub fn tokens(text: &str, language: Language) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let previous = tokens.last().copied().unwrap_or(Token::Mark('\n'));
        let (token, after) = match comment_end(rest, previous, language) {
            Some(after) => (None, after),
            None => token(rest, first, previous, language),
        };
        tokens.extend(token);
        rest = after;
    }
    tokens
}

/// What follows the comment that `text` starts with, if it starts with one.
fn comment_end<'s>(text: &'s str, previous: Token, language: Language) -> Option<&'s str> {
    let starts_line = previous == Token::Mark('\n');
    let closer = match (language, text.as_bytes()) {
        (Language::Node, [b'/', b'*', ..]) => "*/",
        (Language::Perl, [b'=', b'a'..=b'z', ..]) if starts_line => "\n=cut",
        (Language::Ruby, _) if starts_line && text.starts_with("=begin") => "\n=end",
        (Language::Node, [b'#', ..]) if !text.starts_with("#!") => return None,
        (Language::Perl, [b'#', ..]) if previous == Token::Mark('$') => return None,
        (Language::Node, [b'/', b'/', ..]) | (_, [b'#', ..]) => {
            return Some(&text[text.find('\n').unwrap_or(text.len())..]);
        }
        _ => return None,
    };
    Some(text[2..].split_once(closer).map_or("", |(_, after)| after))
}

fn token<'s>(
    text: &'s str,
    first: char,
    previous: Token,
    language: Language,
) -> (Option<Token<'s>>, &'s str) {
    let after_first = &text[first.len_utf8()..];
    let is_of_word = |c: char| c.is_alphanumeric() || c == '_';
    match first {
        // perl and ruby have variables such as `$/` and `$'`.
        '"' | '\'' | '`' | '/' if previous == Token::Mark('$') => {
            (Some(Token::Word("")), after_first)
        }
        '"' | '\'' | '`' => {
            let is_triple =
                language == Language::Python && text.bytes().take(3).eq([first as u8; 3]);
            let (quote, body) = text.split_at(if is_triple { 3 } else { 1 });
            let spans_lines =
                is_triple || first == '`' || matches!(language, Language::Perl | Language::Ruby);
            let (content, after) = closed_by(body, quote, spans_lines);
            (Some(Token::Text(content)), after)
        }
        '/' if language != Language::Python && expects_operand(previous) => {
            (Some(Token::Word("")), pattern_end(after_first))
        }
        _ if is_of_word(first) => {
            let (word, after) = text.split_at(text.find(|c| !is_of_word(c)).unwrap_or(text.len()));
            let is_operator = language == Language::Perl
                && word == "s"
                && !matches!(previous, Token::Mark('$' | '@' | '%' | '&' | '-' | '>'));
            match after.chars().next().filter(|_| is_operator) {
                Some('{' | '(' | '[' | '<') => (Some(Token::Substitution), after),
                Some('/' | '#' | '|' | '!' | '~' | ':' | '@' | '%' | ',') => {
                    let (delimiter, pattern) = after.split_at(1);
                    let replacement = closed_by(pattern, delimiter, true).1;
                    (Some(Token::Substitution), closed_by(replacement, delimiter, true).1)
                }
                _ => (Some(Token::Word(word)), after),
            }
        }
        _ => ((first == '\n' || !first.is_whitespace()).then_some(Token::Mark(first)), after_first),
    }
}

/// Whether a `/` after this token starts a pattern, and is no division.
fn expects_operand(previous: Token) -> bool {
    match previous {
        Token::Mark(mark) => !")]}<".contains(mark),
        Token::Word(word) => {
            is_one_of(word, "if unless while when and or not return split grep m qr")
        }
        Token::Text(_) | Token::Substitution => false,
    }
}

/// What follows a `/…/` pattern, given the text after its first `/`. A class may hold a bare `/`.
fn pattern_end(text: &str) -> &str {
    let mut in_class = false;
    let mut characters = text.char_indices();
    while let Some((at, character)) = characters.next() {
        match character {
            '/' if !in_class => return &text[at + 1..],
            '\n' => return &text[at..],
            '[' | ']' => in_class = character == '[',
            '\\' => _ = characters.next(),
            _ => {}
        }
    }
    ""
}

/// The text before an unescaped `closer`, and the text after it.
fn closed_by<'s>(text: &'s str, closer: &str, spans_lines: bool) -> (&'s str, &'s str) {
    let mut characters = text.char_indices();
    while let Some((at, character)) = characters.next() {
        if let Some(after) = text[at..].strip_prefix(closer) {
            return (&text[..at], after);
        } else if character == '\n' && !spans_lines {
            return text.split_at(at);
        } else if character == '\\' {
            characters.next();
        }
    }
    (text, "")
}
