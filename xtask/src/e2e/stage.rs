//! A temporary user with a project, cut off from the real user's settings and environment.

use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context as _, Result};
use camino::{Utf8Path, Utf8PathBuf};
use tempfile::TempDir;

use super::succeed;

const MAGUSFILE: &str = r#"import "magus";
magus\guard.builtins({"interpreter-script": "advise"});
"#;

pub struct Stage {
    /// Cargo's build directory.
    pub target: Utf8PathBuf,
    top: Utf8PathBuf,
    dir: TempDir,
}

impl Stage {
    /// A committed workspace, with the guard on `PATH`.
    pub fn new(target: &Utf8Path) -> Result<Self> {
        let dir = TempDir::with_prefix("magus-e2e-")?;
        let stage =
            Self { target: target.into(), top: dir.path().canonicalize()?.try_into()?, dir };
        for name in ["bin", "home", "state", "tmp"] {
            fs::create_dir(stage.path(name))?;
        }
        fs::copy(target.join("debug/magus"), stage.path("bin/magus"))?;
        // A login shell would otherwise take its PATH from the system's profile.
        stage.write(
            "home/.profile",
            &format!("PATH={}\n", shell_words::quote(&stage.search_path()?)),
        )?;
        stage.write("home/.gitconfig", "[user]\nname = Test\nemail = test@example.com\n")?;
        stage.write("project/magusfile.buzz", MAGUSFILE)?;
        stage.write("project/notes.txt", "notes\n")?;
        succeed(stage.command("sh")?.args(["-c", "git init && git add . && git commit -m start"]))?;
        Ok(stage)
    }

    pub fn path(&self, relative: &str) -> Utf8PathBuf {
        self.top.join(relative)
    }

    pub fn write(&self, relative: &str, text: &str) -> Result<()> {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().context("a file has a directory")?)?;
        Ok(fs::write(path, text)?)
    }

    /// A command that runs in the project, as its user.
    pub fn command(&self, program: &str) -> Result<Command> {
        let mut command = Command::new(program);
        command.current_dir(self.path("project")).stdin(Stdio::null()).env_clear();
        for (name, dir) in [("HOME", "home"), ("XDG_STATE_HOME", "state"), ("TMPDIR", "tmp")] {
            command.env(name, self.path(dir));
        }
        command.envs([("LANG", "C.UTF-8"), ("SHELL", "/bin/bash"), ("TERM", "dumb")]);
        command.env("PATH", self.search_path()?);
        Ok(command)
    }

    /// The real `PATH`, with no `magus` on it but the stage's own.
    fn search_path(&self) -> Result<String> {
        let real = env::var("PATH")?;
        let others = real.split(':').filter(|dir| !Utf8Path::new(dir).join("magus").exists());
        Ok([self.path("bin").as_str()].into_iter().chain(others).collect::<Vec<_>>().join(":"))
    }

    /// Leaves the files for a person to look at, and says where they are.
    pub fn keep(self) -> Utf8PathBuf {
        drop(self.dir.keep());
        self.top
    }
}
