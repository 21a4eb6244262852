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

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use serde_json::{Value, from_value, json};

    use super::*;

    #[rstest]
    #[case(Some("cat"), Some("/a/.env"), "[r]: `cat` on /a/.env")]
    #[case(Some("git"), None, "[r]: `git`")]
    #[case(None, Some("/a\n\u{1b}[2J"), "[r]: /a\\n\\u{1b}[2J")]
    #[case(None, None, "[r]")]
    fn a_finding_shows_what_was_kept(
        #[case] program: Option<&str>,
        #[case] path: Option<&str>,
        #[case] shown: &str,
    ) {
        let noted = json!({"rule": "r", "decision": "deny", "program": program, "path": path});
        assert_eq!(finding(&from_value(noted).unwrap()), shown);
    }

    #[rstest]
    #[case(json!({}), "person")]
    #[case(json!({"host": "codex", "session": "s\r", "lease": "lexer"}), "codex, session s\\r, job lexer")]
    fn a_caller_shows_the_ids_that_it_has(#[case] mut entry: Value, #[case] shown: &str) {
        (entry["time"], entry["decision"]) = (0.into(), "pass".into());
        assert_eq!(caller(&from_value(entry).unwrap()), shown);
    }
}
