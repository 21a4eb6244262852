//! Makes and registers the crate of a new rule.

use std::fs;

use anyhow::{Context as _, ensure};
use camino::Utf8Path;

const FILES: [(&str, &str); 2] = [
    ("Cargo.toml", include_str!("../templates/rule.toml")),
    ("src/lib.rs", include_str!("../templates/rule.rs")),
];

pub fn run(root: &Utf8Path, name: &str) -> anyhow::Result<()> {
    let is_word = |word: &str| !word.is_empty() && word.bytes().all(|it| it.is_ascii_lowercase());
    ensure!(name.split('-').all(is_word), "{name:?} is not lower-case words joined by `-`");
    ensure!(!["api", "test", "src"].contains(&name), "the name {name:?} is reserved");
    let registry = root.join("crates/rules");
    let dir = registry.join(name);
    ensure!(!dir.exists(), "{dir} exists already");

    let version = env!("CARGO_PKG_VERSION");
    let dependency =
        format!("magus-rule-{name} = {{ path = \"{name}\", version = \"{version}\" }}");
    let manifest = with_line(&registry.join("Cargo.toml"), "\n\n[lints]", &dependency)?;
    let entry = format!("    &magus_rule_{}::RULE,", name.replace('-', "_"));
    let source = with_line(&registry.join("lib.rs"), "\n    // Orchestration.", &entry)?;

    fs::create_dir_all(dir.join("src"))?;
    for (file, template) in FILES {
        fs::write(dir.join(file), template.replace("RULE-NAME", name))?;
    }
    fs::write(registry.join("Cargo.toml"), manifest)?;
    fs::write(registry.join("lib.rs"), source)?;
    println!("Write the rule in crates/rules/{name}/src/lib.rs, and then run:");
    println!("  cargo nextest run -p magus-rule-{name}\n  cargo xtask docs");
    Ok(())
}

/// A file's text, with `line` added before `marker`.
fn with_line(file: &Utf8Path, marker: &str, line: &str) -> anyhow::Result<String> {
    let mut text = fs::read_to_string(file)?;
    let at =
        text.find(marker).with_context(|| format!("{file} has no line {:?}", marker.trim()))?;
    text.insert_str(at, &format!("\n{line}"));
    Ok(text)
}

#[cfg(test)]
#[test]
fn a_new_rule_is_made_and_registered_once() {
    let scratch = tempfile::tempdir().unwrap();
    let root = Utf8Path::from_path(scratch.path()).unwrap();
    fs::create_dir_all(root.join("crates/rules")).unwrap();
    for file in ["crates/rules/Cargo.toml", "crates/rules/lib.rs"] {
        fs::copy(crate::root().join(file), root.join(file)).unwrap();
    }
    run(root, "no-live-db").unwrap();
    let read = |file| fs::read_to_string(root.join("crates/rules").join(file)).unwrap();
    assert!(read("lib.rs").contains("\n    &magus_rule_no_live_db::RULE,\n"));
    assert!(read("Cargo.toml").contains("\nmagus-rule-no-live-db = { path = \"no-live-db\""));
    assert!(read("no-live-db/src/lib.rs").contains("name: \"no-live-db\""));
    assert!(run(root, "no-live-db").is_err() && run(root, "../x").is_err());
}
