//! Which files hold hooks.

use std::env;

use camino::{Utf8Path, Utf8PathBuf};
use magus_request::Host;

/// A directory in which a host looks for hooks.
#[derive(Debug)]
struct Layout {
    /// Its path from a project's root or the home directory.
    dir: &'static str,
    /// The file that `install` writes.
    own: &'static str,
    /// Every file that is read. A name may start with `*`.
    files: &'static [&'static str],
}

/// How many segments the longest path to a directory of hook files has: `.config/opencode/plugins`.
const DEEPEST_DIR: usize = 3;

const PLUGINS: Layout = Layout {
    dir: ".opencode",
    own: "plugins/magus-guard.js",
    files: &["plugins/*.js", "plugins/*.ts", "plugin/*.js", "plugin/*.ts"],
};

impl Layout {
    const fn project(host: Host) -> &'static Self {
        match host {
            Host::ClaudeCode => &Self {
                dir: ".claude",
                own: "settings.json",
                files: &["settings.json", "settings.local.json"],
            },
            Host::Codex => {
                &Self { dir: ".codex", own: "hooks.json", files: &["hooks.json", "config.toml"] }
            }
            Host::Cursor => &Self { dir: ".cursor", own: "hooks.json", files: &["hooks.json"] },
            Host::OpenCode => &PLUGINS,
            Host::Gemini => {
                &Self { dir: ".gemini", own: "settings.json", files: &["settings.json"] }
            }
            Host::Copilot => &Self {
                dir: ".github",
                own: "hooks/magus-guard.json",
                files: &["hooks/*.json", "copilot/settings.json", "copilot/settings.local.json"],
            },
        }
    }

    const fn user(host: Host) -> &'static Self {
        match host {
            Host::OpenCode => &Self { dir: ".config/opencode", ..PLUGINS },
            Host::Copilot => &Self {
                dir: ".copilot",
                own: "hooks/magus-guard.json",
                files: &["hooks/*.json", "settings.json"],
            },
            _ => Self::project(host),
        }
    }

    fn all() -> impl Iterator<Item = (Host, &'static Self)> {
        Host::ALL
            .into_iter()
            .flat_map(|host| [Self::project(host), Self::user(host)].map(|it| (host, it)))
    }

    /// The directory in which `path` would be one of this layout's files.
    fn dirs_of<'a>(&self, path: &'a Utf8Path) -> impl Iterator<Item = &'a Utf8Path> + use<'a> {
        self.files.iter().filter_map(|pattern| strip_suffix(path, pattern))
    }
}

/// The variables that move a host's own directory, and the path from their value to it.
const RELOCATIONS: [(Host, &str, &str); 5] = [
    (Host::ClaudeCode, "CLAUDE_CONFIG_DIR", ""),
    (Host::Codex, "CODEX_HOME", ""),
    (Host::OpenCode, "XDG_CONFIG_HOME", "opencode"),
    (Host::Gemini, "GEMINI_CLI_HOME", ".gemini"),
    (Host::Copilot, "COPILOT_HOME", ""),
];

/// Tells hook files from other files.
///
/// A file counts wherever its directory stands, because any directory can be the one that a host
/// is started in. The default knows of no directory that the user has moved.
#[derive(Debug, Clone, Default)]
pub struct Locations {
    moved: Vec<ConfigDir>,
}

impl Locations {
    /// Also knows the directories that `CODEX_HOME` and its kin have moved.
    pub fn from_env() -> Self {
        Self::from_variables(|name| env::var(name).ok())
    }

    /// As [`Self::from_env`], with the variables given by `value_of`.
    pub fn from_variables(value_of: impl Fn(&str) -> Option<String>) -> Self {
        let moved = RELOCATIONS.into_iter().filter_map(|(host, variable, rest)| {
            let base = Utf8PathBuf::from(value_of(variable)?);
            let path = base.iter().chain(Utf8Path::new(rest)).collect();
            base.is_absolute().then_some(ConfigDir { host, path, layout: Layout::user(host) })
        });
        Self { moved: moved.collect() }
    }

    /// The directory that holds `host`'s settings for every project of the user's.
    pub fn user_dir(&self, host: Host, home: &Utf8Path) -> ConfigDir {
        let moved = self.moved.iter().find(|dir| dir.host == host).cloned();
        moved.unwrap_or_else(|| ConfigDir::new(host, Layout::user(host), home))
    }

    /// The hook file that `path` names, if it names one.
    pub fn file(&self, path: &Utf8Path) -> Option<File> {
        let format = Format::of(path)?;
        // No file lies more than two levels inside its host's directory.
        let mut outwards = path.iter().rev().skip(1);
        let near = [outwards.next(), outwards.next()];
        let usual = Layout::all().find(|(_, layout)| {
            let name = layout.dir.strip_prefix(".config/").unwrap_or(layout.dir);
            near.iter().flatten().any(|it| it.eq_ignore_ascii_case(name))
                && layout.dirs_of(path).any(|dir| strip_suffix(dir, layout.dir).is_some())
        });
        let moved =
            || self.moved.iter().find(|it| it.layout.dirs_of(path).any(|dir| dir == it.path));
        let host = usual.map(|(host, _)| host).or_else(|| Some(moved()?.host))?;
        Some(File { host, format, path: path.into() })
    }

