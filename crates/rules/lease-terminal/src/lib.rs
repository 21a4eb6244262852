//! The `lease-terminal` rule.

use magus_rule_api::prelude::*;

rule! {
    /// A call under a job that has ended.
    ///
    /// ## Why
    /// An orchestrator can fail or pass a job while its worker is still going. Nobody collects what
    /// that worker does next, and the job may already have been given to another.
    ///
    /// A subagent whose job has ended may only read, until it takes another job.
    ///
    /// ## Examples
    /// ```console,advise,ended
    /// $ cargo test
    /// ```
    /// ```console,pass,worker
    /// $ cargo test
    /// ```
    name: "lease-terminal",
    default: Advise,
    scope: Everywhere,
    check: check,
}

fn check(_: &Call, facts: &dyn Facts) -> Option<Finding> {
    let standing = facts.standing();
    let row = standing.ended()?;
    let seen = format!("{}, and this call still acts under it", row.status(standing.now()));
    let instead = Instead::say("stop working on it, and report to your orchestrator");
    Some(Finding::new(seen, instead).once_per(row.id.clone()))
}

#[cfg(test)]
mod tests {
    use magus_request::Action;
    use magus_rule_api::jobs::{Row, State};
    use magus_rule_test::Decision::{self, Advise, Pass};
    use magus_rule_test::World;
    use rstest::rstest;

    use super::RULE;

    #[rstest]
    #[case(State::Declared, Pass)]
    #[case(State::Exited, Pass)]
    #[case(State::Fail, Advise)]
    #[case(State::NoReturn, Advise)]
    fn only_an_ended_job_is_mentioned(#[case] state: State, #[case] expected: Decision) {
        let world =
            World::default().among_jobs([Row { state, ..Row::new("a") }], |it| it.under("a"));
        world.assert(&RULE, Action::shell("ls"), expected);
    }
}
