//! Holds the workspace to what ARCHITECTURE.md says of it.
#![cfg(test)]

use std::collections::{BTreeMap, BTreeSet};

use camino::Utf8Path;
use cargo_metadata::{DependencyKind, MetadataCommand};
use magus_verdict::{Decision, Setting};

/// Each crate, and the crates that it must not reach, even through others. `rule-*` is any rule.
const UNKNOWN_TO: &[(&str, &str)] = &[
    ("request", "text verdict call gix"),
    ("shell-parse", "programs files paths request gix"),
    ("buzz", "shell-parse policy request gix"),
    ("programs", "call files paths gix"),
    ("call", "rule-api files paths policy gix"),
    ("paths", "shell-parse rule-api repo"),
    ("repo", "request policy verdict rule-api"),
    ("policy", "rule-api call gix"),
    ("lease", "shell-parse hosts gix"),
    ("trail", "rule-api call gix"),
    ("verdict", "hosts rule-api request gix"),
    ("hosts", "rule-api call gix"),
    ("wiring", "hosts rule-api gix"),
    ("rule-api", "rule-* engine gix"),
    ("rule-test", "rule-* engine gix"),
    ("rule-*", "rule-* engine hosts trail clap gix"),
    ("engine", "rule-* hosts clap"),
];

fn root() -> &'static Utf8Path {
    Utf8Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn is(name: &str, pattern: &str) -> bool {
    let is_rule = name.starts_with("rule-") && !["rule-api", "rule-test"].contains(&name);
    name == pattern || (pattern == "rule-*" && is_rule)
}

/// Each crate of the workspace and what it depends on outside its tests, without `magus-`.
fn dependencies() -> BTreeMap<String, Vec<String>> {
    let metadata = MetadataCommand::new().current_dir(root()).no_deps().exec().unwrap();
    let short = |name: &str| name.trim_start_matches("magus-").to_owned();
    let of = |package: &cargo_metadata::Package| {
        let normal = package.dependencies.iter().filter(|it| it.kind == DependencyKind::Normal);
        (short(&package.name), normal.map(|it| short(&it.name)).collect())
    };
    metadata.packages.iter().map(of).collect()
}

#[test]
fn no_crate_reaches_what_it_must_not_know() {
    let all = dependencies();
    for (pattern, banned) in UNKNOWN_TO {
        let crates: Vec<_> = all.keys().filter(|name| is(name, pattern)).collect();
        assert!(!crates.is_empty(), "no crate is named {pattern}");
        for name in crates {
            let (mut reached, mut next) = (BTreeSet::new(), Vec::from_iter(&all[name]));
            while let Some(dependency) = next.pop() {
                if reached.insert(dependency) {
                    next.extend(all.get(dependency).into_iter().flatten());
                }
            }
            let found = reached.iter().find(|it| banned.split(' ').any(|banned| is(it, banned)));
            assert_eq!(found, None, "{name} must not reach it");
        }
    }
}

#[test]
fn the_architecture_page_names_every_crate() {
    let page = std::fs::read_to_string(root().join("ARCHITECTURE.md")).unwrap();
    for name in dependencies().keys().filter(|name| !is(name, "rule-*")) {
        assert!(page.contains(&format!("`{name}`")), "{name} is missing");
    }
}

#[test]
fn every_rule_directory_is_registered_once_and_in_order() {
    let entries = root().join("crates/rules").read_dir_utf8().unwrap().map(Result::unwrap);
    let mut on_disk: Vec<_> =
        entries.filter(|it| it.path().is_dir()).map(|it| it.file_name().to_owned()).collect();
    let mut registered: Vec<_> = magus_rules::ALL.iter().map(|rule| rule.name).collect();
    assert_eq!(registered.first(), Some(&"token-state"));
    assert_eq!(registered.last(), Some(&"orchestrator-groundwork"));
    on_disk.sort();
    registered.sort_unstable();
    assert_eq!(on_disk, registered);
}

#[test]
fn every_rule_gives_its_reasons_and_shows_both_outcomes() {
    for rule in magus_rules::ALL {
        let shows = |decision| rule.examples().iter().any(|it| it.decision == decision);
        let firing =
            if rule.default == Setting::Advise { Decision::Advise } else { Decision::Deny };
        assert!(!rule.why().is_empty() && shows(firing) && shows(Decision::Pass), "{}", rule.name);
    }
}
