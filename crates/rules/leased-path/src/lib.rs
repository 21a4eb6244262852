//! The `leased-path` rule.

use magus_rule_api::jobs::{Placed, end_if_abandoned};
use magus_rule_api::prelude::*;

rule! {
    /// A write, by a caller with no lease, where a running job writes.
    ///
    /// ## Why
    /// The job's worker does not expect its files to change under it. One of the two changes is
    /// overwritten, or the branches conflict when they are merged.
    ///
    /// ## Examples
    /// ```console,advise,unleased
    /// write> src/lexer.rs
    /// ```
    /// ```console,pass,unleased
    /// write> README.md
    /// ```
    name: "leased-path",
    default: Advise,
    scope: Everywhere,
    check: check,
}

fn check(call: &Call, facts: &dyn Facts) -> Vec<Finding> {
    let mut findings = Vec::<Finding>::new();
    for write in call.writes().filter(|_| facts.standing().is_unleased()) {
        let standing = facts.standing();
        for placed in Placed::in_own_repository(&write.path, facts) {
            let path = placed.relative();
            let claimer = if write.recursive && placed.is_exact && facts.is_dir(&placed.path) {
                standing.rows().claiming_within(path).next()
            } else {
                standing.rows().claiming(path).next()
            };
            if let Some(row) = claimer.filter(|row| findings.iter().all(|it| it.topic != row.id)) {
                let (path, status) =
                    (shown_path(&write.path, call, facts), row.status(standing.now()));
                let seen = format!("writes {path}, but {status} and writes there");
                let finding = write.finding(seen, Instead::say("leave that path to its worker"));
                findings.push(finding.or(end_if_abandoned(&row)).once_per(row.id));
            }
        }
    }
    findings
}

#[cfg(test)]
mod tests {
    use magus_request::Action;
    use magus_rule_test::Decision::{self, Advise, Pass};
    use magus_rule_test::World;
    use rstest::rstest;

    use super::RULE;

    #[rstest]
    #[case("echo x > ../app-side/docs/a/b.md", Advise)]
    #[case("rm -r docs", Advise)]
    #[case("touch src/$name", Advise)]
    #[case("touch docs/logo.png tests/api.rs /tmp/src/a", Pass)]
    #[case("cat src/lib.rs", Pass)]
    fn only_running_jobs_claim_paths(#[case] line: &str, #[case] expected: Decision) {
        let world = World::default().file("docs/a.md", "").among_jobs([], |it| it);
        world.assert(&RULE, Action::shell(line), expected);
    }

    #[test]
    fn a_worker_is_left_to_its_own_rules() {
        World::default().as_worker("lexer").assert(&RULE, Action::shell("touch src/a.rs"), Pass);
    }
}
