//! git's configuration.

use std::env;
use std::ffi::OsString;
use std::io::Read as _;
use std::path::PathBuf;

use gix::bstr::ByteSlice as _;
use gix::config::file::includes::{self, conditional};
use gix::config::file::{Metadata, init};
use gix::config::path::interpolate;
use gix::config::{File, Source};
use gix::hash::Kind;
use magus_paths::Checkout;

use crate::head::Target;
use crate::{Error, Reading as _, Repo, once};

/// git's whole configuration: the system's, the user's and a checkout's, with their includes.
#[derive(Debug)]
pub struct Config {
    file: File,
    /// The user's own list of files to ignore.
    pub(crate) excludes_file: Option<PathBuf>,
}

impl Config {
    /// The configuration that git sees in `checkout`, or outside any. A file that cannot be read
    /// is left out.
    pub fn read(checkout: Option<&Checkout>) -> Self {
        Self::read_in(checkout, |name| env::var_os(name))
    }

    /// As [`Config::read`], with the environment variables that `env` gives.
    pub fn read_in(
        checkout: Option<&Checkout>,
        mut env: impl FnMut(&str) -> Option<OsString>,
    ) -> Self {
        let home = env("HOME").map(PathBuf::from);
        let branch = match checkout.map(Target::of_head) {
            Some(Ok((Target::Ref(name), _))) => Some(name),
            _ => None,
        };
        // Looking up another user's home asks NSS, which can crash a static program.
        let places = interpolate::Context {
            home_dir: home.as_deref(),
            home_for_user: Some(|_| None),
            git_install_dir: None,
        };
        let includes = includes::Options::follow(
            places,
            conditional::Context {
                git_dir: checkout.map(|it| it.git_dir.as_std_path()),
                branch_name: branch.as_ref().map(AsRef::as_ref),
            },
        );
        let options = init::Options { includes, ..init::Options::default() };
        let shared = [Source::System, Source::Git, Source::User]
            .into_iter()
            .filter_map(|source| Some((source, source.storage_location(&mut env)?)));
        let own = checkout.into_iter().flat_map(|it| {
            [
                (Source::Local, it.common_dir.join("config").into()),
                (Source::Worktree, it.git_dir.join("config.worktree").into()),
            ]
        });
        let mut whole = File::default();
        for (source, path) in shared.chain(own).filter(|(_, path)| path.is_file()) {
            if let Ok(Some(file)) =
                File::from_paths_metadata([Metadata::from(source).at(path)], options)
            {
                _ = whole.append(file);
            }
        }
        let excludes_file = match whole.path("core.excludesFile") {
            Some(path) => path.interpolate(places).ok(),
            None => gix::path::env::xdg_config("ignore", &mut env),
        };
        Self { file: whole, excludes_file }
    }

    /// What the alias `name` stands for, as it is written.
    pub fn alias(&self, name: &str) -> Option<String> {
        Some(self.file.string_by("alias", None, name)?.to_str_lossy().into_owned())
    }

    pub(crate) fn flag(&self, key: &str) -> Option<bool> {
        self.file.boolean(key).ok().flatten()
    }
}

impl Repo {
    /// git's whole configuration here.
    pub fn config(&self) -> &Config {
        self.config.get_or_init(|| Config::read(Some(&self.checkout)))
    }

    /// The URL of the remote `origin`, or else of the first remote by name, as the repository's
    /// own configuration file has it.
    pub fn remote_url(&self) -> Option<String> {
        let config = self.own_config().ok()?;
        let remotes = config.sections_by_name("remote")?.filter_map(|section| {
            let url = section.values("url").into_iter().next()?;
            Some((section.header().subsection_name()?, url))
        });
        let (_, url) = remotes.min_by_key(|&(name, _)| (name != "origin", name))?;
        Some(url.to_str_lossy().into_owned())
    }

    pub(crate) fn object_hash(&self) -> Result<Kind, Error> {
        match self.own_config()?.string("extensions.objectFormat") {
            Some(name) => name.to_str_lossy().parse().reading("object format"),
            None => Ok(Kind::Sha1),
        }
    }

    fn own_config(&self) -> Result<&File, Error> {
        once(&self.own_config, || self.read_own_config())
    }

    fn read_own_config(&self) -> Result<File, Error> {
        let mut bytes = Vec::new();
        match magus_files::open_regular(&self.checkout.common_dir.join("config")) {
            Ok(mut file) => _ = file.read_to_end(&mut bytes).reading("configuration")?,
            Err(magus_files::ReadError::Missing) => {}
            Err(error) => return Err(error).reading("configuration"),
        }
        let options = init::Options { lossy: true, ..init::Options::default() };
        File::from_bytes_no_includes(&bytes, Metadata::from(Source::Local), options)
            .reading("configuration")
    }
}
