//! Loads the policy of a directory from the disk and the last commit.
//!
//! With a warm cache, loading looks at the policy files' metadata and at `HEAD`, and opens neither
//! those files nor the repository. It writes nothing: the caller saves the cache once it has
//! answered.
//!
//! ```
//! use magus_policy_load::load;
//!
//! let (policy, save) = load("/no/such/project".as_ref(), None, None);
//! assert!(policy.workspace_root().is_none() && save.is_none());
//! ```

mod cache;
mod commit;
mod disk;

use camino::{Utf8Path, Utf8PathBuf};
use magus_files::ReadError;
use magus_policy::{GUARD_FILE, Kind, MAGUSFILE, Policy, Side, Tree};
use magus_repo::Repo;

pub use cache::PendingSave;

use crate::cache::{Committed, Record, Slot, Working};
use crate::disk::Disk;

/// The policy for a call in `dir`, an absolute path free of links.
///
/// `repo` is that of the checkout that holds `dir`. `state` is the user's state directory, under
/// which the cache is kept; without it nothing is cached.
pub fn load(
    dir: &Utf8Path,
    repo: Option<&Repo>,
    state: Option<&Utf8Path>,
) -> (Policy, Option<PendingSave>) {
    let top = repo.map(|repo| repo.checkout().root.as_path());
    let slot = state.map(|state| Slot::new(state, dir, top));
    let mut record = slot.as_ref().and_then(Slot::read).unwrap_or_default();
    let mut has_learned = false;

    let working = if let Some(cached) = record.working.as_ref().filter(|it| it.stamps.hold()) {
        cached.side.clone()
    } else {
        let disk = Disk::new();
        let side = Side::read(&disk, dir, top);
        record.working = disk.into_stamps().map(|stamps| Working { stamps, side: side.clone() });
        has_learned = record.working.is_some();
        side
    };
    let policy = match repo.map(|repo| committed(repo, dir, &mut record, &mut has_learned)) {
        Some(Ok(committed)) => Policy::new(working, committed),
        Some(Err(error)) => Policy::with_unreadable_commit(working, error.to_string()),
        None => Policy::of(working),
    };
    (policy, slot.filter(|_| has_learned).map(|slot| PendingSave::new(slot, record)))
}

fn committed(
    repo: &Repo,
    dir: &Utf8Path,
    record: &mut Record,
    has_learned: &mut bool,
) -> Result<Side, magus_repo::Error> {
    let Some(head) = repo.head_id()? else { return Ok(Side::default()) };
    let id = head.to_string();
    if let Some(cached) = record.committed.as_ref().filter(|it| it.id == id) {
        return Ok(cached.side.clone());
    }
    let side = commit::read_side(repo, head, dir)?;
    record.committed = Some(Committed { id, side: side.clone() });
    *has_learned = true;
    Ok(side)
}

/// The policy for a call in `dir` if `proposal` and the rest of the working tree were committed.
///
/// The file takes the place of the policy file that it is named after. Under any other name it is
/// the magusfile in a workspace, and `magus-guard.buzz` elsewhere.
pub fn load_proposed(
    dir: &Utf8Path,
    repo: Option<&Repo>,
    proposal: &Utf8Path,
) -> Result<Policy, ReadError> {
    let text = magus_files::read_text(proposal)?;
    let top = repo.map(|repo| repo.checkout().root.as_path());
    let disk = Disk::new();
    let today = Side::read(&disk, dir, top);
    let name = match proposal.file_name() {
        Some(name @ (MAGUSFILE | GUARD_FILE)) => name,
        _ if today.workspace_root().is_some() => MAGUSFILE,
        _ => GUARD_FILE,
    };
    let top = top.or(today.workspace_root()).unwrap_or(dir);
    let path = today.workspace_root().unwrap_or(top).join(name);
    Ok(Policy::of(Side::read(&Proposed { disk, path, text }, dir, Some(top))))
}

/// The disk, with one file replaced.
struct Proposed {
    disk: Disk,
    path: Utf8PathBuf,
    text: String,
}

impl Tree for Proposed {
    fn kind(&self, path: &Utf8Path) -> Option<Kind> {
        if path == self.path { Some(Kind::File) } else { self.disk.kind(path) }
    }

    fn read(&self, path: &Utf8Path) -> Result<String, ReadError> {
        if path == self.path { Ok(self.text.clone()) } else { self.disk.read(path) }
    }

    fn list(&self, dir: &Utf8Path) -> Vec<String> {
        self.disk.list(dir)
    }
}
