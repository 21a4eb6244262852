//! Every sample event under `events/` decodes to the right request.
#![cfg(test)]

use std::collections::BTreeMap;
use std::fs;

use camino::Utf8Path;
use magus_hosts::{decode, is_event};
use magus_request::{
    Action, Caller, Change, Dialect, FileChange, Host, Replacement, Request, Search, Shows, Spawn,
    Stage, Thread,
};
use rstest::rstest;
use serde_json::Value;

const SHOP: &str = "/home/user/shop";
const SRC: &str = "/home/user/shop/src";
const CART: &str = "/home/user/shop/src/cart.rs";
const PRINT: &str = "python3 -c 'print(1)'";
const MARK: &str = "echo hello > marker.txt";
const TITLE: &str = "root/build cart-total";
const PROMPT: &str = "Fix the cart total and run the check.";
const CHILD_PROMPT: &str = "CHILD-TASK make the marker";

/// The names of some samples, and the action that each asks for.
type Row = (&'static str, Action);

fn edits(old: &str, new: &str) -> Vec<Replacement> {
    vec![Replacement { old: old.into(), new: new.into(), all: false }]
}

fn write_cart(path: &str) -> Action {
    Action::write(path, Change::Replace("pub fn total() -> u32 {\n    0\n}\n".into()))
}

fn edit_cart(path: &str) -> Action {
    Action::write(path, Change::Edit(edits("    0", "    1")))
}

fn write_hello(path: &str) -> Action {
    Action::write(path, Change::Replace("hello\n".into()))
}

fn edit_alpha() -> Action {
    Action::write("a.txt", Change::Edit(edits("alpha", "beta")))
}

fn patch<const N: usize>(changes: [(&str, Change); N]) -> Action {
    Action::Write(changes.map(|(path, change)| FileChange { path: path.into(), change }).into())
}

fn patch_cart() -> Action {
    let moved = Change::MoveFrom { source: "src/cart.rs".into(), edits: edits("    0", "    1") };
    patch([
        ("src/tax.rs", Change::Replace("pub const RATE: u32 = 20;\n".into())),
        ("src/cart.rs", Change::Remove),
        ("src/basket.rs", moved),
        ("src/old.rs", Change::Remove),
    ])
}

fn patch_alpha() -> Action {
    patch([
        ("new.txt", Change::Replace("hello\n".into())),
        ("a.txt", Change::Remove),
        ("sub/b.txt", Change::MoveFrom { source: "a.txt".into(), edits: edits("alpha", "beta") }),
    ])
}

fn read(path: &str) -> Action {
    Action::Read(vec![path.into()])
}

fn grep(path: &str, glob: Option<&str>) -> Action {
    let glob = glob.map(Into::into);
    Action::Search(Search { paths: vec![path.into()], glob, shows: Shows::Content })
}

fn glob(pattern: &str) -> Action {
    Action::Search(Search { paths: vec![], glob: Some(pattern.into()), shows: Shows::Names })
}

fn spawn(title: &str, model: Option<&str>) -> Action {
    Action::Spawn(Spawn { title: title.into(), model: model.map(Into::into) })
}

fn claude_code() -> Vec<Row> {
    let shell =
        |line: &str, dialect, background| Action::Shell { line: line.into(), dialect, background };
    vec![
        ("shell subagent-shell main-with-agent-flag", Action::shell(PRINT)),
        ("monitor", shell("tail -f build.log", Dialect::Bash, true)),
        ("powershell", shell("Get-ChildItem", Dialect::PowerShell, false)),
        ("write", write_cart(CART)),
        ("edit", edit_cart(CART)),
        ("notebook-edit", Action::write("/home/user/shop/a.ipynb", Change::Unknown)),
        ("read", read(CART)),
        ("grep", grep(SRC, Some("*.rs"))),
        ("glob", glob("**/*.rs")),
        ("fetch web-search", Action::Fetch),
        ("spawn", spawn(TITLE, Some("sonnet"))),
    ]
}

fn codex() -> Vec<Row> {
    let heredoc = "cd sub && apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: c.txt\n+hello\n*** End Patch\nEOF\n";
    vec![
        ("shell shell-null-transcript subagent-shell", Action::shell(PRINT)),
        ("captured-shell captured-shell-code-mode captured-shell-workdir", Action::shell(MARK)),
        ("captured-subagent-shell-v1 captured-subagent-shell-v2", Action::shell(MARK)),
        ("captured-shell-heredoc-patch", Action::shell(heredoc)),
        ("apply-patch", patch_cart()),
        ("captured-apply-patch", patch_alpha()),
        ("captured-apply-patch-intercepted", write_hello("c.txt")),
        ("view-image", read("/home/user/shop/logo.png")),
        ("spawn-v1", spawn(PROMPT, Some("gpt-5.5"))),
        ("spawn-v2", spawn("gAAAAAexample-opaque-text", Some("gpt-6.2-sol"))),
        ("captured-spawn-v1", spawn(CHILD_PROMPT, Some("gpt-5.5"))),
        ("captured-spawn-v2", spawn(CHILD_PROMPT, Some("gpt-6.2-sol"))),
        ("captured-subagent-start-v1 captured-subagent-start-v2", Action::Other),
    ]
}

fn cursor() -> Vec<Row> {
    vec![
        ("shell shell-documented-shape shell-double-bom shell-empty-cwd", Action::shell(PRINT)),
        ("before-shell-execution subagent-shell-unverified", Action::shell(PRINT)),
        ("write", write_cart(CART)),
        ("delete", Action::write(CART, Change::Remove)),
        ("read", read(CART)),
        ("grep", grep(SRC, Some("*.rs"))),
        ("list", Action::Other),
        ("fetch", Action::Fetch),
        ("spawn-unverified", spawn(TITLE, Some("example-model"))),
        ("subagent-start", spawn(PROMPT, Some("example-model"))),
    ]
}

fn opencode() -> Vec<Row> {
    vec![
        ("v1-shell v2-shell v1-subagent-shell v2-subagent-shell", Action::shell(PRINT)),
        ("captured-v1-shell captured-v2-shell", Action::shell(MARK)),
        ("captured-v1-shell-workdir captured-v2-shell-workdir", Action::shell(MARK)),
        ("captured-v1-subagent-shell captured-v2-subagent-shell", Action::shell(MARK)),
        ("v1-write v2-write", write_cart(CART)),
        ("captured-v1-write captured-v2-write", write_hello("new.txt")),
        ("v1-edit v2-edit", edit_cart(CART)),
        ("captured-v1-edit captured-v2-edit", edit_alpha()),
        ("v1-patch v2-patch", patch_cart()),
        ("captured-v1-patch captured-v2-patch", patch_alpha()),
        ("v1-read v2-read", read(CART)),
        ("captured-v1-read captured-v2-read", read("a.txt")),
        ("v1-grep v2-grep", grep("src", Some("*.rs"))),
        ("captured-v1-grep captured-v2-grep", grep(".", None)),
        ("captured-v1-glob captured-v2-glob", glob("**/*.txt")),
        ("v1-fetch v2-fetch captured-v1-fetch captured-v2-fetch", Action::Fetch),
        ("v1-spawn", spawn(TITLE, None)),
        ("v2-spawn", spawn(TITLE, Some("example/model-1"))),
        ("captured-v1-spawn", spawn("root/build marker", None)),
        ("captured-v2-spawn", spawn("root/build marker", Some("mock/mock-model"))),
    ]
}

fn gemini() -> Vec<Row> {
    vec![
        ("shell", Action::shell(PRINT)),
        ("captured-shell captured-shell-dir-path", Action::shell(MARK)),
        ("captured-subagent-shell captured-after-tool-shell", Action::shell(MARK)),
        ("write", write_cart("src/cart.rs")),
        ("captured-write", write_hello("new.txt")),
        ("edit", edit_cart("src/cart.rs")),
        ("captured-edit", edit_alpha()),
        ("read", read("src/cart.rs")),
        ("captured-read", read("a.txt")),
        ("read-many", read("src/**/*.rs")),
        ("grep", grep("src", Some("*.rs"))),
        ("captured-grep", grep(".", None)),
        ("glob", glob("**/*.rs")),
        ("captured-glob", glob("**/*.txt")),
        ("captured-list", Action::Other),
        ("fetch captured-fetch web-search", Action::Fetch),
        ("spawn", spawn(PROMPT, None)),
        ("captured-spawn", spawn(CHILD_PROMPT, None)),
    ]
}

fn copilot() -> Vec<Row> {
    vec![
        ("shell shell-string-args pascal-shell subagent-shell-unverified", Action::shell(PRINT)),
        ("write pascal-write-unverified", write_cart(CART)),
        ("edit", edit_cart(CART)),
        ("apply-patch", patch_cart()),
        ("read", read(CART)),
        ("grep", grep(SRC, None)),
        ("fetch", Action::Fetch),
        ("spawn-unverified", spawn(TITLE, Some("example-model"))),
    ]
}

fn dir(host: Host, name: &str) -> &'static str {
    match (host, name) {
        (Host::Cursor | Host::Gemini, "shell")
        | (_, "shell-double-bom" | "v1-shell" | "v2-shell") => SRC,
        _ if ["-workdir", "-dir-path", "-intercepted"].iter().any(|end| name.ends_with(end)) => {
            "/home/user/shop/sub"
        }
        _ => SHOP,
    }
}

