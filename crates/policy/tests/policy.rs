//! Policy files in memory, and what holds under them.
#![cfg(test)]

use magus_policy::{Level, MemoryTree, Policy, RuleSpec, Scope, Side};
use magus_request::Host;
use magus_verdict::Setting::{self, Advise, Deny, Off};
use rstest::rstest;

const SAFETY: RuleSpec = RuleSpec { name: "token-state", default: Deny, scope: Scope::Everywhere };
const STYLE: RuleSpec = RuleSpec { name: "raw-tool", default: Deny, scope: Scope::Workspace };
const HINT: RuleSpec = RuleSpec { name: "leased-path", default: Advise, scope: Scope::Everywhere };
const RULES: [RuleSpec; 4] = [SAFETY, STYLE, HINT, RuleSpec::SPAWN_NAMES_MODEL];

const OFF: &str = r#"magus\guard.builtins({"raw-tool": "off"});"#;
const ADVISE: &str = r#"magus\guard.builtins({"raw-tool": "advise"});"#;
const PSQL: &str = r#"magus\guard.shell({name: "db", "decision": "deny", program: "psql",
    args: [<str>, "live",], reason: "Query the replica."});"#;

type Files<'a> = &'a [(&'a str, &'a str)];

/// The side for a call in `/ws/app` of the checkout `/ws`.
fn side(files: Files<'_>) -> Side {
    let tree: MemoryTree =
        files.iter().map(|&(path, text)| (format!("/ws/{path}"), text)).collect();
    Side::read(&tree, "/ws/app".as_ref(), Some("/ws".as_ref()))
}

fn shown<T: ToString>(items: &[T]) -> String {
    items.iter().map(T::to_string).collect::<Vec<_>>().join("\n")
}

#[rstest]
#[case(ADVISE)]
#[case(&format!("// old line ends\r{ADVISE}\r"))]
#[case(&format!("// pasted\n\u{a0}{}", ADVISE.replace(' ', "\u{a0}")))]
#[case("\u{feff}import \"magus\";\r\nmagus\\guard.builtins({\"raw-tool\": \"advise\"})\r\n")]
#[case(
    r#"import "magus" as m; m \ guard . builtins(rules: mut {<str: any>, `raw-tool`: "advise",});"#
)]
#[case(r#"import "magus" as _; guard.builtins({"raw-tool": {decision: "advise"}});"#)]
#[case(r#"magus\guard.builtins(A); final A: {str: any} = B; final B = {K: V}; final K = "raw-tool"; final V = "advise";"#)]
#[case(r#"import "./hack/rules"; magus\guard.builtins(rules\ALL);"#)]
#[case(r#"import "./hack/../hack/rules" as _; magus\guard.builtins(ALL);"#)]
#[case(r#"import ALL from "./hack/rules"; magus\guard.builtins(ALL);"#)]
#[case(&format!("{OFF} {ADVISE} // {OFF}\n /* {OFF} */"))]
#[case(r#"magus\guard.builtins({"graph-stale": {"decision": "off", "days": 3}, "raw-tool": "advise"});"#)]
fn every_spelling_sets_the_rule(#[case] magusfile: &str) {
    let policy = Policy::of(side(&[
        ("magusfile.buzz", magusfile),
        ("hack/rules.buzz", r#"import "../words" as w; export final ALL = {"raw-tool": w\SOFT};"#),
        ("words.buzz", r#"export final SOFT = "advise";"#),
    ]));
    assert_eq!((policy.setting(&STYLE).in_force(), policy.errors(&RULES)), (Advise, vec![]));
}

#[rstest]
#[case(
    r#"builtins({"tokn-state": "off"})"#,
    "`tokn-state` is not a rule; the nearest is `token-state`"
)]
#[case(r#"builtins({"token-state": "of"})"#, "`of` is not a decision; the nearest is `off`")]
#[case(r#"builtins({"token-state": false})"#, "a decision must be one plain string")]
#[case(r#"builtins({"token-state": {"decison": "off"}})"#, "the nearest is `decision`")]
#[case(r#"builtins({"token-state": {}})"#, "has no `decision`")]
#[case(r#"builtins({"token-state": {decision: "deny", ceiling_minutes: 0.5}})"#, "a whole number")]
#[case(r#"builtins({"leased-path": "deny"})"#, "cannot be raised")]
#[case(r#"builtins({"\027[2J": "off"})"#, r"`\u{1b}[2J` is not a rule")]
#[case("builtins(rules())", "takes a map")]
#[case("builtins(MISSING)", "`MISSING` is not a top-level `final`")]
#[case("builtins(A); final A = B; final B = A", "name one another")]
#[case(r#"builtins(gone\A); import "./gone""#, "`./gone` is not read: it does not exist")]
#[case(
    r#"builtins(magusfile\A); import "./magusfile"; export final A = magusfile\A"#,
    "one another"
)]
#[case(r#"builtin({"token-state": "off"})"#, "the nearest is `builtins`")]
#[case(r#"profile("strikt")"#, "the nearest is `strict`")]
#[case(r#"shell({name: "a", decision: "deny"})"#, "has no `program`")]
#[case(r#"shell({name: "a", decision: "deny", program: "b", arg: ["c"]})"#, "nearest is `args`")]
#[case(r#"shell({name: "a", decision: "deny", program: "b", args: ["{c}"]})"#, "each of `args`")]
#[case(r#"profile("light""#, "never closed")]
fn a_wrong_entry_is_reported_and_the_rest_apply(#[case] call: &str, #[case] message: &str) {
    let policy = Policy::from_magusfile("/ws", &format!("{ADVISE}\nmagus\\guard.{call};"));
    let errors = shown(&policy.errors(&RULES));
    assert!(errors.starts_with("/ws/magusfile.buzz:2: ") && errors.contains(message), "{errors}");
    assert_eq!(RULES.map(|rule| policy.setting(&rule).in_force()), [Deny, Advise, Advise, Off]);
    assert!(policy.shell_rules().is_empty());
}

