//! The object store, opened without the rest of the repository. Replacement refs have no say, since
//! making one needs no commit.

use gix::objs::{FindExt as _, FindHeader as _, tree};
use gix::odb::store::init::Options;
use gix::{ObjectId, oid};

use crate::{CommitId, Error, Reading as _, Repo, ensure_openable, once};

pub(crate) struct Objects(pub gix::odb::Handle);

impl Objects {
    pub fn top_tree(&self, commit: CommitId) -> Result<ObjectId, Error> {
        let mut buffer = Vec::new();
        let mut commit = self.0.find_commit_iter(&commit.0, &mut buffer).reading("objects")?;
        commit.tree_id().reading("objects")
    }

    pub fn tree(&self, id: &oid) -> Result<Vec<tree::Entry>, Error> {
        let mut buffer = Vec::new();
        Ok(self.0.find_tree(id, &mut buffer).reading("objects")?.into_owned().entries)
    }

    /// A file's content, or `None` when it is over `limit` bytes.
    pub fn blob(&self, id: &oid, limit: u64) -> Result<Option<Vec<u8>>, Error> {
        if self.0.try_header(id).reading("objects")?.is_some_and(|header| header.size > limit) {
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
