//! The situations that a rule's examples can be set in.

use magus_changes::Loss;
use magus_rule_api::page::Theatre;
use magus_rule_api::{Example, Rule};
use magus_verdict::Verdict;

use crate::World;

/// A change to the default world, which a fence names after its decision.
pub(crate) struct Scene {
    pub name: &'static str,
    /// What the page says above the examples.
    pub caption: &'static str,
    pub set: fn(World) -> World,
}

const SCENES: &[Scene] = &[
    Scene { name: "subagent", caption: "From a subagent:", set: World::as_subagent },
    Scene {
        name: "wired",
        caption: "When `.claude/settings.json` runs the guard:",
        set: |world| {
            let hooks = r#"{"hooks": {"PreToolUse": [{"hooks": [{"command": "magus guard"}]}]}}"#;
            world.tracked(".claude/settings.json", hooks)
        },
    },
    Scene {
        name: "unsaved-worktree",
        caption: "When the worktree `app-side` holds an untracked file:",
        set: |world| world.with_loss(Loss::Untracked("notes.md".into())),
    },
    Scene {
        name: "conflict",
        caption: "When a merge has left conflict markers in `src/lib.rs`:",
        set: |world| world.tracked("src/lib.rs", "<<<<<<< HEAD\n=======\n>>>>>>> parser\n"),
    },
    Scene {
        name: "background",
        caption: "When the host runs the call in the background:",
        set: |world| World { background: true, ..world },
    },
];

/// Runs examples in their scenes.
#[derive(Debug, Clone, Copy)]
pub struct Scenes;

impl Scenes {
    /// The world of a scene, or the default one.
    pub fn world(scene: Option<&str>) -> World {
        scene.and_then(find).map_or_else(World::default, |scene| (scene.set)(World::default()))
    }
}

fn find(name: &str) -> Option<&'static Scene> {
    SCENES.iter().chain(crate::jobs::SCENES).find(|scene| scene.name == name)
}

impl Theatre for Scenes {
    fn play(&self, rule: &Rule, example: &Example) -> Verdict {
        Self::world(example.scene).judge(rule, example.action())
    }

    fn caption(&self, scene: &str) -> Option<&'static str> {
        find(scene).map(|scene| scene.caption)
    }
}
