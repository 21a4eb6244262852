//! Reads the `apply_patch` format of Codex, OpenCode and Copilot as the file changes it asks for.
//!
//! The reader is at least as lenient as theirs, so that no spelling hides a path. It needs no
//! begin or end marker and skips what it does not know, such as a heredoc around the patch.
//!
//! ```
//! use magus_request::{Change, FileChange};
//!
//! let changes = magus_patch::parse("*** Begin Patch\n*** Delete File: old.rs\n*** End Patch");
//! assert_eq!(changes, [FileChange { path: "old.rs".into(), change: Change::Remove }]);
//! ```

mod update;

use std::iter::Peekable;
use std::str::Lines;

use magus_request::{Change, FileChange};

/// The changes that a patch asks for, in order. Text that is not a patch asks for none.
///
/// A move is two changes: the removal of its source, then [`Change::MoveFrom`] at its target.
pub fn parse(text: &str) -> Vec<FileChange> {
    let mut lines = text.trim_start_matches('\u{feff}').lines().peekable();
    let mut changes = Vec::new();
    while let Some(line) = lines.next() {
        match Marker::of(line) {
            Some(Marker::Add(path)) => changes.push(at(path, Change::Replace(added(&mut lines)))),
            Some(Marker::Delete(path)) => changes.push(at(path, Change::Remove)),
            Some(Marker::Update(path)) => {
                let (target, edits) = update::read(line, &mut lines);
                match target {
                    Some(target) => changes.extend([
                        at(path, Change::Remove),
                        at(target, Change::MoveFrom { source: path.into(), edits }),
                    ]),
                    None => changes.push(at(path, Change::Edit(edits))),
                }
            }
            _ => {}
        }
    }
    changes
}

/// A line that starts with `***`.
#[derive(Clone, Copy)]
enum Marker<'a> {
    Add(&'a str),
    Delete(&'a str),
    Update(&'a str),
    MoveTo(&'a str),
    EndOfFile,
    EndPatch,
}

impl<'a> Marker<'a> {
    fn of(line: &'a str) -> Option<Self> {
        let marker = line.trim().strip_prefix("***")?.trim_start();
        let (name, path) = marker.split_once(':').unwrap_or((marker, ""));
        match (name, path.trim_start()) {
            ("End of File", _) => Some(Self::EndOfFile),
            ("End Patch", _) => Some(Self::EndPatch),
            (_, "") => None,
            ("Add File", path) => Some(Self::Add(path)),
            ("Delete File", path) => Some(Self::Delete(path)),
            ("Update File", path) => Some(Self::Update(path)),
            ("Move to", path) => Some(Self::MoveTo(path)),
            _ => None,
        }
    }
}

/// The content of an added file: its `+` lines, up to the next marker.
fn added(lines: &mut Peekable<Lines>) -> String {
    let mut content = String::new();
    while let Some(line) = lines.next_if(|line| Marker::of(line).is_none()) {
        if let Some(text) = line.strip_prefix('+') {
            content.extend([text, "\n"]);
        }
    }
    content
}

fn at(path: &str, change: Change) -> FileChange {
    FileChange { path: path.into(), change }
}

#[cfg(test)]
mod tests;
