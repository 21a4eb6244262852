//! The paths that a row declares, and what they cover.

use std::collections::BTreeSet;
use std::fmt;

use camino::Utf8Path;
use gix_glob::wildmatch;
use serde::{Deserialize, Serialize};

use crate::Error;

/// The most paths that the braces of one declared path may spell.
const MAX_SPELLINGS: usize = 256;

const MAX_BYTES: usize = 4096;

const WILDCARDS: [char; 4] = ['*', '?', '[', '\\'];

/// A path or glob, relative to the checkout, that also covers what lies beneath it.
///
/// `*`, `?` and `[a-z]` match within a name, `**` matches any number of directories, and `{a,b}`
/// is either. Paths are compared as text, so they need not exist.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct DeclaredPath(String);

impl From<&str> for DeclaredPath {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl fmt::Display for DeclaredPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl DeclaredPath {
    /// Whether `path` is this path or lies beneath it.
    pub fn covers(&self, path: &str) -> bool {
        self.spellings().iter().any(|glob| follow(glob, path) == Reach::Covers)
    }

    /// Whether this may cover `dir` or something in it.
    pub fn touches(&self, dir: &str) -> bool {
        self.spellings().iter().any(|glob| follow(glob, dir) != Reach::Misses)
    }

    /// Whether one file could be covered by both. A last name with an extension is taken for a
    /// file's, so `**/*.md` does not overlap `src/*.rs`.
    pub fn overlaps(&self, other: &Self) -> bool {
        let theirs = other.spellings();
        self.spellings().iter().any(|ours| theirs.iter().any(|theirs| meet(ours, theirs)))
    }

    /// Its names up to the first wildcard. All that it covers lies there or beneath.
    pub fn stem(&self) -> Vec<&str> {
        names(&self.0).take_while(|name| !name.contains(WILDCARDS) && !name.contains('{')).collect()
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        let why = if self.0.trim().is_empty() {
            "it is empty"
        } else if self.0.len() > MAX_BYTES {
            "it is longer than 4096 bytes"
        } else if Utf8Path::new(&self.0).has_root() || self.0.starts_with("~/") {
            "it must be relative to the checkout"
        } else if self.spellings().len() > MAX_SPELLINGS {
            "its braces spell more than 256 paths"
        } else if self.spellings().iter().any(|glob| names(glob).any(|name| name == "..")) {
            "it must not hold `..`"
        } else {
            return Ok(());
        };
        Err(Error::BadPath { path: self.0.clone(), why })
    }

