//! The pretend machine's files.

use std::collections::BTreeSet;

use camino::{Utf8Path, Utf8PathBuf};
use magus_call::{Checkout, Disk};

use crate::world::{HOME, Node, World};

impl Disk for World {
    fn home(&self) -> Option<&Utf8Path> {
        Some(HOME.as_ref())
    }

    fn state_home(&self) -> Option<&Utf8Path> {
        Some("/home/dev/.local/state".as_ref())
    }

    fn resolve(&self, dir: &Utf8Path, path: &str) -> Utf8PathBuf {
        let mut resolved = Utf8PathBuf::new();
        for segment in &dir.join(path) {
            match (segment, self.nodes.get(&resolved.join(segment))) {
                ("..", _) => _ = resolved.pop(),
                (_, Some(Node::Link(target))) => resolved = self.resolve(&resolved, target),
                (name, _) => resolved.push(name),
            }
        }
        resolved
    }

    fn is_dir(&self, path: &Utf8Path) -> bool {
        !self.entries(path).is_empty()
    }

    fn exists(&self, path: &Utf8Path) -> bool {
        self.nodes.contains_key(&self.resolve(path, "")) || self.is_dir(path)
    }

    fn entries(&self, dir: &Utf8Path) -> Vec<String> {
        let names = self.nodes.keys().filter_map(|it| it.strip_prefix(dir).ok()?.iter().next());
        names.collect::<BTreeSet<_>>().into_iter().map(String::from).collect()
    }

    fn read(&self, path: &Utf8Path) -> Option<String> {
        match self.nodes.get(&self.resolve(path, ""))? {
            Node::Tracked(text) | Node::Untracked(text) => Some(text.clone()),
            Node::Link(_) => None,
        }
    }

    fn peek(&self, path: &Utf8Path) -> Option<String> {
        self.read(path)
    }

    fn checkout(&self, path: &Utf8Path) -> Option<Checkout> {
        self.checkouts.iter().find(|checkout| path.starts_with(&checkout.root)).cloned()
    }

    fn is_tracked(&self, path: &Utf8Path) -> bool {
        matches!(self.nodes.get(path), Some(Node::Tracked(_)))
    }

    fn git_alias(&self, _: &Utf8Path, name: &str) -> Option<String> {
        self.aliases.get(name).cloned()
    }
}
