//! The job store and the guard's memory, under real processes and a damaged disk.
#![cfg(test)]

use std::process::Stdio;
use std::thread;
use std::time::Duration;

use magus_tests::{Sandbox, run};
use rstest::rstest;
use serde_json::{Value, json};

fn verdict(sandbox: &Sandbox, agent: Option<&str>, line: &str) -> Value {
    let mut event = sandbox.event("Bash", &json!({"command": line}));
    if let Some(agent) = agent {
        event["agent_id"] = agent.into();
    }
    sandbox.verdict(&event)
}

fn job(sandbox: &Sandbox, args: &str) {
    let outcome = sandbox.magus(&format!("job {args}").split(' ').collect::<Vec<_>>());
    assert_eq!(outcome.status, 0, "{outcome:?}");
}

#[test]
fn parallel_hooks_and_writers_lose_nothing() {
    let sandbox = &Sandbox::plain();
    thread::scope(|scope| {
        for n in 0..16 {
            scope.spawn(move || {
                verdict(sandbox, None, &format!("magus job fork j{n} --check-line 'make t{n}'"));
                let id = format!("j{n}");
                sandbox.magus(&["job", "fork", &id, "--check-line", &format!("make t{n}")]);
            });
        }
    });
    // A check passes only for a row that the store holds and the session is known to have forked.
    let checks: Vec<_> = (0..16).map(|n| format!("make t{n}")).collect();
    assert_eq!(verdict(sandbox, None, &checks.join("; "))["decision"], "pass");
    assert_eq!(verdict(sandbox, None, "make t16")["decision"], "deny");
}

#[test]
fn killed_writers_lose_nothing_acknowledged() {
    let sandbox = Sandbox::plain();
    job(&sandbox, "fork first");
    let mut acknowledged = vec!["first".to_owned()];
    for n in 0..40 {
        let id = format!("j{n}");
        let mut fork = sandbox.command("magus");
        let mut writer = fork.args(["job", "fork", &id]).stdout(Stdio::null()).spawn().unwrap();
        thread::sleep(Duration::from_micros(n * 300));
        writer.kill().unwrap();
        acknowledged.extend(writer.wait().unwrap().success().then_some(id));
    }
    job(&sandbox, "fork last");
    for id in acknowledged {
        assert_eq!(sandbox.magus(&["describe", "job", &id]).status, 0, "{id}");
    }
}

#[rstest]
#[case("true", "git worktree add -q .trees/a && cd .trees/a && magus job exec a")]
#[case("git worktree add -q .trees/a", "magus -C .trees/a job exec a")]
#[case("git worktree add -q .trees/a", "cd \"$(realpath .trees/a)\" && magus job exec a")]
fn a_worker_is_bound_however_it_reaches_its_worktree(#[case] setup: &str, #[case] line: &str) {
    let sandbox = Sandbox::plain();
    job(&sandbox, "fork a --read-only");
    sandbox.sh(setup);
    assert_eq!(verdict(&sandbox, Some("a1"), line)["decision"], "pass");
    run(sandbox.command("sh").args(["-c", line]), "");
    assert_eq!(verdict(&sandbox, Some("a1"), "touch .trees/a/x")["rule"], "lease-write");
}

#[test]
fn a_refused_call_is_not_remembered() {
    let sandbox = Sandbox::plain();
    job(&sandbox, "fork a");
    job(&sandbox, "fork b");
    verdict(&sandbox, Some("a1"), "magus job exec a");
    job(&sandbox, "exec a");
    assert_eq!(verdict(&sandbox, Some("a1"), "magus job exec b")["rule"], "lease-rebind");
    job(&sandbox, "exec b");
    assert_eq!(verdict(&sandbox, Some("a1"), "ls")["lease"], "a");
}

#[test]
fn a_worker_cannot_make_itself_the_integrator() {
    let sandbox = Sandbox::plain();
    job(&sandbox, "fork a");
    verdict(&sandbox, Some("a1"), "magus job exec a");
    job(&sandbox, "exec a");
    let mut spawn =
        sandbox.event("Agent", &json!({"description": "root/integrate a", "prompt": "Go."}));
    spawn["agent_id"] = "a1".into();
    sandbox.verdict(&spawn);
    assert_eq!(verdict(&sandbox, Some("a1"), "git merge side")["rule"], "lease-vcs");
}

#[test]
fn baggage_names_a_lease() {
    let sandbox = Sandbox::plain();
    let mut guard = sandbox.command("magus");
    let outcome = run(guard.args(["guard", "touch a"]).env("BAGGAGE", "magus.lease=ghost"), "");
    assert!(outcome.stdout.starts_with("deny [lease-undeclared]"), "{outcome:?}");
}

#[test]
fn a_take_that_cannot_be_recorded_is_denied() {
    let sandbox = Sandbox::plain();
    job(&sandbox, "fork a");
    sandbox.sh("cd ~/.local/state/magus/jobs/* && touch agents");
    let verdict = verdict(&sandbox, Some("a1"), "magus job exec a");
    assert!(verdict["reason"].as_str().unwrap().contains("/agents/"), "{verdict}");
}

#[test]
fn an_unreadable_store_is_mentioned_once_and_fails_the_verbs() {
    let sandbox = Sandbox::plain();
    verdict(&sandbox, None, "magus job fork a");
    sandbox.sh("cd ~/.local/state/magus/jobs/* && mkdir jobs.jsonl");
    assert_eq!(verdict(&sandbox, None, "git show")["rule"], "jobs-unreadable");
    assert_eq!(verdict(&sandbox, None, "git show")["decision"], "pass");
    let outcome = sandbox.magus(&["job", "fork", "a"]);
    assert!(outcome.status == 2 && outcome.stderr.contains("not a regular file"), "{outcome:?}");
}
