//! What `orchestrator-groundwork` answers.
#![cfg(test)]

use magus_request::{Action, Caller, Host, Search, Shows};
use magus_rule_api::jobs::{Row, State};
use magus_rule_orchestrator_groundwork::RULE;
use magus_rule_test::Decision::{self, Advise, Deny, Pass};
use magus_rule_test::World;
use rstest::rstest;

const NO_SPAWNS: &str = r#"import "magus"; magus\guard.profile("strict");
    magus\job.modelTiers(Tier, default: Tier.small, hosts: {"codex": pick});"#;

fn orchestrator() -> World {
    let world = World::default().file("skills/a/SKILL.md", "").file("magus", "");
    world
        .file("guide.md", "")
        .link("CLAUDE.md", "guide.md")
        .link("/tmp/AGENTS.md", "/home/dev/app/src/lib.rs")
        .as_orchestrator()
}

#[rstest]
#[case("search", &["rg word", "grep -rl word src", "fd lib", "cd src && find . -name '*.rs'", "git grep word", "rg word ~/plans src"])]
#[case("read", &[
    "cat README.md", "cat AGENTS.md src/lib.rs", "sed -n 1p ../app-side/a", "wc -l < README.md", "head ../*/src/lib.rs",
    "wc -l README.md", "git blame README.md", "git cat-file -p HEAD:a",
    "cat src/$name", "git ls-files | xargs cat", "cat /tmp/AGENTS.md", "magus vcs ls-files", "magus query output out77",
])]
#[case("diff", &["git diff", "git show HEAD:a", "git diff --stat -p", "git log -p", "git log -U3", "magus diff"])]
#[case("run", &[
    "magus run unit . -s", "magus affected unit", "cargo test", "make", "python3 -m pytest", "npm --prefix web run test",
    r#"magus buzz -e 'import "fs"; fs\listDir("src");'"#, "cargo test --test api && cargo build",
    "cargo +nightly check", "cargo nextest run", "yarn test", "npm run build", "./gradlew test", "python3 -m unittest",
])]
#[case("fetch", &["curl -fL https://example.com", "timeout 5 wget example.com"])]
#[case("edit", &["echo x > AGENTS.md", "rm src/lib.rs", "git mv a b", "git apply /tmp/p", "cargo test --test api > out"])]
#[case("integration", &[
    "git add a", "git commit", "git pull", "git stash", "git checkout main", "git switch --force-create a", "git cherry-pick --continue",
    "magus vcs add a", "magus run go::go-build .", "magus run generate:rw app", "magus affected api-generate",
])]
fn each_kind_is_refused(#[case] kind: &str, #[case] lines: &[&str]) {
    for line in lines {
        let verdict = orchestrator().assert(&RULE, Action::shell(*line), Deny);
        assert_eq!(verdict.rulings()[0].finding.topic, kind, "{line}");
    }
}

#[rstest]
#[case("magus job fork a && magus job wait a; magus ls jobs; magus describe job a")]
#[case(r#"magus buzz -e 'import "magus"; magus\job.put("a", opts: {});'"#)]
#[case("magus query kind=target; magus explain src; magus graph diff; magus affected unit --plan")]
#[case("magus diff --impact; magus query output grd00ff; magus query output out77 --identity")]
#[case("magus run ci && magus affected ci")]
#[case("git switch a; git branch b; git worktree add ../b; git fetch; git push; gh pr create")]
#[case("git status -s; git log --oneline | head -5; git stash list; git stash show")]
#[case("git diff --stat; git show --name-only; git show -s; git diff --check; git diff --help")]
#[case("cat AGENTS.md skills/*/SKILL.md CLAUDE.md; rg word MAGUS.md; git grep word -- AGENTS.md")]
#[case("rg -g SKILL.md word; git blame AGENTS.md; cat .github/copilot-instructions.md")]
#[case("cd ~/plans && rg word; git grep word; cat a; echo b > c")]
#[case("ls -R src; git cat-file -t HEAD; cat \"$file\"; echo 'cat README.md'")]
#[case("curl --version; make --help; npm install test; cargo tree")]
#[case("cd ../app-side && cargo test --test api 2>&1 | tail")]
fn orchestration_passes(#[case] line: &str) {
    orchestrator().assert(&RULE, Action::shell(line), Pass);
}

#[rstest]
#[case(Action::Read(vec!["src/lib.rs".into()]), Deny)]
#[case(Action::Read(vec!["~/plans/a.md".into()]), Pass)]
#[case(Action::Search(Search { paths: vec![], glob: None, shows: Shows::Names }), Deny)]
#[case(Action::Fetch, Deny)]
fn a_hosts_tools_count_too(#[case] action: Action, #[case] expected: Decision) {
    orchestrator().assert(&RULE, action, expected);
}

