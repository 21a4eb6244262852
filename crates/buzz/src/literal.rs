//! The values that string and number tokens spell.

/// The text of a string token, which still has its quotes.
pub(crate) fn string(token: &str) -> String {
    let [quote, body @ .., _] = token.as_bytes() else { return String::new() };
    let mut rest = body;
    let mut text = Vec::with_capacity(body.len());
    while let [first, ..] = *rest {
        let (byte, length) = match *rest {
            [b'\r', b'\n', ..] => (b'\n', 2),
            [b'\\', brace @ (b'{' | b'}'), ..] => (brace, 2),
            [b'\\', ref escaped @ ..] if *quote == b'"' => escape(escaped).unwrap_or((first, 1)),
            _ => (first, 1),
        };
        text.push(byte);
        rest = &rest[length..];
    }
    String::from_utf8_lossy(&text).into_owned()
}

/// The byte that a backslash before `escaped` stands for, and the length of the whole escape.
fn escape(escaped: &[u8]) -> Option<(u8, usize)> {
    Some(match *escaped.first()? {
        b'n' => (b'\n', 2),
        b't' => (b'\t', 2),
        b'r' => (b'\r', 2),
        itself @ (b'"' | b'\\') => (itself, 2),
        b'0'..=b'9' => (str::from_utf8(escaped.get(..3)?).ok()?.parse().ok()?, 4),
        _ => return None,
    })
}

/// The value of a number token.
pub(crate) fn number(token: &str) -> Option<f64> {
    let digits = token.replace('_', "");
    match digits.split_at_checked(2) {
        Some(("0x", hex)) => u32::from_str_radix(hex, 16).ok().map(f64::from),
        Some(("0b", binary)) => u32::from_str_radix(binary, 2).ok().map(f64::from),
        _ => digits.parse().ok(),
    }
}
