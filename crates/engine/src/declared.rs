//! The rules that a workspace declares with `magus\guard.shell`.

use magus_call::{Call, Command};
use magus_policy::{Policy, ShellRule};
use magus_rule_api::prelude::*;
use magus_verdict::Ruling;

/// A ruling for each declared rule that the call fires.
pub(crate) fn rulings(call: &Call, policy: &Policy) -> Vec<Ruling> {
    let mut rulings = Vec::<Ruling>::new();
    for rule in policy.shell_rules() {
        let name = rule.reported_name();
        if let Some(command) = call.as_typed().commands().find(|command| fires(rule, command))
            && rulings.iter().all(|earlier| earlier.rule != name)
        {
            let finding = command.finding("is ruled out here", Instead::say(&rule.reason));
            rulings.push(Ruling::new(name, rule.decision.decision(), finding));
        }
    }
    rulings
}

fn fires(rule: &ShellRule, command: &Command) -> bool {
    let has = |wanted: &String| command.args().iter().any(|arg| arg == wanted.as_str());
    rule.program.rsplit('/').next() == Some(command.program()) && rule.args.iter().all(has)
}