#[rstest]
#[case(orchestrator().on_host(Host::Codex), Deny)]
#[case(orchestrator().magusfile(r#"import "magus"; magus\guard.profile("off");"#), Deny)]
#[case(orchestrator().among_jobs([], |it| it.having_spawned("lexer").under("old")), Deny)]
#[case(orchestrator().on_host(Host::Gemini), Advise)]
#[case(orchestrator().as_subagent(), Pass)]
#[case({ let mut world = orchestrator(); world.caller = Caller::default(); world }, Pass)]
#[case(orchestrator().among_jobs([], |it| it.having_forked("tests").under("plan")), Pass)]
#[case(orchestrator().among_jobs([], |it| it.having_forked("old")), Pass)]
fn only_an_orchestrator_is_judged(#[case] world: World, #[case] expected: Decision) {
    world.assert(&RULE, Action::shell("git show"), expected);
}

#[rstest]
#[case("echo x > src/lib.rs", Advise)]
#[case("echo x > src/lib.rs; touch ../app-side/a", Deny)]
#[case("cat src/lib.rs", Deny)]
fn a_merge_under_way_softens_its_own_edits(
    #[values(".git/MERGE_HEAD", ".git/CHERRY_PICK_HEAD")] head: &str,
    #[case] line: &str,
    #[case] expected: Decision,
) {
    orchestrator().file(head, "").assert(&RULE, Action::shell(line), expected);
}

#[rstest]
#[case(true, "magus run unit ./web/ -s", Pass)]
#[case(true, "magus run unit .", Deny)]
#[case(true, "magus run unit web app", Deny)]
#[case(false, "magus run unit web", Deny)]
#[case(false, "magus query output out55", Pass)]
fn a_forked_rows_check_passes(
    #[case] forked: bool,
    #[case] line: &str,
    #[case] expected: Decision,
) {
    let row = r#"{"id": "a", "check": {"target": "unit", "project": "web"}, "result": {"validation": {"output_ref": "out55"}}}"#;
    let rows = [serde_json::from_str(row).unwrap()];
    let world = World::default()
        .among_jobs(rows, |it| if forked { it.having_forked("a") } else { it.having_spawned("a") });
    world.assert(&RULE, Action::shell(line), expected);
}

#[rstest]
#[case(&[], "./magus run go-build .", Pass)]
#[case(&["magus", "cmd/main.go"], "X=1 go run -trimpath ./cmd/magus run go-build --no-cache .", Pass)]
#[case(&["magus", "go.mod"], "./magus run go-build . -s", Pass)]
#[case(&["go.mod", "magus", "notes.md"], "go run ./cmd/magus run go-build .", Deny)]
#[case(&[], "./magus run go-build . && ls", Deny)]
#[case(&[], "./magus run go-build . | tail", Deny)]
#[case(&[], "./magus run go-build app", Deny)]
fn a_stale_tool_may_be_rebuilt(
    #[case] oldest_first: &[&str],
    #[case] line: &str,
    #[case] expected: Decision,
) {
    let world = oldest_first.iter().fold(World::default(), |world, path| world.tracked(path, ""));
    world.as_orchestrator().assert(&RULE, Action::shell(line), expected);
}

#[rstest]
#[case("", "cat README.md", "magus job fork survey-2 --read-only", "`root/scout survey-2`")]
#[case("", "touch 'a b'", "magus job fork change --write-paths 'a b'", "`root/work change`")]
#[case("", "touch src/a.rs", "magus job wait lexer", "that path is for job `lexer`")]
#[case("", "git commit", "magus job fork merge-2", "`root/integrate merge-2`")]
#[case(NO_SPAWNS, "cat README.md", "magus job exec tests", "take a job yourself")]
#[case(NO_SPAWNS, "git commit", "magus job fork own && magus job exec own", "take a job yourself")]
fn the_offer_fits_the_work(
    #[case] policy: &str,
    #[case] line: &str,
    #[case] next: &str,
    #[case] says: &str,
) {
    let verdict = orchestrator().magusfile(policy).assert(&RULE, Action::shell(line), Deny);
    assert_eq!(verdict.next(), [next]);
    assert!(verdict.to_string().contains(says), "{verdict}");
}

#[rstest]
#[case(State::Running, "has been running for 0s", "magus job fail a")]
#[case(State::Exited, "exited 0s ago", "magus job wait a")]
fn a_refusal_shows_how_to_stop_orchestrating(
    #[case] state: State,
    #[case] age: &str,
    #[case] way: &str,
) {
    let world =
        World::default().among_jobs([Row { state, ..Row::new("a") }], |it| it.having_forked("a"));
    let text = world.judge(&RULE, Action::shell("git diff")).to_string();
    assert!(text.contains(age) && text.contains(way), "{text}");
}
