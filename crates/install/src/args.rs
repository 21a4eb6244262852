//! The command line.

use clap::builder::{PossibleValuesParser, TypedValueParser as _};
use magus_request::Host;
use magus_wiring::ConfigDir;

use crate::{Error, Machine, Scope};

/// The two verbs, to be flattened into those of `magus guard`.
#[derive(Debug, Clone, clap::Subcommand)]
pub enum Command {
    /// Wire the guard into agent hosts as their hook
    #[command(after_help = "\
Examples:
  magus guard install                       every host found in this project or on PATH
  magus guard install --host codex --user   Codex, in all of your projects
  magus guard install --dry-run             show the changes as a diff")]
    Install(Args),
    /// Take the guard's hook out of agent hosts' settings
    #[command(after_help = "\
Examples:
  magus guard uninstall                       every host, in this project
  magus guard uninstall --host codex --user   Codex, in your own settings")]
    Uninstall(Args),
}

/// Which settings to change.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct Args {
    /// Only this host; give it again for more
    #[arg(
        long = "host",
        value_name = "HOST",
        value_delimiter = ',',
        value_parser = PossibleValuesParser::new(Host::ALL.map(Host::name)).try_map(|it| it.parse::<Host>()),
    )]
    pub hosts: Vec<Host>,
    /// Change your own settings, which hold in every project, and not this project's
    #[arg(long)]
    pub user: bool,
    /// Print a diff and change nothing
    #[arg(long)]
    pub dry_run: bool,
}

impl Args {
    pub(crate) fn scope(&self) -> Scope {
        if self.user { Scope::User } else { Scope::Project }
    }

    /// The directories of the hosts named, or with none named, those that `by_default` takes.
    pub(crate) fn dirs(
        &self,
        machine: &Machine,
        by_default: impl Fn(&ConfigDir) -> bool,
    ) -> Result<Vec<ConfigDir>, Error> {
        let all = Host::ALL.into_iter().map(|host| machine.dir(host, self.scope()));
        let mut dirs = all.collect::<Option<Vec<_>>>().ok_or(Error::NoHome)?;
        dirs.retain(|dir| {
            self.hosts.contains(&dir.host) || (self.hosts.is_empty() && by_default(dir))
        });
        Ok(dirs)
    }
}
