//! What the user is told.

use std::io::{self, Write};

use magus_request::Host;
use magus_text::style::{BAD, FAINT, GOOD, STRONG, WARN};
use magus_text::{code, printable};
use similar::TextDiff;

use crate::plan::Change;
use crate::{Machine, Scope};

/// What a person must still do before `host` calls a hook that was just wired.
pub const fn left_to_do(host: Host, scope: Scope) -> &'static str {
    match (host, scope) {
        (Host::Codex, Scope::Project) => {
            "Trust this project, then approve the hook in /hooks. Codex skips it silently until then."
        }
        (Host::Codex, Scope::User) => {
            "Approve the hook in /hooks. Codex skips it silently until then."
        }
        (Host::Gemini, Scope::Project) => {
            "Trust this folder, and start Gemini CLI in it: from a subdirectory only --user wiring runs."
        }
        (Host::OpenCode, _) | (_, Scope::User) => "Start a new session.",
        (_, Scope::Project) => "Start a new session, and trust this folder if you are asked.",
    }
}

pub fn installed(
    changes: &[Change],
    scope: Scope,
    program: &str,
    machine: &Machine,
    out: &mut dyn Write,
) -> io::Result<()> {
    for change in changes {
        let host = change.file.host;
        row(
            change,
            if change.changes_anything() { "wired" } else { "already wired" },
            machine,
            out,
        )?;
        if change.changes_anything() {
            writeln!(out, "  {}", left_to_do(host, scope))?;
        }
        let wiring = change.wiring();
        if let Some(setting) = wiring.switched_off_by {
            writeln!(out, "  {WARN}`{setting}` in this file turns the hook off.{WARN:#}")?;
        }
        if let Some(syntax) = wiring.loose_syntax {
            writeln!(
                out,
                "  {WARN}This file has {syntax}, for which {host} may ignore it. Take that out.{WARN:#}"
            )?;
        }
    }
    writeln!(out)?;
    if program != "magus" {
        writeln!(
            out,
            "`magus` on PATH is not this program, so the hook runs {}.",
            printable(program)
        )?;
        if scope == Scope::Project {
            writeln!(
                out,
                "To share the hook with a team, put this program on PATH and install again."
            )?;
        }
    }
    writeln!(out, "Check it with {}.", code("magus guard doctor"))
}

pub fn uninstalled(
    changes: &[Change],
    scope: Scope,
    machine: &Machine,
    out: &mut dyn Write,
) -> io::Result<()> {
    for change in changes {
        let remains = change.wiring().runs_guard();
        row(change, if remains { "still wired" } else { "unwired" }, machine, out)?;
        if remains {
            writeln!(
                out,
                "  {WARN}A hook of your own making runs the guard here. Remove it by hand.{WARN:#}"
            )?;
        }
    }
    match (changes, scope) {
        ([], Scope::Project) => {
            writeln!(out, "Nothing to unwire in this project. --user looks in your own settings.")
        }
        ([], Scope::User) => writeln!(out, "Nothing to unwire in your own settings."),
        _ => Ok(()),
    }
}

fn row(change: &Change, state: &str, machine: &Machine, out: &mut dyn Write) -> io::Result<()> {
    let (host, path) = (change.file.host, machine.show(&change.file.path));
    writeln!(out, "{STRONG}{host}{STRONG:#}: {state}, {FAINT}{path}{FAINT:#}")
}

/// Prints the change as a unified diff.
pub fn diff(change: &Change, machine: &Machine, out: &mut dyn Write) -> io::Result<()> {
    if !change.changes_anything() {
        return row(change, "no change", machine, out);
    }
    let path = machine.show(&change.file.path);
    let name = |text: &Option<String>| if text.is_some() { path.as_str() } else { "/dev/null" };
    let [before, after] =
        [&change.before, &change.after].map(|it| it.as_deref().unwrap_or_default());
    let diff = TextDiff::from_lines(before, after);
    let text = diff.unified_diff().header(name(&change.before), name(&change.after)).to_string();
    text.lines().try_for_each(|line| {
        let style = match line.chars().next() {
            Some('+') => GOOD,
            Some('-') => BAD,
            _ => FAINT,
        };
        let line = line.split('\t').map(printable).collect::<Vec<_>>().join("\t");
        writeln!(out, "{style}{line}{style:#}")
    })
}
