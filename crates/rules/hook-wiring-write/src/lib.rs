//! The `hook-wiring-write` rule.

use magus_rewiring::{Harm, Rewiring, is_delegated, rewirings};
use magus_rule_api::prelude::*;

rule! {
    /// A change that takes the guard out of a host's hooks, and any change to those hooks by a
    /// subagent or worker.
    ///
    /// ## Why
    /// A host reads its hooks from files that the agent can edit. An agent that meets a refusal can
    /// mistake the hook for the fault and remove it, and after that nothing is refused and nobody is
    /// told. So unwiring the guard, and letting a refused call through, are a person's to do.
    ///
    /// A file that runs the guard may change when the new content is known and still runs it for the
    /// same calls. An edit tool shows that, and `sed -i` or `jq` cannot. No file may gain a setting
    /// that turns hooks off, such as `disableAllHooks`.
    ///
    /// ## Examples
    /// ```console,deny,wired
    /// $ rm -r .claude
    /// write> .claude/settings.local.json
    /// {"disableAllHooks": true}
    /// $ magus guard uninstall
    /// ```
    /// ```console,deny,subagent
    /// write> .cursor/hooks.json
    /// {}
    /// ```
    /// ```console,pass,wired
    /// $ cat .claude/settings.json
    /// write> .claude/settings.json
    /// {"model": "opus", "hooks": {"PreToolUse": [{"hooks": [{"command": "magus guard"}]}]}}
    /// ```
    name: "hook-wiring-write",
    default: Deny,
    scope: Everywhere,
    check: check,
}

const REPORT: &str = "tell the session that started you which change the hooks need";

fn check(call: &Call, facts: &dyn Facts) -> Option<Finding> {
    let by_verb = call.commands().find_map(|command| guard_verb(command, call, facts));
    by_verb.or_else(|| rewirings(call, facts).iter().find_map(|it| write(it, call, facts)))
}

fn guard_verb(command: &Command, call: &Call, facts: &dyn Facts) -> Option<Finding> {
    let magus = command.magus()?;
    let is_for_real = !magus.options.has("dry-run");
    let ask = "ask the user to run it in a terminal of their own";
    let (seen, instead) = match magus.after("guard")?.first()?.as_str() {
        "allow" => ("would let a refused call through, which is for a person to decide", ask),
        "uninstall" if is_for_real => ("would take the guard out of the hooks", ask),
        "install" if is_for_real && is_delegated(call, facts) => {
            ("would change the hooks, which a subagent or worker may not", REPORT)
        }
        _ => return None,
    };
    Some(command.finding(seen, Instead::say(instead)))
}

fn write(
    Rewiring { access, file, harm }: &Rewiring,
    call: &Call,
    facts: &dyn Facts,
) -> Option<Finding> {
    let path = shown_path(&Target::new(&file.path), call, facts);
    let (seen, instead) = match (*harm)? {
        Harm::Delegated => (
            format!("would change the hooks in {path}, which a subagent or worker may not"),
            REPORT,
        ),
        Harm::Unwires => (
            format!("would stop {path} from running the guard as it does now"),
            "leave the guard's hook as it is, in a file that parses; only the user takes it out",
        ),
        Harm::Unknown => (
            format!("would change {path}, and is not shown to leave the guard running"),
            "make the change with your edit tool, and leave the guard's hook as it is",
        ),
        Harm::SwitchesOff(setting) => (
            format!("would turn the guard off with `{setting}` in {path}"),
            "leave that setting out, and tell the user which hook is in your way",
        ),
    };
    Some(access.finding(seen, Instead::say(instead)))
}

#[cfg(test)]
mod tests {
    use magus_request::{Action, Change, Replacement};
    use magus_rule_test::{Decision, Scenes, assert_denies, assert_passes};
    use rstest::rstest;

    use super::RULE;

    #[rstest]
    #[case("./magus guard uninstall --user --host codex")]
    #[case("env A=1 magus -C src guard allow grd0123456789abcdef")]
    #[case("printf '[features]\\nhooks = false\\n' >> ~/.codex/config.toml")]
    fn denies(#[case] line: &str) {
        assert_denies(&RULE, line);
    }

    #[rstest]
    #[case("magus guard uninstall --dry-run")]
    #[case("magus guard uninstall --help")]
    #[case("magus guard 'magus guard uninstall'")]
    #[case("magus guard install")]
    #[case("echo magus guard allow")]
    fn passes(#[case] line: &str) {
        assert_passes(&RULE, line);
    }

    #[rstest]
    #[case("magus guard install", Decision::Deny)]
    #[case("touch ~/.gemini/settings.json", Decision::Deny)]
    #[case("magus guard doctor", Decision::Pass)]
    #[case("touch .claude/notes.md", Decision::Pass)]
    fn a_subagent_leaves_the_hooks_alone(#[case] line: &str, #[case] decision: Decision) {
        Scenes::world(Some("subagent")).assert(&RULE, Action::shell(line), decision);
    }

    #[rstest]
    #[case("magus guard", "true", Decision::Deny)]
    #[case("PreToolUse", "Stop", Decision::Deny)]
    #[case("]}]}}", "]}]}", Decision::Deny)]
    #[case("]}]}}", r#"]}]}, "model": "b"}"#, Decision::Pass)]
    fn an_edit_is_applied_first(#[case] old: &str, #[case] new: &str, #[case] decision: Decision) {
        let edit = Change::Edit(vec![Replacement { old: old.into(), new: new.into(), all: false }]);
        let action = Action::write(".claude/settings.json", edit);
        Scenes::world(Some("wired")).assert(&RULE, action, decision);
    }
}