    /// Whether a glob is worth matching against the disk. The hosts' usual directories are hidden,
    /// and only a dot matches a leading dot.
    pub fn may_match(&self, glob: &Utf8Path) -> bool {
        let may_be_a_hosts = |segment: &str| {
            let stem = segment.split(['*', '?', '[']).next().filter(|it| it.starts_with('.'));
            stem.is_some_and(|stem| Layout::all().any(|(_, it)| it.dir.starts_with(stem)))
        };
        glob.iter().any(may_be_a_hosts) || self.moved.iter().any(|it| glob.starts_with(&it.path))
    }

    /// The hook files that go with `dir`, when that is a host's directory or a part of its path,
    /// such as `.claude`, `.github/hooks` or `.config`. They need not exist. `list` gives the names
    /// in a directory.
    pub fn beneath(&self, dir: &Utf8Path, list: &dyn Fn(&Utf8Path) -> Vec<String>) -> Vec<File> {
        let steps = dir.ancestors().take(DEEPEST_DIR);
        let hidden = steps.filter_map(|it| {
            Some((it.parent()?, it.file_name().filter(|name| name.starts_with('.'))?))
        });
        let usual = hidden.flat_map(|(base, name)| {
            let layouts =
                Layout::all().filter(move |(_, it)| Utf8Path::new(it.dir).starts_with(name));
            layouts.map(move |(host, layout)| ConfigDir::new(host, layout, base))
        });
        let moved = self.moved.iter().filter(|it| dir.starts_with(&it.path)).cloned();
        let mut files: Vec<_> = usual.chain(moved).flat_map(|it| it.files(list)).collect();
        files.retain(|file| file.path.starts_with(dir) && file.path != dir);
        files.sort_by(|a, b| a.path.cmp(&b.path));
        files.dedup();
        files
    }
}

/// One host's directory in one project, or for the user.
#[derive(Debug, Clone)]
pub struct ConfigDir {
    /// The host.
    pub host: Host,
    /// The directory, which need not exist.
    pub path: Utf8PathBuf,
    layout: &'static Layout,
}

impl ConfigDir {
    /// The directory of `host` in the project at `root`.
    pub fn project(host: Host, root: &Utf8Path) -> Self {
        Self::new(host, Layout::project(host), root)
    }

    fn new(host: Host, layout: &'static Layout, base: &Utf8Path) -> Self {
        Self { host, path: base.join(layout.dir), layout }
    }

    /// The file that the guard is installed in.
    pub fn own_file(&self) -> File {
        let format = if self.host == Host::OpenCode { Format::Plugin } else { Format::Json };
        File { host: self.host, format, path: self.path.join(self.layout.own) }
    }

    /// The files that the host reads here. They need not exist. `list` gives the names in a
    /// directory.
    pub fn files(&self, list: &dyn Fn(&Utf8Path) -> Vec<String>) -> Vec<File> {
        let paths = self.layout.files.iter().flat_map(|pattern| match pattern.split_once("/*") {
            Some((dir, _)) => {
                let dir = self.path.join(dir);
                let paths = list(&dir).into_iter().map(|name| dir.join(name));
                paths.filter(|path| strip_suffix(path, pattern).is_some()).collect()
            }
            None => vec![self.path.join(pattern)],
        });
        paths
            .filter_map(|path| Some(File { host: self.host, format: Format::of(&path)?, path }))
            .collect()
    }
}

/// A file from which a host takes hooks.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct File {
    /// The host whose file it is.
    pub host: Host,
    /// Its language.
    pub format: Format,
    /// Where it is.
    pub path: Utf8PathBuf,
}

/// The language of a hook file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// JSON settings.
    Json,
    /// Codex's `config.toml`.
    Toml,
    /// An OpenCode plugin, in JavaScript or TypeScript.
    Plugin,
}

impl Format {
    fn of(path: &Utf8Path) -> Option<Self> {
        let extension = path.extension()?;
        [("json", Self::Json), ("toml", Self::Toml), ("js", Self::Plugin), ("ts", Self::Plugin)]
            .into_iter()
            .find_map(|(name, format)| extension.eq_ignore_ascii_case(name).then_some(format))
    }
}

/// What is left of `path` without the segments of `pattern` at its end. Case is ignored, as the
/// usual file systems of macOS and Windows ignore it.
fn strip_suffix<'a>(path: &'a Utf8Path, pattern: &str) -> Option<&'a Utf8Path> {
    pattern.rsplit('/').try_fold(path, |path, segment| {
        let (found, wanted) = match segment.strip_prefix("*.") {
            Some(extension) => (path.extension()?, extension),
            None => (path.file_name()?, segment),
        };
        path.parent().filter(|_| found.eq_ignore_ascii_case(wanted))
    })
}
