//! Paths that may be only partly known.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use gix_glob::wildmatch;

use crate::{Disk, Field};

/// The most names that [`Target::matches`] follows at each segment of a glob.
const MAX_MATCHES: usize = 4096;

/// Where a word leads: an absolute path, which may go on with globs or unknown text.
///
/// In the `may_…` comparisons a glob stands for all that it could match, and unknown text matches
/// nothing: what cannot be known is no reason to refuse.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Target {
    text: Arc<str>,
    /// The length of the leading segments that hold no glob and nothing unknown.
    fixed: usize,
    glob: bool,
}

impl Target {
    /// A path that is wholly known.
    pub fn new(path: &Utf8Path) -> Self {
        Self { text: path.as_str().into(), fixed: path.as_str().len(), glob: false }
    }

    pub(crate) fn unknown() -> Self {
        Self { text: Field::unknown().as_str().into(), fixed: 0, glob: false }
    }

    /// Where `word` leads from this directory, through symbolic links.
    #[must_use]
    pub fn resolve(&self, word: &Field, disk: &dyn Disk) -> Self {
        self.join(word, &|dir, path| disk.resolve(dir, path))
    }

    /// Where `word` leads from this directory by its text alone.
    #[must_use]
    pub fn spell(&self, word: &Field) -> Self {
        self.join(word, &|dir, path| {
            let mut joined = Utf8PathBuf::new();
            for segment in &dir.join(path) {
                match segment {
                    ".." => _ = joined.pop(),
                    name => joined.push(name),
                }
            }
            joined
        })
    }

    fn join(&self, word: &Field, locate: &dyn Fn(&Utf8Path, &str) -> Utf8PathBuf) -> Self {
        let from_here = !word.starts_with(Field::HOLE) && !Utf8Path::new(&**word).has_root();
        let glob = word.is_glob() || (from_here && self.glob);
        let is_open = |c| c == Field::HOLE || (glob && matches!(c, '*' | '?' | '['));
        let open_part = self.text[self.fixed..].trim_start_matches('/');
        let base = Utf8Path::new(&self.text[..self.fixed]);
        let text = match open_part {
            _ if !from_here || open_part.is_empty() => &**word,
            open => &format!("{open}/{}", &**word),
        };
        if !text.contains(is_open) {
            return Self::new(&locate(base, text));
        }
        let text = tidy(text, is_open);
        let Some(open) = text.find(is_open) else { return Self::new(&locate(base, &text)) };
        let (known, open) = text.split_at(text[..open].rfind('/').map_or(0, |slash| slash + 1));
        let is_placed = !known.is_empty() || (from_here && self.fixed > 0);
        let known = if is_placed { locate(base, known) } else { Utf8PathBuf::new() };
        Self { fixed: known.as_str().len(), text: known.join(open).as_str().into(), glob }
    }

    /// The path, if all of it is known.
    pub fn known(&self) -> Option<&Utf8Path> {
        (self.fixed == self.text.len()).then(|| self.text())
    }

    /// The leading part that is known: the path itself, or a directory that it is certainly in.
    pub fn fixed_part(&self) -> Option<&Utf8Path> {
        (self.fixed > 0).then(|| Utf8Path::new(&self.text[..self.fixed]))
    }

    /// The whole text, with its globs and with [`Field::HOLE`] for what is unknown.
    pub fn text(&self) -> &Utf8Path {
        Utf8Path::new(&*self.text)
    }

    /// The last segment, as text.
    pub fn name(&self) -> &str {
        self.text().file_name().unwrap_or_default()
    }

    /// Whether it holds a glob.
    pub fn is_glob(&self) -> bool {
        self.glob
    }

    /// The directory whose every entry it stands for, as `dir/*` does.
    pub fn emptied_dir(&self) -> Option<&Utf8Path> {
        let matches_all =
            |segment: &str| segment.contains('*') && segment.trim_matches(['*', '?']).is_empty();
        self.fixed_part().filter(|_| self.glob && self.open_segments().all(matches_all))
    }

    /// Whether it is certainly `dir` or beneath it.
    pub fn is_within(&self, dir: &Utf8Path) -> bool {
        self.fixed_part().is_some_and(|fixed| fixed.starts_with(dir))
    }

    /// Whether it could be `path`.
    pub fn may_be(&self, path: &Utf8Path) -> bool {
        self.depth_against(path).is_some_and(Ordering::is_eq)
    }

    /// Whether it could be `dir` or beneath it.
    pub fn may_be_within(&self, dir: &Utf8Path) -> bool {
        self.depth_against(dir).is_some_and(Ordering::is_ge)
    }

    /// Whether it could be `path` or a directory above it.
    pub fn may_contain(&self, path: &Utf8Path) -> bool {
        self.depth_against(path).is_some_and(Ordering::is_le)
    }

    /// Whether its last segment could be `name`.
    pub fn may_be_named(&self, name: &str) -> bool {
        self.name() == name || (self.glob && glob_matches(self.name(), name))
    }

