//! The body of an `*** Update File` section.

use std::iter::Peekable;
use std::mem;
use std::str::Lines;

use magus_request::Replacement;

use crate::Marker;

/// Reads the section that `header` opens: where the file moves, and one replacement per hunk.
pub fn read<'a>(
    header: &str,
    lines: &mut Peekable<Lines<'a>>,
) -> (Option<&'a str>, Vec<Replacement>) {
    let (mut target, mut edits, mut hunk) = (None, Vec::new(), Hunk::default());
    // A leading space marks a kept line, whatever that line says, unless markers are indented too.
    let space_keeps = !header.starts_with(' ');
    while let Some(&line) = lines.peek() {
        match Marker::of(line).filter(|_| !(space_keeps && line.starts_with(' '))) {
            Some(Marker::MoveTo(path)) => target = target.or(Some(path)),
            Some(Marker::EndOfFile) => edits.extend(mem::take(&mut hunk).finish()),
            Some(_) => break,
            None if line.starts_with("@@") => edits.extend(mem::take(&mut hunk).finish()),
            None => hunk.push(line),
        }
        lines.next();
    }
    edits.extend(hunk.finish());
    (target, edits)
}

/// The text that a hunk finds and the text that it leaves.
#[derive(Default)]
struct Hunk {
    old: String,
    new: String,
}

impl Hunk {
    fn push(&mut self, line: &str) {
        let (sign, text) = line.split_at_checked(1).unwrap_or((line, ""));
        if matches!(sign, "-" | " " | "") {
            self.old.extend([text, "\n"]);
        }
        if matches!(sign, "+" | " " | "") {
            self.new.extend([text, "\n"]);
        }
    }

    fn finish(mut self) -> Option<Replacement> {
        // Line ends that both sides share are dropped, since a file may lack its last one.
        while self.old.ends_with('\n') && self.new.ends_with('\n') {
            self.old.pop();
            self.new.pop();
        }
        (self.old != self.new).then_some(Replacement { old: self.old, new: self.new, all: false })
    }
}
