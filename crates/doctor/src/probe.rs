//! Runs a wired command as its host would, on a call that the guard must refuse.

use std::fs::{self, File};
use std::io;
use std::process::{Child, Command, ExitStatus};
use std::thread::sleep;
use std::time::{Duration, Instant};

use camino::Utf8Path;
use magus_install::Machine;
use magus_request::Host;
use magus_text::excerpt;

/// A line that does nothing, and that `hook-wiring-write` refuses in any directory.
const REFUSED_LINE: &str = "magus guard allow";

/// The time limit that `install` gives a hook.
const PATIENCE: Duration = Duration::from_secs(10);

const SHELL: [&str; 2] = if cfg!(windows) { ["powershell", "-Command"] } else { ["/bin/sh", "-c"] };

/// Why a host would not have stopped the call.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("could not be run: {0}")]
    Unstarted(#[from] io::Error),
    #[error("gave no answer within {} s", PATIENCE.as_secs())]
    TimedOut,
    #[error("failed with {0}: {1}")]
    Failed(ExitStatus, String),
    #[error("did not refuse a call that the guard must refuse")]
    Passed,
}

/// Whether `host` would take the answer of `line` as a deny. The call is placed in a scratch
/// directory with its own state, so no policy loosens it and the log does not count it as a host's.
pub fn refuses(host: Host, line: &str, machine: &Machine) -> Result<(), Failure> {
    let scratch = tempfile::tempdir()?;
    let dir = Utf8Path::from_path(scratch.path())
        .ok_or_else(|| io::Error::other("the temporary directory is not UTF-8"))?;
    // Unlike pipes, files cannot fill up or be held open by what the line leaves running.
    let [event, answer, errors] = ["event", "answer", "errors"].map(|name| dir.join(name));
    fs::write(&event, magus_hosts::sample_event(host, dir, REFUSED_LINE))?;
    let child = Command::new(SHELL[0])
        .args([SHELL[1], line])
        .current_dir(&machine.root)
        .env("PATH", &machine.search_path)
        .env("XDG_STATE_HOME", dir)
        .env("CLAUDE_PROJECT_DIR", &machine.root)
        .env("GEMINI_PROJECT_DIR", &machine.root)
        .stdin(File::open(&event)?)
        .stdout(File::create(&answer)?)
        .stderr(File::create(&errors)?)
        .spawn()?;
    let status = wait(child)?;
    let text = |path| magus_files::read_text(path).unwrap_or_default();
    if !status.success() {
        return Err(Failure::Failed(status, excerpt(text(&errors).trim()).into()));
    }
    if magus_hosts::is_deny(host, &text(&answer)) { Ok(()) } else { Err(Failure::Passed) }
}

fn wait(mut child: Child) -> Result<ExitStatus, Failure> {
    let start = Instant::now();
    while start.elapsed() < PATIENCE {
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        sleep(Duration::from_millis(2));
    }
    child.kill()?;
    child.wait()?;
    Err(Failure::TimedOut)
}
