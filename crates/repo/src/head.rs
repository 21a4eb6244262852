//! `HEAD` and the other refs, read from their own files alone.

use std::collections::BTreeSet;
use std::fmt;

use gix::ObjectId;
use gix::refs::{FullName, file, packed};
use magus_files::{ReadError, read_text};
use magus_paths::Checkout;

use crate::{Error, Reading as _, Repo, ensure_openable, once, reftable};

/// How many symbolic refs git follows.
const MAX_HOPS: usize = 5;

/// A larger `packed-refs` is mapped and searched in place.
const MAP_ABOVE_BYTES: u64 = 32 << 10;

/// What the `HEAD` file of a reftable repository holds, so that older programs keep away.
const REFTABLE_HEAD: &str = "ref: refs/heads/.invalid";

/// How a repository keeps its refs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Files,
    Reftable,
}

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
    Object(ObjectId),
    Ref(FullName),
}

impl Target {
    fn parse(text: &str) -> Result<Self, Error> {
        match text.strip_prefix("ref:") {
            Some(name) => FullName::try_from(name.trim()).map(Self::Ref).reading("HEAD"),
            None => ObjectId::from_hex(text.trim().as_bytes()).map(Self::Object).reading("HEAD"),
        }
    }

    /// What `HEAD` itself holds, and how the other refs are kept.
    pub fn of_head(checkout: &Checkout) -> Result<(Self, Format), Error> {
        let text = read_text(&checkout.git_dir.join("HEAD")).reading("HEAD")?;
        if text.trim_end() != REFTABLE_HEAD {
            return Ok((Self::parse(&text)?, Format::Files));
        }
        let head = reftable::read(&checkout.git_dir, Some("HEAD".into()))?.pop();
        Ok((head.ok_or("it has no HEAD").reading("reftable")?, Format::Reftable))
    }
}

impl Repo {
    /// The commit that is checked out, or `None` on a branch that has no commit yet.
    pub fn head_id(&self) -> Result<Option<CommitId>, Error> {
        once(&self.head, || self.resolve_head()).copied()
    }

    fn resolve_head(&self) -> Result<Option<CommitId>, Error> {
        let (head, format) = Target::of_head(&self.checkout)?;
        let mut target = Some(head);
        for _ in 0..=MAX_HOPS {
            match target {
                Some(Target::Ref(name)) => target = self.find_ref(&name, format)?,
                Some(Target::Object(id)) => return Ok(Some(CommitId(id))),
                None => return Ok(None),
            }
        }
        Err("its symbolic refs loop").reading("HEAD")
    }

    fn find_ref(&self, name: &FullName, format: Format) -> Result<Option<Target>, Error> {
        if format == Format::Reftable {
            return Ok(reftable::read(&self.checkout.common_dir, Some(name.as_bstr()))?.pop());
        }
        let loose = self.checkout.common_dir.join(name.to_string());
        match read_text(&loose) {
            Ok(text) => Target::parse(&text).map(Some),
            Err(ReadError::Missing) => self.find_packed(name),
            // A deleted branch `a/b` can leave an empty directory where `a` would be.
            Err(ReadError::NotRegular) if loose.is_dir() => self.find_packed(name),
            Err(error) => Err(error).reading("current branch"),
        }
    }

    /// What the refs that all worktrees share point at.
    pub(crate) fn ref_tips(&self, format: Format) -> Result<BTreeSet<ObjectId>, Error> {
        let dir = &self.checkout.common_dir;
        if format == Format::Reftable {
            let refs = reftable::read(dir, None)?.into_iter();
            let id = |target| if let Target::Object(id) = target { Some(id) } else { None };
            return Ok(refs.filter_map(id).collect());
        }
        ensure_openable(&dir.join("packed-refs")).reading("packed refs")?;
        let store = file::Store::at(dir.into(), self.object_hash()?);
        let refs = store.iter().reading("refs")?;
        let sound = refs.all().reading("refs")?.flatten();
        Ok(sound.filter_map(|it| it.peeled.or(it.target.try_id().map(Into::into))).collect())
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
        Ok(found.map(|it| Target::Object(it.target())))
    }
}
