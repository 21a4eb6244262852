//! Events that the samples do not show: rarer tools, odd fields and bad bytes.
#![cfg(test)]

use magus_hosts::{Dialect, Event, decode, decode_truncated, is_event};
use magus_request::{Action, Change, Host, Replacement, Search, Shows, Spawn, Stage, Thread};
use rstest::rstest;
use serde_json::{Value, json};

/// A Claude Code shell event with `overrides` laid over it.
fn event(overrides: &Value) -> Event {
    let mut event = json!({"hook_event_name": "PreToolUse", "session_id": "s", "cwd": "/w",
        "tool_name": "Bash", "tool_input": {"command": "ls"}});
    event.as_object_mut().unwrap().extend(overrides.as_object().unwrap().clone());
    decode(event.to_string().as_bytes(), None).unwrap()
}

fn background(line: &str) -> Action {
    Action::Shell { line: line.into(), dialect: magus_request::Dialect::Bash, background: true }
}

fn edit_all(old: &str, new: &str) -> Action {
    Action::write(
        "f",
        Change::Edit(vec![Replacement { old: old.into(), new: new.into(), all: true }]),
    )
}

fn names(dir: &str, glob: &str) -> Action {
    Action::Search(Search { paths: vec![dir.into()], glob: Some(glob.into()), shows: Shows::Names })
}

fn spawn(title: &str) -> Action {
    Action::Spawn(Spawn { title: title.into(), model: None })
}

#[rstest]
#[case("Bash", json!({"command": "a", "run_in_background": true}), background("a"))]
#[case("Bash", json!({"command": "a", "run_in_background": "true"}), background("a"))]
#[case("run_shell_command", json!({"command": "a", "is_background": true}), background("a"))]
#[case("Bash", json!({"command": "a", "run_in_background": [], "cwd": {}}), Action::shell("a"))]
#[case("Bash", json!({"command": ["sh", "-c", "a; b", 1]}), Action::shell("sh -c 'a; b' 1"))]
#[case("bash", json!("rm x"), Action::shell("rm x"))]
#[case("Bash", json!({"command": null}), Action::Other)]
#[case("Bash", json!(null), Action::Other)]
#[case("Write", json!({"file_path": "f", "content": {}}), Action::write("f", Change::Unknown))]
#[case("Write", json!({"file_path": null, "path": "f"}), Action::write("f", Change::Unknown))]
#[case("Read", json!({"file_path": "a", "path": "b"}), Action::Read(vec!["a".into(), "b".into()]))]
#[case("Edit", json!({"path": "f", "old_str": "a", "new_str": null}), Action::write("f", Change::Unknown))]
#[case("edit", json!({"path": "f", "oldString": "", "newString": "b"}), Action::write("f", Change::Replace("b".into())))]
#[case("replace", json!({"file_path": "f", "old_string": "a", "new_string": "", "allow_multiple": true}), edit_all("a", ""))]
#[case("MultiEdit", json!({"file_path": "f", "edits": [{"old_string": "a", "new_string": "b", "replace_all": true}]}), edit_all("a", "b"))]
#[case("MultiEdit", json!({"file_path": "f", "edits": [1]}), Action::write("f", Change::Unknown))]
#[case("str_replace_editor", json!({"command": "view", "path": "f"}), Action::Read(vec!["f".into()]))]
#[case("str_replace_editor", json!({"command": "create", "path": "f", "file_text": "x"}), Action::write("f", Change::Replace("x".into())))]
#[case("Edit", json!("*** Delete File: f"), Action::write("f", Change::Remove))]
#[case("apply_patch", json!(r#""*** Delete File: f\n""#), Action::write("f", Change::Remove))]
#[case("apply_patch", json!({"command": ["apply_patch", "*** Delete File: f"]}), Action::write("f", Change::Remove))]
#[case("Glob", json!({"pattern": "/a/b/**/*.rs", "path": "x"}), names("/a/b", "**/*.rs"))]
#[case("Glob", json!({"pattern": "/*"}), names("/", "*"))]
#[case("Glob", json!({"pattern": "~/.ssh/id"}), names("~/.ssh", "id"))]
#[case("Glob", json!({"pattern": "../a/*", "path": "x"}), names("x/../a", "*"))]
#[case("Task", json!({"description": "", "prompt": "\n a/b c \r\nmore", "model": null}), spawn("a/b c"))]
#[case("Workflow", json!({"script": "x"}), spawn(""))]
#[case("LS", json!({"path": "/"}), Action::Other)]
#[case("mcp__x__run", json!({"command": "a"}), Action::Other)]
fn a_tool_is_read_whatever_its_fields_hold(
    #[case] tool: &str,
    #[case] input: Value,
    #[case] action: Action,
) {
    assert_eq!(event(&json!({"tool_name": tool, "tool_input": input})).action, action);
}

