//! A temporary home, state directory and repository to time calls in.

use std::ffi::OsStr;
use std::fmt::Write as _;
use std::fs;
use std::process::Command;

use anyhow::{Context as _, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use magus_git_test::Scratch;
use magus_verdict::Decision;
use serde_json::json;

use super::scenarios::Scenario;

/// The session that hands out the job `lexer`.
pub const ORCHESTRATOR: &str = "orchestrator";
/// The subagent that holds it.
pub const WORKER: &str = "worker";

const REPOSITORY: &str = "git init -q repo; cd repo; mkdir src; touch README.md src/lib.rs
    git remote add origin https://example.com/acme/widgets.git";

const MANY_FILES: &str = "cd repo
    for dir in $(seq 100); do mkdir d$dir; (cd d$dir; touch $(seq 1000)); done; commit
    seq -f 'create refs/tags/v%g HEAD' 10000 | git update-ref --stdin; git gc -q";

const MAGUSFILE: &str =
    "import \"magus\";\nmagus\\guard.builtins({\"sed-in-place\": \"advise\"});\n";

/// What surrounds a call.
#[derive(Clone, Copy)]
pub enum Setting {
    Plain,
    LargeMagusfile,
    ManyFiles,
    Jobs,
    ManyRows,
}

impl Setting {
    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain repository",
            Self::LargeMagusfile => "130 KB magusfile",
            Self::ManyFiles => "100,000 files, packed refs",
            Self::Jobs => "one job",
            Self::ManyRows => "10,000 rows",
        }
    }
}

pub struct World {
    scratch: Scratch,
    magus: Utf8PathBuf,
    pub repo: Utf8PathBuf,
}

impl World {
    pub fn new(setting: Setting, magus: &Utf8Path) -> Result<Self> {
        let scratch = Scratch::new(REPOSITORY);
        let world = Self { repo: scratch.path("repo"), magus: magus.into(), scratch };
        let magusfile = world.repo.join("magusfile.buzz");
        match setting {
            Setting::Plain => {}
            Setting::LargeMagusfile => fs::write(magusfile, large_magusfile()?)?,
            Setting::ManyFiles | Setting::Jobs | Setting::ManyRows => {
                fs::write(magusfile, MAGUSFILE)?;
            }
        }
        world.commit();
        match setting {
            Setting::Plain | Setting::LargeMagusfile => {}
            Setting::ManyFiles => drop(world.scratch.run(MANY_FILES)),
            Setting::Jobs => world.hand_out_a_job()?,
            Setting::ManyRows => {
                world.write_rows()?;
                world.hand_out_a_job()?;
            }
        }
        Ok(world)
    }

    pub fn commit(&self) {
        self.scratch.run("cd repo; echo >> src/lib.rs; git commit -qam change || commit");
    }

    /// A program that runs in the repository and sees nothing of the real user.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.repo).env_clear();
        command.env("HOME", self.scratch.root()).env("PATH", "/usr/bin:/bin");
        command
    }

    /// Saves an event outside the repository, to be a program's standard input.
    pub fn input(&self, name: &str, event: &str) -> Result<Utf8PathBuf> {
        let path = self.scratch.path(name);
        fs::write(&path, event)?;
        Ok(path)
    }

    /// Has the guard judge the scenario's call, and fails unless the verdict is the expected one.
    pub fn check(&self, scenario: &Scenario) -> Result<()> {
        let event = self.input("check.json", &scenario.event(scenario.host, &self.repo, 0)?)?;
        let mut guard = self.command(&self.magus);
        let output = guard.args(["guard", "-o", "text"]).stdin(fs::File::open(event)?).output()?;
        let (verdict, expect) = (String::from_utf8_lossy(&output.stdout), scenario.expect);
        ensure!(verdict.starts_with(&expect.to_string()), "expected {expect}, got: {verdict}");
        Ok(())
    }

    fn hand_out_a_job(&self) -> Result<()> {
        let step = |line: &str| Scenario::shell(line, format!("magus {line}"), Decision::Pass);
        let (fork, exec) = ("job fork lexer --write-paths src", "job exec lexer");
        self.check(&step(fork).by_orchestrator())?;
        self.run_magus(fork)?;
        self.check(&step(exec).by_worker())?;
        self.run_magus(exec)
    }

    /// Fills the store as a long history would: one row in a hundred is still live.
    fn write_rows(&self) -> Result<()> {
        self.run_magus("job fork first --read-only")?;
        let mut stores = self.scratch.path(".local/state/magus/jobs").read_dir_utf8()?;
        let store = stores.next().context("the fork made no store")??.path().join("jobs.jsonl");
        let mut rows = fs::read_to_string(&store)?;
        for n in 0..10_000 {
            let row = json!({
                "schema_version": 13, "id": format!("job-{n}"), "created": n, "updated": n,
                "state": if n % 100 == 0 { "declared" } else { "pass" },
                "criteria": "The module has tests, and they pass.", "write_paths": [format!("m{n}")],
            });
            writeln!(rows, "{row}")?;
        }
        Ok(fs::write(store, rows)?)
    }

    fn run_magus(&self, line: &str) -> Result<()> {
        let output = self.command(&self.magus).args(line.split(' ')).output()?;
        ensure!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        Ok(())
    }
}

fn large_magusfile() -> Result<String> {
    let mut text = MAGUSFILE.to_owned();
    while text.len() < 130_000 {
        let n = text.len();
        writeln!(
            text,
            "export fun build{n}(ctx: magus\\Context) > void {{ ctx.needs(\"gen\"); }}"
        )?;
    }
    Ok(text)
}
