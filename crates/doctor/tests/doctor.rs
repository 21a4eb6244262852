//! The report, with a script in the place of the guard.
#![cfg(test)]
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::symlink;

use camino::Utf8Path;
use magus_doctor::{Args, Status, run};
use magus_install::Machine;
use magus_output::{Format, Output};
use magus_paths::UserDirs;
use magus_policy::{Policy, RuleSpec};
use magus_wiring::Locations;
use rstest::rstest;
use serde_json::{Value, json};

const DENY: &str = r#"echo '{"decision": "deny", "reason": "no"}'"#;

/// Runs the doctor where `magus guard` runs `script`, and Gemini CLI has these settings.
fn examine(script: &str, settings: &str, magusfile: &str) -> (Status, String) {
    let dir = tempfile::tempdir().unwrap();
    let root = Utf8Path::from_path(dir.path()).unwrap();
    symlink("/bin/sh", root.join("magus")).unwrap();
    fs::write(root.join("guard"), script).unwrap();
    fs::create_dir(root.join(".gemini")).unwrap();
    fs::write(root.join(".gemini/settings.json"), settings).unwrap();
    let machine = Machine {
        root: root.into(),
        user: UserDirs { home: None, state: Some(root.join("state")) },
        locations: Locations::default(),
        search_path: root.into(),
        program: "magus".into(),
    };
    let (args, mut out) = (Args { output: Output { format: Format::Json } }, Vec::new());
    let policy = Policy::from_magusfile(root, magusfile);
    let status = run(&args, &machine, &policy, &[RuleSpec::SPAWN_NAMES_MODEL], &mut out).unwrap();
    (status, serde_json::from_slice::<Value>(&out).unwrap().to_string())
}

fn wired(line: &str, matcher: &str) -> Value {
    json!({"hooks": {"BeforeTool": [{"matcher": matcher, "hooks": [{"command": line}]}]}})
}

#[rstest]
#[case(DENY, "magus guard", Status::Warning, "the hook refused a sample call")]
#[case(DENY, "magus guard >/dev/null", Status::Fault, "did not refuse")]
#[case(DENY, "/gone/magus guard; exit 0", Status::Fault, "`/gone/magus`, is not found")]
#[case(DENY, "echo magus guard", Status::Fault, "no host is wired")]
#[case(r#"echo '{"permission": "deny"}'"#, "magus guard", Status::Fault, "did not refuse")]
#[case("echo unknown verb >&2; exit 2", "magus guard", Status::Fault, "2: unknown verb")]
fn the_wired_command_is_run(
    #[case] script: &str,
    #[case] line: &str,
    #[case] status: Status,
    #[case] says: &str,
) {
    let (found, report) = examine(script, &wired(line, "").to_string(), "");
    assert!(found == status && report.contains(says), "{report}");
}

#[test]
fn gaps_in_the_wiring_are_named() {
    let mut settings = wired("magus guard", "write_file");
    settings["hooksConfig"] = json!({"enabled": false});
    let (status, report) = examine(DENY, &settings.to_string(), "");
    assert_eq!(status, Status::Fault);
    for gap in [
        "only for `write_file`",
        "`AfterTool` does not call",
        "turns the hook off",
        "has not called",
    ] {
        assert!(report.contains(gap), "{report}");
    }
}

#[test]
fn a_broken_file_is_a_fault_with_its_line() {
    let (status, report) = examine(DENY, "{\n\n,", "");
    assert!(
        status == Status::Fault && report.contains(".gemini/settings.json: line 3"),
        "{report}"
    );
}

#[rstest]
#[case(r#"magus\guard.profile("stirct");"#, Status::Fault, "magusfile.buzz:1: `stirct`")]
#[case(r"magus\guard.command(check);", Status::Warning, "magusfile.buzz:1: ")]
fn the_policy_is_reviewed(#[case] magusfile: &str, #[case] status: Status, #[case] says: &str) {
    let (found, report) = examine(DENY, &wired("magus guard", "").to_string(), magusfile);
    assert!(found == status && report.contains(says), "{report}");
}

#[rstest]
#[case("// mine\n", Status::Warning)]
#[case("\u{feff}", Status::Fault)]
fn what_the_host_cannot_load_is_a_fault(#[case] start: &str, #[case] status: Status) {
    assert_eq!(examine(DENY, &format!("{start}{}", wired("magus guard", "")), "").0, status);
}
