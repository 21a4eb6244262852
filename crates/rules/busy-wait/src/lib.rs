//! The `busy-wait` rule.

use std::collections::BTreeSet;

use magus_call::LoopKind;
use magus_rule_api::prelude::*;

rule! {
    /// A loop that sleeps until something happens.
    ///
    /// ## Why
    /// The loop holds the agent's turn, and if the thing never happens it holds it until the host
    /// gives up. Waiting on the work itself ends as soon as that does, and says how it went.
    ///
    /// ## What counts
    /// A `while` or `until` loop that sleeps, and a `for` loop that both sleeps and breaks.
    ///
    /// ## Examples
    /// ```console,deny
    /// $ until test -f ready; do sleep 2; done
    /// ```
    /// ```console,pass
    /// $ for host in a b; do ping -c1 "$host"; sleep 1; done
    /// ```
    name: "busy-wait",
    default: Deny,
    scope: Workspace,
    check: check,
}

fn check(call: &Call, _: &dyn Facts) -> Option<Finding> {
    let breaks = call.commands().filter(|it| it.is("break"));
    let broken: BTreeSet<_> = breaks.filter_map(|it| loops(it).next()).collect();
    let polls = |it: (usize, LoopKind)| it.1 == LoopKind::While || broken.contains(&it);
    let sleep = call.commands().find(|it| it.is("sleep") && loops(it).any(polls))?;
    let instead =
        "run the work in the foreground, or wait on it: `wait`, `--watch`, `magus job wait`";
    Some(sleep.finding("polls in a loop", Instead::say(instead)))
}

/// The loops that a command holds up, from the inside out.
fn loops(command: &Command) -> impl Iterator<Item = (usize, LoopKind)> {
    command.frames().take_while(|frame| **frame != Frame::Background).filter_map(
        |frame| match frame {
            Frame::Loop { id, kind } => Some((*id, *kind)),
            _ => None,
        },
    )
}

#[cfg(test)]
mod tests {
    use magus_rule_test::{assert_denies, assert_passes};
    use rstest::rstest;

    use super::RULE;

    #[rstest]
    #[case("while sleep 5; do git fetch; done")]
    #[case("for n in 1 2 3; do test -f ready && break; sleep 3; done")]
    #[case("nap() { sleep 1; }; while ! test -f ready; do nap; done")]
    fn denies(#[case] line: &str) {
        assert_denies(&RULE, line);
    }

    #[rstest]
    #[case(r#"while read -r f; do wc -l "$f"; done < list.txt"#)]
    #[case(r#"for f in *.log; do grep -q ERR "$f" && break; done; sleep 1"#)]
    #[case(r#"echo "while true; do sleep 1; done""#)]
    fn passes(#[case] line: &str) {
        assert_passes(&RULE, line);
    }
}
