//! The user's own directories.

use std::env;
use std::path::Path;

use camino::{Utf8Path, Utf8PathBuf};
use directories::BaseDirs;

/// The user's own directories, as the environment names them. Links in them are not resolved.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct UserDirs {
    /// The home directory.
    pub home: Option<Utf8PathBuf>,
    /// Where programs keep state: `$XDG_STATE_HOME` if that is absolute, else `%LocalAppData%` on
    /// Windows, else `~/.local/state`.
    pub state: Option<Utf8PathBuf>,
}

impl UserDirs {
    /// Reads the environment. A directory that is not given as an absolute UTF-8 path is `None`.
    pub fn from_env() -> Self {
        // Without HOME, `directories` asks NSS, which can crash a statically linked program.
        let has_home = cfg!(windows) || env::var_os("HOME").is_some_and(|home| !home.is_empty());
        let base = has_home.then(BaseDirs::new).flatten();
        let home = base.as_ref().and_then(|base| absolute(base.home_dir()));
        let chosen = env::var_os("XDG_STATE_HOME").filter(|dir| Path::new(dir).is_absolute());
        let state = match chosen {
            Some(dir) => absolute(dir.as_ref()),
            None if cfg!(windows) => base.and_then(|base| absolute(base.data_local_dir())),
            None => home.as_ref().map(|home| home.join(".local/state")),
        };
        Self { home, state }
    }
}

fn absolute(path: &Path) -> Option<Utf8PathBuf> {
    Utf8Path::from_path(path).filter(|path| path.is_absolute()).map(Utf8Path::to_owned)
}
