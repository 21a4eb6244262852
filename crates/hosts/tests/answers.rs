//! Each dialect's answers, key for key.
#![cfg(test)]

use magus_hosts::{Dialect, decode, is_deny, sample_event};
use magus_request::{Action, Host};
use magus_verdict::{Decision, Finding, Instead, Ruling, Verdict};
use rstest::rstest;
use serde_json::{Value, json};

const DENY: &str = "deny [r]: \"x\".\n  instead: y";
const ADVISE: &str = "advise [r]: \"x\".\n  instead: y";

fn verdict(decision: Decision, seen: &str) -> Verdict {
    Verdict::new(vec![Ruling::new("r", decision, Finding::new(seen, Instead::say("y")))])
}

fn claude_deny() -> Value {
    json!({"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": DENY})
}

fn nested_advice(event: &str) -> Value {
    json!({"hookEventName": event, "additionalContext": ADVISE})
}

/// Null stands for no output.
#[rstest]
#[case(Dialect::Claude, json!({"hookSpecificOutput": claude_deny()}), json!({"hookSpecificOutput": nested_advice("PreToolUse")}), "")]
#[case(Dialect::Cursor, json!({"permission": "deny", "user_message": DENY, "agent_message": DENY}), json!({"additional_context": ADVISE}), "{}")]
#[case(Dialect::OpenCode, json!({"decision": "deny", "reason": DENY}), json!({"decision": "advise", "context": ADVISE}), "")]
#[case(Dialect::GeminiBefore, json!({"decision": "deny", "reason": DENY}), json!(null), "")]
#[case(Dialect::GeminiAfter, json!(null), json!({"hookSpecificOutput": nested_advice("AfterTool")}), "")]
#[case(Dialect::Copilot, json!({"permissionDecision": "deny", "permissionDecisionReason": DENY}), json!({"additionalContext": ADVISE}), "")]
#[case(
    Dialect::CopilotAsClaude,
    json!({"permissionDecision": "deny", "permissionDecisionReason": DENY, "hookSpecificOutput": claude_deny()}),
    json!({"additionalContext": ADVISE, "hookSpecificOutput": nested_advice("PreToolUse")}),
    ""
)]
#[case(Dialect::Silent, json!(null), json!(null), "")]
#[case(Dialect::CursorSilent, json!({}), json!({}), "{}")]
fn an_answer_holds_only_its_own_keys(
    #[case] dialect: Dialect,
    #[case] deny: Value,
    #[case] advice: Value,
    #[case] pass: &str,
) {
    for (decision, expected) in [(Decision::Deny, deny), (Decision::Advise, advice)] {
        let expected = if expected.is_null() { String::new() } else { expected.to_string() };
        assert_eq!(dialect.answer(&verdict(decision, "\"x\"")), expected);
    }
    assert_eq!(dialect.answer(&Verdict::default()), pass);
}

#[test]
fn long_advice_is_cut_to_what_hosts_accept() {
    let answer = Dialect::Copilot.answer(&verdict(Decision::Advise, &"é".repeat(20_000)));
    assert!(answer.len() < 10_000 && answer.ends_with("é…\"}"));
}

#[test]
fn a_sample_event_is_its_hosts_and_only_a_deny_reads_as_one() {
    for host in Host::ALL {
        let event = decode(sample_event(host, "/w".into(), "a \"b\"").as_bytes(), None).unwrap();
        assert_eq!(event.caller.host, Some(host));
        assert_eq!((event.action, event.dir), (Action::shell("a \"b\""), Some("/w".into())));
        for decision in [Decision::Pass, Decision::Advise, Decision::Deny] {
            let answer = event.dialect.answer(&verdict(decision, "x"));
            assert_eq!(is_deny(host, &answer), decision == Decision::Deny, "{host}: {answer}");
        }
    }
}
