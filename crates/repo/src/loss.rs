//! What removing a worktree would lose.

use std::ops::ControlFlow;

use gix::bstr::BStr;
use gix::index::Entry;
use gix::traverse::commit::Simple;
use magus_changes::Loss;
use magus_paths::Checkout;

use crate::head::Target;
use crate::untracked::Visitor;
use crate::{Error, Reading as _, Repo, utf8};

impl Repo {
    /// The first thing found that would be lost with this checkout. Ignored files do not count.
    pub fn loss(&self) -> Result<Option<Loss>, Error> {
        self.uncommitted()?.map_or_else(|| self.unreachable_head(), |loss| Ok(Some(loss)))
    }

    fn uncommitted(&self) -> Result<Option<Loss>, Error> {
        if let Some(change) = self.staged()?.first() {
            return Ok(Some(Loss::Modified(utf8(change.path.as_ref()))));
        }
        let index = self.index()?;
        for entry in index.entries() {
            let is_modified = if entry.mode.is_submodule() {
                self.has_work_in_submodule(entry)?
            } else {
                !entry.mode.is_sparse() && self.is_modified(entry)?
            };
            if is_modified {
                return Ok(Some(Loss::Modified(utf8(entry.path(index)))));
            }
        }
        let mut first = FirstUntracked(None);
        self.walk_untracked(&mut first)?;
        Ok(first.0)
    }

    fn has_work_in_submodule(&self, entry: &Entry) -> Result<bool, Error> {
        let root = self.checkout.root.join(utf8(entry.path(self.index()?)));
        let is_own = |it: &Checkout| it.root == root && it.root != self.checkout.root;
        let Some(inner) = Checkout::holding(&root).filter(is_own).map(Self::new) else {
            return Ok(false);
        };
        Ok(inner.head_id()?.is_none_or(|head| head.0 != entry.id) || inner.uncommitted()?.is_some())
    }

    fn unreachable_head(&self) -> Result<Option<Loss>, Error> {
        let (Target::Object(head), format) = Target::of_head(&self.checkout)? else {
            return Ok(None);
        };
        let objects = self.objects()?;
        let tips = self.ref_tips(format)?.into_iter().filter_map(|tip| objects.peel(tip));
        let mut beyond_refs = Simple::new([head], &objects.0).hide(tips).reading("history")?;
        let first = beyond_refs.next().transpose().reading("history")?;
        Ok(first.map(|_| Loss::Unreachable(head.to_string())))
    }
}

struct FirstUntracked(Option<Loss>);

impl Visitor for FirstUntracked {
    fn visit(&mut self, path: &BStr) -> ControlFlow<()> {
        self.0 = Some(Loss::Untracked(utf8(path)));
        ControlFlow::Break(())
    }
}
