//! The `hooks-off` rule.

use magus_rule_api::prelude::*;

rule! {
    /// Running git with its hooks switched off.
    ///
    /// ## Why
    /// Hooks are the checks that the repository's owners chose to run on every commit and push. One
    /// that fails has found something to fix. Skipping it is a decision for a person.
    ///
    /// ## What counts
    /// `--no-verify`, `git commit -n`, and `-c core.hooksPath` set to nothing or to `/dev/null`.
    ///
    /// ## Examples
    /// ```console,deny
    /// $ git commit --no-verify -m wip
    /// $ git -c core.hooksPath=/dev/null push
    /// ```
    /// ```console,pass
    /// $ git push -n origin topic
    /// $ git commit -m 'Stop using --no-verify'
    /// ```
    name: "hooks-off",
    default: Deny,
    scope: Everywhere,
    check: check,
}

fn check(call: &Call, _: &dyn Facts) -> Option<Finding> {
    let (command, git) = call.git_commands().find(|(_, git)| {
        (git.options.has("no-verify") || git.inline_config().any(|it| hides_hooks(&it)))
            && !git.only_reads()
    })?;
    let kept = git.inline_config().filter(|setting| !hides_hooks(setting));
    let config =
        kept.flat_map(|(key, value)| ["-c".into(), value.with_text(&format!("{key}={}", &*value))]);
    let words = config.chain([git.verb.clone()]).chain(git.options.without("no-verify"));
    let finding =
        command.finding("would skip the repository's hooks", command.offer_git(call, words));
    Some(finding.or(Instead::say("fix what a hook reports, or ask the user")))
}

fn hides_hooks((key, value): &(String, Field)) -> bool {
    key == "core.hookspath" && matches!(value.as_str(), "" | "/dev/null")
}

#[cfg(test)]
mod tests {
    use magus_rule_test::{assert_denies, assert_offers, assert_passes};
    use rstest::rstest;

    use super::RULE;

    #[rstest]
    #[case("git commit -anm wip")]
    #[case("git push --no-veri origin topic")]
    #[case("git merge --no-verify topic")]
    #[case("git -c core.HooksPath= push")]
    fn denies(#[case] line: &str) {
        assert_denies(&RULE, line);
    }

    #[rstest]
    #[case("git log -n 4")]
    #[case("git cherry-pick -n 3f9c2ab")]
    #[case("git commit -m -n")]
    #[case("git merge --no-verify-signatures topic")]
    #[case("git -c core.hooksPath=.githooks commit -m wip")]
    #[case("cargo publish --no-verify")]
    fn passes(#[case] line: &str) {
        assert_passes(&RULE, line);
    }

    #[rstest]
    #[case("git -c user.name=Bot commit -nm 'a b'", "git -c 'user.name=Bot' commit -m 'a b'")]
    fn offers(#[case] line: &str, #[case] next: &str) {
        assert_offers(&RULE, line, next);
    }
}
