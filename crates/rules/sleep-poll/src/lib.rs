//! The `sleep-poll` rule.

use magus_call::LoopKind;
use magus_programs::is_text_filter;
use magus_rule_api::prelude::*;

rule! {
    /// Sleeping ten seconds or more only to look at something afterwards.
    ///
    /// ## Why
    /// The length is a guess. One that is too short costs another turn, and one that is too long
    /// wastes the rest. Waiting on the work itself ends as soon as that does.
    ///
    /// ## What counts
    /// Sleeps that add up to ten seconds, on a line that otherwise only prints, reads a file or reads
    /// a status: `ps`, `pgrep`, `kill -0`, `gh pr checks` or `gh run view`. A loop that sleeps until
    /// something happens belongs to `busy-wait`.
    ///
    /// ## Examples
    /// ```console,deny
    /// $ sleep 45 && gh pr checks 12
    /// $ sleep 1m; tail build.log
    /// ```
    /// ```console,pass
    /// $ sleep 2; pgrep server
    /// $ sleep 15 && gh pr checks 12 --watch
    /// ```
    name: "sleep-poll",
    default: Deny,
    scope: Workspace,
    check: check,
}

const LONG_SECONDS: f64 = 10.0;

const IDLERS: &str = "sleep echo printf date true : cd pwd test [ [[ cat tac nl less more bat sed awk \
    jq yq tr rg ls stat ps pgrep";

fn check(call: &Call, _: &dyn Facts) -> Option<Finding> {
    let is_elsewhere = |frame: &Frame| {
        matches!(
            frame,
            Frame::Background | Frame::UncalledFunction | Frame::Loop { kind: LoopKind::While, .. }
        )
    };
    let mut sleeps = call.commands().filter(|it| it.is("sleep") && !it.frames().any(is_elsewhere));
    let total: f64 = sleeps.clone().flat_map(Command::args).filter_map(|it| seconds(it)).sum();
    if total < LONG_SECONDS || !call.commands().all(is_idle) || call.writes().next().is_some() {
        return None;
    }
    let instead = call.commands().find_map(|it| watching(it, call)).unwrap_or_else(|| {
        Instead::say("run the work in the foreground, or wait on it: `wait`, `magus job wait`")
    });
    Some(sleeps.next()?.finding("guesses how long something takes", instead))
}

fn seconds(duration: &str) -> Option<f64> {
    let units = [('s', 1.0), ('m', 60.0), ('h', 3600.0), ('d', 86400.0)];
    let in_units = |(unit, length): (char, f64)| {
        Some(duration.strip_suffix(unit)?.parse::<f64>().ok()? * length)
    };
    duration.parse().ok().or_else(|| units.into_iter().find_map(in_units))
}

fn is_idle(command: &Command) -> bool {
    let args: Vec<_> = command.args().iter().map(Field::as_str).collect();
    match (command.program(), args.as_slice()) {
        ("gh", ["-R" | "--repo", _, verb @ ..] | verb) => {
            matches!(verb, ["pr", "checks", ..] | ["run", "view", ..]) && !verb.contains(&"--watch")
        }
        ("kill", ["-0", ..] | ["-s", "0", ..]) => true,
        (program, _) => command.is(IDLERS) || is_text_filter(program) || command.is_wrapper(),
    }
}

/// The form of a `gh` command that waits by itself.
fn watching(command: &Command, call: &Call) -> Option<Instead> {
    match command.args() {
        _ if !command.is("gh") => None,
        [run, _, id, ..] if run == "run" && !id.starts_with('-') => {
            Some(command.offer(call, ["gh".into(), "run".into(), "watch".into(), id.clone()]))
        }
        [pr, ..] if pr == "pr" => {
            Some(command.offer(call, command.words.iter().cloned().chain(["--watch".into()])))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use magus_rule_test::{assert_denies, assert_offers, assert_passes};
    use rstest::rstest;

    use super::RULE;

    #[rstest]
    #[case("sleep 30; rg done build.log")]
    #[case("sleep 30; gh -R acme/app pr checks 1")]
    #[case("sleep 10; ps aux | grep cargo")]
    #[case("sleep 0.5m")]
    #[case(r#"sleep 6; sleep 6; kill -0 "$pid""#)]
    #[case(r#"for n in 1 2 3; do sleep 20; echo "$n"; done"#)]
    fn denies(#[case] line: &str) {
        assert_denies(&RULE, line);
    }

    #[rstest]
    #[case("sleep 9; pgrep cargo")]
    #[case("sleep 30 && cargo test")]
    #[case("sleep 30; echo go > flag")]
    #[case("sleep 100 &")]
    #[case(r#"sleep "$delay"; date"#)]
    #[case("while ! test -f ready; do sleep 30; done")]
    #[case("for n in 1 2; do test -f ready && break; sleep 30; done")]
    fn passes(#[case] line: &str) {
        assert_passes(&RULE, line);
    }

    #[rstest]
    #[case("sleep 60; gh run view 991", "gh run watch 991")]
    fn offers(#[case] line: &str, #[case] next: &str) {
        assert_offers(&RULE, line, next);
    }
}
