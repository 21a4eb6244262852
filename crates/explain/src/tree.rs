//! An explanation as a tree of lines.

use std::fmt;

use magus_text::style::{FAINT, STRONG};
use magus_text::{excerpt, printable};
use magus_verdict::Decision;

use crate::rules::{Fired, Set};
use crate::steps::{Step, Touch};
use crate::{Explanation, Place};

type Tree = termtree::Tree<String>;

/// How many words of a command are shown.
const SHOWN_WORDS: usize = 40;

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut tree = Tree::new(format!("{STRONG}{}{STRONG:#}", excerpt(self.input.trim())));
        tree.push(format!("caller: {}", self.caller));
        tree.push(place(&self.place));
        tree.extend(branch("commands", self.commands.iter().map(step)));
        tree.extend(branch("paths", self.paths.iter().map(touch)));
        let rules = branch("rules", self.findings.iter().chain(&self.muted).map(fired));
        tree.push(rules.unwrap_or_else(|| Tree::new("rules: none fired".into())));
        tree.push(format!("verdict: {:#}", self.decision));
        tree.fmt(f)
    }
}

fn branch(label: &str, leaves: impl Iterator<Item = Tree>) -> Option<Tree> {
    Some(Tree::new(label.into()).with_leaves(leaves)).filter(|tree| !tree.leaves.is_empty())
}

fn place(Place { dir, checkout, workspace, policy_files }: &Place) -> Tree {
    let line = |label, path: Option<&camino::Utf8PathBuf>| {
        format!("{label}: {}", path.map_or("none".into(), |path| printable(path.as_str())))
    };
    Tree::new(line("directory", Some(dir))).with_leaves(
        [line("checkout", checkout.as_ref()), line("workspace", workspace.as_ref())]
            .into_iter()
            .chain(policy_files.iter().map(|file| line("policy", Some(file)))),
    )
}

fn step(Step { words, dir, within, paths }: &Step) -> Tree {
    let shown = words.iter().take(SHOWN_WORDS).map(|word| quoted(word));
    let cut = (words.len() > SHOWN_WORDS).then(|| format!("({} more)", words.len() - SHOWN_WORDS));
    let bare = words.is_empty().then(|| "a redirect".into());
    let inside = (!within.is_empty()).then(|| format!("inside {}", within.join(" › ")));
    let notes: Vec<_> =
        inside.into_iter().chain(dir.as_ref().map(|it| format!("in {it}"))).collect();
    let notes =
        (!notes.is_empty()).then(|| format!(" {FAINT}({}){FAINT:#}", printable(&notes.join(", "))));
    let label: Vec<_> = shown.chain(cut).chain(bare).chain(notes).collect();
    Tree::new(label.join(" ")).with_leaves(paths.iter().map(touch))
}

/// A word, in quotes where a reader could not tell its ends otherwise.
fn quoted(word: &str) -> String {
    let word = excerpt(word);
    let is_plain = !word.is_empty() && !word.contains(|c: char| c.is_whitespace() || c == '\'');
    if is_plain { word.into() } else { shell_words::quote(&word).into() }
}

fn touch(Touch { usage, path, recursive, through }: &Touch) -> Tree {
    let beneath = if *recursive { " and all beneath it" } else { "" };
    let link = through.as_ref().map(|it| format!(", by a link from {}", printable(it)));
    Tree::new(format!("{usage} {}{beneath}{}", printable(path), link.unwrap_or_default()))
}

fn fired(Fired { rule, decision, seen, instead, set }: &Fired) -> Tree {
    let (rule, seen) = (excerpt(rule), printable(seen));
    let mut tree = if *decision == Decision::Pass {
        Tree::new(format!("{FAINT}silent [{rule}]: {seen}{FAINT:#}"))
    } else {
        Tree::new(format!("{decision:#} [{rule}]: {seen}"))
            .with_leaves(instead.iter().map(|it| format!("instead: {it}")))
    };
    if let Some(Set { setting, origin, applies, once_committed }) = set {
        tree.push(if *applies {
            format!("setting: {setting} ({origin})")
        } else {
            format!("setting: {setting} in a workspace, and this is not one")
        });
        tree.extend(once_committed.map(|it| format!("once the policy is committed: {it}")));
    }
    tree
}