#[rstest]
fn a_wrongly_typed_field_does_not_hide_the_call(
    #[values("cwd", "session_id", "agent_id", "hook_event_name", "workspace_roots", "host")]
    key: &str,
    #[values(json!(null), json!(1), json!([{}]))] value: Value,
) {
    assert_eq!(event(&json!({key: value})).action, Action::shell("ls"));
}

#[test]
fn a_codex_spawn_may_give_its_prompt_as_items() {
    let input = json!({"items": [{"type": "image"}, {"text": "a/b c\nmore"}]});
    let event = event(&json!({"turn_id": "t", "tool_name": "spawn_agent", "tool_input": input}));
    assert_eq!(event.action, spawn("a/b c"));
}

#[rstest]
#[case(json!({"turn_id": "t", "review_only": true}), Action::shell("ls"), Stage::Preview, Dialect::Claude)]
#[case(json!({"timestamp": "t"}), Action::shell("ls"), Stage::Before, Dialect::CopilotAsClaude)]
#[case(json!({"hook_event_name": "AfterTool"}), Action::shell("ls"), Stage::After, Dialect::GeminiAfter)]
#[case(json!({"hook_event_name": "PostToolUse"}), Action::Other, Stage::After, Dialect::Silent)]
#[case(json!({"hook_event_name": "Stop"}), Action::Other, Stage::After, Dialect::Silent)]
#[case(json!({"hook_event_name": null, "toolName": "bash", "toolResult": {}}), Action::Other, Stage::After, Dialect::Silent)]
#[case(json!({"hook_event_name": "postToolUse", "conversation_id": "c"}), Action::Other, Stage::After, Dialect::CursorSilent)]
#[case(
    json!({"hook_event_name": "PostToolUse", "tool_name": "Agent", "tool_input": {"description": "a/b c"}, "tool_response": {"agentId": "x"}}),
    Action::Spawned { title: "a/b c".into(), child: "x".into() }, Stage::After, Dialect::Silent
)]
fn the_event_decides_stage_and_dialect(
    #[case] overrides: Value,
    #[case] action: Action,
    #[case] stage: Stage,
    #[case] dialect: Dialect,
) {
    let event = event(&overrides);
    assert_eq!((event.action, event.stage, event.dialect), (action, stage, dialect));
}

#[rstest]
#[case(json!({"agent_id": null}), "s", Thread::ProvenMain)]
#[case(json!({"agent_id": ""}), "s", Thread::ProvenMain)]
#[case(json!({"agent_id": 7}), "s", Thread::Subagent { id: "7".into(), title: None })]
#[case(json!({"host": "opencode"}), "s", Thread::InferredMain)]
#[case(
    json!({"host": "opencode", "parent_session_id": "p", "root_session_id": "r"}),
    "r", Thread::Subagent { id: "s".into(), title: None }
)]
fn the_ids_decide_the_caller(
    #[case] overrides: Value,
    #[case] session: &str,
    #[case] thread: Thread,
) {
    let caller = event(&overrides).caller;
    assert_eq!((caller.session.as_deref(), caller.thread), (Some(session), thread));
}

