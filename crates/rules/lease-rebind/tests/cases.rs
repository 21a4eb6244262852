//! What `lease-rebind` answers.
#![cfg(test)]

use magus_request::Action;
use magus_rule_api::jobs::{Row, State};
use magus_rule_lease_rebind::RULE;
use magus_rule_test::Decision::{self, Deny, Pass};
use magus_rule_test::World;
use rstest::rstest;

#[rstest]
#[case("lexer", "magus job exec tests", Deny)]
#[case("lexer", "magus job fork free", Deny)]
#[case("lexer", "magus job fork wide --parent=plan", Deny)]
#[case("lexer", r#"echo '{"id": "a"}' | magus job fork --stdin"#, Deny)]
#[case("lexer", r#"magus buzz -e 'import "magus"; magus\job.put("a", opts: {});'"#, Deny)]
#[case("lexer", "magus job fail plan", Deny)]
#[case("lexer", "magus job exit docs", Deny)]
#[case("lexer", "./magus -o json job rm lexer", Deny)]
#[case("lexer", "magus job exec lexer; magus describe job docs; magus job rm --help", Pass)]
#[case("lexer", "magus job exit lexer --stdin < r.json && magus job exec tests", Pass)]
#[case("lexer", "magus job fork a --parent lexer && magus job wait a", Pass)]
#[case("lexer", "magus job fork --stdin <<END\n{\"id\": \"$n\", \"parent\": \"lexer\"}\nEND", Pass)]
#[case("lexer", "make-row | magus job fork --stdin; magus job wait $id", Pass)]
#[case("plan", "magus job wait lexer && magus job fail docs", Pass)]
#[case("plan", "magus job exec tests", Deny)]
#[case("done", "magus job exec tests", Pass)]
#[case("done", "magus job wait done", Deny)]
#[case("old", "magus job exec tests", Pass)]
fn a_worker_keeps_to_its_job(#[case] lease: &str, #[case] line: &str, #[case] expected: Decision) {
    let done = Row { state: State::Exited, ..Row::new("done") };
    let world = World::default().as_subagent().among_jobs([done], |it| it.under(lease));
    world.assert(&RULE, Action::shell(line), expected);
}

#[test]
fn its_exit_frees_a_main_thread_for_the_rest_of_the_line() {
    let line = Action::shell("magus job exit lexer --stdin < r.json && magus job wait lexer");
    World::default().among_jobs([], |it| it.under("lexer")).assert(&RULE, line.clone(), Pass);
    World::default().as_worker("lexer").assert(&RULE, line, Deny);
}
