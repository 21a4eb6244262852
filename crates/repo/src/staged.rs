//! How the index differs from `HEAD`.

use gix::ObjectId;
use gix::bstr::{BString, ByteSlice as _};
use gix::index::entry::Stage;
use gix::index::{Entry, extension};
use gix::objs::tree::EntryKind;

use crate::objects::Directory;
use crate::{Error, Repo};

/// A path that the index has otherwise than `HEAD`.
pub(crate) struct Staged<'i> {
    pub path: BString,
    /// What the index has there, unless the file is deleted.
    pub entry: Option<&'i Entry>,
}

/// A directory that is yet to be compared.
struct Pending<'i> {
    /// Empty, or ends in `/`.
    prefix: BString,
    entries: &'i [Entry],
    committed: Option<ObjectId>,
    /// git's own note of the tree that these entries make.
    cached: Option<&'i extension::Tree>,
}

impl Repo {
    /// The staged changes. Only directories that may have changed are read.
    pub(crate) fn staged(&self) -> Result<Vec<Staged<'_>>, Error> {
        let (index, objects) = (self.index()?, self.objects()?);
        let committed = self.head_id()?.map(|head| objects.top_tree(head)).transpose()?;
        let top = Pending {
            prefix: "".into(),
            entries: index.entries(),
            committed,
            cached: index.tree(),
        };
        let (mut changes, mut pending) = (Vec::new(), vec![top]);

        while let Some(Pending { prefix, entries, committed, cached }) = pending.pop() {
            let is_known =
                cached.is_some_and(|it| it.num_entries.is_some() && Some(it.id) == committed);
            // A sparse index has one entry for a whole directory.
            let is_sparse = matches!(entries, [only] if only.path(index) == prefix);
            if is_known || is_sparse {
                continue;
            }
            let mut before: Directory =
                committed.map(|id| objects.directory(&id)).transpose()?.unwrap_or_default();
            let within = |name: &[u8]| BString::from([&prefix, name].concat());
            let first_name = |entry: &Entry| {
                let rest = &entry.path(index)[prefix.len()..];
                &rest[..rest.find_byte(b'/').map_or(rest.len(), |slash| slash + 1)]
            };

            for group in entries.chunk_by(|a, b| first_name(a) == first_name(b)) {
                let (entry, name) = (&group[0], first_name(&group[0]));
                if let Some(bare) = name.strip_suffix(b"/") {
                    let was = before.remove(bare.as_bstr());
                    let committed = was.filter(|it| it.0 == EntryKind::Tree).map(|it| it.1);
                    let cached =
                        cached.and_then(|it| it.children.iter().find(|it| *it.name == *bare));
                    pending.push(Pending {
                        prefix: within(name),
                        entries: group,
                        committed,
                        cached,
                    });
                    continue;
                }
                let now = entry.mode.to_tree_entry_mode().map(|mode| (mode.kind(), entry.id));
                if before.remove(name) != now || entry.stage() != Stage::Unconflicted {
                    changes.push(Staged { path: within(name), entry: Some(entry) });
                }
            }
            for (name, (kind, id)) in before {
                let mut path = within(&name);
                if kind == EntryKind::Tree {
                    path.push(b'/');
                    pending.push(Pending {
                        prefix: path,
                        entries: &[],
                        committed: Some(id),
                        cached: None,
                    });
                } else {
                    changes.push(Staged { path, entry: None });
                }
            }
        }
        Ok(changes)
    }
}
