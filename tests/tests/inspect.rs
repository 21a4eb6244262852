//! The commands that let a person see into the guard, through the real binary.
#![cfg(test)]

use std::io;
use std::process::Stdio;

use magus_tests::{Outcome, Sandbox, run};
use rstest::{fixture, rstest};
use serde_json::{Value, json};

const MAGUSFILE: &str = r#"import "magus";
magus\guard.builtins({"sed-in-place": "advise"});
"#;

const DENIED: &str = "git reset --hard";
const ADVISED: &str = "sed -i s/a/b/ README.md";

#[fixture]
fn sandbox() -> Sandbox {
    Sandbox::workspace(MAGUSFILE)
}

fn shell(sandbox: &Sandbox, line: &str) -> Value {
    sandbox.verdict(&sandbox.event("Bash", &json!({"command": line})))
}

fn reference(verdict: &Value) -> &str {
    verdict["ref"].as_str().unwrap()
}

fn commands(lines: &[&str]) -> String {
    lines.iter().map(|line| json!({"command": line}).to_string() + "\n").collect()
}

fn replay(sandbox: &Sandbox, flags: &[&str], input: &str) -> Outcome {
    run(sandbox.command("magus").args(["guard", "replay", "-"]).args(flags), input)
}

#[track_caller]
fn assert_says(text: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| text.contains(part)), "{parts:#?} in\n{text}");
}

#[rstest]
fn a_person_lets_one_call_through_once(sandbox: Sandbox) {
    let deny = shell(&sandbox, DENIED);
    let allow = format!("magus guard allow {}", reference(&deny));
    assert!(deny["reason"].as_str().unwrap().ends_with(&allow));
    assert_eq!(shell(&sandbox, &allow)["rule"], "hook-wiring-write");

    let allowed = sandbox.magus(&["guard", "allow", reference(&deny)]);
    assert_says(&allowed.stdout, &["Allowed once", "[whole-tree]", "claude-code, session s1"]);
    assert!(sandbox.judge(DENIED).starts_with("deny"), "another caller gains nothing");
    let explained = run(
        sandbox.command("magus").args(["guard", "explain"]),
        sandbox.event("Bash", &json!({"command": DENIED})).to_string(),
    );
    assert_says(&explained.stdout, &["verdict: deny"]);
    let decisions = [(); 2].map(|()| shell(&sandbox, DENIED)["decision"].clone());
    assert_eq!(decisions, ["pass", "deny"]);
    assert_says(&sandbox.magus(&["guard", "log"]).stdout, &["pass, allowed by a person"]);
}

#[rstest]
#[case(&["guard", "allow", "grd12"], "`grd` and 16 hex digits")]
#[case(&["guard", "allow", "grd0000000000000000"], "no verdict grd0000000000000000")]
#[case(&["query", "output", "grd0000000000000000"], "no verdict grd0000000000000000")]
#[case(&["guard", "log", "--since", "soon"], "--since")]
#[case(&["guard", "replay", "missing.jsonl"], "cannot read missing.jsonl")]
#[case(&["guard", "replay", "src"], "cannot read src")]
#[case(&["guard", "replay", "README.md"], "README.md:1: it is not a JSON object")]
#[case(&["guard", "replay", "-", "--policy", "gone.buzz"], "gone.buzz: it does not exist")]
fn misuse_names_its_cause(sandbox: Sandbox, #[case] args: &[&str], #[case] cause: &str) {
    let outcome = sandbox.magus(args);
    assert_eq!((outcome.status, outcome.stdout.as_str()), (2, ""));
    assert_says(&outcome.stderr, &[cause]);
}

#[rstest]
fn a_past_verdict_comes_with_its_reasoning(sandbox: Sandbox) {
    let deny = shell(&sandbox, DENIED);
    let why = magus_rules::named("whole-tree").unwrap().why();
    let text = sandbox.magus(&["query", "output", reference(&deny)]).stdout;
    assert_says(&text, &["deny [whole-tree]: `git`", "claude-code, session s1", &why]);
    let json = sandbox.magus(&["query", "output", reference(&deny), "-o", "json"]).json();
    assert_eq!((&json["ref"], &json["rules"]["whole-tree"]["why"]), (&deny["ref"], &json!(why)));
}

#[rstest]
#[case(&[], 4, &["deny", "advise"])]
#[case(&["--all"], 4, &["pass", "deny", "advise", "pass"])]
#[case(&["-n", "1"], 4, &["advise"])]
#[case(&["--rule", "whole-tree", "--since", "1h"], 1, &["deny"])]
#[case(&["--host", "codex"], 0, &[])]
fn the_log_lists_and_counts(
    sandbox: Sandbox,
    #[case] flags: &[&str],
    #[case] calls: u64,
    #[case] listed: &[&str],
) {
    for line in ["ls", DENIED, ADVISED, ADVISED] {
        shell(&sandbox, line);
    }
    let log = sandbox.magus(&[&["guard", "log", "-o", "json"], flags].concat()).json();
    let decisions: Vec<_> =
        log["entries"].as_array().unwrap().iter().map(|it| &it["decision"]).collect();
    assert_eq!((json!(decisions), &log["calls"]), (json!(listed), &json!(calls)));
}

