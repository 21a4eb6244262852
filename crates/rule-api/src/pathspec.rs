//! git pathspecs that stand for everything.

use magus_call::{Command, Field};

use crate::Facts;

/// Whether a git command's pathspecs take in its whole directory or more, in any spelling: `.`,
/// `:/`, `*`, `..`, the directory's own path, or nothing but exclusions.
pub fn takes_whole_tree(command: &Command, pathspecs: &[Field], facts: &dyn Facts) -> bool {
    let excludes = |spec: &Field| [":!", ":^", ":(exclude"].iter().any(|it| spec.starts_with(it));
    let is_whole = |spec: &Field| {
        let from_top = [":/", ":(top)"].iter().find_map(|magic| spec.strip_prefix(magic));
        let path = from_top.unwrap_or(spec).trim_end_matches('*');
        match path.trim_end_matches('/') {
            "" => !spec.is_empty(),
            "." | ":" => !spec.ends_with(".*"),
            _ if from_top.is_some() || (path.len() < spec.len() && !path.ends_with('/')) => false,
            path => {
                let named = command.dir.resolve(&path.into(), facts);
                named.known().is_some_and(|named| command.dir.is_within(named))
            }
        }
    };
    pathspecs.iter().any(is_whole) || (!pathspecs.is_empty() && pathspecs.iter().all(excludes))
}
