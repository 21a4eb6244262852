//! The files that git does not track. gix's own walk would open a `.gitignore` that is a FIFO, and
//! cannot stop at the first file.

use std::fs;
use std::ops::ControlFlow;
use std::path::Path;

use camino::Utf8Path;
use gix::bstr::{BStr, BString, ByteSlice as _};
use gix::glob::pattern::Case;
use gix::ignore::Search;
use gix::ignore::search::Ignore;

use crate::{Error, Reading as _, Repo};

/// Says where a walk goes, and hears what it finds.
pub(crate) trait Visitor {
    /// Whether files that git ignores are visited too.
    fn takes_ignored(&self) -> bool {
        false
    }

    fn enters(&self, _dir: &BStr) -> bool {
        true
    }

    /// An untracked file or link, or the directory of another repository.
    fn visit(&mut self, path: &BStr) -> ControlFlow<()>;
}

impl Repo {
    pub(crate) fn walk_untracked(&self, visitor: &mut dyn Visitor) -> Result<(), Error> {
        let index = self.index()?;
        let case = match self.config().flag("core.ignoreCase") {
            Some(true) => Case::Fold,
            _ => Case::Sensitive,
        };
        let mut ignores = Search::default();
        let excludes = self.checkout.common_dir.join("info/exclude").into_std_path_buf();
        for file in self.config().excludes_file.iter().chain([&excludes]) {
            add_ignores(&mut ignores, file, None)?;
        }

        // Each directory is empty or ends in `/`, and comes with how many lists of ignores it inherits.
        let mut pending = vec![(BString::default(), ignores.patterns.len())];
        while let Some((dir, inherited)) = pending.pop() {
            let on_disk = self.on_disk(dir.as_bstr());
            ignores.patterns.truncate(inherited);
            add_ignores(
                &mut ignores,
                &on_disk.join(".gitignore"),
                Some(self.checkout.root.as_ref()),
            )?;

            for entry in fs::read_dir(on_disk).into_iter().flatten().flatten() {
                let (name, Ok(kind)) = (entry.file_name(), entry.file_type()) else { continue };
                let mut path = BString::from([&dir, name.as_encoded_bytes()].concat());
                let is_ignored = || {
                    let found = ignores.pattern_matching_relative_path(
                        path.as_bstr(),
                        Some(kind.is_dir()),
                        case,
                    );
                    found.is_some_and(|it| !it.pattern.is_negative())
                };
                if name == ".git"
                    || index.entry_range(path.as_bstr()).is_some()
                    || !visitor.takes_ignored() && is_ignored()
                {
                    continue;
                }
                let is_repository = || {
                    entry.path().join(".git").exists() && !index.path_is_directory(path.as_bstr())
                };
                if kind.is_file() || kind.is_symlink() || kind.is_dir() && is_repository() {
                    if visitor.visit(path.as_bstr()).is_break() {
                        return Ok(());
                    }
                } else if kind.is_dir() && visitor.enters(path.as_bstr()) {
                    path.push(b'/');
                    pending.push((path, ignores.patterns.len()));
                }
            }
        }
        Ok(())
    }
}

/// Adds the patterns of `file`, if it can be read. With `top`, they start from the file's directory.
fn add_ignores(ignores: &mut Search, file: &Path, top: Option<&Path>) -> Result<(), Error> {
    let Some(text) = Utf8Path::from_path(file).and_then(|it| magus_files::read_text(it).ok())
    else {
        return Ok(());
    };
    ignores
        .add_patterns_buffer(text.as_bytes(), file, top, Ignore::default())
        .reading("ignore files")
}