#[rstest]
#[case::plain(&[], &[], Off)]
#[case::committed(&[("magusfile.buzz", OFF)], &[("magusfile.buzz", OFF)], Off)]
#[case::edited(&[("magusfile.buzz", OFF)], &[("magusfile.buzz", ADVISE)], Advise)]
#[case::tightened(&[("magusfile.buzz", ADVISE)], &[("magusfile.buzz", OFF)], Advise)]
#[case::new(&[("magusfile.buzz", OFF)], &[], Deny)]
#[case::deleted(&[], &[("magusfile.buzz", OFF)], Deny)]
#[case::new_root(&[("app/magus.yaml", ""), ("app/magusfile.buzz", OFF)], &[("magusfile.buzz", "")], Deny)]
#[case::opted_in(&[("magus-guard.buzz", ADVISE)], &[], Advise)]
#[case::opted_out(&[], &[("magus-guard.buzz", ADVISE)], Advise)]
fn the_stricter_side_wins(
    #[case] working: Files<'_>,
    #[case] committed: Files<'_>,
    #[case] setting: Setting,
) {
    let policy = Policy::new(side(working), side(committed));
    assert_eq!(policy.setting(&STYLE).in_force(), setting);
    assert!(policy.workspace_root().is_none_or(|root| root == "/ws"));
}

#[rstest]
#[case(&[("magusfile.buzz", ADVISE), ("app/magusfile.buzz", OFF)], Some("/ws"))]
#[case(&[("magusfile.buzz", OFF), ("app/magusfile.buzz", ADVISE), ("app/magus.yaml", "")], Some("/ws/app"))]
#[case(&[("magusfiles/b.buzz", ADVISE), ("magusfiles/a.buzz", OFF), ("magusfiles/c.md", OFF)], Some("/ws"))]
#[case(&[("magusfile.buzz", OFF), ("magus-guard.buzz", ADVISE)], Some("/ws"))]
#[case(&[("app/magusfile.buzz", OFF), ("magus-guard.buzz", ADVISE)], Some("/ws/app"))]
#[case(&[("magus-guard.buzz", ADVISE), ("app/magus-guard.buzz", OFF)], None)]
fn the_policy_is_the_roots(#[case] files: Files<'_>, #[case] root: Option<&str>) {
    let policy = Policy::of(side(files));
    assert_eq!(policy.workspace_root(), root.map(AsRef::as_ref));
    assert_eq!(policy.setting(&STYLE).in_force(), Advise);
}