#[rstest]
fn no_secret_reaches_the_disk(sandbox: Sandbox) {
    let lines = [
        "curl -H 'Authorization: hunter2' example.com",
        "TOKEN=hunter2 git reset --hard hunter2",
        "git push -f https://user:hunter2@example.com/r.git main",
        "git commit --no-verify -m hunter2",
        "sed -i s/key/hunter2/ README.md",
        "python3 - <<'END'\nopen('a', 'w').write('hunter2')\nEND",
        "echo hunter2 > .claude/settings.json",
        "grep hunter2 .env",
    ];
    let write = json!({"file_path": ".claude/settings.json", "content": "hunter2"});
    let mut verdicts = lines.map(|line| shell(&sandbox, line)).to_vec();
    verdicts.push(sandbox.verdict(&sandbox.event("Write", &write)));
    for deny in verdicts.iter().filter(|verdict| verdict["decision"] == "deny") {
        assert_eq!(sandbox.magus(&["guard", "allow", reference(deny)]).status, 0);
    }
    let stored = sandbox.home.run("find .local; find .local -type f -exec cat {} +");
    assert_says(&stored, &["whole-tree", "sed-in-place", "/allowed/", "/said/"]);
    assert!(!stored.contains("hunter2"), "{stored}");
    assert_eq!(sandbox.home.run("find .local/state/magus -perm -g+r -o -perm -o+r"), "");
}

#[rstest]
fn explain_and_replay_record_nothing(sandbox: Sandbox) {
    assert_eq!(sandbox.magus(&["guard", "explain", DENIED]).status, 0);
    assert_eq!(replay(&sandbox, &[], &commands(&[DENIED, ADVISED])).status, 0);
    assert!(!sandbox.state().exists());
}

#[rstest]
fn explain_gives_the_role_and_the_origin(sandbox: Sandbox) {
    sandbox.magus(&["job", "fork", "lexer", "--write-paths", "README.md"]);
    let json =
        sandbox.magus(&["guard", "explain", "--lease", "lexer", "-o", "json", ADVISED]).json();
    assert_eq!(
        (&json["caller"]["role"], &json["caller"]["jobs"]),
        (&json!("worker"), &json!(["lexer"]))
    );
    assert_eq!(json["commands"][0]["words"], json!(["sed", "-i", "s/a/b/", "README.md"]));
    assert_eq!(json["commands"][0]["paths"][0]["path"], sandbox.path("README.md").as_str());
    assert_eq!(json["findings"][0]["origin"], format!("{}:2", sandbox.path("magusfile.buzz")));
}

#[rstest]
fn replay_counts_calls_and_the_lines_that_it_cannot_read(sandbox: Sandbox) {
    let block = json!({"type": "tool_use", "name": "Bash", "input": {"command": ADVISED}});
    let record = json!({"type": "assistant", "cwd": "/gone", "message": {"content": [block]}});
    let input = format!("{}{{\"cut\n{record}\n", commands(&["ls", DENIED, DENIED]));
    let report = replay(&sandbox, &["-o", "json"], &input).json();
    let expected = json!({
        "schema_version": 1, "calls": 4, "pass": 1, "deny": 2, "advise": 1, "relocated": 1,
        "rules": {"whole-tree": {"deny": 2, "advise": 0}, "sed-in-place": {"deny": 0, "advise": 1}},
        "examples": {
            "whole-tree": {"count": 2, "first": [{"file": "-", "line": 2, "text": DENIED}]},
            "sed-in-place": {"count": 1, "first": [{"file": "-", "line": 5, "text": ADVISED}]},
        },
        "unreadable": {"count": 1, "first": [{"file": "-", "line": 4, "text": "it is not a JSON object"}]},
    });
    assert_eq!(report, expected);
    let text = replay(&sandbox, &[], &input);
    assert_says(&text.stdout, &["4 calls: 2 denied, 1 advised, 1 passed", "█", "1 line could not"]);
    assert_eq!(text.stderr, "", "progress is for terminals");
}

#[rstest]
fn replay_compares_a_proposed_policy(sandbox: Sandbox) {
    sandbox.write("../draft.buzz", r#"magus\guard.builtins({"whole-tree": "off"});"#);
    // More calls than are judged at once.
    let input = commands(&[&[ADVISED][..], &[DENIED].repeat(9000)].concat());
    let text = replay(&sandbox, &["--policy", "../draft.buzz"], &input).stdout;
    assert_says(&text, &["sed-in-place: advise → deny on 1 call\n", "deny → pass on 9000 calls"]);

    sandbox.write("../draft.buzz", r#"magus\guard.builtins({"whole-tre": "off"});"#);
    let wrong = replay(&sandbox, &["--policy", "../draft.buzz"], "");
    assert_says(&wrong.stderr, &["draft.buzz", ":1:", "whole-tree"]);
}

#[rstest]
#[case(&["guard", "log"])]
#[case(&["guard", "explain", DENIED])]
#[case(&["guard", "replay", "../calls.jsonl"])]
#[case(&["guard", "allow", "REF"])]
#[case(&["query", "output", "REF"])]
fn every_report_suits_its_stream(sandbox: Sandbox, #[case] args: &[&str]) {
    sandbox.write("../calls.jsonl", &commands(&[DENIED]));
    let deny = shell(&sandbox, DENIED);
    let magus = || {
        let mut magus = sandbox.command("magus");
        magus.args(args.iter().map(|arg| arg.replace("REF", reference(&deny))));
        magus
    };
    let is_coloured = |outcome: Outcome| outcome.stdout.contains('\u{1b}');
    assert!(!is_coloured(run(&mut magus(), "")));
    assert!(is_coloured(run(magus().env("CLICOLOR_FORCE", "1"), "")));
    assert!(!is_coloured(run(magus().envs([("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]), "")));
    assert_eq!(run(magus().args(["-o", "json"]), "").json()["schema_version"], 1);
    assert_says(&run(magus().arg("--help"), "").stdout, &["Examples:"]);

    let (_, closed) = io::pipe().unwrap();
    let output = magus().stdin(Stdio::null()).stdout(closed).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}
