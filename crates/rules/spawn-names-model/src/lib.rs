//! The `spawn-names-model` rule.

use magus_request::Action;
use magus_rule_api::prelude::*;

rule! {
    /// A main thread's spawn that names no model.
    ///
    /// ## Why
    /// A subagent that is given no model runs on its parent's, which is usually the largest and
    /// dearest. Naming one makes that a choice.
    ///
    /// The guard level sets this rule: `magus\guard.profile("standard")` advises and `"strict"`
    /// denies. Where `magus\job.modelTiers` leaves a host out of its `hosts`, no model is right for
    /// that host, and the rule fires on each of its spawns.
    ///
    /// ## Examples
    /// ```console,deny,strict
    /// spawn> root/work lexer
    /// ```
    /// ```console,pass,strict
    /// spawn> root/work lexer
    /// model: haiku
    /// ```
    name: "spawn-names-model",
    default: Off,
    scope: Workspace,
    check: check,
}

fn check(call: &Call, facts: &dyn Facts) -> Option<Finding> {
    let Action::Spawn(spawn) = &call.request.action else { return None };
    let caller = &call.request.caller;
    let host = caller.host.filter(|_| caller.is_main_thread())?;
    if facts.policy().tiers_leave_out(host) {
        let seen = format!("the workspace's model tiers give `{host}` no model to spawn with");
        let finding = Finding::new(seen, Instead::say("do the work in this session"))
            .or(Instead::say(format!(r"ask the user to add `{host}` to `magus\job.modelTiers`")));
        return Some(finding.once_per("tiers"));
    }
    let instead = Instead::say("spawn it with a model, the smallest that can do the job");
    let is_unnamed = spawn.model.as_ref().is_none_or(|model| model.trim().is_empty());
    is_unnamed.then(|| Finding::new("this spawn names no model", instead))
}

#[cfg(test)]
mod tests {
    use magus_request::{Action, Host, Spawn};
    use magus_rule_test::Decision::{self, Advise, Deny, Pass};
    use magus_rule_test::World;
    use rstest::rstest;

    use super::RULE;

    const TIERS: &str = r#"import "magus"; magus\guard.profile("strict");
        magus\job.modelTiers(Tier, default: Tier.small, hosts: {"codex": pick});"#;

    fn spawn(model: Option<&str>) -> Action {
        Action::Spawn(Spawn { title: "look around".into(), model: model.map(Into::into) })
    }

    #[rstest]
    #[case(Host::Codex, Some("small"), Pass)]
    #[case(Host::Codex, Some(" "), Deny)]
    #[case(Host::ClaudeCode, Some("small"), Deny)]
    fn tiers_must_list_the_host(
        #[case] host: Host,
        #[case] model: Option<&str>,
        #[case] expected: Decision,
    ) {
        World::default().magusfile(TIERS).on_host(host).assert(&RULE, spawn(model), expected);
    }

    #[test]
    fn the_standard_level_advises_main_threads() {
        let world =
            || World::default().magusfile(r#"import "magus"; magus\guard.profile("standard");"#);
        world().assert(&RULE, spawn(None), Advise);
        world().as_subagent().assert(&RULE, spawn(None), Pass);
    }
}
