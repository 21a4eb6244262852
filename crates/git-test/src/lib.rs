//! A scratch directory where tests run real git, cut off from the user's own configuration.

use std::process::Command;
use std::{env, io};

use camino::{Utf8Path, Utf8PathBuf};
use tempfile::TempDir;

/// What every script starts with. `commit` commits the whole working tree.
const PRELUDE: &str = "commit() { git add -A && git commit -q --allow-empty -m change \"$@\"; }";

const GIT_CONFIG: &str = "[user]\nname = Test\nemail = test@example.com\n\
    [init]\ndefaultBranch = main\n[protocol \"file\"]\nallow = always\n[gc]\nauto = 0\n";

/// A temporary directory that is also the home directory of the scripts that run in it.
#[derive(Debug)]
pub struct Scratch {
    root: Utf8PathBuf,
    _removed_on_drop: TempDir,
}

impl Scratch {
    /// Makes the directory, and runs `setup` in it as [`Scratch::run`] does.
    ///
    /// # Panics
    /// When either fails.
    pub fn new(setup: &str) -> Self {
        let scratch = Self::empty().unwrap_or_else(|error| panic!("no scratch directory: {error}"));
        scratch.run(setup);
        scratch
    }

    fn empty() -> io::Result<Self> {
        let dir = TempDir::new()?;
        let root = Utf8PathBuf::try_from(dir.path().canonicalize()?).map_err(io::Error::other)?;
        std::fs::write(root.join(".gitconfig"), GIT_CONFIG)?;
        Ok(Self { root, _removed_on_drop: dir })
    }

    /// The directory, free of symbolic links.
    pub fn root(&self) -> &Utf8Path {
        &self.root
    }

    /// A path in the directory.
    pub fn path(&self, relative: &str) -> Utf8PathBuf {
        self.root.join(relative)
    }

    /// Runs a shell script from the top of the directory, and returns what it prints, trimmed.
    /// The script may call `commit`, which commits the whole working tree.
    ///
    /// # Panics
    /// When a command of the script fails.
    pub fn run(&self, script: &str) -> String {
        let output = Command::new("sh")
            .args(["-ec", &format!("{PRELUDE}\n{script}")])
            .current_dir(&self.root)
            .env_clear()
            .envs(env::var_os("PATH").map(|path| ("PATH", path)))
            .env("HOME", &self.root)
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .env("GIT_CEILING_DIRECTORIES", self.root.parent().unwrap_or(&self.root))
            .output()
            .unwrap_or_else(|error| panic!("sh did not start: {error}"));
        assert!(output.status.success(), "{script}\n{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    }
}