    /// The globs that its braces spell. It stops one past [`MAX_SPELLINGS`].
    fn spellings(&self) -> Vec<String> {
        let (mut open, mut done) = (vec![self.0.clone()], Vec::new());
        while let Some(glob) = open.pop().filter(|_| done.len() <= MAX_SPELLINGS) {
            let innermost = glob.split_once('}').and_then(|(head, tail)| {
                head.rsplit_once('{').map(|(head, choices)| (head, choices, tail))
            });
            match innermost {
                Some((head, choices, tail)) if choices.contains(',') => {
                    open.extend(choices.split(',').map(|choice| [head, choice, tail].concat()));
                }
                _ => done.push(glob),
            }
        }
        done
    }
}

pub(crate) fn names(path: &str) -> impl Iterator<Item = &str> {
    path.split(std::path::is_separator).filter(|name| !matches!(*name, "" | "."))
}

#[derive(PartialEq)]
enum Reach {
    Covers,
    /// The glob goes on beneath the path.
    Continues,
    Misses,
}

/// Walks `path`, keeping every place in `glob` that the names so far can lead to.
fn follow(glob: &str, path: &str) -> Reach {
    let glob = parts(glob);
    let mut path = names(path);
    let mut places = BTreeSet::from([0]);
    loop {
        for (place, part) in glob.iter().enumerate() {
            if *part == "**" && places.contains(&place) {
                places.insert(place + 1);
            }
        }
        match (places.last(), path.next()) {
            (None, _) => return Reach::Misses,
            (Some(&last), _) if last == glob.len() => return Reach::Covers,
            (_, None) => return Reach::Continues,
            (_, Some(name)) => {
                let step = |&place: &usize| match glob[place] {
                    "**" => Some(place),
                    part => matches(part, name).then_some(place + 1),
                };
                places = places.iter().filter_map(step).collect();
            }
        }
    }
}

/// The names of a glob. A last `**` adds nothing to what a path covers.
fn parts(glob: &str) -> Vec<&str> {
    let mut parts: Vec<_> = names(glob).collect();
    while parts.pop_if(|last| *last == "**").is_some() {}
    parts
}

fn matches(part: &str, name: &str) -> bool {
    // `[id]` is also a common name for a directory.
    part == name || wildmatch(part.into(), name.into(), wildmatch::Mode::empty())
}

fn meet(ours: &str, theirs: &str) -> bool {
    let (ours, theirs) = (parts(ours), parts(theirs));
    // A wildcard that goes on to further names stands for a directory, which a file is not.
    let clash = |file: &[&str], dir: &[&str]| {
        matches!((file, dir), ([file], [dir, _, ..])
            if Utf8Path::new(file).extension().is_some() && dir.contains(WILDCARDS))
    };
    let (mut open, mut seen) = (vec![(0, 0)], BTreeSet::new());
    while let Some((i, j)) = open.pop() {
        let (left, right) = (&ours[i..], &theirs[j..]);
        let (Some(&a), Some(&b)) = (left.first(), right.first()) else { return true };
        let shares = !clash(left, right) && !clash(right, left);
        let steps = [
            (a == "**" || (b == "**" && shares), (i + 1, j)),
            (b == "**" || (a == "**" && shares), (i, j + 1)),
            (a != "**" && b != "**" && shares && parts_meet(a, b), (i + 1, j + 1)),
        ];
        open.extend(steps.iter().filter(|step| step.0 && seen.insert(step.1)).map(|step| step.1));
    }
    false
}

/// Whether one name could match both. Two globs are told apart by their fixed ends.
fn parts_meet(a: &str, b: &str) -> bool {
    fn ends(glob: &str) -> Option<(&str, &str)> {
        Some((glob.split_once(WILDCARDS)?.0, glob.rsplit_once(['*', '?', ']', '\\'])?.1))
    }
    match (ends(a), ends(b)) {
        (Some((a_head, a_tail)), Some((b_head, b_tail))) if a.contains('*') && b.contains('*') => {
            (a_head.starts_with(b_head) || b_head.starts_with(a_head))
                && (a_tail.ends_with(b_tail) || b_tail.ends_with(a_tail))
        }
        _ => matches(a, b) || matches(b, a),
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("src", "src/a/b.rs", true)]
    #[case("./src/", "src", true)]
    #[case("src", "src2/a.rs", false)]
    #[case("src/a", "src", false)]
    #[case(".", "any/thing", true)]
    #[case("src/**", "src", true)]
    #[case("docs/**/*.md", "docs/a.md", true)]
    #[case("docs/**/*.md", "docs/a/b/c.md", true)]
    #[case("docs/**/*.md", "docs/a/b.rs", false)]
    #[case("*.md", "docs/a.md", false)]
    #[case("crates/*/src", "crates/a/src/lib.rs", true)]
    #[case("{src/a,tests}/*.{rs,py}", "src/a/b.py", true)]
    #[case("app/[id]/x", "app/[id]/x/page.tsx", true)]
    #[case("!*.rs", "a.md", false)]
    fn a_path_covers_what_is_beneath_it(#[case] glob: &str, #[case] path: &str, #[case] is: bool) {
        assert_eq!(DeclaredPath::from(glob).covers(path), is);
    }

    #[rstest]
    #[case("src/lib.rs", "src", true)]
    #[case("src/lib.rs", "", true)]
    #[case("**/*.lock", "vendor", true)]
    #[case("src/lib.rs", "src/parser", false)]
    fn a_path_touches_the_directories_above(
        #[case] glob: &str,
        #[case] dir: &str,
        #[case] is: bool,
    ) {
        assert_eq!(DeclaredPath::from(glob).touches(dir), is);
    }

    #[rstest]
    #[case("src", "src/lexer.rs", true)]
    #[case("src/a", "src/ab", false)]
    #[case("src", "**/*.md", true)]
    #[case("src/*.rs", "src/lex*", true)]
    #[case("src/**/*.rs", "src/**/*.md", false)]
    #[case("README.md", "**/*.rs", false)]
    #[case("README.md", "**/*.md", true)]
    #[case("src/*.rs", "src/*/mod.rs", false)]
    #[case("site.d", "site.d/a/b", true)]
    #[case("{a,b}/x", "b", true)]
    #[case(".", "a.md", true)]
    fn overlap_is_mutual(#[case] a: &str, #[case] b: &str, #[case] is: bool) {
        let (a, b) = (DeclaredPath::from(a), DeclaredPath::from(b));
        assert_eq!((a.overlaps(&b), b.overlaps(&a)), (is, is));
    }

    #[rstest]
    #[case(String::new())]
    #[case("/etc".into())]
    #[case("src/../..".into())]
    #[case("{a,b}".repeat(60))]
    fn a_path_stays_in_the_checkout(#[case] text: String) {
        assert!(DeclaredPath(text).validate().is_err());
    }
}
