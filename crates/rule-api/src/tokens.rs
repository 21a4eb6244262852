//! Where magus keeps its tokens.

use camino::{Utf8Path, Utf8PathBuf};
use magus_call::{Access, Target};

use crate::Facts;

/// The files that hold the credentials of the magus server, through symbolic links.
#[derive(Debug)]
pub struct Tokens {
    operator_file: Utf8PathBuf,
    store: Utf8PathBuf,
    /// magus's state directory, and the user's unless that is their home.
    holders: Vec<Utf8PathBuf>,
}

impl Tokens {
    /// The operator's token, from the user's state directory.
    pub const OPERATOR_FILE: &str = "magus/mcp_token";

    /// The directory of the other tokens, from the user's state directory.
    pub const STORE: &str = "magus/tokens.d";

    /// The user's tokens, if the user has a state directory.
    pub fn locate(facts: &dyn Facts) -> Option<Self> {
        let state = facts.state_home()?;
        let mut holders = vec![facts.magus_state()?];
        holders.extend((Some(state) != facts.home()).then(|| facts.resolve(state, "")));
        let [operator_file, store] =
            [Self::OPERATOR_FILE, Self::STORE].map(|it| facts.resolve(state, it));
        Some(Self { operator_file, store, holders })
    }

    /// The operator's file or the store, if `path` could be that or lie in it.
    pub fn at(&self, path: &Target) -> Option<&Utf8Path> {
        let places = [&self.operator_file, &self.store];
        places.into_iter().find(|place| path.may_be_within(place)).map(Utf8PathBuf::as_path)
    }

    /// The directory that holds the tokens, if `access` takes in everything beneath it.
    pub fn walked_by(&self, access: &Access) -> Option<&Utf8Path> {
        let mut holders = self.holders.iter().filter(|_| access.recursive);
        holders.find(|dir| access.path.may_be(dir)).map(Utf8PathBuf::as_path)
    }
}
