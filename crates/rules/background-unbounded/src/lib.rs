//! The `background-unbounded` rule.

use magus_call::LoopKind;
use magus_request::Action;
use magus_rule_api::prelude::*;

rule! {
    /// A call that the host runs in the background with no `timeout`.
    ///
    /// ## Why
    /// Nothing stops a background command when its agent forgets it or ends. It keeps its ports, its
    /// locks and its share of the machine until a person finds it.
    ///
    /// ## What passes
    /// `magus run`, which has limits of its own, builtins that end at once, and the later stages of a
    /// pipeline, which end with the first. The offered limit is 30 minutes, unless policy says
    /// otherwise: `{"background-unbounded": {"decision": "deny", "ceiling_minutes": 10}}`.
    ///
    /// ## Examples
    /// ```console,deny,background
    /// $ npm start
    /// ```
    /// ```console,pass,background
    /// $ cd web && timeout 30m npm start | tee web.log
    /// ```
    name: "background-unbounded",
    default: Deny,
    scope: Workspace,
    check: check,
}

const CEILING_MINUTES: u32 = 30;

const INSTANT: &str = "cd pushd popd pwd echo printf export declare local readonly unset set shift \
    source . eval true false : test [ [[ umask ulimit trap wait exit mkdir";

fn check(call: &Call, facts: &dyn Facts) -> Option<Finding> {
    let Action::Shell { line, background: true, .. } = &call.request.action else { return None };
    let command = call.commands().find(|it| !is_bounded(it))?;
    let minutes = facts.policy().parameter(RULE.name, "ceiling_minutes", CEILING_MINUTES);
    let limit = format!("{minutes}m");
    let is_plain = call.steps().len() == 1 && line.starts_with(&*command.words[0]);
    let instead = if is_plain {
        Instead::line(format!("timeout {limit} {}", line.trim_end()))
    } else {
        Instead::run(["timeout", &limit, "bash", "-c", line.trim()])
    };
    Some(command.finding("would run in the background with no time limit", instead))
}

fn is_bounded(command: &Command) -> bool {
    let bounds = |frame: &Frame| match frame {
        Frame::Wrapper(program) => is_one_of(program, "timeout gtimeout"),
        Frame::Stage { index, .. } => *index > 0,
        other => *other == Frame::UncalledFunction,
    };
    let repeats = |frame: &Frame| matches!(frame, Frame::Loop { kind: LoopKind::While, .. });
    (command.is(INSTANT) && !command.frames().any(repeats))
        || command.is_wrapper()
        || command.frames().any(bounds)
        || command.magus().is_some_and(|magus| magus.target_run().is_some())
}

#[cfg(test)]
mod tests {
    use magus_request::Action;
    use magus_rule_test::{Decision, World, assert_passes};
    use rstest::rstest;

    use super::RULE;

    #[rstest]
    #[case("npm start")]
    fn passes(#[case] line: &str) {
        assert_passes(&RULE, line);
    }

    #[rstest]
    #[case("bash serve.sh > log", Some("timeout 10m bash serve.sh > log"))]
    #[case("PORT=1 nohup npm start", Some("timeout 10m bash -c 'PORT=1 nohup npm start'"))]
    #[case("timeout 5 make; npm start", Some("timeout 10m bash -c 'timeout 5 make; npm start'"))]
    #[case("sudo timeout 1h sh -c 'make && npm start'", None)]
    #[case("while :; do :; done", Some("timeout 10m bash -c 'while :; do :; done'"))]
    #[case("magus run test .", None)]
    fn the_offer_takes_the_ceiling_from_policy(#[case] line: &str, #[case] offer: Option<&str>) {
        let policy = r#"magus\guard.builtins({"background-unbounded": {"decision": "deny", "ceiling_minutes": 10}});"#;
        let mut world = World::default().magusfile(policy);
        world.background = true;
        let expected = if offer.is_some() { Decision::Deny } else { Decision::Pass };
        assert_eq!(world.assert(&RULE, Action::shell(line), expected).next(), offer.as_slice());
    }
}
