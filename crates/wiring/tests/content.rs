//! What a hook file's content does about the guard.
#![cfg(test)]

use magus_request::Host;
use magus_wiring::{GuardCommand, Locations, SyntaxError, Wiring, hook_line, plugin_source};
use rstest::rstest;
use serde_json::{Value, json};

const CLAUDE: &str = ".claude/settings.json";
const PLUGIN: &str = ".opencode/plugins/any.js";

fn read(path: &str, text: &str) -> Result<Wiring, SyntaxError> {
    Locations::default().file(path.as_ref()).unwrap().read(text)
}

fn claude(event: &str, matcher: &str, handler: &Value) -> String {
    json!({"hooks": {event: [{"matcher": matcher, "hooks": [handler]}]}}).to_string()
}

fn running(line: &str) -> String {
    claude("PreToolUse", "", &json!({"type": "command", "command": line}))
}

#[rstest]
#[case("magus guard", Some(true))]
#[case("'/my tools/magus' guard --host codex", Some(true))]
#[case("\"$HOME\"/bin/magus guard", Some(false))]
#[case("timeout 5 sh -c 'env A=1 magus guard'", Some(false))]
#[case("magus guard >/dev/null", Some(false))]
#[case("true || magus guard", Some(false))]
#[case("magus guard -q", Some(false))]
#[case("magus guard --host nobody", Some(false))]
#[case("echo magus guard", None)]
#[case("true # magus guard", None)]
#[case("magus guard doctor", None)]
#[case("magus guard --help", None)]
#[case("not-magus guard", None)]
fn a_line_is_parsed(#[case] line: &str, #[case] is_plain: Option<bool>) {
    assert_eq!(GuardCommand::read(line).map(|it| it.is_plain), is_plain);
}

#[rstest]
fn what_is_installed_is_plain(#[values("magus", "/it's \"$odd\"\\/magus")] program: &str) {
    let lines = Host::ALL.map(|host| GuardCommand::read(&hook_line(host, program)).unwrap());
    let plugin = read(PLUGIN, &plugin_source(program)).unwrap().hooks.remove(0).command;
    for command in lines.into_iter().chain([plugin]) {
        assert!(command.is_plain && command.program == program, "{command:?}");
    }
}

#[rstest]
#[case(CLAUDE, &format!("\u{feff}// mine\r\n{}", running("magus guard")), true)]
#[case(CLAUDE, r#"{"note": "magus guard"}"#, false)]
#[case(CLAUDE, r#"{"hooks": {"PreToolUse": [{"command": "magus guard"}]}}"#, false)]
#[case(CLAUDE, "", false)]
#[case(CLAUDE, "[1]", false)]
#[case(".github/hooks/a.json", r#"{"hooks": {"PreToolUse": [{"bash": "magus guard"},]}}"#, true)]
#[case(".codex/config.toml", "[[hooks.PreToolUse]]\nhooks = [{command = 'magus guard'}]", true)]
#[case(PLUGIN, "spawn('/bin/magus', ['guard'])", true)]
#[case(PLUGIN, "await $`magus guard`", true)]
#[case(PLUGIN, "// `magus guard` is elsewhere\nlog('see magus guard')", false)]
fn content_runs_the_guard(#[case] path: &str, #[case] text: &str, #[case] runs: bool) {
    assert_eq!(read(path, text).unwrap().runs_guard(), runs);
}

#[rstest]
#[case(running("magus guard --host claude-code"), true)]
#[case(claude("PreToolUse", "*", &json!({"command": "magus guard", "timeout": 5})), true)]
#[case(running("magus guard </dev/null"), false)]
#[case(format!("/* a note */ {}", running("magus guard")), false)]
#[case(claude("PostToolUse", "", &json!({"command": "magus guard"})), false)]
#[case(claude("PreToolUse", "Read", &json!({"command": "magus guard"})), false)]
#[case(claude("PreToolUse", "", &json!({"command": "magus guard", "if": "Read(x)"})), false)]
#[case(claude("PreToolUse", "", &json!({"command": "magus guard", "async": true})), false)]
#[case(claude("PreToolUse", "", &json!({"command": "magus guard", "timeout": 0.001})), false)]
#[case(claude("PreToolUse", "", &json!({"command": "magus guard", "type": "prompt"})), false)]
#[case(claude("PreToolUse", "", &json!({"command": "magus guard", "env": {"PATH": ""}})), false)]
fn a_change_keeps_the_guard(#[case] next: String, #[case] kept: bool) {
    let now = read(CLAUDE, &running("magus guard")).unwrap();
    assert_eq!(now.is_kept_by(&read(CLAUDE, &next).unwrap()), kept);
}

#[test]
fn a_hook_of_the_users_own_may_stay_and_widen() {
    let handler = json!({"command": "tee -a log | magus guard"});
    let [narrow, wide] =
        ["Bash", "Edit|Bash"].map(|it| read(CLAUDE, &claude("PreToolUse", it, &handler)).unwrap());
    assert!(narrow.is_kept_by(&wide) && !wide.is_kept_by(&narrow));
}

#[test]
fn a_plugin_is_kept_only_whole() {
    let source = plugin_source("magus");
    let now = read(PLUGIN, &source).unwrap();
    assert!(now.is_kept_by(&read(PLUGIN, &source.replace('\n', "\r\n")).unwrap()));
    assert!(!now.is_kept_by(&read(PLUGIN, &source.replace("throw ", "")).unwrap()));
}

#[rstest]
#[case(CLAUDE, r#"{"disableAllHooks": true}"#, Some("disableAllHooks"))]
#[case(CLAUDE, r#"{"disableAllHooks": false, "env": {"disableAllHooks": true}}"#, None)]
#[case(
    ".gemini/settings.json",
    r#"{"hooksConfig": {"enabled": false}}"#,
    Some("hooksConfig.enabled")
)]
#[case(
    ".gemini/settings.json",
    r#"{"hooksConfig": {"disabled": ["magus-guard"]}}"#,
    Some("hooksConfig.disabled")
)]
#[case(".codex/config.toml", "[features]\nhooks = false", Some("features.hooks"))]
fn a_setting_turns_hooks_off(#[case] path: &str, #[case] text: &str, #[case] by: Option<&str>) {
    assert_eq!(read(path, text).unwrap().switched_off_by, by);
}

#[rstest]
#[case(CLAUDE, "{\n\"a\": 1\n\"b\": 2}", 2)]
#[case(CLAUDE, &"[".repeat(100_000), 1)]
#[case(".codex/config.toml", "a = 1\n\nb = ", 3)]
fn a_fault_has_its_line(#[case] path: &str, #[case] text: &str, #[case] line: usize) {
    assert_eq!(read(path, text).unwrap_err().line, line);
}

#[rstest]
#[case(".codex/hooks.json", "{} // mine", Some("a comment"))]
#[case(".gemini/settings.json", "{} // mine", None)]
#[case(".gemini/settings.json", "[1,]", Some("a trailing comma"))]
#[case(".gemini/settings.json", "\u{feff}{}", Some("a byte-order mark"))]
#[case(CLAUDE, "{\r\n}\r\n", None)]
fn what_a_host_may_not_read_is_named(
    #[case] path: &str,
    #[case] text: &str,
    #[case] syntax: Option<&str>,
) {
    assert_eq!(read(path, text).unwrap().loose_syntax, syntax);
}