#[rstest]
#[case(r#"profile("off")"#, Level::Off, Off)]
#[case(r#"profile("standard")"#, Level::Standard, Advise)]
#[case(r#"profile("strict")"#, Level::Strict, Deny)]
#[case(r#"builtins({"spawn-names-model": "deny"}); magus\guard.profile("off")"#, Level::Off, Deny)]
fn the_level_moves_one_rule(#[case] call: &str, #[case] level: Level, #[case] setting: Setting) {
    let policy = Policy::from_magusfile("/ws", &format!(r"magus\guard.{call};"));
    assert_eq!(policy.level(), level);
    assert_eq!(RULES.map(|rule| policy.setting(&rule).in_force()), [Deny, Deny, Advise, setting]);
}

#[rstest]
#[case(r#"Tier, default: Tier.small, hosts: {"codex": pick}"#, true)]
#[case("Tier, default: Tier.small, hosts: {CODEX: pick}", true)]
#[case(r#"Tier, Tier.small, {"claude-code": fun (t: Tier) > str => "a", "other": pick}"#, false)]
#[case("Tier, hosts: {CODEX: pick, CLAUDE: pick}", false)]
#[case("Tier, hosts: computed()", false)]
#[case("null", false)]
fn model_tiers_cover_the_hosts_that_they_name(#[case] arguments: &str, #[case] left_out: bool) {
    let text = format!(
        r#"final CLAUDE = magus\harness.provider(claude); final CODEX = magus\harness.provider("codex");
        magus\job.modelTiers({arguments});"#
    );
    assert_eq!(Policy::from_magusfile("/ws", &text).tiers_leave_out(Host::ClaudeCode), left_out);
}

#[test]
fn loosenings_wait_and_are_listed() {
    let committed = side(&[("magusfile.buzz", &format!("{PSQL}\n{ADVISE}"))]);
    let working = side(&[("magusfile.buzz", &format!("{OFF}{}", PSQL.replace("deny", "advise")))]);
    let policy = Policy::new(working, committed);
    assert_eq!(
        shown(&policy.loosenings(&RULES)),
        "raw-tool goes from advise to off once committed\n\
         workspace:db goes from deny to advise once committed",
    );
    assert_eq!(policy.setting(&STYLE).origin.to_string(), "/ws/magusfile.buzz:3 at HEAD");
    let [rule] = policy.shell_rules()[..] else { panic!("one rule") };
    assert_eq!((rule.decision, &*rule.program, &*rule.args), (Deny, "psql", &["live".into()][..]));
}

#[rstest]
#[case(10, 10)]
#[case(45, 30)]
fn a_ceiling_rises_only_once_committed(#[case] written: u32, #[case] effective: u32) {
    let text = format!(
        r#"magus\guard.builtins({{"raw-tool": {{"decision": "deny", "ceiling_minutes": {written}}}}});"#
    );
    let minutes = |policy: Policy| policy.parameter("raw-tool", "ceiling_minutes", 30);
    assert_eq!(minutes(Policy::new(side(&[("magusfile.buzz", &text)]), side(&[]))), effective);
    assert_eq!(minutes(Policy::from_magusfile("/ws", &text)), written);
}

#[rstest]
fn a_call_with_no_backslash_is_reported(#[values("", ".", "/", "::")] separator: &str) {
    let policy = Policy::from_magusfile("/ws", &OFF.replace('\\', separator));
    assert!(shown(&policy.errors(&RULES)).contains(r"starts with `magus\guard.`"));
}

#[test]
fn what_needs_the_build_tool_is_listed() {
    let text = "magus\\guard.builtins({\"graph-stale\": \"off\"});\nmagus\\guard.write(check);";
    assert_eq!(
        shown(&Policy::from_magusfile("/ws", text).unenforced(&RULES)),
        "/ws/magusfile.buzz:1: `graph-stale` is a rule of the build tool that this guard lacks\n\
         /ws/magusfile.buzz:2: `guard.write` takes a function, which only the build tool runs",
    );
}

#[test]
fn a_policy_that_multiplies_itself_is_cut_short() {
    let entries = r#""raw-tool": "deny","#.repeat(10_000);
    let text = format!("final A = {{{entries}}};{}", r"magus\guard.builtins(A);".repeat(10_000));
    let errors = shown(&Policy::from_magusfile("/ws", &text).errors(&RULES));
    assert!(errors.contains("expands to more than 16 MiB"), "{errors}");
}