    /// Whether this is deeper or shallower than `path`, if the two agree as far as both go.
    fn depth_against(&self, path: &Utf8Path) -> Option<Ordering> {
        let fixed = self.fixed_part().filter(|fixed| !part_ways(fixed.as_str(), path.as_str()))?;
        let Ok(rest) = path.strip_prefix(fixed) else {
            return fixed.starts_with(path).then_some(Ordering::Greater);
        };
        let (mut ours, mut theirs) = (self.open_segments(), rest.iter());
        while let Some(pattern) = ours.next() {
            if self.glob && pattern == "**" && ours.clone().next().is_some() {
                let left = theirs.clone().count();
                theirs.by_ref().take(left - ours.clone().take(left).count()).for_each(drop);
                continue;
            }
            let Some(name) = theirs.next() else { return Some(Ordering::Greater) };
            if !(pattern == name || (self.glob && glob_matches(pattern, name))) {
                return None;
            }
        }
        Some(if theirs.next().is_some() { Ordering::Less } else { Ordering::Equal })
    }

    fn open_segments(&self) -> impl Iterator<Item = &str> + Clone {
        self.text[self.fixed..].split('/').filter(|segment| !segment.is_empty())
    }

    /// The paths that it stands for now: itself if it is known, or what its glob matches on disk.
    pub fn matches(&self, disk: &dyn Disk) -> Vec<Utf8PathBuf> {
        let mut found = Vec::from_iter(self.fixed_part().map(Utf8Path::to_owned));
        for pattern in self.open_segments() {
            let matching = |dir: &Utf8PathBuf| {
                let mut names = if self.glob { disk.entries(dir) } else { Vec::new() };
                names.retain(|name| name == pattern || glob_matches(pattern, name));
                names.iter().map(|name| dir.join(name)).collect::<Vec<_>>()
            };
            found = found.iter().flat_map(matching).take(MAX_MATCHES).collect();
        }
        found
    }
}

/// Shows unknown text as `…`.
impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text.replace(Field::HOLE, "…"))
    }
}

/// Whether two paths first differ inside a name, so that neither holds the other. Most do, and
/// bytes show it several times faster than components.
fn part_ways(a: &str, b: &str) -> bool {
    let common = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    let is_in_name = |path: &str| {
        !matches!(
            path.as_bytes()[common..],
            [] | [b'.'] | [b'/' | b'\\', ..] | [b'.', b'/' | b'\\', ..]
        )
    };
    is_in_name(a) && is_in_name(b)
}

/// Whether one segment of a shell glob matches a name. Only a dot matches a leading dot.
fn glob_matches(pattern: &str, name: &str) -> bool {
    (pattern.starts_with('.') || !name.starts_with('.'))
        && wildmatch(pattern.into(), name.into(), wildmatch::Mode::empty())
}

/// Drops the `.` and `..` that follow a glob, where the disk cannot be asked about them.
fn tidy(text: &str, is_open: impl Fn(char) -> bool + Copy) -> String {
    let mut kept: Vec<&str> = Vec::new();
    let mut first_open = None;
    for segment in text.split('/') {
        match (segment, first_open) {
            ("" | ".", Some(_)) => {}
            ("..", Some(_)) if kept.last().is_some_and(|it| *it != ".." && !it.contains('\0')) => {
                kept.pop();
                first_open = first_open.filter(|&at| at < kept.len());
            }
            _ => {
                first_open = first_open.or(segment.contains(is_open).then_some(kept.len()));
                kept.push(segment);
            }
        }
    }
    if kept == [""] { "/".into() } else { kept.join("/") }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    fn target(word: &str) -> Target {
        Target::new("/work/[a]".into()).spell(&Field::glob(word))
    }

    #[rstest]
    #[case("a/./b/../c", "/work/[a]/a/c", Some("/work/[a]/a/c"))]
    #[case("../*/x/", "/work/*/x", Some("/work"))]
    #[case("*/../..", "/work", Some("/work"))]
    #[case("/tmp/\0/x", "/tmp/…/x", Some("/tmp"))]
    #[case("\0/x", "…/x", None)]
    fn a_word_is_placed(#[case] word: &str, #[case] shown: &str, #[case] fixed: Option<&str>) {
        assert_eq!(target(word).to_string(), shown);
        assert_eq!(target(word).fixed_part().map(Utf8Path::as_str), fixed);
    }

    #[rstest]
    #[case("/a/*/c", "/a/b/c", Some(Ordering::Equal))]
    #[case("/a/[[:lower:]]", "/a/b/c", Some(Ordering::Less))]
    #[case("/a/b/\0", "/a/b", Some(Ordering::Greater))]
    #[case("/a/**/d", "/a/b/c/d", Some(Ordering::Equal))]
    #[case("/a/b", "/a/.//b/c", Some(Ordering::Less))]
    #[case("/a/b", "/a//b", Some(Ordering::Equal))]
    #[case("/a/b", "/a/.b", None)]
    #[case("/a/*", "/a/.hidden", None)]
    #[case("/a/\0", "/a/b", None)]
    fn globs_match_and_holes_do_not(
        #[case] word: &str,
        #[case] path: &str,
        #[case] expected: Option<Ordering>,
    ) {
        assert_eq!(target(word).depth_against(path.into()), expected);
    }
}
