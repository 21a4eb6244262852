//! A pretend machine that rules run on, for their tests and for the examples on their pages. It
//! touches no disk and links no git.
//!
//! [`World::default`] is a person's home at [`HOME`], with a workspace checked out at [`ROOT`] and
//! a linked worktree at [`WORKTREE`]. Claude Code's main thread calls from [`ROOT`].

mod disk;
pub mod jobs;
mod scenes;
mod world;

use magus_request::Action;
use magus_rule_api::Rule;
use magus_rule_api::page::Theatre as _;
pub use magus_verdict::Decision;

pub use scenes::Scenes;
pub use world::{HOME, ROOT, WORKTREE, World};

/// Checks that `rule` refuses a shell line in the default world. See [`World::assert`].
#[track_caller]
pub fn assert_denies(rule: &Rule, line: &str) {
    World::default().assert(rule, Action::shell(line), Decision::Deny);
}

/// Checks that `rule` has nothing to say about a shell line in the default world.
#[track_caller]
pub fn assert_passes(rule: &Rule, line: &str) {
    World::default().assert(rule, Action::shell(line), Decision::Pass);
}

/// Checks that `rule` refuses a shell line in the default world, and offers `next` to run first.
///
/// # Panics
/// When it does not.
#[track_caller]
pub fn assert_offers(rule: &Rule, line: &str, next: &str) {
    let verdict = World::default().assert(rule, Action::shell(line), Decision::Deny);
    assert_eq!(verdict.next().first(), Some(&next), "{verdict}");
}

/// Checks each example in a rule's doc comment.
///
/// # Panics
/// When one gets another answer than its fence says, or names no known scene.
#[track_caller]
pub fn assert_examples(rule: &Rule) {
    for example in rule.examples() {
        let scene = example.scene;
        assert!(scene.is_none_or(|it| Scenes.caption(it).is_some()), "unknown scene {scene:?}");
        Scenes::world(scene).assert(rule, example.action(), example.decision);
    }
}
