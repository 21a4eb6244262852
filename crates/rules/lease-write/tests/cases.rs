//! What `lease-write` answers.
#![cfg(test)]

use magus_request::Action;
use magus_rule_api::jobs::Row;
use magus_rule_lease_write::RULE;
use magus_rule_test::Decision::{self, Deny, Pass};
use magus_rule_test::World;
use rstest::rstest;

fn world() -> World {
    World::default()
        .file("src/parser/mod.rs", "")
        .file("docs/a/one.md", "")
        .link("src/out", "../README.md")
}

#[rstest]
#[case("lexer", "echo x >> README.md", Deny)]
#[case("lexer", "cd src && cp parser/mod.rs ../copy.rs", Deny)]
#[case("lexer", "sed -i s/a/b/ src/*.rs", Deny)]
#[case("lexer", "echo x > src/out", Deny)]
#[case("lexer", "git mv src/lib.rs src/main.rs", Deny)]
#[case("lexer", "mv src /tmp/src", Deny)]
#[case("lexer", "touch docs/$name", Deny)]
#[case("lexer", "touch ../app-side/README.md", Deny)]
#[case("lexer", "find . -name '*.md' -delete", Deny)]
#[case("lexer", "find src -name '*.rs' -exec sed -i s/a/b/ {} +", Deny)]
#[case("merge", "find . -name one.md -delete", Deny)]
#[case("merge", "find . -name '*.orig' -delete", Pass)]
#[case("lexer", "git ls-files | xargs sed -i s/a/b/", Deny)]
#[case("lexer", "find src -name '*.tmp' -exec rm {} +; touch ./$name", Pass)]
#[case("docs", "find docs -name '*.md' -delete", Pass)]
#[case("lexer", "rm src/out", Pass)]
#[case("lexer", "rm -r src/parser", Pass)]
#[case("lexer", "cp README.md src/", Pass)]
#[case("lexer", "touch src/$name $other", Pass)]
#[case("lexer", "cat README.md > /dev/null 2> /tmp/err", Pass)]
#[case("docs", "mkdir -p docs/new && touch docs/new/a.md", Pass)]
#[case("docs", "rm docs/*/*", Pass)]
#[case("docs", "mkdir site", Deny)]
#[case("docs", "rm -r docs/a", Deny)]
#[case("survey", "touch notes.md", Deny)]
#[case("survey", "touch ~/notes.md", Pass)]
#[case("old", "touch notes.md", Deny)]
#[case("merge", "touch README.md tests/api.rs", Pass)]
#[case("merge", "touch src/new.rs", Deny)]
#[case("merge", "rm -r docs", Deny)]
#[case("plan", "touch src/new.rs", Pass)]
#[case("ghost", "touch README.md", Pass)]
fn a_worker_keeps_to_its_paths(
    #[case] lease: &str,
    #[case] line: &str,
    #[case] expected: Decision,
) {
    world().as_worker(lease).assert(&RULE, Action::shell(line), expected);
}

#[rstest]
#[case("rm -r vendor/a", Deny)]
#[case("rm -r vendor/b", Pass)]
fn a_denied_glob_counts_where_it_matches(#[case] line: &str, #[case] expected: Decision) {
    let row = Row { deny_paths: vec!["**/*.lock".into()], ..Row::new("tidy") };
    let world = World::default().file("vendor/a/deep/x.lock", "").file("vendor/b/x.rs", "");
    world.among_jobs([row], |it| it.under("tidy")).assert(&RULE, Action::shell(line), expected);
}

#[test]
fn only_the_integrator_may_write_any_unmerged_file() {
    let conflicted = || World::default().tracked("src/clash.rs", "<<<<<<< HEAD\n");
    conflicted().as_integrator().assert(&RULE, Action::shell("echo > src/clash.rs"), Pass);
    conflicted().as_integrator().assert(&RULE, Action::shell("echo > src/lib.rs"), Deny);
    conflicted().as_worker("merge").assert(&RULE, Action::shell("echo > src/clash.rs"), Deny);
}

#[test]
fn a_main_thread_is_free_once_its_job_has_ended() {
    World::default().among_jobs([], |it| it.under("old")).assert(
        &RULE,
        Action::shell("touch a"),
        Pass,
    );
}
