//! An orchestrator, three workers, a replacement and an integrator take work from the first fork
//! to a merged branch. Each command goes through the guard and then really runs, and each refusal
//! is answered by doing what it offers.
#![cfg(test)]

use magus_tests::{Sandbox, run};
use serde_json::{Value, json};

/// One thread of a Claude Code session.
#[derive(Clone, Copy)]
struct Agent<'a> {
    sandbox: &'a Sandbox,
    id: Option<&'a str>,
    dir: &'a str,
}

/// What a deny says, and the commands that it offers.
struct Refusal {
    text: String,
    next: Vec<String>,
}

impl Refusal {
    /// The text between backticks that starts with `start`.
    fn quoted(&self, start: &str) -> &str {
        let mut quoted = self.text.split('`').skip(1).step_by(2);
        quoted.find(|it| it.starts_with(start)).unwrap_or_else(|| panic!("{}", self.text))
    }
}

impl<'a> Agent<'a> {
    fn event(self, tool: &str, input: &Value) -> Value {
        let mut event = self.sandbox.event(tool, input);
        event["cwd"] = json!(self.sandbox.path(self.dir));
        if let Some(id) = self.id {
            event["agent_id"] = id.into();
        }
        event
    }

    fn shell(self, line: &str) -> Value {
        self.sandbox.verdict(&self.event("Bash", &json!({"command": line})))
    }

    fn spawn_event(self, title: &str) -> Value {
        self.event("Agent", &json!({"description": title, "prompt": "Do the job."}))
    }

    /// Runs a line that the guard must let through, and returns its exit status.
    #[track_caller]
    fn tries(self, line: &str) -> i32 {
        let verdict = self.shell(line);
        assert_ne!(verdict["decision"], "deny", "{line}: {verdict:#}");
        run(
            self.sandbox.command("sh").current_dir(self.sandbox.path(self.dir)).args(["-c", line]),
            "",
        )
        .status
    }

    #[track_caller]
    fn does(self, line: &str) {
        assert_eq!(self.tries(line), 0, "{line}");
    }

    #[track_caller]
    fn is_refused(self, line: &str, rule: &str) -> Refusal {
        refusal(&self.shell(line), rule)
    }

    #[track_caller]
    fn spawns(self, title: &str, id: &'a str, dir: &'a str) -> Self {
        assert_eq!(self.sandbox.verdict(&self.spawn_event(title))["decision"], "pass");
        Self { id: Some(id), dir, ..self }
    }

    #[track_caller]
    fn exits(self, job: &str, changed: &[&str]) {
        let result = json!({"changed_paths": changed});
        self.does(&format!("magus job exit {job} --stdin <<'END'\n{result}\nEND"));
    }
}

#[track_caller]
fn refusal(verdict: &Value, rule: &str) -> Refusal {
    assert_eq!(
        (verdict["decision"].as_str(), verdict["rule"].as_str()),
        (Some("deny"), Some(rule)),
        "{verdict:#}"
    );
    let next = verdict["next"].as_array().into_iter().flatten();
    Refusal {
        text: verdict["reason"].as_str().unwrap().into(),
        next: next.map(|offer| offer["run"].as_str().unwrap().into()).collect(),
    }
}

const GROUNDWORK: &str = "orchestrator-groundwork";

#[test]
fn from_the_first_fork_to_a_merged_branch() {
    let sandbox = Sandbox::plain();
    let root = Agent { sandbox: &sandbox, id: None, dir: "" };
    root.does("cat README.md");
    for (job, paths) in [("lexer", "src"), ("docs", "docs"), ("tests", "tests")] {
        root.does(&format!(
            "magus job fork {job} --write-paths {paths} --check-line 'cat {paths}/{job}'"
        ));
        root.does(&format!("git worktree add -q -b {job} ../{job}"));
    }
    a_scout_reads_for_the_orchestrator(root);
    a_worker_keeps_to_its_job(root);
    a_rejected_result_is_mended(root);
    a_dead_worker_is_replaced(root);
    an_integrator_merges(root);

    assert_eq!(sandbox.sh("cat src/lexer docs/docs tests/tests"), "lexer\ndocs\ntests");
    assert!(sandbox.magus(&["ls", "jobs"]).stdout.starts_with("No live jobs"));
    root.does("cat README.md");
}

