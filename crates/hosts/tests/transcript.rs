//! Past calls are read from each kind of record.
#![cfg(test)]

use magus_hosts::{Event, RecordError, Transcript};
use magus_request::{Action, Caller, Change, Host};
use rstest::rstest;
use serde_json::{Value, json};

fn calls(records: &[Value]) -> Vec<Event> {
    let mut transcript = Transcript::default();
    records.iter().flat_map(|it| transcript.calls(it.to_string().as_bytes()).unwrap()).collect()
}

fn caller(host: Host, session: &str, agent: Option<&str>) -> Caller {
    Caller::new(Some(host), Some(session.into()), agent.map(Into::into))
}

#[test]
fn a_claude_code_message_can_hold_several_calls() {
    let content = json!([
        {"type": "text", "text": "rm -rf /"},
        {"type": "tool_use", "name": "Bash", "input": {"command": "ls"}},
        {"type": "tool_use", "name": "Read", "input": {"file_path": "a"}},
        {"type": "tool_use", "name": "TodoWrite", "input": {}},
    ]);
    let calls = calls(&[
        json!({"type": "user", "message": {"content": content}}),
        json!({"type": "assistant", "message": {"content": "words"}}),
        json!({"type": "assistant", "cwd": "/repo", "sessionId": "s", "agentId": "a",
               "message": {"content": content}}),
    ]);
    let actions: Vec<_> = calls.iter().map(|call| call.action.clone()).collect();
    assert_eq!(actions, [Action::shell("ls"), Action::Read(vec!["a".into()]), Action::Other]);
    assert_eq!(calls[0].caller, caller(Host::ClaudeCode, "s", Some("a")));
    assert_eq!(calls[0].dir, Some("/repo".into()));
}

#[rstest]
#[case(
    json!({"type": "function_call", "name": "exec_command", "arguments": r#"{"cmd":"ls","workdir":"sub"}"#}),
    Action::shell("ls"),
    "/turn/sub",
)]
#[case(
    json!({"type": "function_call", "name": "shell", "arguments": r#"{"command":["bash","-lc","ls -a"]}"#}),
    Action::shell("bash -lc 'ls -a'"),
    "/turn",
)]
#[case(
    json!({"type": "local_shell_call", "action": {"command": ["ls"], "working_directory": "/other"}}),
    Action::shell("ls"),
    "/other",
)]
#[case(
    json!({"type": "custom_tool_call", "name": "apply_patch",
           "input": "*** Begin Patch\n*** Delete File: a\n*** End Patch"}),
    Action::write("a", Change::Remove),
    "/turn",
)]
fn a_codex_call_runs_where_its_turn_does(
    #[case] item: Value,
    #[case] action: Action,
    #[case] dir: &str,
    #[values(true, false)] bare: bool,
) {
    let calls = calls(&[
        json!({"type": "session_meta", "payload": {"id": "s", "cwd": "/start", "source": "cli"}}),
        json!({"type": "turn_context", "payload": {"cwd": "/turn"}}),
        json!({"type": "event_msg", "payload": {"type": "exec_command_end", "command": ["ls"]}}),
        if bare { item } else { json!({"type": "response_item", "payload": item}) },
    ]);
    let [call] = &calls[..] else { panic!("{calls:?}") };
    assert_eq!((&call.action, call.dir.clone()), (&action, Some(dir.into())));
    assert_eq!(call.caller, caller(Host::Codex, "s", None));
}

#[test]
fn a_codex_subagent_belongs_to_its_parent() {
    let source = json!({"subagent": {"thread_spawn": {"parent_thread_id": "s"}}});
    let calls = calls(&[
        json!({"type": "session_meta", "payload": {"id": "child", "source": source}}),
        json!({"type": "local_shell_call", "action": {"command": ["ls"]}}),
    ]);
    assert_eq!(calls[0].caller, caller(Host::Codex, "s", Some("child")));
}

#[rstest]
#[case(r#"{"command":"ls","source":"x"}"#, 1)]
#[case("\u{feff}{\"command\":\"ls\",\"type\":\"shell\"}\r\n", 1)]
#[case(r#"{"hook_event_name":"BeforeTool","tool_name":"shell","tool_input":{"command":"ls"}}"#, 1)]
#[case(r#"{"hook_event_name":"AfterTool","tool_name":"shell","tool_input":{"command":"ls"}}"#, 0)]
#[case(" \r\n", 0)]
fn commands_and_events_are_calls(#[case] line: &str, #[case] count: usize) {
    let calls = Transcript::default().calls(line.as_bytes()).unwrap();
    let actions: Vec<_> = calls.into_iter().map(|call| call.action).collect();
    assert_eq!(actions, vec![Action::shell("ls"); count]);
}

#[test]
fn any_other_line_is_an_error() {
    let read = |line: &str| Transcript::default().calls(line.as_bytes());
    assert!(matches!(read("ls -la"), Err(RecordError::NotJson(_))));
    assert!(matches!(read(r#"{"command":"ls"#), Err(RecordError::NotJson(_))));
    assert!(matches!(read(r#"{"command":null}"#), Err(RecordError::Unknown)));
}
