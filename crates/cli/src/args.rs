//! The command line. Parsing, help, completions and the man page all come from these definitions.

use std::ffi::OsString;

use camino::Utf8PathBuf;
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Args, Parser, Subcommand, ValueEnum};
use magus_request::Host;

/// A hook that stands between a coding agent and its tools
#[derive(Debug, Parser)]
#[command(
    name = "magus",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  magus guard 'git reset --hard'   judge a line without running it
  magus guard install              wire the guard into this project's agent hosts
  magus describe rules             list the rules and what they are set to here

Any other verb goes to the magus build tool, when that is on PATH."
)]
pub struct Cli {
    /// Run as if started in DIR
    #[arg(short = 'C', value_name = "DIR", global = true)]
    pub dir: Option<Utf8PathBuf>,
    #[command(subcommand)]
    pub verb: Verb,
}

impl Cli {
    /// Parses this process's arguments, or exits with the cause.
    pub fn read() -> Self {
        Self::try_parse().unwrap_or_else(|mut error| {
            let is_of_a_line =
                error.get(ContextKind::Usage).is_some_and(|it| it.to_string().contains("[LINE]"));
            if error.kind() == ErrorKind::UnknownArgument && is_of_a_line {
                let tip = "a line is one argument, so quote it: magus guard 'git push -f'";
                error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
            }
            error.exit()
        })
    }
}

#[derive(Debug, Subcommand)]
pub enum Verb {
    /// Judge one call, without running it
    #[command(
        disable_help_subcommand = true,
        after_help = "\
Examples:
  magus guard 'git push --force'       exits 2, and says what to run instead
  magus guard -o json 'rm -rf target'  the verdict as JSON
  magus guard --path .env.example      judge a write to a path
  magus guard < event.json             answer a host's hook event"
    )]
    Guard {
        #[command(subcommand)]
        verb: Option<GuardVerb>,
        #[command(flatten)]
        judge: Judge,
    },
    /// Describe a rule or a job
    #[command(subcommand)]
    Describe(Describe),
    /// Look up a past verdict
    #[command(subcommand)]
    Query(Query),
    /// Declare, take and end jobs
    #[command(subcommand)]
    Job(magus_jobs::Verb),
    /// List jobs
    #[command(subcommand)]
    Ls(Ls),
}

#[derive(Debug, Subcommand)]
pub enum GuardVerb {
    #[command(flatten)]
    Wiring(magus_install::Command),
    Doctor(magus_doctor::Args),
    /// Show how a call is read, and why it gets its verdict
    #[command(after_help = "\
Examples:
  magus guard explain 'cd src && sudo rm -rf ../.git'
  magus guard explain --lease lexer --path README.md
  magus guard explain -o json < event.json")]
    Explain {
        #[command(flatten)]
        call: Call,
        #[command(flatten)]
        output: magus_output::Output,
    },
    Replay(magus_replay::Args),
    Allow(magus_history::allow::Args),
    Log(magus_history::log::Args),
    /// Print completions for a shell
    #[command(after_help = "Examples:\n  source <(magus guard completions bash)")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Write the man pages into a directory
    #[command(after_help = "Examples:\n  magus guard man ~/.local/share/man/man1")]
    Man {
        /// The directory, which is created if it is missing
        into: Utf8PathBuf,
    },
}

#[derive(Debug, Subcommand)]
pub enum Describe {
    Rule(magus_describe::OneRule),
    Rules(magus_describe::Rules),
    Job(magus_jobs::Describe),
}

#[derive(Debug, Subcommand)]
pub enum Query {
    Output(magus_history::query::Args),
}

#[derive(Debug, Subcommand)]
pub enum Ls {
    Jobs(magus_jobs::List),
}

#[derive(Debug, Default, PartialEq, Args)]
pub struct Call {
    /// A shell line or a host's event [default: stdin]
    #[arg(value_name = "LINE")]
    pub input: Option<OsString>,
    /// The input is a path that is about to be written
    #[arg(long)]
    pub path: bool,
    /// The caller's host: claude-code, codex, cursor, opencode, gemini or copilot
    #[arg(long)]
    pub host: Option<Host>,
    /// The caller's session
    #[arg(long, value_name = "ID")]
    pub session: Option<String>,
    /// The subagent that calls
    #[arg(long, value_name = "ID")]
    pub agent: Option<String>,
    /// The job to act under
    #[arg(long, value_name = "ID")]
    pub lease: Option<String>,
}

#[derive(Debug, Default, PartialEq, Args)]
pub struct Judge {
    #[command(flatten)]
    pub call: Call,
    /// The form of the verdict; `name` is the decision alone [default: text, or the host's own]
    #[arg(short, long, value_name = "FORMAT")]
    pub output: Option<Format>,
    /// Print nothing; the exit status is 2 for a deny
    #[arg(short, long)]
    pub quiet: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Name,
}

#[cfg(test)]
#[test]
fn the_definitions_are_consistent() {
    <Cli as clap::CommandFactory>::command().debug_assert();
}
