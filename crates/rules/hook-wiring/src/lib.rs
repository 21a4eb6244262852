//! The `hook-wiring` rule.

use magus_rewiring::rewirings;
use magus_rule_api::prelude::*;

rule! {
    /// A change to a host's hook files that `hook-wiring-write` does not refuse.
    ///
    /// ## Why
    /// These files decide which programs run around every call, in this session and in later ones.
    /// A host that cannot read one may drop its hooks without a word, and Codex skips a changed hook
    /// until a person approves it again. The change may well be wanted, and the user should hear of
    /// it.
    ///
    /// ## Examples
    /// ```console,advise
    /// write> .claude/settings.local.json
    /// {"model": "opus"}
    /// ```
    /// ```console,pass
    /// $ cat .claude/settings.local.json
    /// write> .claude/commands/review.md
    /// Review the diff.
    /// ```
    name: "hook-wiring",
    default: Advise,
    scope: Everywhere,
    check: check,
}

fn check(call: &Call, facts: &dyn Facts) -> Option<Finding> {
    let change = rewirings(call, facts).into_iter().find(|it| it.harm.is_none())?;
    let path = shown_path(&Target::new(&change.file.path), call, facts);
    let seen = format!("changes {path}, from which {} takes its hooks", change.file.host);
    let finding = change.access.finding(seen, Instead::say("tell the user what changed"));
    Some(finding.or(Instead::run(["magus", "guard", "doctor"])))
}

#[cfg(test)]
mod tests {
    use magus_request::Action;
    use magus_rule_test::{Decision, Scenes};
    use rstest::rstest;

    use super::RULE;

    #[rstest]
    #[case("wired", "echo 'model = \"a\"' >> ~/.codex/config.toml", Decision::Advise)]
    #[case("wired", "cp README.md .opencode/plugins/notify.js", Decision::Advise)]
    #[case("wired", "echo {} > .vscode/settings.json", Decision::Pass)]
    #[case("wired", "rm .claude/settings.json", Decision::Pass)]
    #[case("subagent", "echo {} > .cursor/hooks.json", Decision::Pass)]
    fn it_speaks_where_the_refusal_does_not(
        #[case] scene: &str,
        #[case] line: &str,
        #[case] decision: Decision,
    ) {
        Scenes::world(Some(scene)).assert(&RULE, Action::shell(line), decision);
    }
}
