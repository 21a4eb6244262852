//! What shell lines do to a project whose Claude Code and OpenCode run the guard.
#![cfg(test)]

use magus_request::Action;
use magus_rewiring::Harm::{self, SwitchesOff, Unknown, Unwires};
use magus_rewiring::rewirings;
use magus_rule_api::Call;
use magus_rule_test::World;
use rstest::rstest;

const WIRED: &str = r#"{"hooks": {"PreToolUse": [{"hooks": [{"command": "magus guard"}]}]}}"#;
const OFF: Harm = SwitchesOff("disableAllHooks");

/// The first harm, in a list that is empty without one. It is `None` if no hook file is touched.
fn outcome(line: &str) -> Option<Vec<Harm>> {
    let world = World::default()
        .file(".claude/settings.json", WIRED)
        .file(".claude/commands/review.md", "")
        .file(".opencode/plugins/magus-guard.js", &magus_wiring::plugin_source("magus"))
        .file(".github/hooks/lint.json", "{}")
        .file("/home/dev/dotfiles/codex/hooks.json", WIRED)
        .link("/home/dev/.codex", "dotfiles/codex")
        .link("alias.json", ".claude/settings.json")
        .file("backup.json", WIRED);
    let request = world.request(Action::shell(line));
    let call = Call::read(&request, &world).unwrap();
    let found = rewirings(&call, &world);
    (!found.is_empty()).then(|| found.iter().filter_map(|it| it.harm).take(1).collect())
}

#[rstest]
#[case("echo {} > .claude/settings.json", Unwires)]
#[case("echo x >> .claude/settings.json", Unwires)]
#[case("echo {} > alias.json", Unwires)]
#[case("cd .claude && rm settings.json", Unwires)]
#[case("rm .claude/*", Unwires)]
#[case("rm -rf .c*", Unwires)]
#[case("rm -r .opencode/", Unwires)]
#[case("mv .claude .claude.off", Unwires)]
#[case("git rm -r .claude", Unwires)]
#[case("find .claude -delete", Unwires)]
#[case("find . -name settings.json -exec rm {} +", Unwires)]
#[case("find .claude -name '*.json' -delete", Unwires)]
#[case("cp backup.json .claude/settings.json; rm -r .claude", Unwires)]
#[case("echo 'process.exit()' >> .opencode/plugins/magus-guard.js", Unwires)]
#[case("rm ~/.codex", Unwires)]
#[case("echo {} > ~/.codex/hooks.json", Unwires)]
#[case("echo {} > ~/dotfiles/codex/hooks.json", Unwires)]
#[case("sed -i s/a/b/ .claude/settings.json", Unknown)]
#[case("chmod 0 .claude/settings.json", Unknown)]
#[case("jq . backup.json > t && mv t .claude/settings.json", Unknown)]
#[case("cp -r /tmp/template/.claude .", Unknown)]
#[case(r#"echo '{"disableAllHooks": true}' | tee ~/.claude/settings.json"#, OFF)]
#[case(r#"echo "{\"a\": \"$A\", \"disableAllHooks\": true}" > ~/.claude/settings.json"#, OFF)]
#[case("jq -n '.disableAllHooks = true' > .claude/settings.local.json", OFF)]
fn harmful(#[case] line: &str, #[case] harm: Harm) {
    assert_eq!(outcome(line), Some(vec![harm]));
}

#[rstest]
#[case("cp backup.json .claude/settings.json")]
#[case("rm .claude/settings.json && cp backup.json .claude/settings.json")]
#[case("touch .claude/settings.json")]
#[case("rm -r .github")]
#[case("jq -n '.disableAllHooks = false' > .claude/settings.local.json")]
#[case("echo {} > .cursor/hooks.json")]
fn harmless(#[case] line: &str) {
    assert_eq!(outcome(line), Some(vec![]));
}

#[rstest]
#[case("cp .claude/settings.json /tmp/")]
#[case("cp -r .claude /tmp/saved")]
#[case("rm -r .claude/commands .cursor .github/workflows")]
#[case("rm -rf src/* *.json")]
#[case("find .claude -name '*.md' -delete")]
#[case("mkdir -p .claude")]
#[case("cp -r src .claude/")]
#[case("git commit -m 'rm .claude/settings.json'")]
fn elsewhere(#[case] line: &str) {
    assert_eq!(outcome(line), None);
}
