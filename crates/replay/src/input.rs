//! A file of past calls, read a line at a time.

use std::io::{self, BufRead, Read as _};

use magus_hosts::{Event, MAX_EVENT_BYTES, RecordError, Transcript};

/// Why a line gave no calls.
#[derive(Debug, thiserror::Error)]
pub enum Unreadable {
    #[error("it is over {} MiB", MAX_EVENT_BYTES >> 20)]
    TooLong,
    #[error("it holds NUL bytes, as UTF-16 and compressed files do; replay reads UTF-8")]
    NotText,
    #[error(transparent)]
    Record(RecordError),
}

/// A line's length and the calls in it.
pub struct Line {
    pub bytes: usize,
    pub calls: Result<Vec<Event>, Unreadable>,
}

/// The lines of a file. It holds one line at a time, and never an overlong one.
pub struct Lines<R> {
    reader: R,
    line: Vec<u8>,
    transcript: Transcript,
}

impl<R: BufRead> Lines<R> {
    pub fn new(reader: R) -> Self {
        Self { reader, line: Vec::new(), transcript: Transcript::default() }
    }

    fn read(&mut self) -> io::Result<Option<Line>> {
        self.line.clear();
        let mut bounded = self.reader.by_ref().take(MAX_EVENT_BYTES as u64 + 1);
        let bytes = bounded.read_until(b'\n', &mut self.line)?;
        if bytes == 0 {
            return Ok(None);
        }
        if bytes > MAX_EVENT_BYTES && !self.line.ends_with(b"\n") {
            self.reader.skip_until(b'\n')?;
            return Ok(Some(Line { bytes, calls: Err(Unreadable::TooLong) }));
        }
        let calls = self.transcript.calls(&self.line).map_err(|error| {
            if self.line.contains(&0) { Unreadable::NotText } else { Unreadable::Record(error) }
        });
        Ok(Some(Line { bytes, calls }))
    }
}

impl<R: BufRead> Iterator for Lines<R> {
    type Item = io::Result<Line>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    const CALL: &str = r#"{"command":"ls"}"#;

    #[rstest]
    #[case::saved_on_windows(format!("\u{feff}{CALL}\r\n\r\n{CALL}"), &["1", "0", "1"])]
    #[case::cut_short(format!("{{\"comm\n{CALL}\n"), &["it is not a JSON object", "1"])]
    #[case::overlong(format!("{}\n{CALL}", "x".repeat(17 << 20)), &["it is over 16 MiB", "1"])]
    #[case::utf16("{\0\"\0".into(), &["it holds NUL bytes"])]
    fn a_bad_line_costs_only_itself(#[case] text: String, #[case] expected: &[&str]) {
        let lines: Vec<_> = Lines::new(text.as_bytes())
            .map(|line| {
                line.unwrap().calls.map_or_else(|why| why.to_string(), |it| it.len().to_string())
            })
            .collect();
        assert_eq!(lines.len(), expected.len());
        assert!(lines.iter().zip(expected).all(|(line, it)| line.starts_with(it)), "{lines:?}");
    }
}
