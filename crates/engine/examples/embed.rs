//! Embeds the engine with one of the guard's rules and one of your own.

use magus_engine::Guard;
use magus_request::{Action, Request};
use magus_rule_api::prelude::*;

rule! {
    /// `terraform destroy`, which takes down what others are using.
    name: "terraform-destroy",
    default: Deny,
    scope: Everywhere,
    check: check,
}

fn check(call: &Call, _: &dyn Facts) -> Option<Finding> {
    let destroys = |it: &&Command| it.is("terraform") && it.args().contains(&"destroy".into());
    let plan = Instead::run(["terraform", "plan", "-destroy"]);
    Some(call.commands().find(destroys)?.finding("takes the stack down", plan))
}

fn main() {
    let rules = [&RULE, &magus_rule_force_push::RULE];
    let guard = Guard::new(&rules);
    for line in ["env TF_LOG=1 terraform destroy", "git push -f", "echo 'terraform destroy'"] {
        println!("$ {line}\n{}", guard.judge(&Request::new("/", Action::shell(line))));
    }
}
