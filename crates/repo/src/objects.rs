//! The object store, opened without the rest of the repository. Replacement refs have no say, since
//! making one needs no commit.

use std::collections::BTreeMap;

use gix::bstr::BString;
use gix::objs::tree::EntryKind;
use gix::objs::{FindExt as _, FindHeader as _, Kind};
use gix::odb::store::init::Options;
use gix::{ObjectId, oid};

use crate::{CommitId, Error, Reading as _, Repo, ensure_openable, once};

const MAX_NESTED_TAGS: usize = 32;

/// The entries of a tree, by name.
pub(crate) type Directory = BTreeMap<BString, (EntryKind, ObjectId)>;

pub(crate) struct Objects(pub gix::odb::Handle);

impl Objects {
    pub fn top_tree(&self, commit: CommitId) -> Result<ObjectId, Error> {
        let mut buffer = Vec::new();
        let mut commit = self.0.find_commit_iter(&commit.0, &mut buffer).reading("objects")?;
        commit.tree_id().reading("objects")
    }

    pub fn directory(&self, id: &oid) -> Result<Directory, Error> {
        let mut buffer = Vec::new();
        let entries = self.0.find_tree(id, &mut buffer).reading("objects")?.entries;
        Ok(entries.iter().map(|it| (it.filename.into(), (it.mode.kind(), it.oid.into()))).collect())
    }

    pub fn size(&self, id: &oid) -> Result<Option<u64>, Error> {
        Ok(self.0.try_header(id).reading("objects")?.map(|header| header.size))
    }

    /// The commit that `id` is or tags, if any.
    pub fn peel(&self, mut id: ObjectId) -> Option<ObjectId> {
        let mut buffer = Vec::new();
        for _ in 0..MAX_NESTED_TAGS {
            match self.0.try_header(&id).ok()??.kind {
                Kind::Commit => return Some(id),
                _ => id = self.0.find_tag_iter(&id, &mut buffer).ok()?.target_id().ok()?,
            }
        }
        None
    }

    /// A file's content, or `None` when it is over `limit` bytes.
    pub fn blob(&self, id: &oid, limit: u64) -> Result<Option<Vec<u8>>, Error> {
        if self.size(id)?.is_some_and(|size| size > limit) {
            return Ok(None);
        }
        let mut buffer = Vec::new();
        Ok(Some(self.0.find_blob(id, &mut buffer).reading("objects")?.data.to_vec()))
    }
}

impl Repo {
    pub(crate) fn objects(&self) -> Result<&Objects, Error> {
        once(&self.objects, || {
            let dir = self.checkout.common_dir.join("objects");
            ensure_openable(&dir.join("info/alternates")).reading("objects")?;
            // gix would ask for the process's directory, which may be gone.
            let current_dir = Some(self.checkout.root.clone().into());
            let options = Options { current_dir, ..Options::default() };
            gix::odb::at_opts(dir, self.object_hash()?, [], options).map(Objects).reading("objects")
        })
    }
}
