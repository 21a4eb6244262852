//! What a rule may ask about the world.

use std::time::SystemTime;

use camino::{Utf8Path, Utf8PathBuf};
use magus_call::{Checkout, Disk};
use magus_changes::{Intake, Loss, Marker};
use magus_lease::Standing;
use magus_policy::Policy;

/// What a rule may know beyond the call itself.
///
/// Each fact is loaded when it is first asked for, so a rule looks at the call before it asks.
pub trait Facts: Disk {
    /// The policy that holds for the call.
    fn policy(&self) -> &Policy;

    /// Who the caller is among the repository's jobs.
    fn standing(&self) -> &Standing;

    /// The checkout that the call runs in, or else the first that it enters or writes.
    fn own_checkout(&self) -> Option<&Checkout>;

    /// The top of every checkout of the repository that holds `dir`.
    fn worktrees_of(&self, dir: &Utf8Path) -> Vec<Utf8PathBuf>;

    /// Something that would be lost with the checkout at `root`. It scans the checkout.
    fn loss(&self, root: &Utf8Path) -> Option<Loss>;

    /// The conflict markers that a commit in the checkout at `root` would add. It scans the checkout.
    fn new_markers(&self, root: &Utf8Path, intake: &Intake) -> Vec<Marker>;

    /// The top of every checkout of the call's own repository.
    fn worktrees(&self) -> Vec<Utf8PathBuf> {
        self.own_checkout().map(|own| self.worktrees_of(&own.root)).unwrap_or_default()
    }

    /// Whether a resolved path has a conflict that is not yet marked as resolved.
    fn is_unmerged(&self, path: &Utf8Path) -> bool;

    /// The files that git tracks in the checkout at `root`, relative to it.
    fn tracked_files(&self, root: &Utf8Path) -> Vec<Utf8PathBuf>;

    /// When a file last changed, if it exists.
    fn modified(&self, path: &Utf8Path) -> Option<SystemTime>;

    /// The root of the workspace, if the call is in one.
    fn workspace(&self) -> Option<&Utf8Path> {
        self.policy().workspace_root()
    }

    /// Where a rule of workspace scope draws the line between inside and outside: the workspace, or
    /// the checkout of a plain repository that has turned the rule on.
    fn project_root(&self) -> Option<&Utf8Path> {
        self.workspace().or(self.own_checkout().map(|checkout| checkout.root.as_path()))
    }

    /// Where magus keeps its state, through symbolic links.
    fn magus_state(&self) -> Option<Utf8PathBuf> {
        Some(self.resolve(self.state_home()?, "magus"))
    }
}
