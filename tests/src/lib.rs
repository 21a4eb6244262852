//! Runs the real binary in a scratch home, with its own repository and state directory.

use std::io::Write as _;
use std::process::{Command, Stdio};
use std::{env, fs, io, thread};

use camino::{Utf8Path, Utf8PathBuf};
use magus_git_test::Scratch;
use serde_json::{Value, json};
use tempfile::TempDir;

/// A home directory that holds the repository `repo`, with one commit. The binary under test is
/// the first `magus` on its PATH.
#[derive(Debug)]
pub struct Sandbox {
    /// The home directory.
    pub home: Scratch,
    bin: TempDir,
}

/// What a process printed, and how it ended.
#[derive(Debug)]
pub struct Outcome {
    /// The exit status, or -1 after a signal.
    pub status: i32,
    /// Its standard output.
    pub stdout: String,
    /// Its standard error.
    pub stderr: String,
}

impl Sandbox {
    /// A plain repository.
    ///
    /// # Panics
    /// When it cannot be set up.
    pub fn plain() -> Self {
        let setup = "git init -q repo && cd repo && mkdir src && echo a > src/lib.rs \
            && echo '# repo' > README.md && commit";
        let bin = link_binary().unwrap_or_else(|error| panic!("no binary to test: {error}"));
        Self { home: Scratch::new(setup), bin }
    }

    /// A workspace whose committed magusfile has this text.
    pub fn workspace(magusfile: &str) -> Self {
        let sandbox = Self::plain();
        sandbox.write("magusfile.buzz", magusfile);
        sandbox.sh("commit");
        sandbox
    }

    /// A path in the repository.
    pub fn path(&self, relative: &str) -> Utf8PathBuf {
        self.home.path("repo").join(relative)
    }

    /// Where the guard keeps its state.
    pub fn state(&self) -> Utf8PathBuf {
        self.home.path(".local/state/magus")
    }

    /// Writes a file, given from the repository's top.
    ///
    /// # Panics
    /// When that fails.
    pub fn write(&self, path: impl AsRef<Utf8Path>, text: &str) {
        let path = self.path(path.as_ref().as_str());
        let written =
            path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, text));
        written.unwrap_or_else(|error| panic!("cannot write {path}: {error}"));
    }

    /// Runs a test's own script in the repository, as [`Scratch::run`] does.
    pub fn sh(&self, script: &str) -> String {
        self.home.run(&format!("cd repo\n{script}"))
    }

    /// A command that runs in the repository with the sandbox's environment and no other.
    pub fn command(&self, program: &str) -> Command {
        let inherited = env::var_os("PATH").unwrap_or_default();
        let path = [self.bin.path().into()].into_iter().chain(env::split_paths(&inherited));
        let mut command = Command::new(program);
        command.current_dir(self.path("")).env_clear().env("HOME", self.home.root());
        command
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .env("PATH", env::join_paths(path).unwrap_or_default());
        command
    }

    /// Runs `magus` with nothing on stdin.
    pub fn magus(&self, args: &[&str]) -> Outcome {
        run(self.command("magus").args(args), "")
    }

    /// The first line of the verdict on a person's shell line.
    pub fn judge(&self, line: &str) -> String {
        let outcome = run(self.command("magus").arg("guard"), line);
        outcome.stdout.lines().next().unwrap_or(&outcome.stderr).into()
    }

    /// The event that Claude Code's main thread sends before it calls `tool` in the repository.
    pub fn event(&self, tool: &str, input: &Value) -> Value {
        json!({
            "hook_event_name": "PreToolUse", "session_id": "s1", "cwd": self.path(""),
            "tool_name": tool, "tool_input": input,
        })
    }

    /// The verdict on an event, as JSON.
    pub fn verdict(&self, event: &Value) -> Value {
        run(self.command("magus").args(["guard", "-o", "json"]), event.to_string()).json()
    }
}

impl Outcome {
    /// Its standard output as JSON.
    ///
    /// # Panics
    /// When it is not JSON.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

/// Runs a command to its end, with `stdin` as its input.
///
/// # Panics
/// When it cannot be started.
pub fn run(command: &mut Command, stdin: impl AsRef<[u8]>) -> Outcome {
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let input = stdin.as_ref();
    let output = piped.spawn().and_then(|mut child| {
        let pipe = child.stdin.take();
        thread::scope(|scope| {
            scope.spawn(|| pipe.map(|mut pipe| pipe.write_all(input)));
            child.wait_with_output()
        })
    });
    let output = output.unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    Outcome {
        status: output.status.code().unwrap_or(-1),
        stdout: text(&output.stdout),
        stderr: text(&output.stderr),
    }
}

/// A directory in which the binary under test has its real name.
fn link_binary() -> io::Result<TempDir> {
    let test = env::current_exe()?;
    let target = test.ancestors().nth(2).ok_or(io::ErrorKind::NotFound)?;
    let dir = tempfile::tempdir_in(target)?;
    fs::hard_link(target.join("magus-under-test"), dir.path().join("magus"))?;
    Ok(dir)
}
