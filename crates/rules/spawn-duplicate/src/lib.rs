//! The `spawn-duplicate` rule.

use magus_rule_api::jobs::{State, end_if_abandoned, spawn_title};
use magus_rule_api::prelude::*;

rule! {
    /// A session's second spawn for a job that is running.
    ///
    /// ## Why
    /// Two workers under one job may write the same paths, so no lease keeps them apart. A second
    /// spawn usually means that the session has lost track of the first, or that the first has died.
    /// To replace a dead worker, fail the job and fork it again.
    ///
    /// A job that is still declared, has exited or has ended may be spawned for again.
    ///
    /// ## Examples
    /// ```console,deny,spawner
    /// spawn> plan/work lexer
    /// ```
    /// ```console,pass,spawner
    /// spawn> plan/work tests
    /// ```
    name: "spawn-duplicate",
    default: Deny,
    scope: Everywhere,
    check: check,
}

fn check(call: &Call, facts: &dyn Facts) -> Option<Finding> {
    let (title, standing) = (spawn_title(call)?, facts.standing());
    let row = standing.rows().titled(title)?;
    if row.state != State::Running || !standing.has_spawned(&row.id) {
        return None;
    }
    let seen =
        format!("{}, and this session has spawned for it already", row.status(standing.now()));
    let oversees = standing.is_unleased()
        || standing.worker().is_some_and(|own| standing.rows().descends(&row, &own.id));
    Some(if oversees {
        Finding::new(seen, Instead::run(["magus", "job", "wait", &row.id]))
            .or(end_if_abandoned(&row))
    } else {
        Finding::new(seen, Instead::say("leave it, and report to your orchestrator"))
    })
}

#[cfg(test)]
mod tests {
    use magus_request::{Action, Spawn};
    use magus_rule_api::jobs::{Row, State};
    use magus_rule_test::Decision::{self, Deny, Pass};
    use magus_rule_test::World;
    use rstest::rstest;

    use super::RULE;

    fn spawn(title: &str) -> Action {
        Action::Spawn(Spawn { title: title.into(), model: None })
    }

    #[rstest]
    #[case(State::Running, "plan/review a", Deny)]
    #[case(State::Running, "look at plan/a", Pass)]
    #[case(State::Running, "plan/work lexer", Pass)]
    #[case(State::Exited, "plan/work a", Pass)]
    #[case(State::Fail, "plan/work a", Pass)]
    fn only_a_running_job_has_a_worker(
        #[case] state: State,
        #[case] title: &str,
        #[case] expected: Decision,
    ) {
        let row = Row { state, ..Row::new("plan/a") };
        World::default().among_jobs([row], |it| it.having_spawned("plan/a")).assert(
            &RULE,
            spawn(title),
            expected,
        );
    }

    #[test]
    fn only_its_orchestrator_is_shown_how_to_end_the_job() {
        let text = |world: World| world.judge(&RULE, spawn("plan/work docs")).to_string();
        let orchestrator = World::default().among_jobs([], |it| it.having_spawned("docs"));
        let sibling =
            World::default().among_jobs([], |it| it.having_spawned("docs").under("lexer"));
        assert!(text(orchestrator).contains("magus job fail docs"));
        assert!(!text(sibling).contains("magus job"));
    }
}
