//! The tree, for a rule that objects to every removal.
#![cfg(test)]

use magus_engine::{Guard, Machine};
use magus_explain::Explanation;
use magus_git_test::Scratch;
use magus_paths::UserDirs;
use magus_request::{Action, Change, Request};
use magus_rule_api::prelude::*;
use magus_rule_api::{Cost, Rule, Scope, Setting};
use rstest::rstest;

static RULE: Rule = Rule {
    name: "no-rm",
    default: Setting::Deny,
    scope: Scope::Workspace,
    cost: Cost::Cheap,
    doc: &[],
    check: |call, _| {
        let removals = call.writes().filter(|access| access.usage == Use::Remove);
        removals.map(|it| it.finding("removes", Instead::say("keep it"))).collect()
    },
};

fn explain(setup: &str, action: Action) -> String {
    let scratch = Scratch::new(&format!("git init -q; mkdir src; ln -s src link; {setup}"));
    let guard = Guard { rules: &[&RULE], machine: Machine::new(UserDirs::default()) };
    let tree = Explanation::new(&guard, &Request::new(scratch.root(), action)).to_string();
    anstream::adapter::strip_str(&tree).to_string().replace(scratch.root().as_str(), "/repo")
}

fn set(setting: &str) -> String {
    format!(r#"printf '\n%s' 'magus\guard.builtins({{"no-rm": "{setting}"}});' > magusfile.buzz"#)
}

#[test]
fn the_tree_leads_from_the_line_to_the_verdict() {
    let line = r#"cd src && sudo sh -c 'rm -r "../link/a b" $X'"#;
    let expected = r#"cd src && sudo sh -c 'rm -r "../link/a b" $X'
├── caller: a person, with no job
├── directory: /repo
│   ├── checkout: /repo
│   ├── workspace: /repo
│   └── policy: /repo/magusfile.buzz
├── commands
│   ├── cd src
│   ├── sudo sh -c 'rm -r "../link/a b" $X'  (in /repo/src)
│   ├── sh -c 'rm -r "../link/a b" $X'  (inside sudo, in /repo/src)
│   └── rm -r '../link/a b' …  (inside sudo › sh, in /repo/src)
│       ├── removes /repo/src/a b and all beneath it, by a link from /repo/link/a b
│       └── removes … and all beneath it
├── rules
│   └── advise [no-rm]: `rm` removes
│       ├── instead: keep it
│       └── setting: advise (/repo/magusfile.buzz:2)
└── verdict: advise
"#;
    assert_eq!(explain(&format!("{}; commit", set("advise")), Action::shell(line)), expected);
}

#[rstest]
#[case::dormant(String::new(), "setting: deny in a workspace, and this is not one", "pass")]
#[case::off(format!("{}; commit", set("off")), "silent [no-rm]: this call removes", "pass")]
#[case::pending(format!("{}; commit; {}", set("deny"), set("off")), "once the policy is committed: off", "deny")]
fn a_setting_is_traced(#[case] setup: String, #[case] says: &str, #[case] verdict: &str) {
    let tree = explain(&setup, Action::write("src/a", Change::Remove));
    assert!(tree.contains(says) && tree.contains("removes /repo/src/a"), "{tree}");
    assert!(tree.ends_with(&format!("verdict: {verdict}\n")), "{tree}");
}

#[test]
fn text_from_the_call_cannot_forge_a_line() {
    let tree = explain("", Action::shell("cd $'a\\n\\e[2J'; rm $'b\\nverdict: deny'"));
    assert!(tree.lines().skip(1).all(|line| line.starts_with(['├', '│', '└'])), "{tree}");
    assert!(tree.contains(r"removes /repo/a\n\u{1b}[2J/b\nverdict: deny"), "{tree}");
}
