//! The parts of an entry, in words.

use std::time::SystemTime;

use magus_text::{age, code, excerpt, printable};
use magus_trail::{Entry, Noted};

/// Who called, such as `codex, session s1, subagent a1, job lexer`.
pub fn caller(entry: &Entry) -> String {
    let ids = [("session", &entry.session), ("subagent", &entry.agent), ("job", &entry.lease)];
    let ids =
        ids.into_iter().filter_map(|(kind, id)| Some(format!("{kind} {}", excerpt(id.as_ref()?))));
    [host(entry).to_owned()].into_iter().chain(ids).collect::<Vec<_>>().join(", ")
}

pub fn host(entry: &Entry) -> &'static str {
    entry.host.map_or("person", |host| host.name())
}

/// How long ago the call was judged, such as `5m ago`.
pub fn when(entry: &Entry, now: SystemTime) -> String {
    format!("{} ago", age(now.duration_since(entry.at()).unwrap_or_default()))
}

/// A rule and what it judged, such as ``[secret-read]: `cat` on .env``.
pub fn finding(Noted { rule, subject, .. }: &Noted) -> String {
    let rule = excerpt(rule);
    match (
        subject.program.as_ref().map(code),
        subject.path.as_ref().map(|it| printable(it.as_str())),
    ) {
        (Some(program), Some(path)) => format!("[{rule}]: {program} on {path}"),
        (Some(program), None) => format!("[{rule}]: {program}"),
        (None, Some(path)) => format!("[{rule}]: {path}"),
        (None, None) => format!("[{rule}]"),
    }
}
