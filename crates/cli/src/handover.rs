//! Hands the verbs that are not the guard's to the magus build tool.

use std::env;
use std::ffi::OsString;
use std::hash::{DefaultHasher, Hash as _, Hasher as _};
use std::process::Command;

use anyhow::{Context as _, anyhow};
use clap::Subcommand as _;
use magus_programs::{Field, Magus};
use magus_text::code;

/// Marks a call that has been handed over, with how many programs it has been through. A script
/// named `magus` that starts this program would otherwise get the same call back for ever.
const HANDED: &str = "MAGUS_GUARD_HANDED";

#[derive(Debug, PartialEq, Eq)]
enum Owner {
    Guard,
    /// The build tool if there is one, and otherwise this program.
    Either,
    BuildTool,
}

/// Runs the build tool and gives its outcome, unless the arguments are this program's to serve.
pub fn run(args: &[OsString]) -> Option<anyhow::Result<u8>> {
    let verbs = verbs(args);
    let owner = owner(&verbs.iter().map(Field::as_str).collect::<Vec<_>>());
    if owner == Owner::Guard {
        return None;
    }
    match build_tool(args) {
        Some(command) => Some(become_it(command).context("cannot run the magus build tool")),
        None if owner == Owner::Either => None,
        None => Some(Err(anyhow!(
            "{} belongs to the magus build tool, which is not on PATH. This program is its guard: \
             see `magus --help`",
            code(format!("magus {}", Field::join(&verbs[..verbs.len().min(3)], " ")))
        ))),
    }
}

fn verbs(args: &[OsString]) -> Vec<Field> {
    let words = args.iter().filter(|arg| *arg != "-h" && *arg != "--help");
    let words: Vec<_> = words.map(|arg| Field::from(&*arg.to_string_lossy())).collect();
    Magus::read("magus", &words).map(|magus| magus.options.operands).unwrap_or_default()
}

fn owner(verbs: &[&str]) -> Owner {
    match verbs {
        [] | ["guard", ..] | ["describe", "rule" | "rules", ..] => Owner::Guard,
        ["query", "output", reference, ..] if reference.starts_with("grd") => Owner::Guard,
        ["job", verb, ..] if !magus_jobs::Verb::has_subcommand(verb) && *verb != "help" => {
            Owner::BuildTool
        }
        ["job" | "help", ..]
        | ["ls", "jobs", ..]
        | ["describe", "job", ..]
        | ["ls" | "describe" | "query"]
        | ["query", "output"] => Owner::Either,
        _ => Owner::BuildTool,
    }
}

fn build_tool(args: &[OsString]) -> Option<Command> {
    let mut hasher = DefaultHasher::new();
    (env::current_dir().ok(), args).hash(&mut hasher);
    let call = format!("{:x}:", hasher.finish());
    let mark = env::var(HANDED).unwrap_or_default();
    let tried: usize = mark.strip_prefix(&call).and_then(|it| it.parse().ok()).unwrap_or(0);
    let mut others =
        which::which_all("magus").ok()?.filter(|it| !magus_install::is_this_program(it));
    let mut command = Command::new(others.nth(tried)?);
    command.args(args).env(HANDED, format!("{call}{}", tried + 1));
    Some(command)
}

#[cfg(unix)]
fn become_it(mut command: Command) -> std::io::Result<u8> {
    Err(std::os::unix::process::CommandExt::exec(&mut command))
}

#[cfg(not(unix))]
fn become_it(mut command: Command) -> std::io::Result<u8> {
    std::process::exit(command.status()?.code().unwrap_or(1))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("--version", Owner::Guard)]
    #[case("-C run guard ls", Owner::Guard)]
    #[case("describe -o json rules", Owner::Guard)]
    #[case("query output grd0123456789abcdef", Owner::Guard)]
    #[case("job fork a --help", Owner::Either)]
    #[case("job apply -f rows.json", Owner::BuildTool)]
    #[case("query output ref0123", Owner::BuildTool)]
    #[case("run test .", Owner::BuildTool)]
    fn each_verb_has_its_owner(#[case] line: &str, #[case] expected: Owner) {
        let verbs = verbs(&line.split(' ').map(OsString::from).collect::<Vec<_>>());
        assert_eq!(owner(&verbs.iter().map(Field::as_str).collect::<Vec<_>>()), expected);
    }
}
