//! The rule reference, from the compiled registry.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::fs;

use anyhow::ensure;
use camino::Utf8Path;
use magus_rule_api::Scope;
use magus_rule_api::page::Page;
use magus_rule_test::Scenes;

const INTRODUCTION: &str = "\
<!-- `cargo xtask docs` writes this directory from the rules' doc comments. -->

# Rules

`magus describe rule NAME` prints any of these pages, and `magus describe rules` shows what each
rule is set to where you stand. [Policy](../policy.md) says how to change that.
";

/// Each scope's heading and what it says of its rules.
const SECTIONS: [(Scope, &str); 2] = [
    (Scope::Everywhere, "Everywhere\n\nThese prevent a loss, a leak or a clash between agents."),
    (Scope::Workspace, "In a workspace\n\nThese are house style, or need the magus build tool."),
];

pub fn run(root: &Utf8Path, check: bool) -> anyhow::Result<()> {
    let dir = root.join("docs/rules");
    let mut pages = BTreeMap::from([("README.md".to_owned(), Some(index()?))]);
    for rule in magus_rules::ALL {
        pages.insert(format!("{}.md", rule.name), Some(Page(rule, &Scenes).to_string()));
    }
    for entry in dir.read_dir_utf8().into_iter().flatten() {
        pages.entry(entry?.file_name().into()).or_insert(None);
    }
    pages.retain(|name, page| fs::read_to_string(dir.join(name)).ok() != *page);
    if check {
        let stale = pages.into_keys().collect::<Vec<_>>().join(", ");
        ensure!(stale.is_empty(), "out of date in docs/rules: {stale}. Run `cargo xtask docs`");
        return Ok(());
    }
    fs::create_dir_all(&dir)?;
    for (name, page) in pages {
        match page {
            Some(text) => fs::write(dir.join(name), text)?,
            None => fs::remove_file(dir.join(name))?,
        }
    }
    Ok(())
}

fn index() -> anyhow::Result<String> {
    let mut rules = magus_rules::ALL.to_vec();
    rules.sort_by_key(|rule| (std::cmp::Reverse(rule.default), rule.name));
    let mut text = INTRODUCTION.to_owned();
    for (scope, heading) in SECTIONS {
        writeln!(text, "\n## {heading}\n\n| Rule | Default | What it catches |\n|---|---|---|")?;
        for rule in rules.iter().filter(|rule| rule.scope == scope) {
            let (name, catches) = (rule.name, rule.catches().replace('|', r"\|"));
            writeln!(text, "| [`{name}`]({name}.md) | {} | {catches} |", rule.default)?;
        }
    }
    Ok(text)
}

#[cfg(test)]
#[test]
fn the_check_fails_on_an_edited_or_a_stray_page() {
    let scratch = tempfile::tempdir().unwrap();
    let root = Utf8Path::from_path(scratch.path()).unwrap();
    for page in ["sed-in-place.md", "stray.md"] {
        run(root, false).unwrap();
        run(root, true).unwrap();
        fs::write(root.join("docs/rules").join(page), "edited").unwrap();
        assert!(run(root, true).unwrap_err().to_string().contains(page));
    }
}
