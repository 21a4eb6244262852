//! The `exit-status-echo` rule.

use magus_call::Joint;
use magus_rule_api::prelude::*;

rule! {
    /// A line that ends by printing `$?`, and so always succeeds.
    ///
    /// ## Why
    /// The host reports the status of a line's last command. When that is an `echo`, a failure before
    /// it is reported as a success, with a number somewhere in the output.
    ///
    /// ## Examples
    /// ```console,deny
    /// $ make; echo "status: $?"
    /// ```
    /// ```console,pass
    /// $ make; status=$?; rm -f build.lock; exit $status
    /// ```
    name: "exit-status-echo",
    default: Deny,
    scope: Workspace,
    check: check,
}

fn check(call: &Call, _: &dyn Facts) -> Option<Finding> {
    let last = call.steps().last()?;
    let is_aside = |frame: &Frame| {
        matches!(frame, Frame::Loop { .. } | Frame::Background | Frame::UncalledFunction)
    };
    let hides = last.is("echo printf")
        && last.args().iter().any(Field::holds_status)
        && last.output == Output::Shown
        && last.joint != Joint::And
        && !last.frames().any(is_aside);
    let instead =
        Instead::say("leave it out, since the host reports the status, or end with `exit`");
    hides.then(|| last.finding("prints the exit status and hides it from the host", instead))
}

#[cfg(test)]
mod tests {
    use magus_rule_test::{assert_denies, assert_passes};
    use rstest::rstest;

    use super::RULE;

    #[rstest]
    #[case(r"make; printf 'code %d\n' $? >&2")]
    #[case(r#"make; code=$?; echo "$code""#)]
    #[case("if a && b; then c; else echo $?; fi")]
    #[case(r#"make || echo "broke with $?""#)]
    #[case(r#"make | tee log; echo "${PIPESTATUS[0]}""#)]
    fn denies(#[case] line: &str) {
        assert_denies(&RULE, line);
    }

    #[rstest]
    #[case("make && echo $?")]
    #[case("make && { echo $?; }")]
    #[case("make; echo $?; ls")]
    #[case("make; echo $? > status.txt")]
    #[case("make; echo '$?'")]
    fn passes(#[case] line: &str) {
        assert_passes(&RULE, line);
    }
}
