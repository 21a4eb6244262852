//! The `unread-command` rule.

use magus_rule_api::prelude::*;

rule! {
    /// A program or git verb whose name is only known once the line runs.
    ///
    /// ## Why
    /// Every other rule goes by what a command is. One that takes its name from a variable or a
    /// substitution could be anything, to the guard and to the person who approves it.
    ///
    /// ## What passes
    /// A variable that the line itself sets, a known name under an unknown directory, unknown
    /// arguments, and `eval "$(tool init)"`.
    ///
    /// ## Examples
    /// ```console,deny
    /// $ $tool --check
    /// $ git "$verb" origin
    /// ```
    /// ```console,pass
    /// $ tool=wc; $tool -l README.md
    /// $ "$VIRTUAL_ENV/bin/ruff" check
    /// ```
    name: "unread-command",
    default: Deny,
    scope: Workspace,
    check: check,
}

fn check(call: &Call, _: &dyn Facts) -> Option<Finding> {
    let runs = |it: &&Command| !it.frames().any(|frame| *frame == Frame::UncalledFunction);
    call.commands().filter(runs).find_map(|command| {
        let word = command.words.first()?;
        let unknown =
            if word.is_substituted() || (command.program().is_empty() && word.known().is_none()) {
                "program"
            } else {
                command
                    .git()
                    .filter(|git| git.verb.is_substituted() || git.verb.known().is_none())
                    .map(|_| "git verb")?
            };
        let instead = Instead::say(format!("spell out the {unknown}"));
        Some(command.finding(format!("names its {unknown} only when it runs"), instead))
    })
}

#[cfg(test)]
mod tests {
    use magus_rule_test::{assert_denies, assert_passes};
    use rstest::rstest;

    use super::RULE;

    #[rstest]
    #[case("git $(echo status)")]
    #[case("$(which git) status")]
    #[case("sh -c '$runner build'")]
    #[case(r#"eval "$line""#)]
    #[case(r#"sudo "./$name""#)]
    fn denies(#[case] line: &str) {
        assert_denies(&RULE, line);
    }

    #[rstest]
    #[case(r#"\git $'status' "$path""#)]
    #[case(r#""$(npm root)/.bin/tsc""#)]
    #[case(r#"eval "$(opam env)""#)]
    #[case(r#"run() { "$@"; }; run ls"#)]
    #[case("for tool in wc cat; do $tool README.md; done")]
    #[case("[ -f README.md ] && echo present")]
    fn passes(#[case] line: &str) {
        assert_passes(&RULE, line);
    }
}
