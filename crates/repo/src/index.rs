//! The index: what git tracks.

use camino::Utf8Path;
use gix::bstr::{BStr, ByteSlice as _};
use gix::index::entry::Stage;
use gix::index::{Entry, File, decode};

use crate::{Error, Reading as _, Repo, ensure_openable, once};

impl Repo {
    /// Whether the index has the file at this absolute path.
    pub fn tracks(&self, path: &Utf8Path) -> Result<bool, Error> {
        Ok(self.index_entry(path)?.is_some())
    }

    /// Whether the file at this absolute path has a conflict that is not yet marked as resolved.
    pub fn is_unmerged(&self, path: &Utf8Path) -> Result<bool, Error> {
        Ok(self.index_entry(path)?.is_some_and(|entry| entry.stage() != Stage::Unconflicted))
    }

    /// The tracked files, relative to the top of the checkout and in order.
    pub fn tracked_files(&self) -> Result<impl Iterator<Item = &Utf8Path>, Error> {
        let index = self.index()?;
        let files = index.entries().chunk_by(|a, b| a.path(index) == b.path(index));
        Ok(files.filter_map(|stages| stages[0].path(index).to_str().ok().map(Utf8Path::new)))
    }

    fn index_entry(&self, path: &Utf8Path) -> Result<Option<&Entry>, Error> {
        let Ok(relative) = path.strip_prefix(&self.checkout.root) else { return Ok(None) };
        let name = relative.iter().collect::<Vec<_>>().join("/");
        let index = self.index()?;
        Ok(index.entry_range(BStr::new(&name)).map(|stages| index.entry(stages.start)))
    }

    pub(crate) fn index(&self) -> Result<&File, Error> {
        once(&self.index, || {
            let path = self.checkout.git_dir.join("index");
            ensure_openable(&path).reading("index")?;
            // The checksum costs more than all the rest, and git does not verify it either.
            let skip_checksum = true;
            let options = decode::Options { thread_limit: Some(1), ..decode::Options::default() };
            File::at_or_default(path, self.object_hash()?, skip_checksum, options).reading("index")
        })
    }
}
