//! Backslash escapes as `$'…'` and `printf` read them.

use std::iter::Peekable;
use std::str::Chars;

/// Decodes the escapes of `$'…'`. The text ends at an escaped NUL, as it does in bash.
pub fn unescape(text: &str) -> String {
    let mut decoded = String::with_capacity(text.len());
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        if c != '\\' {
            decoded.push(c);
            continue;
        }
        let code = match chars.peek() {
            Some('0'..='7') => number(&mut chars, 8, 3).map(|code| code & 0xff),
            _ => match chars.next() {
                Some('x') => number(&mut chars, 16, 2),
                Some('u') => number(&mut chars, 16, 4),
                Some('U') => number(&mut chars, 16, 8),
                Some('c') => chars.next().map(|control| u32::from(control) & 0x1f),
                Some(letter) => Some(named(letter).map_or_else(
                    || {
                        decoded.push('\\');
                        u32::from(letter)
                    },
                    u32::from,
                )),
                None => None,
            },
        };
        match code {
            Some(0) => break,
            Some(code) => decoded.push(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER)),
            None => decoded.push('\\'),
        }
    }
    decoded
}

fn named(letter: char) -> Option<char> {
    Some(match letter {
        'a' => '\x07',
        'b' => '\x08',
        'e' | 'E' => '\x1b',
        'f' => '\x0c',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'v' => '\x0b',
        '\\' | '\'' | '"' | '?' => letter,
        _ => return None,
    })
}

fn number(chars: &mut Peekable<Chars>, radix: u32, most_digits: usize) -> Option<u32> {
    std::iter::from_fn(|| chars.next_if(|c| c.is_digit(radix))?.to_digit(radix))
        .take(most_digits)
        .reduce(|number, digit| number * radix + digit)
}
