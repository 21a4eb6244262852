//! The verbs as a user types them, in real checkouts.
#![cfg(test)]

use clap::Parser;
use magus_git_test::Scratch;
use magus_jobs::{Describe, Jobs, List, Verb};
use rstest::{fixture, rstest};
use serde_json::{Value, json};

#[derive(Parser)]
enum Cli {
    #[command(subcommand)]
    Job(Verb),
    Ls(List),
    Describe(Describe),
}

struct User(Scratch);

impl User {
    /// The exit status and all that is printed.
    fn run_in(&self, dir: &str, line: &str, stdin: &str) -> (u8, String) {
        let mut out = Vec::new();
        let mut run = || -> Result<u8, Box<dyn std::error::Error>> {
            let cli = Cli::try_parse_from(shell_words::split(&format!("magus {line}"))?)?;
            let jobs = Jobs::open(&self.0.path(dir), Some(&self.0.path("state")))?;
            Ok(match cli {
                Cli::Job(verb) => verb.run(&jobs, &mut stdin.as_bytes(), &mut out),
                Cli::Ls(list) => list.run(&jobs, &mut out).map(|()| 0),
                Cli::Describe(describe) => describe.run(&jobs, &mut out).map(|()| 0),
            }?)
        };
        match run() {
            Ok(status) => {
                (status, anstream::adapter::strip_str(str::from_utf8(&out).unwrap()).to_string())
            }
            Err(error) => (2, error.to_string()),
        }
    }

    fn ok(&self, line: &str) -> String {
        let (status, text) = self.run_in("main", line, "");
        assert_eq!(status, 0, "{line}: {text}");
        text
    }

    fn row(&self, id: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("describe {id} -o json"))).unwrap()
    }
}

/// `lexer` is running in the main checkout, and `old` has ended.
#[fixture]
fn user() -> User {
    let user =
        User(Scratch::new("git init -q main && cd main && commit && git worktree add -q ../side"));
    user.ok("job fork lexer --write-paths src --deny-paths src/lib.rs");
    for line in ["job exec lexer", "job fork old", "job fail old"] {
        user.ok(line);
    }
    user
}

#[rstest]
fn flags_become_the_keys_of_the_row(user: User) {
    user.ok(
        "job fork docs --parent plan --write-paths 'a,*.{md,txt}' --write-paths b --check 'test .'",
    );
    let row = user.row("docs");
    assert_eq!(row["write_paths"], json!(["a", "*.{md,txt}", "b"]));
    assert_eq!(row["check"], json!({"target": "test", "project": "."}));
    assert_eq!(row["validation"], "magus run test .");
    assert_eq!(row["checkpoint"], user.0.run("git -C main rev-parse HEAD"));
}

#[rstest]
fn a_row_on_stdin_starts_declared_and_keeps_unknown_keys(user: User) {
    let row = "\u{feff}{\"id\": \"docs\", \"state\": \"pass\", \"colour\": \"red\"}\r\n";
    assert_eq!(user.run_in("side", "job fork --stdin", row).0, 0);
    let row = user.row("docs");
    assert_eq!((&row["state"], &row["colour"]), (&json!("declared"), &json!("red")));
}

