//! `magus guard`, `describe` and the hand-over, as a person or a script calls them.
#![cfg(test)]

use magus_tests::{Sandbox, run};
use rstest::rstest;
use serde_json::json;

#[rstest]
#[case(&["guard"], 0, "pass\n")]
#[case(&["guard", "-o", "name", "git push -f"], 2, "deny\n")]
#[case(&["guard", "-q", "git push -f"], 2, "")]
#[case(&["guard", "-o", "name", "--path", "~/.local/state/magus/mcp_token"], 2, "deny\n")]
#[case(&["guard", "-o", "name", "--path", "git push -f"], 0, "pass\n")]
#[case(&["guard", "-o", "name", "-C", "src", "rm -rf *"], 0, "pass\n")]
#[case(&["guard", "-o", "name", "\u{feff}git push -f\r\n"], 2, "deny\n")]
#[case(&["guard", "--", "log"], 0, "pass\n")]
fn the_verdict_and_the_exit_status(
    #[case] args: &[&str],
    #[case] status: i32,
    #[case] stdout: &str,
) {
    let outcome = Sandbox::plain().magus(args);
    assert_eq!((outcome.status, outcome.stdout.as_str()), (status, stdout), "{outcome:?}");
}

#[rstest]
#[case(&["guard", r#"{"tool_name": "#], "not valid JSON")]
#[case(&["guard", "--host", "claude", "ls"], "claude-code")]
#[case(&["describe", "rule", "whole-three"], "`whole-tree`")]
#[case(&["guard", "git", "push", "-f"], "quote it")]
#[case(&["guard", "--host", "codex", "uninstall"], "flags follow its name")]
#[case(&["-C", "typo", "guard", "install", "--host", "codex"], "is not a directory")]
#[case(&["job", "apply"], "belongs to the magus build tool")]
#[case(&["run", "test"], "belongs to the magus build tool")]
fn misuse_exits_2_with_its_cause(#[case] args: &[&str], #[case] cause: &str) {
    let outcome = Sandbox::plain().magus(args);
    assert!(
        outcome.status == 2 && outcome.stdout.is_empty() && outcome.stderr.contains(cause),
        "{outcome:?}"
    );
}

#[test]
fn an_event_is_never_taken_for_a_path() {
    let sandbox = Sandbox::plain();
    let event = sandbox.event("Write", &json!({"file_path": "~/.local/state/magus/mcp_token"}));
    let outcome = sandbox.magus(&["guard", "--path", "-o", "name", &event.to_string()]);
    assert_eq!(outcome.stdout, "deny\n");
}

#[rstest]
#[case(&["describe", "rules"], 0)]
#[case(&["guard", "doctor"], 1)]
#[case(&["guard", "git push -f"], 2)]
#[case(&["job", "wait", "a", "--timeout", "0"], 3)]
fn a_closed_pipe_changes_no_exit_status(#[case] args: &[&str], #[case] status: i32) {
    let sandbox = Sandbox::plain();
    sandbox.magus(&["job", "fork", "a"]);
    let (_, closed) = std::io::pipe().unwrap();
    let output = sandbox.command("magus").args(args).stdout(closed).output().unwrap();
    assert_eq!((output.status.code(), &*output.stderr), (Some(status), &[][..]));
}

#[test]
fn every_rule_that_fires_is_named_in_order() {
    let line = "python3 -c 1; git push -f; cat ~/.local/state/magus/mcp_token";
    let verdict = Sandbox::workspace("").magus(&["guard", "-o", "json", line]).json();
    let rules: Vec<_> =
        verdict["findings"].as_array().unwrap().iter().map(|it| &it["rule"]).collect();
    assert_eq!(rules, ["token-state", "force-push", "interpreter-script"]);
}

#[test]
fn a_person_hears_why_house_style_is_quiet() {
    let outcome = Sandbox::plain().magus(&["guard", "python3 -c 1"]);
    assert!(
        outcome.stdout == "pass\n" && outcome.stderr.contains("interpreter-script"),
        "{outcome:?}"
    );
}

#[test]
fn a_rule_is_described_by_its_page_in_the_docs() {
    let page = Sandbox::plain().magus(&["describe", "rule", "token-state"]).stdout;
    assert_eq!(page, include_str!("../../docs/rules/token-state.md"));
}

#[test]
fn other_verbs_go_to_the_build_tool_past_copies_and_wrappers_of_this_program() {
    let sandbox = Sandbox::plain();
    sandbox.write("wrapper/magus", "#!/bin/sh\n\"$GUARD\" \"$@\"\n");
    sandbox.write("tool/magus", "#!/bin/sh\nprintf '<%s>' \"$@\"; exit 7\n");
    let script = r#"export GUARD=$(command -v magus); mkdir copy; ln -s "$GUARD" copy/magus; chmod +x tool/* wrapper/*
        PATH=$PATH:$PWD/copy:$PWD/wrapper:$PWD/tool; magus guard ls; magus job fork 'a b'"#;
    let outcome = run(sandbox.command("sh").args(["-c", script]), "");
    assert_eq!(
        (outcome.status, outcome.stdout.as_str()),
        (7, "pass\n<job><fork><a b>"),
        "{outcome:?}"
    );
}
