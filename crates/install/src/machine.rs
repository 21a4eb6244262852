//! The project, the user and the programs at hand.

use std::ffi::OsString;
use std::path::PathBuf;
use std::{env, io};

use camino::{Utf8Path, Utf8PathBuf};
use magus_paths::{Checkout, UserDirs};
use magus_request::Host;
use magus_text::printable;
use magus_wiring::{ConfigDir, File, Locations};

use crate::{Error, is_this_program};

/// Whose settings.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// The project's, which a team shares.
    Project,
    /// The user's, which hold in every project.
    User,
}

/// Where the command runs.
#[derive(Debug, Clone)]
pub struct Machine {
    /// The top of the project.
    pub root: Utf8PathBuf,
    /// The user's directories.
    pub user: UserDirs,
    /// Where the hosts keep the user's settings.
    pub locations: Locations,
    /// The value of `PATH`.
    pub search_path: OsString,
    /// This program.
    pub program: PathBuf,
}

impl Machine {
    /// Reads the environment. The project is the checkout that holds `dir`, or else `dir` itself.
    pub fn from_env(dir: &Utf8Path) -> io::Result<Self> {
        Ok(Self {
            root: Checkout::holding(dir).map_or_else(|| dir.into(), |checkout| checkout.root),
            user: UserDirs::from_env(),
            locations: Locations::from_env(),
            search_path: env::var_os("PATH").unwrap_or_default(),
            program: env::current_exe()?,
        })
    }

    /// The directory of `host`. The user's is `None` when there is no home directory.
    pub fn dir(&self, host: Host, scope: Scope) -> Option<ConfigDir> {
        match scope {
            Scope::Project => Some(ConfigDir::project(host, &self.root)),
            Scope::User => Some(self.locations.user_dir(host, self.user.home.as_ref()?)),
        }
    }

    /// The hook files that exist in `dir`.
    pub fn files(&self, dir: &ConfigDir) -> Vec<File> {
        let mut files = dir.files(&|dir| {
            let entries = dir.read_dir_utf8().into_iter().flatten().flatten();
            entries.map(|entry| entry.file_name().into()).collect()
        });
        files.retain(|file| file.path.exists());
        files.sort_by(|a, b| a.path.cmp(&b.path));
        files
    }

    /// Whether the host of `dir` is in use: it has left something there, or it is on `PATH`.
    pub fn has_host(&self, dir: &ConfigDir) -> bool {
        // GitHub keeps much else in this directory.
        let signs: &[&str] = if dir.path.ends_with(".github") {
            &["hooks", "copilot", "copilot-instructions.md"]
        } else {
            &[""]
        };
        let programs: &[&str] = match dir.host {
            Host::ClaudeCode => &["claude"],
            Host::Cursor => &["cursor", "cursor-agent"],
            host => &[host.name()],
        };
        signs.iter().any(|sign| dir.path.join(sign).exists())
            || programs.iter().any(|name| self.find(name).is_some())
    }

    /// The file that a shell would run for `program`.
    pub fn find(&self, program: &str) -> Option<PathBuf> {
        which::which_in(program, Some(&self.search_path), &self.root).ok()
    }

    /// `path` as it is shown: from the project's top or from `~`.
    pub fn show(&self, path: &Utf8Path) -> String {
        let in_home =
            || Some(Utf8Path::new("~").join(path.strip_prefix(self.user.home.as_ref()?).ok()?));
        let short = path.strip_prefix(&self.root).ok().map(Into::into).or_else(in_home);
        printable(short.as_deref().unwrap_or(path).as_str()).into()
    }

    /// How a hook names this program: `magus` if that finds it, else by its full path.
    pub(crate) fn hook_program(&self) -> Result<&str, Error> {
        if self.find("magus").is_some_and(|found| is_this_program(&found)) {
            return Ok("magus");
        }
        // Under another name, uninstall and the rules would not know the hook for the guard's.
        let is_known = |path: &&str| {
            magus_wiring::GuardCommand::read(&magus_wiring::hook_line(Host::Codex, path)).is_some()
        };
        self.program
            .to_str()
            .filter(is_known)
            .ok_or_else(|| Error::Misnamed(self.program.display().to_string()))
    }
}
