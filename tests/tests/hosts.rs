//! Each host from install to uninstall, through the real binary and the command that is wired.
#![cfg(test)]
#![cfg(unix)]

use std::fs;

use magus_hosts::{is_deny, sample_event};
use magus_request::Host::{self, ClaudeCode, Codex, Copilot, Cursor, Gemini, OpenCode};
use magus_tests::{Outcome, Sandbox, run};
use magus_wiring::ConfigDir;
use rstest::rstest;
use serde_json::{Value, json};

const ADVISING: &str = r#"magus\guard.builtins({"sed-in-place": "advise"});"#;
const ADVISED: &str = "sed -i s/a/b/ README.md";
const REFUSED: &str = "magus guard uninstall";

fn wired(host: Host) -> Sandbox {
    let sandbox = Sandbox::workspace(ADVISING);
    let installed = sandbox.magus(&["guard", "install", "--host", host.name()]);
    assert_eq!(installed.status, 0, "{installed:?}");
    sandbox
}

fn wired_line(sandbox: &Sandbox, host: Host) -> String {
    let file = ConfigDir::project(host, &sandbox.path("")).own_file();
    file.read(&fs::read_to_string(&file.path).unwrap()).unwrap().hooks.remove(0).command.line
}

/// What `host` would get from its hook before it runs `line`.
fn ask(sandbox: &Sandbox, host: Host, line: &str) -> Outcome {
    let event = sample_event(host, &sandbox.path(""), line);
    let outcome = run(sandbox.command("sh").args(["-c", &wired_line(sandbox, host)]), event);
    assert_eq!((outcome.status, &*outcome.stderr), (0, ""));
    outcome
}

#[rstest]
#[case(ClaudeCode, "", Some("/hookSpecificOutput/additionalContext"))]
#[case(Codex, "", Some("/hookSpecificOutput/additionalContext"))]
#[case(Cursor, "{}", Some("/additional_context"))]
#[case(OpenCode, "", Some("/context"))]
#[case(Gemini, "", None)]
#[case(Copilot, "", Some("/additionalContext"))]
fn the_wired_command_answers(#[case] host: Host, #[case] pass: &str, #[case] advice: Option<&str>) {
    let sandbox = wired(host);
    assert!(is_deny(host, &ask(&sandbox, host, REFUSED).stdout));
    assert_eq!(ask(&sandbox, host, "ls").stdout.trim(), pass);
    let advised = ask(&sandbox, host, ADVISED);
    match advice {
        Some(pointer) => assert_is_advice(advised.json().pointer(pointer)),
        None => assert_eq!(advised.stdout, pass),
    }
}

fn assert_is_advice(text: Option<&Value>) {
    let text = text.and_then(Value::as_str).unwrap_or_default();
    assert!(text.starts_with("advise [sed-in-place]: "), "{text}");
}

#[test]
fn gemini_is_advised_after_the_call_and_once() {
    let sandbox = wired(Gemini);
    let mut event = sandbox.event("run_shell_command", &json!({"command": ADVISED}));
    let mut send = |name: &str| {
        event["hook_event_name"] = name.into();
        run(sandbox.command("magus").arg("guard"), event.to_string())
    };
    assert_eq!(send("BeforeTool").stdout, "");
    assert_is_advice(send("AfterTool").json().pointer("/hookSpecificOutput/additionalContext"));
    assert_eq!(send("AfterTool").stdout, "");
}

#[test]
fn advice_in_neutral_output_counts_as_given() {
    let sandbox = Sandbox::workspace(ADVISING);
    let mut event = sandbox.event("run_shell_command", &json!({"command": ADVISED}));
    event["hook_event_name"] = "BeforeTool".into();
    assert_eq!(sandbox.verdict(&event)["decision"], "advise");
    assert_eq!(sandbox.verdict(&event)["decision"], "pass");
}

#[rstest]
fn cursor_may_append_its_event_as_a_heredoc(#[values(Cursor, ClaudeCode)] settings_of: Host) {
    let sandbox = wired(settings_of);
    let event = sample_event(Cursor, &sandbox.path(""), REFUSED);
    let line = format!("{} <<'END'\n{event}\nEND", wired_line(&sandbox, settings_of));
    assert!(is_deny(Cursor, &run(sandbox.command("sh").args(["-c", &line]), "").stdout));
}

#[rstest]
fn a_teammate_without_magus_is_let_through(
    #[values(ClaudeCode, Codex, Cursor, Gemini, Copilot)] host: Host,
) {
    let sandbox = wired(host);
    let mut shell = sandbox.command("/bin/sh");
    let outcome =
        run(shell.env("PATH", sandbox.path("src")).args(["-c", &wired_line(&sandbox, host)]), "{}");
    assert_eq!((outcome.status, &*outcome.stdout), (0, ""));
}

#[rstest]
fn the_doctor_follows_a_host_from_install_to_uninstall(
    #[values(ClaudeCode, Codex, Cursor, OpenCode, Gemini, Copilot)] host: Host,
) {
    let sandbox = wired(host);
    let assert_doctor = |status, says: &str| {
        let report = sandbox.magus(&["guard", "doctor"]);
        assert!(report.status == status && report.stdout.contains(says), "{report:?}");
    };
    // The doctor's own sample call is not taken for the host's.
    assert_doctor(0, "has not called the guard yet");
    assert_doctor(0, "has not called the guard yet");
    ask(&sandbox, host, "ls");
    assert_doctor(0, "last called the guard");
    sandbox.write("magusfile.buzz", r#"magus\guard.builtins({"sed-in-place": "off"});"#);
    assert_doctor(0, "sed-in-place goes from advise to off once committed");
    sandbox.write("magusfile.buzz", ADVISING);
    assert_eq!(sandbox.magus(&["guard", "uninstall"]).status, 0);
    assert_doctor(1, "no host is wired");
    assert_eq!(sandbox.sh("git clean -nd"), "");
}

#[rstest]
fn what_is_installed_is_protected(
    #[values(ClaudeCode, Codex, Cursor, OpenCode, Gemini, Copilot)] host: Host,
) {
    let sandbox = wired(host);
    let file = ConfigDir::project(host, "".as_ref()).own_file().path;
    for line in [format!("echo '{{}}' > {file}"), format!("rm -r {}", file.parent().unwrap())] {
        assert!(sandbox.judge(&line).starts_with("deny [hook-wiring-write]"), "{line}");
    }
    let kept = format!("cp {file} /tmp/saved && cp /tmp/saved {file}");
    assert!(sandbox.judge(&kept).starts_with("advise [hook-wiring]"));
}

#[test]
fn a_worker_may_not_change_the_hooks() {
    let sandbox = Sandbox::plain();
    assert_eq!(sandbox.magus(&["job", "fork", "lexer"]).status, 0);
    let verdict = sandbox.magus(&["guard", "--lease", "lexer", "--path", ".cursor/hooks.json"]);
    assert!(verdict.stdout.starts_with("deny [hook-wiring-write]"), "{verdict:?}");
}

#[test]
fn settings_that_do_not_parse_are_named_and_left() {
    let sandbox = Sandbox::plain();
    sandbox.write(".claude/settings.json", "{\n  \"model\": opus\n}");
    let refused = sandbox.magus(&["guard", "install", "--host", "claude-code"]);
    assert!(refused.status == 2 && refused.stderr.contains("settings.json: line 2"), "{refused:?}");
    assert_eq!(sandbox.sh("cat .claude/settings.json"), "{\n  \"model\": opus\n}");
}
