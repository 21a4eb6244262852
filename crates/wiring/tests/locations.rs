//! Which paths are hook files.
#![cfg(test)]

use camino::Utf8Path;
use magus_request::Host;
use magus_wiring::{ConfigDir, Locations};
use rstest::rstest;

fn locations() -> Locations {
    Locations::from_variables(|name| match name {
        "CODEX_HOME" => Some("/etc/agent".into()),
        "COPILOT_HOME" => Some("relative".into()),
        _ => None,
    })
}

#[rstest]
#[case("/p/.claude/settings.json", Some(Host::ClaudeCode))]
#[case("/p/sub/.Claude/Settings.Local.JSON", Some(Host::ClaudeCode))]
#[case("/p/.codex/config.toml", Some(Host::Codex))]
#[case("/etc/agent/hooks.json", Some(Host::Codex))]
#[case("/p/.cursor/hooks.json", Some(Host::Cursor))]
#[case("/p/.opencode/plugins/any.ts", Some(Host::OpenCode))]
#[case("/h/.config/opencode/plugins/any.js", Some(Host::OpenCode))]
#[case("/p/.gemini/settings.json", Some(Host::Gemini))]
#[case("/p/.github/hooks/any.json", Some(Host::Copilot))]
#[case("/p/.github/copilot/settings.json", Some(Host::Copilot))]
#[case("/h/.copilot/settings.json", Some(Host::Copilot))]
#[case("/p/.vscode/settings.json", None)]
#[case("/p/.claude/commands/settings.json", None)]
#[case("/p/.github/hooks/lint.sh", None)]
#[case("/p/.github/settings.json", None)]
#[case("/p/opencode/plugins/any.js", None)]
#[case("relative/settings.json", None)]
fn a_path_shows_its_host(#[case] path: &str, #[case] host: Option<Host>) {
    assert_eq!(locations().file(path.as_ref()).map(|file| file.host), host);
}

#[rstest]
#[case("/p/.claude", &["settings.json", "settings.local.json"])]
#[case("/p/.github/hooks", &["a.json"])]
#[case("/h/.config", &["opencode/plugin/b.js", "opencode/plugins/b.js"])]
#[case("/h/.config/opencode/plugins", &["b.js"])]
#[case("/etc/agent", &["config.toml", "hooks.json"])]
#[case("/p/.claude/worktrees", &[])]
#[case("/p/.github/workflows", &[])]
#[case("/p/src", &[])]
fn a_directory_takes_its_files_along(#[case] dir: &str, #[case] expected: &[&str]) {
    let list = |_: &Utf8Path| vec!["a.json".into(), "b.js".into(), "c.md".into()];
    let files = locations().beneath(dir.as_ref(), &list);
    let found: Vec<_> = files.iter().map(|file| file.path.strip_prefix(dir).unwrap()).collect();
    assert_eq!(found, expected);
}

#[test]
fn what_is_installed_is_recognised() {
    for host in Host::ALL {
        for dir in
            [ConfigDir::project(host, "/p".as_ref()), locations().user_dir(host, "/h".as_ref())]
        {
            let file = dir.own_file();
            assert_eq!(locations().file(&file.path), Some(file));
        }
    }
}