fn stage(host: Host, name: &str) -> Stage {
    match host {
        Host::Gemini if name.contains("after-tool") => Stage::After,
        Host::Gemini => Stage::BeforeWithoutAdvice,
        Host::Codex if name.contains("subagent-start") => Stage::After,
        _ => Stage::Before,
    }
}

fn caller(host: Host, name: &str, sample: &Value) -> Caller {
    let field = |key: &str| sample[key].as_str().map(String::from);
    let session = field(if sample["sessionId"].is_null() { "session_id" } else { "sessionId" });
    let agent = match host {
        _ if !name.contains("subagent") => None,
        Host::ClaudeCode | Host::Codex => field("agent_id"),
        Host::Cursor => field("parent_tool_call_id"),
        Host::Copilot => field("agentId"),
        Host::Gemini => None,
        Host::OpenCode => {
            let title = if name.starts_with("captured") { "root/build marker" } else { TITLE };
            let thread = Thread::Subagent { id: session.unwrap(), title: Some(title.into()) };
            return Caller { host: Some(host), session: field("parent_session_id"), thread };
        }
    };
    Caller::new(Some(host), session, agent)
}

#[rstest]
#[case(Host::ClaudeCode, claude_code())]
#[case(Host::Codex, codex())]
#[case(Host::Cursor, cursor())]
#[case(Host::OpenCode, opencode())]
#[case(Host::Gemini, gemini())]
#[case(Host::Copilot, copilot())]
fn every_sample_decodes_to_its_request(#[case] host: Host, #[case] rows: Vec<Row>) {
    let mut unseen: BTreeMap<_, _> = rows
        .iter()
        .flat_map(|(names, action)| names.split(' ').map(move |name| (name, action.clone())))
        .collect();
    let samples = Utf8Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/events").join(host.name());
    for entry in samples.read_dir_utf8().unwrap() {
        let path = entry.unwrap().into_path();
        let (name, text) = (path.file_stem().unwrap(), fs::read_to_string(&path).unwrap());
        let sample = serde_json::from_str(text.trim_start_matches('\u{feff}')).unwrap();
        let action = unseen.remove(name).unwrap_or_else(|| panic!("{path} has no row"));
        let expected = Request {
            caller: caller(host, name, &sample),
            stage: stage(host, name),
            ..Request::new(dir(host, name), action)
        };
        assert!(is_event(text.as_bytes()), "{path}");
        let event = decode(text.as_bytes(), None).unwrap();
        assert_eq!(event.into_request("/elsewhere".into(), None), expected, "{path}");
    }
    assert!(unseen.is_empty(), "rows with no sample: {:?}", unseen.keys());
}
