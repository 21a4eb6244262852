//! The shell line of a hook: the one that is installed, and any that runs the guard.

use magus_programs::{Field, Magus, Runs, Stream, handoffs, program_name};
use magus_request::Host;

/// How many wrappers and shells are seen through.
const MAX_WRAPPERS: usize = 8;

/// The line that runs `program` as the hook of `host`.
///
/// It succeeds where the program is missing, because Gemini CLI and Copilot CLI refuse every call
/// whose hook fails, and Copilot CLI also reads Claude Code's settings.
pub fn hook_line(host: Host, program: &str) -> String {
    let [bare, whatever_happens, if_present] = spellings(program, &[]);
    match host {
        // This is the one spelling that both sh and PowerShell read.
        Host::Copilot => whatever_happens,
        Host::Gemini if cfg!(windows) => whatever_happens,
        _ if cfg!(windows) => bare,
        // The guard comes last, because Cursor appends the event to the line as a heredoc.
        _ => if_present,
    }
}

fn spellings(program: &str, flags: &[Field]) -> [String; 3] {
    let words = [program, "guard"].into_iter().chain(flags.iter().map(Field::as_str));
    let (guard, program) = (shell_words::join(words), shell_words::quote(program));
    let if_present = format!("command -v {program} >/dev/null || exit 0; exec {guard}");
    [guard.clone(), format!("{guard}; exit 0"), if_present]
}

/// A hook's command that runs `magus guard`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct GuardCommand {
    /// The whole shell line.
    pub line: String,
    /// The word that names the guard's program, with `…` for what the shell fills in.
    pub program: String,
    /// Whether the line does nothing else, and is sure to hand over the event and the answer.
    pub is_plain: bool,
}

impl GuardCommand {
    /// Reads a shell line. It is `None` unless a command on it is `magus guard` as a hook.
    pub fn read(line: &str) -> Option<Self> {
        let argv = in_line(line, MAX_WRAPPERS)?;
        let (program, rest) = argv.split_first()?;
        let flags = rest.get(1..)?;
        let names_a_host = |name: &str| name.parse::<Host>().is_ok();
        let only_names_the_host = match flags {
            [] => true,
            [flag] => flag.strip_prefix("--host=").is_some_and(names_a_host),
            [flag, name] => flag == "--host" && names_a_host(name),
            _ => false,
        };
        let is_plain =
            only_names_the_host && spellings(program, flags).iter().any(|it| it == line.trim());
        Some(Self { line: line.into(), program: program.to_string(), is_plain })
    }
}

fn in_line(line: &str, wrappers: usize) -> Option<Vec<Field>> {
    let commands = magus_shell_parse::parse(line).ok()?.commands();
    commands.iter().find_map(|argv| in_argv(argv, wrappers))
}

fn in_argv(argv: &[Field], wrappers: usize) -> Option<Vec<Field>> {
    let (program, rest) = argv.split_first()?;
    let name = program_name(program)?;
    if let Some(magus) = Magus::read(name, rest) {
        return magus.after("guard")?.is_empty().then(|| argv.to_vec());
    }
    let wrappers = wrappers.checked_sub(1)?;
    handoffs(name, rest, &Stream::Unfed).find_map(|handoff| match handoff.runs {
        Runs::Argv(argv) => in_argv(&argv, wrappers),
        Runs::Shell(Stream::Text(line), _) => in_line(&line, wrappers),
        Runs::Shell(..) => None,
    })
}
