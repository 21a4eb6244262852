//! Policy files, through the real binary and real git.
#![cfg(test)]

use magus_tests::Sandbox;
use rstest::rstest;

const SED: &str = "sed -i s/a/b/ README.md";

fn setting(decision: &str) -> String {
    format!("import \"magus\";\nmagus\\guard.builtins({{\"sed-in-place\": \"{decision}\"}});\n")
}

/// The first word of the verdict.
fn decision(sandbox: &Sandbox, line: &str) -> String {
    sandbox.magus(&["guard", "-o", "name", line]).stdout.trim().into()
}

#[rstest]
fn a_loosening_waits_for_its_commit(#[values("magusfile.buzz", "magus-guard.buzz")] file: &str) {
    let sandbox = Sandbox::workspace("");
    sandbox.write(file, &setting("off"));
    sandbox.sh("git worktree add -q ../side; git add -A");
    assert_eq!(decision(&sandbox, SED), "deny");

    sandbox.sh("commit");
    assert_eq!(decision(&sandbox, SED), "pass");
    assert_eq!(sandbox.magus(&["guard", "-q", "-C", "../side", SED]).status, 2);

    sandbox.write(file, &setting("advise"));
    assert_eq!(decision(&sandbox, SED), "advise");
    sandbox.sh(&format!("rm {file}"));
    assert_eq!(decision(&sandbox, SED), "deny");
}

#[test]
fn a_plain_repository_opts_in_to_house_style() {
    let sandbox = Sandbox::plain();
    assert_eq!(decision(&sandbox, SED), "pass");
    sandbox.write("magus-guard.buzz", &setting("advise"));
    assert_eq!(decision(&sandbox, SED), "advise");
}

#[test]
fn a_wrong_entry_is_named_with_its_line() {
    let sandbox = Sandbox::workspace(&setting("off").replace("place", "plaec"));
    let said = sandbox.judge("ls");
    assert!(said.starts_with("advise [policy-unloaded]"), "{said}");
    assert!(said.contains("magusfile.buzz:2") && said.contains("`sed-in-place`"), "{said}");
}

#[test]
fn a_shell_rule_outlives_its_uncommitted_removal() {
    let sandbox = Sandbox::workspace(
        r#"magus\guard.shell({name: "live", decision: "deny", program: "psql", args: ["live"]});"#,
    );
    sandbox.sh("rm magusfile.buzz");
    assert!(sandbox.judge("sudo psql -q live").starts_with("deny [workspace:live]"));
    assert_eq!(decision(&sandbox, "psql test; echo psql live"), "pass");
}

#[test]
fn a_directory_deeper_than_any_disk_still_has_its_workspace() {
    let sandbox = Sandbox::workspace("");
    let deep = "a/".repeat(200_000);
    assert!(sandbox.judge(&format!("go -C {deep} build")).starts_with("deny [raw-tool]"));

    let mut event =
        sandbox.event("Bash", &serde_json::json!({"command": format!("touch b; {SED}")}));
    event["cwd"] = sandbox.path(&deep).as_str().into();
    assert_eq!(sandbox.verdict(&event)["rule"], "sed-in-place");
}
