//! The `force-push` rule.

use magus_rule_api::prelude::*;

rule! {
    /// A `git push` that overwrites whatever the remote holds.
    ///
    /// ## Why
    /// `--force`, `--mirror` and a `+refspec` replace the remote's commits unseen, including those
    /// that someone pushed a minute ago. `--force-with-lease` rewrites the same history, and stops
    /// if the remote has moved since it was last fetched.
    ///
    /// ## Examples
    /// ```console,deny
    /// $ git push -f origin topic
    /// ```
    /// ```console,pass
    /// $ git push --force-with-lease origin topic
    /// $ git push --dry-run --mirror
    /// ```
    name: "force-push",
    default: Deny,
    scope: Everywhere,
    check: check,
}

fn check(call: &Call, _: &dyn Facts) -> Option<Finding> {
    let (command, git) = call.git_commands().find(|(_, git)| {
        let has_plus = || git.options.operands.iter().any(|it| it.starts_with('+'));
        git.does("push") && (git.options.has_any("force mirror") || has_plus())
    })?;
    let safely = if git.options.has("mirror") { "--dry-run" } else { "--force-with-lease" };
    let rest = git.options.without("force force-with-lease");
    let rest = rest.iter().map(|word| word.with_text(word.trim_start_matches('+')));
    let instead = command.offer_git(call, ["push".into(), safely.into()].into_iter().chain(rest));
    Some(command.finding("would overwrite the remote's history unseen", instead))
}

#[cfg(test)]
mod tests {
    use magus_rule_test::{assert_denies, assert_offers, assert_passes};
    use rstest::rstest;

    use super::RULE;

    #[rstest]
    #[case("git 'push' -qf;echo sent")]
    #[case("git push origin --force")]
    #[case("git push --force-with-lease --force")]
    fn denies(#[case] line: &str) {
        assert_denies(&RULE, line);
    }

    #[rstest]
    #[case("git push -u origin side")]
    #[case("git push -n -f")]
    #[case("git push -o -f origin")]
    #[case("git push --force --no-force")]
    #[case("git fetch -f origin +main")]
    fn passes(#[case] line: &str) {
        assert_passes(&RULE, line);
    }

    #[rstest]
    #[case("git push origin +trunk", "git push --force-with-lease origin trunk")]
    #[case("git push --mirror backup", "git push --dry-run --mirror backup")]
    #[case("git --git-dir /srv/a push -f", "git --git-dir=/srv/a push --force-with-lease")]
    fn offers(#[case] line: &str, #[case] next: &str) {
        assert_offers(&RULE, line, next);
    }
}
