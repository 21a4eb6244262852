//! `HEAD`, read from the ref files alone.

use std::fmt;

use gix::ObjectId;
use gix::refs::{FullName, packed};
use magus_files::{ReadError, read_text};
use magus_paths::Checkout;

use crate::{Error, Reading as _, Repo, ensure_openable, once};

/// How many symbolic refs git follows.
const MAX_HOPS: usize = 5;

/// A larger `packed-refs` is mapped and searched in place.
const MAP_ABOVE_BYTES: u64 = 32 << 10;

/// A commit's id. It displays in hexadecimal.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct CommitId(pub(crate) ObjectId);

impl fmt::Display for CommitId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// What a ref holds.
pub(crate) enum Target {
    Commit(ObjectId),
    Ref(FullName),
}

impl Target {
    fn parse(text: &str) -> Result<Self, Error> {
        match text.strip_prefix("ref:") {
            Some(name) => FullName::try_from(name.trim()).map(Self::Ref).reading("HEAD"),
            None => ObjectId::from_hex(text.trim().as_bytes()).map(Self::Commit).reading("HEAD"),
        }
    }

    /// What `HEAD` itself holds.
    pub fn of_head(checkout: &Checkout) -> Result<Self, Error> {
        Self::parse(&read_text(&checkout.git_dir.join("HEAD")).reading("HEAD")?)
    }
}

impl Repo {
    /// The commit that is checked out, or `None` on a branch that has no commit yet.
    pub fn head_id(&self) -> Result<Option<CommitId>, Error> {
        once(&self.head, || self.resolve_head()).copied()
    }

    fn resolve_head(&self) -> Result<Option<CommitId>, Error> {
        let mut target = Some(Target::of_head(&self.checkout)?);
        for _ in 0..=MAX_HOPS {
            match target {
                Some(Target::Ref(name)) => target = self.find_ref(&name)?,
                Some(Target::Commit(id)) => return Ok(Some(CommitId(id))),
                None => return Ok(None),
            }
        }
        Err("its symbolic refs loop").reading("HEAD")
    }

    fn find_ref(&self, name: &FullName) -> Result<Option<Target>, Error> {
        let loose = self.checkout.common_dir.join(name.to_string());
        match read_text(&loose) {
            Ok(text) => Target::parse(&text).map(Some),
            Err(ReadError::Missing) => self.find_packed(name),
            // A deleted branch `a/b` can leave an empty directory where `a` would be.
            Err(ReadError::NotRegular) if loose.is_dir() => self.find_packed(name),
            Err(error) => Err(error).reading("current branch"),
        }
    }

    fn find_packed(&self, name: &FullName) -> Result<Option<Target>, Error> {
        let path = self.checkout.common_dir.join("packed-refs");
        if !path.exists() {
            return Ok(None);
        }
        ensure_openable(&path).reading("packed refs")?;
        let refs = packed::Buffer::open(path.into(), MAP_ABOVE_BYTES, self.object_hash()?)
            .reading("packed refs")?;
        let found = refs.try_find(name.as_bstr()).reading("packed refs")?;
        Ok(found.map(|it| Target::Commit(it.target())))
    }
}
