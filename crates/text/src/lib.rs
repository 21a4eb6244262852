//! Makes text from a call safe and short enough to show, and holds the styles that every command
//! shares.

use std::borrow::Cow;
use std::time::Duration;

/// The most characters that [`excerpt`] keeps.
const EXCERPT_CHARS: usize = 100;

/// Terminal styles. Write them through `anstream`, which drops them for a pipe or `NO_COLOR`.
pub mod style {
    use anstyle::{AnsiColor, Style};

    /// A deny or a fault.
    pub const BAD: Style = AnsiColor::Red.on_default().bold();
    /// Advice or a warning.
    pub const WARN: Style = AnsiColor::Yellow.on_default().bold();
    /// A pass or a success.
    pub const GOOD: Style = AnsiColor::Green.on_default();
    /// A heading or a name.
    pub const STRONG: Style = Style::new().bold();
    /// Detail that a reader may skip.
    pub const FAINT: Style = Style::new().dimmed();
}

/// Whether a character can move a terminal's cursor, end a line or reorder the text around it.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` on one line, with each unprintable character spelled as an escape.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unprintable(c) {
            escaped.extend(c.escape_default());
        } else {
            escaped.push(c);
        }
    }
    Cow::Owned(escaped)
}

/// The start of `text`, made [`printable`], with `…` where the rest was cut.
pub fn excerpt(text: &str) -> Cow<'_, str> {
    match text.char_indices().nth(EXCERPT_CHARS) {
        Some((cut, _)) => Cow::Owned(format!("{}…", printable(&text[..cut]))),
        None => printable(text),
    }
}

/// An [`excerpt`] of `text` between backticks.
pub fn code(text: impl AsRef<str>) -> String {
    format!("`{}`", excerpt(text.as_ref()))
}

/// A length of time in its largest whole unit, such as `45s`, `12m`, `3h` or `2d`.
pub fn age(elapsed: Duration) -> String {
    match elapsed.as_secs() {
        seconds @ ..60 => format!("{seconds}s"),
        seconds @ ..3_600 => format!("{}m", seconds / 60),
        seconds @ ..86_400 => format!("{}h", seconds / 3_600),
        seconds => format!("{}d", seconds / 86_400),
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("plain é", "plain é")]
    #[case("a\nb", "a\\nb")]
    #[case("\u{1b}[2J", "\\u{1b}[2J")]
    #[case("a\u{202e}b", "a\\u{202e}b")]
    fn control_characters_are_escaped(#[case] text: &str, #[case] shown: &str) {
        assert_eq!(printable(text), shown);
    }

    #[test]
    fn long_text_is_cut_at_a_character() {
        assert_eq!(code("é".repeat(500)), format!("`{}…`", "é".repeat(EXCERPT_CHARS)));
    }

    #[rstest]
    #[case(59, "59s")]
    #[case(60, "1m")]
    #[case(7_300, "2h")]
    #[case(90_000, "1d")]
    fn an_age_has_one_unit(#[case] seconds: u64, #[case] shown: &str) {
        assert_eq!(age(Duration::from_secs(seconds)), shown);
    }
}