#[rstest]
#[case("/w", "", "/w")]
#[case("/w", "/x", "/x")]
#[case("/w", "~/x", "/home/x")]
#[case("/w", "~x", "/w/~x")]
#[case("", "x", "/default/x")]
#[case("x", "x", "/default/x")]
#[case("", "", "/default")]
fn the_directory_ends_up_absolute(#[case] cwd: &str, #[case] workdir: &str, #[case] dir: &str) {
    let event = event(&json!({"cwd": cwd, "tool_input": {"command": "ls", "workdir": workdir}}));
    assert_eq!(event.into_request("/default".into(), Some("/home".into())).dir, dir);
}

#[rstest]
#[case(r#"{"tool_name":"bash"}"#, Host::Gemini)]
#[case(r#"{"hook_event_name":"PreToolUse"}"#, Host::ClaudeCode)]
fn the_given_host_is_only_a_fallback(#[case] text: &str, #[case] host: Host) {
    assert_eq!(decode(text.as_bytes(), Some(Host::Gemini)).unwrap().caller.host, Some(host));
}

#[rstest]
#[case::invalid_utf8(b"\"command\":\"rm \xff\"")]
#[case::lone_surrogate(br#""command":"rm \ud800""#)]
#[case::surrogate_in_a_key(br#""\udc00":1,"command":"rm \udc00""#)]
#[case::repeated_key(br#""command":"ls","comm\u0061nd":"rm \ufffd""#)]
fn odd_text_is_replaced_and_judged(#[case] members: &[u8]) {
    let bytes = [br#"{"tool_name":"Bash","tool_input":{"#, members, b"}}"].concat();
    let Action::Shell { line, .. } = decode(&bytes, None).unwrap().action else { panic!() };
    assert!(line.starts_with("rm \u{fffd}"), "{line}");
}

#[test]
fn unused_fields_may_nest_without_limit() {
    let deep = "[".repeat(200_000) + &"]".repeat(200_000);
    let text = format!(
        r#"{{"x":{deep},"tool_name":"Bash","tool_input":{{"y":{deep},"z":1e999,"command":"ls"}}}}"#
    );
    assert_eq!(decode(text.as_bytes(), None).unwrap().action, Action::shell("ls"));
}

#[rstest]
#[case(r#"{"a":1,"#, "EOF while parsing")]
#[case("{\"a\":1}\nx", "trailing characters at line 2")]
fn invalid_json_names_its_cause(#[case] text: &str, #[case] cause: &str) {
    let error = decode(text.as_bytes(), None).unwrap_err().to_string();
    assert!(error.contains(cause), "{error}");
}

#[rstest]
#[case(r#"{"sessionId":"s","toolName":"bash","toolArgs":"{\"comm"#, Dialect::Copilot)]
#[case(
    r#"{"session_id":"s","hook_event_name":"BeforeTool","tool_input":{"a":"b"#,
    Dialect::GeminiBefore
)]
#[case(r#"{"session_id":"s","hook_event_name":"PostToolUse","tool_response":["#, Dialect::Silent)]
#[case(r#"{"conversation_id":"s","tool_input":{"content":"\u00"#, Dialect::Cursor)]
fn the_start_of_an_event_shows_its_dialect(#[case] start: &str, #[case] dialect: Dialect) {
    let event = decode_truncated(start.as_bytes(), None);
    assert_eq!((event.dialect, event.caller.session.as_deref()), (dialect, Some("s")));
}

#[rstest]
#[case("\u{feff} \u{feff}\u{feff}\r\n{ \n\"a\"", true)]
#[case("{ ls; }", false)]
#[case("echo {\"a\"}", false)]
#[case("", false)]
fn an_event_is_told_from_a_shell_line(#[case] input: &str, #[case] expected: bool) {
    assert_eq!(is_event(input.as_bytes()), expected);
}