#[rstest]
#[case("job fork ../up", "", "`../up` is not a job id")]
#[case("job fork a --parent B", "", "`B` is not a job id")]
#[case("job fork a --parent a", "", "descend from itself")]
#[case("job fork a --write-paths /etc", "", "`/etc`: it must be relative")]
#[case("job fork a --write-paths x,", "", "it is empty")]
#[case("job fork a --check test", "", "a target and a project")]
#[case("job fork a --read-only --write-paths x", "", "--read-only")]
#[case("job fork a --wirte-paths x", "", "--wirte-paths")]
#[case("job fork lexer", "", "run `magus job fail lexer`")]
#[case("job fork a --write-paths src/a.rs", "", "`lexer` has been running for")]
#[case("job fork --stdin --model m", "{}", "--model")]
#[case("job fork --stdin", "{}", "no `id`")]
#[case("job fork a --stdin", r#"{"id": "b"}"#, "the id `b`")]
#[case("job fork --stdin", r#"{"id": "a", "write_paths": "src"}"#, "write_paths: invalid type")]
#[case("job exec absent", "", "no job `absent`")]
#[case("job exec old", "", "has ended as fail")]
#[case("job exec lexer", "", "run `magus job fail lexer`")]
#[case("job exit lexer --stdin", " ", "it is empty")]
#[case("job exit lexer --stdin", "[]", "a JSON object")]
#[case("job exit lexer --stdin", "{} {}", "trailing characters")]
#[case("job exit lexer --stdin", r#"{"changed_paths": [1]}"#, "changed_paths[0]")]
#[case("job wait lexer --timeout soon", "", "soon")]
#[case("job fail old", "", "has ended")]
#[case("job rm absent", "", "no job `absent`")]
fn a_refusal_names_its_cause_and_changes_nothing(
    user: User,
    #[case] line: &str,
    #[case] stdin: &str,
    #[case] cause: &str,
) {
    let before = user.0.run("cat state/magus/jobs/*/jobs.jsonl");
    let (status, text) = user.run_in("side", line, stdin);
    assert!(status == 2 && text.contains(cause), "{status}: {text}");
    assert_eq!(user.0.run("cat state/magus/jobs/*/jobs.jsonl"), before);
}

#[rstest]
#[case("./src/lexer.rs", 0, "pass")]
#[case("README.md", 1, "exited")]
#[case("src/lib.rs", 1, "exited")]
#[case("src/../README.md", 1, "exited")]
#[case("/src/lexer.rs", 1, "exited")]
fn waiting_judges_the_changed_paths(
    user: User,
    #[case] path: &str,
    #[case] status: u8,
    #[case] state: &str,
) {
    user.run_in("main", "job exit lexer --stdin", &json!({"changed_paths": [path]}).to_string());
    assert_eq!(user.run_in("main", "job wait lexer", "").0, status);
    let row = user.row("lexer");
    assert_eq!((row["state"].as_str(), row["rejection"].is_string()), (Some(state), status == 1));
}

#[rstest]
fn waiting_ends_with_the_job_or_the_timeout(user: User) {
    let (status, text) = user.run_in("main", "job wait lexer --timeout 0", "");
    assert!(status == 3 && text.contains("magus job fail lexer"), "{text}");
    std::thread::scope(|scope| {
        let waiter = scope.spawn(|| user.run_in("main", "job wait lexer", "").0);
        user.ok("job exit lexer");
        assert_eq!(waiter.join().unwrap(), 1);
    });
}

#[rstest]
fn the_list_is_a_tree_of_the_live_rows(user: User) {
    for line in
        ["m --parent lexer --read-only", "m/x --parent m", "n --parent lexer --write-paths src/n"]
    {
        user.ok(&format!("job fork {line}"));
    }
    let expected = [
        "JOB        STATE       AGE  WRITES",
        "lexer      running      Ns  src except src/lib.rs",
        "├─ m       declared     Ns  (read-only)",
        "│  └─ m/x  declared     Ns  (any path)",
        "└─ n       declared     Ns  src/n",
        "N ended, which --all lists.\n",
    ];
    assert_eq!(user.ok("ls").replace(|c: char| c.is_ascii_digit(), "N"), expected.join("\n"));
    let all: Value = serde_json::from_str(&user.ok("ls --all -o json")).unwrap();
    assert_eq!(all["jobs"].as_array().unwrap().len(), 5);
}

#[rstest]
fn a_rows_text_cannot_drive_the_terminal(user: User) {
    user.ok("job fork a --criteria 'one\u{1b}[2J\ntwo'");
    assert!(user.ok("describe a").contains("  criteria    one\\u{1b}[2J\n              two\n"));
}

#[rstest]
fn jobs_need_a_repository(user: User) {
    assert!(user.run_in("state", "ls", "").1.contains("is in none"));
}
