//! The engine, with rules made for the purpose.
#![cfg(test)]

use magus_engine::{Guard, Machine};
use magus_git_test::Scratch;
use magus_paths::UserDirs;
use magus_request::{Action, Caller, Host, Request, Stage};
use magus_rule_api::prelude::*;
use magus_rule_api::{Cost, Rule, Scope, Setting};
use magus_verdict::{Decision, Verdict};

const fn rule(
    name: &'static str,
    default: Setting,
    check: fn(&Call, &dyn Facts) -> Vec<Finding>,
) -> Rule {
    Rule { name, default, scope: Scope::Everywhere, cost: Cost::Cheap, doc: &[], check }
}

/// A finding for each run of `program`, which offers its arguments as a command.
fn runs_of(program: &str, call: &Call) -> Vec<Finding> {
    let finding =
        |it: &Command| it.finding("runs", Instead::run(it.args())).once_per(it.to_string());
    call.commands().filter(|it| it.is(program)).map(finding).collect()
}

static RULES: &[&Rule] = &[
    &rule("hint", Setting::Advise, |call, _| runs_of("hint", call)),
    &Rule { cost: Cost::Scan, ..rule("scan", Setting::Deny, |call, _| runs_of("scan", call)) },
    &rule("crash", Setting::Deny, |call, _| {
        runs_of("crash", call).iter().map(|_| panic!()).collect()
    }),
    &Rule {
        scope: Scope::Workspace,
        ..rule("style", Setting::Deny, |call, _| runs_of("style", call))
    },
    &rule("stop", Setting::Deny, |call, _| runs_of("stop", call)),
];

struct Bench(Scratch);

impl Bench {
    fn new() -> Self {
        Self(Scratch::new("git init -q repo; cd repo; touch magusfile.buzz; commit"))
    }

    fn ask(&self, dir: &str, line: &str, stage: Stage) -> Verdict {
        let user = UserDirs { home: Some(self.0.root().into()), state: Some(self.0.path("state")) };
        let caller = Caller::new(Some(Host::Codex), Some("s".into()), None);
        let request =
            Request { caller, stage, ..Request::new(self.0.path(dir), Action::shell(line)) };
        Guard { rules: RULES, machine: Machine::new(user) }.answer(&request)
    }

    fn rules(&self, dir: &str, line: &str) -> String {
        let verdict = self.ask(dir, line, Stage::Before);
        verdict.rulings().iter().map(|it| &*it.rule).collect::<Vec<_>>().join(" ")
    }
}

#[test]
fn a_rule_that_panics_leaves_the_others_to_judge() {
    assert_eq!(Bench::new().rules("repo", "crash; stop ls"), "stop guard-unfinished");
}

#[test]
fn a_scan_runs_only_when_nothing_has_denied() {
    let bench = Bench::new();
    assert_eq!(bench.rules("repo", "scan ls; hint ls"), "scan hint");
    assert_eq!(bench.rules("repo", "scan ls; stop ls"), "stop");
}

#[test]
fn advice_is_given_once_and_not_by_a_denied_call() {
    let bench = Bench::new();
    let lines = ["hint a; stop ls", "hint a", "hint a", "hint a; hint b", "hint b"];
    assert_eq!(lines.map(|line| bench.rules("repo", line)), ["stop hint", "hint", "", "hint", ""]);
}

#[test]
fn a_call_that_has_run_gets_only_advice() {
    assert_eq!(
        Bench::new().ask("repo", "hint a; stop ls", Stage::After).decision(),
        Decision::Advise
    );
}

#[test]
fn a_call_from_outside_takes_the_policy_of_what_it_enters_or_writes() {
    let bench = Bench::new();
    assert_eq!(bench.rules("gone", "style ls"), "");
    assert_eq!(bench.rules("gone", "cd ../repo && style ls"), "style");
    assert_eq!(bench.rules("", "style ls > repo/new/file"), "style");
}

#[test]
fn a_command_that_another_rule_denies_is_not_offered() {
    let bench = Bench::new();
    assert_eq!(bench.ask("repo", "stop hint", Stage::Before).next(), ["hint"]);
    let verdict = bench.ask("repo", "stop style", Stage::Before);
    assert!(verdict.next().is_empty() && verdict.to_string().contains("[style] denies you that"));
}
