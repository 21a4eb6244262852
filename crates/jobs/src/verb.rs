//! `magus job …`: the verbs that change a row.

use std::io::{Read, Write};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use magus_lease::{Row, State};
use magus_text::{code, printable};
use serde::de::DeserializeOwned;

use crate::describe::Details;
use crate::{Error, Fork, Jobs};

/// The largest row or result that is read from stdin.
const MAX_INPUT_BYTES: u64 = 1 << 20;

const POLL: Duration = Duration::from_millis(50);

/// The exit status of a `wait` for a job that did not pass.
const NOT_PASSED: u8 = 1;

/// The exit status of a `wait` that ran out of time.
const TIMED_OUT: u8 = 3;

/// Declare, take and end jobs
#[derive(Debug, clap::Subcommand)]
pub enum Verb {
    /// Declare a job, and what its worker may write
    #[command(after_help = "Examples:
  magus job fork lexer --write-paths src/lexer,tests/lexer.rs --check-line 'cargo test lexer'
  magus job fork survey --read-only --criteria 'List the callers of parse()'
  echo '{\"id\": \"docs\", \"write_paths\": [\"docs/**/*.md\"]}' | magus job fork --stdin")]
    Fork(Box<Fork>),
    /// Take a job in this checkout, and show what it asks
    #[command(after_help = "Examples:\n  cd ../lexer && magus job exec lexer")]
    Exec {
        /// The job
        id: String,
    },
    /// Give a job back with a result, or end it with none
    #[command(after_help = "Examples:
  magus job exit lexer --stdin <<'END'
  {\"changed_paths\": [\"src/lexer/mod.rs\"], \"unresolved_risks\": [],
   \"validation\": {\"command\": \"cargo test lexer\"}}
  END
  magus job exit lexer      # gives up: the job ends as no_return")]
    Exit {
        /// The job
        id: String,
        /// Read the result as JSON from stdin
        #[arg(long)]
        stdin: bool,
    },
    /// Wait for a job's result, and pass it if it kept to its paths
    #[command(after_help = "Exit status: 0 passed, 1 rejected or ended otherwise, 3 timed out.

Examples:
  magus job wait lexer
  magus job wait lexer --timeout 10m")]
    Wait {
        /// The job
        id: String,
        /// How long to wait, such as 30s or 10m
        #[arg(long, value_name = "TIME", default_value = "90s", value_parser = parse_timeout)]
        timeout: Duration,
    },
    /// End a job as failed, as when its worker has died
    #[command(after_help = "Examples:\n  magus job fail lexer")]
    Fail {
        /// The job
        id: String,
    },
    /// Remove a job from the store
    #[command(after_help = "Examples:\n  magus job rm lexer")]
    Rm {
        /// The job
        id: String,
    },
}

impl Verb {
    /// Carries the verb out, and returns the exit status. Only `--stdin` reads `input`.
    pub fn run(self, jobs: &Jobs, input: &mut dyn Read, out: &mut dyn Write) -> Result<u8, Error> {
        let (store, now) = (&jobs.store, SystemTime::now);
        match self {
            Self::Fork(fork) => {
                let mut row = fork.row(input)?;
                row.checkpoint =
                    row.checkpoint.or_else(|| Some(jobs.repo.head_id().ok()??.to_string()));
                let Row { id, parent, .. } = store.fork(&row, now())?;
                let parent = parent.as_deref().unwrap_or("root");
                writeln!(out, "Declared job `{id}`.")?;
                writeln!(
                    out,
                    "Spawn its worker with the title `{parent}/<role> {id}`, and have it run `magus job exec {id}`."
                )?;
            }
            Self::Exec { id } => {
                let row = store.exec(&id, &jobs.root, now())?;
                write!(out, "{}", Details(&row, now()))?;
                let result = r#"{"changed_paths": [...], "unresolved_risks": [...]}"#;
                writeln!(
                    out,
                    "When it is done, give `magus job exit {} --stdin` a result: {result}",
                    printable(&id)
                )?;
            }
            Self::Exit { id, stdin: true } => {
                store.exit(&id, Some(&read_json("result", input)?), now())?;
                writeln!(out, "Job {} has exited with its result.", code(id))?;
            }
            Self::Exit { id, stdin: false } => {
                store.exit(&id, None, now())?;
                writeln!(out, "Job {} has ended as no_return, with no result.", code(id))?;
            }
            Self::Wait { id, timeout } => return wait(jobs, &id, timeout, out),
            Self::Fail { id } => {
                store.fail(&id, now())?;
                writeln!(out, "Job {} has ended as fail.", code(id))?;
            }
            Self::Rm { id } => {
                store.remove(&id, now())?;
                writeln!(out, "Removed job {}.", code(id))?;
            }
        }
        Ok(0)
    }
}

fn wait(jobs: &Jobs, id: &str, timeout: Duration, out: &mut dyn Write) -> Result<u8, Error> {
    let started = Instant::now();
    let row = loop {
        let mut row = jobs.store.get(id)?;
        if row.state == State::Exited {
            row = jobs.store.review(id, SystemTime::now())?;
        }
        if !row.state.is_open() || started.elapsed() >= timeout {
            break row;
        }
        thread::sleep(POLL);
    };
    let id = printable(id);
    let (status, advice) = match row.state {
        State::Pass => (0, None),
        State::Fail | State::NoReturn => {
            (NOT_PASSED, Some("It did not pass. Fork it again to retry"))
        }
        State::Exited => {
            (NOT_PASSED, Some("Its result is rejected. Have its worker mend that and exit again"))
        }
        State::Declared | State::Running => (TIMED_OUT, Some("Timed out. Wait again")),
    };
    write!(out, "{}", Details(&row, SystemTime::now()))?;
    match advice {
        Some(advice) if row.state.is_live() => {
            writeln!(out, "{advice}, or end it with `magus job fail {id}`.")?;
        }
        Some(advice) => writeln!(out, "{advice}.")?,
        None => {}
    }
    Ok(status)
}

/// A bare number is seconds.
fn parse_timeout(text: &str) -> Result<Duration, humantime::DurationError> {
    text.parse().map(Duration::from_secs).or_else(|_| humantime::parse_duration(text))
}

pub(crate) fn read_json<T: DeserializeOwned>(
    what: &'static str,
    input: &mut dyn Read,
) -> Result<T, Error> {
    let bad = |cause: String| Error::BadInput { what, cause };
    let mut text = String::new();
    input
        .take(MAX_INPUT_BYTES + 1)
        .read_to_string(&mut text)
        .map_err(|cause| bad(cause.to_string()))?;
    if text.len() as u64 > MAX_INPUT_BYTES {
        return Err(bad("it is larger than 1 MiB".into()));
    }
    let text = text.trim_start_matches('\u{feff}');
    if text.trim().is_empty() {
        return Err(bad("it is empty".into()));
    }
    let mut json = serde_json::Deserializer::from_str(text);
    let value =
        serde_path_to_error::deserialize(&mut json).map_err(|cause| bad(cause.to_string()))?;
    json.end().map_err(|cause| bad(cause.to_string()))?;
    Ok(value)
}
