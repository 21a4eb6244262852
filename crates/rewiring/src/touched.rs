//! Which hook files a call's writes reach.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use magus_request::Host;
use magus_rule_api::prelude::*;
use magus_wiring::{ConfigDir, File, Locations};

/// A hook file and a write that reaches it: by name, by a glob, by a link or with its directory.
pub struct Touched<'c> {
    pub access: &'c Access,
    pub file: File,
}

pub fn by<'c>(call: &'c Call, facts: &dyn Facts) -> Vec<Touched<'c>> {
    let locations = LazyCell::new(Locations::from_env);
    let linked = LazyCell::new(|| linked_files(&locations, facts));
    let (mut seen, mut reached) = (BTreeSet::new(), BTreeSet::new());
    let mut touched = Vec::new();
    for access in call.writes() {
        let manner = (access.usage as u8, access.recursive, only_dates(access));
        if !seen.insert((&access.spelled, manner)) {
            continue;
        }
        let targets =
            access.paths().filter(|it| it.known().is_some() || locations.may_match(it.text()));
        let mut files: Vec<_> = targets
            .flat_map(|it| it.matches(facts))
            .flat_map(|path| at(&path, access, &locations, facts))
            .collect();
        files.extend(found_by_name(&access.path, &locations, facts).unwrap_or_default());
        if files.is_empty() && access.path.text().extension() == Some("json") {
            files.extend(
                linked
                    .iter()
                    .filter(|(real, _)| real == access.path.text())
                    .map(|(_, file)| file.clone()),
            );
        }
        // However many globs match a file, it is read for one of them.
        files.retain(|file| reached.insert((file.path.clone(), access.path.known(), manner)));
        touched.extend(files.into_iter().map(|file| Touched { access, file }));
    }
    touched
}

/// Whether the write leaves a file's content and mode as they are.
pub fn only_dates(access: &Access) -> bool {
    access.usage == Use::Touch && access.program.as_ref().is_some_and(|it| it == "touch")
}

/// The hook file at `path`, or those that go with it.
fn at(path: &Utf8Path, access: &Access, locations: &Locations, facts: &dyn Facts) -> Vec<File> {
    if let Some(file) = locations.file(path) {
        return vec![file];
    }
    // Without its link, a linked directory is gone as surely as if it were removed.
    let is_link = || locations.may_match(path) && facts.resolve(path, "") != path;
    if !(access.recursive
        || access.usage == Use::Move
        || (access.usage == Use::Remove && is_link()))
    {
        return Vec::new();
    }
    let mut files = locations.beneath(path, &|dir| facts.entries(dir));
    files.retain(|file| facts.exists(&file.path));
    files
}

/// The hook files that `find -name` would pick: by a pattern in a host's directory, or by their very
/// name from the directory above.
fn found_by_name(target: &Target, locations: &Locations, facts: &dyn Facts) -> Option<Vec<File>> {
    let top = target.fixed_part()?;
    if target.text().parent()?.strip_prefix(top).ok()? != Field::unknown().as_str() {
        return None;
    }
    let list = |dir: &Utf8Path| facts.entries(dir);
    let mut files = locations.beneath(top, &list);
    if !target.is_glob() {
        files.extend(
            Host::ALL.into_iter().flat_map(|host| ConfigDir::project(host, top).files(&list)),
        );
    }
    files.retain(|file| {
        file.path.file_name().is_some_and(|it| target.may_be_named(it)) && facts.exists(&file.path)
    });
    Some(files)
}

/// The settings of this project and user that are links, as dotfiles often are, and where each leads.
fn linked_files(locations: &Locations, facts: &dyn Facts) -> Vec<(Utf8PathBuf, File)> {
    let dirs = Host::ALL.into_iter().flat_map(|host| {
        let project = facts.own_checkout().map(|checkout| ConfigDir::project(host, &checkout.root));
        project.into_iter().chain(facts.home().map(|home| locations.user_dir(host, home)))
    });
    let files = dirs.flat_map(|dir| dir.files(&|_| Vec::new()));
    files
        .map(|file| (facts.resolve(&file.path, ""), file))
        .filter(|(real, file)| *real != file.path)
        .collect()
}
