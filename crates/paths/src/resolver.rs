//! Paths through `..` and symbolic links.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Component, Path, PathBuf};

use camino::{Utf8Path, Utf8PathBuf};

use crate::checkout::Checkout;
use crate::utf8;

/// The longest chain of links that is followed, which is Linux's own limit.
const MAX_LINKS: usize = 40;

/// What these lead to depends on the process that asks, so they stand for themselves.
const OWN_STREAMS: [&str; 4] = ["/dev/fd", "/dev/stdin", "/dev/stdout", "/dev/stderr"];

/// [`Resolver::resolve`] for a single path.
pub fn resolve(dir: &Utf8Path, path: impl AsRef<Utf8Path>) -> Utf8PathBuf {
    Resolver::default().resolve(dir, path)
}

/// Resolves many paths, asking the system about each name once. It does not see later changes.
#[derive(Debug, Default)]
pub struct Resolver(RefCell<Seen>);

impl Resolver {
    /// The absolute path that `path` leads to from `dir`, through `..` and every symbolic link.
    ///
    /// A link is followed even when its target is missing, and a missing tail is kept as written.
    /// A link that loops stands for itself.
    pub fn resolve(&self, dir: &Utf8Path, path: impl AsRef<Utf8Path>) -> Utf8PathBuf {
        let mut seen = self.0.borrow_mut();
        let start = seen.start(dir);
        let place = seen.walk(start, path.as_ref().as_std_path(), 0);
        utf8(seen.path(&place))
    }

    /// The checkout that holds a resolved path. A link in the last place belongs to the checkout
    /// that it stands in, wherever it points.
    ///
    /// As git does, this passes over a damaged `.git` for a sound one further up. Unlike git, it
    /// takes the damaged one when there is no other.
    pub fn checkout(&self, path: &Utf8Path) -> Option<Checkout> {
        let mut seen = self.0.borrow_mut();
        let mut place = seen.locate(path.parent().unwrap_or(path).as_std_path());
        if let Some(name) = path.file_name().filter(|_| place.is_directory())
            && let Entry::Directory(node) = seen.entry(place.node, name.as_ref())
        {
            place.node = node;
        }
        let upward = std::iter::successors(Some(&seen.nodes[place.node]), |node| {
            node.parent.map(|parent| &seen.nodes[parent])
        });
        let found: Vec<_> = upward.filter_map(|node| Some((node, node.checkout()?))).collect();
        let is_sound = |(node, checkout): &&(&Node, &Checkout)| {
            found.len() == 1 || *node.is_sound.get_or_init(|| checkout.is_sound())
        };
        found.iter().find(is_sound).or(found.first()).map(|&(_, checkout)| checkout.clone())
    }
}

/// The directories that have been seen to exist. The first node stands above every root.
#[derive(Debug)]
struct Seen {
    nodes: Vec<Node>,
    /// Where paths have started from. A call resolves most of its words from one directory.
    starts: BTreeMap<String, usize>,
}

#[derive(Debug, Default)]
struct Node {
    path: PathBuf,
    parent: Option<usize>,
    entries: BTreeMap<OsString, Entry>,
    checkout: OnceCell<Option<Checkout>>,
    is_sound: OnceCell<bool>,
}

impl Node {
    fn checkout(&self) -> Option<&Checkout> {
        self.parent?;
        self.checkout.get_or_init(|| Checkout::at(Utf8Path::from_path(&self.path)?)).as_ref()
    }
}

#[derive(Debug, Clone)]
enum Entry {
    Directory(usize),
    Link,
    Followed(Place),
    /// A file, or nothing at all: the system has nothing to say about what lies beneath it.
    Leaf,
}

/// The deepest existing directory of a path, and the rest of the path.
#[derive(Debug, Clone, Default)]
struct Place {
    node: usize,
    tail: PathBuf,
}

impl Place {
    fn is_directory(&self) -> bool {
        self.tail.as_os_str().is_empty()
    }
}

impl Default for Seen {
    fn default() -> Self {
        Self { nodes: vec![Node::default()], starts: BTreeMap::new() }
    }
}

impl Seen {
    fn path(&self, place: &Place) -> PathBuf {
        let directory = &self.nodes[place.node].path;
        if place.is_directory() { directory.clone() } else { directory.join(&place.tail) }
    }

    fn start(&mut self, dir: &Utf8Path) -> Place {
        if let Some(&node) = self.starts.get(dir.as_str()) {
            return Place { node, ..Place::default() };
        }
        let place = self.locate(dir.as_std_path());
        if place.is_directory() {
            self.starts.insert(dir.as_str().into(), place.node);
        }
        place
    }

    fn locate(&mut self, path: &Path) -> Place {
        let current = path.is_relative().then(std::env::current_dir).and_then(Result::ok);
        let start = self.walk(Place::default(), &current.unwrap_or_default(), 0);
        self.walk(start, path, 0)
    }

    fn walk(&mut self, mut place: Place, path: &Path, links: usize) -> Place {
        let mut drive = PathBuf::new();
        for component in path.components() {
            match component {
                Component::Prefix(_) => drive.push(component),
                Component::RootDir => place = self.root(&drive.join(component)),
                Component::CurDir => {}
                Component::ParentDir if place.is_directory() => {
                    let above = self.nodes[place.node].parent.filter(|&parent| parent != 0);
                    place.node = above.unwrap_or(place.node);
                }
                Component::ParentDir => _ = place.tail.pop(),
                Component::Normal(name) if place.is_directory() => {
                    place = self.enter(place.node, name, links);
                }
                Component::Normal(name) => place.tail.push(name),
            }
        }
        place
    }

    fn root(&mut self, path: &Path) -> Place {
        if !self.nodes[0].entries.contains_key(path.as_os_str()) {
            let entry = self.directory(0, path.into());
            self.nodes[0].entries.insert(path.into(), entry);
        }
        self.enter(0, path.as_os_str(), 0)
    }

    fn directory(&mut self, parent: usize, path: PathBuf) -> Entry {
        self.nodes.push(Node { path, parent: Some(parent), ..Node::default() });
        Entry::Directory(self.nodes.len() - 1)
    }

    fn enter(&mut self, node: usize, name: &OsStr, links: usize) -> Place {
        let itself = || Place { node, tail: name.into() };
        match self.entry(node, name) {
            Entry::Directory(node) => Place { node, tail: PathBuf::new() },
            Entry::Followed(place) => place,
            Entry::Link if links < MAX_LINKS => {
                // Meeting the link again while it is being followed ends the loop.
                self.nodes[node].entries.insert(name.into(), Entry::Leaf);
                let place = match fs::read_link(self.nodes[node].path.join(name)) {
                    Ok(target) => self.walk(Place { node, ..Place::default() }, &target, links + 1),
                    Err(_) => itself(),
                };
                self.nodes[node].entries.insert(name.into(), Entry::Followed(place.clone()));
                place
            }
            Entry::Link | Entry::Leaf => itself(),
        }
    }

    fn entry(&mut self, node: usize, name: &OsStr) -> Entry {
        if let Some(entry) = self.nodes[node].entries.get(name) {
            return entry.clone();
        }
        let path = self.nodes[node].path.join(name);
        let entry = match fs::symlink_metadata(&path) {
            _ if OWN_STREAMS.iter().any(|stream| path.as_os_str() == *stream) => Entry::Leaf,
            Ok(found) if found.is_dir() => self.directory(node, path),
            Ok(found) if found.is_symlink() => Entry::Link,
            _ => Entry::Leaf,
        };
        self.nodes[node].entries.insert(name.into(), entry.clone());
        entry
    }
}