fn a_scout_reads_for_the_orchestrator(root: Agent) {
    let refusal = root.is_refused("grep -r a src", GROUNDWORK);
    root.does(&refusal.next[0]);
    let scout = root.spawns(refusal.quoted("root/"), "scout", "");
    scout.does(refusal.quoted("magus job exec"));
    scout.does("grep -r a src");
    scout.is_refused("touch notes.md", "lease-write");
    scout.exits("survey", &[]);
    root.does("magus job wait survey");
}

fn a_worker_keeps_to_its_job(root: Agent) {
    let refusal = root.is_refused("echo lexer > src/lexer", GROUNDWORK);
    let worker = root.spawns(refusal.quoted("root/"), "lexer-1", "../lexer");
    worker.does(refusal.quoted("magus job exec"));
    worker.does("echo lexer > src/lexer && git add src/lexer && git commit -qm lexer");
    for (line, rule) in [
        ("echo x > README.md", "lease-write"),
        ("git rebase main", "lease-vcs"),
        ("magus job exec docs", "lease-rebind"),
    ] {
        let text = worker.is_refused(line, rule).text;
        assert!(text.contains("orchestrator") && !text.contains("--write-paths"), "{text}");
    }
    worker.exits("lexer", &["src/lexer"]);
    root.does("cd ../lexer && cat src/lexer");
    root.does("magus job wait lexer");
    worker.is_refused("echo more >> src/lexer", "lease-write");
}

fn a_rejected_result_is_mended(root: Agent) {
    let worker = root.spawns("root/work tests", "tests-1", "../tests");
    worker.does("magus job exec tests");
    worker.does("mkdir tests && echo tests > tests/tests && git add tests && git commit -qm tests");
    worker.exits("tests", &["tests/tests", "README.md"]);
    assert_eq!(root.tries("magus job wait tests"), 1);
    worker.exits("tests", &["tests/tests"]);
    root.does("magus job wait tests");
}

fn a_dead_worker_is_replaced(root: Agent) {
    root.spawns("root/work docs", "docs-1", "../docs").does("magus job exec docs");
    let refusal =
        refusal(&root.sandbox.verdict(&root.spawn_event("root/work docs")), "spawn-duplicate");
    assert_eq!(root.tries(&format!("{} --timeout 0", refusal.next[0])), 3);
    root.does(refusal.quoted("magus job fail"));
    root.does("magus job fork docs --write-paths docs");

    let worker = root.spawns("root/work docs", "docs-2", "../docs");
    worker.does("magus job exec docs");
    worker.does("mkdir docs && echo docs > docs/docs && git add docs && git commit -qm docs");
    worker.exits("docs", &["docs/docs"]);
}

fn an_integrator_merges(root: Agent) {
    let merge = "git merge -q --no-edit lexer docs tests";
    let refusal = root.is_refused(merge, GROUNDWORK);
    refusal.next.iter().for_each(|line| root.does(line));
    let integrator = root.spawns(refusal.quoted("root/integrate"), "integrator", "");
    integrator.does(refusal.quoted("magus job exec"));
    integrator.does(merge);
    integrator.is_refused("git push", "lease-vcs");
    integrator.exits("merge", &["src/lexer", "docs/docs", "tests/tests"]);
    root.does("magus job wait merge");
}

#[test]
fn where_no_spawn_could_pass_the_orchestrator_takes_the_job() {
    let sandbox = Sandbox::workspace(
        r#"import "magus"; magus\guard.profile("strict");
        magus\job.modelTiers(Tier, default: Tier.small, hosts: {"codex": pick});"#,
    );
    let root = Agent { sandbox: &sandbox, id: None, dir: "" };
    root.does("magus job fork lexer --write-paths src && magus job fork docs --write-paths docs");
    refusal(&sandbox.verdict(&root.spawn_event("root/work lexer")), "spawn-names-model");
    root.does(&root.is_refused("echo b >> src/lib.rs", GROUNDWORK).next[0]);
    root.does("echo b >> src/lib.rs && git commit -qam b");
    root.exits("lexer", &["src/lib.rs"]);
    root.does("magus job wait lexer");
    root.does(root.is_refused("git show", GROUNDWORK).quoted("magus job fail"));
    root.does("git show");
}
