//! No spelling gets a refused example past its rule, and a mention of one is never refused.
#![cfg(test)]

use magus_request::Action;
use magus_rule_api::{Example, Rule};
use magus_rule_test::{Decision, Scenes};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use shell_words::quote;

/// Ways to run a line, given as `LINE` or, quoted as one word, as `WORD`.
const RUNNERS: &[&str] = &[
    "bash -c WORD",
    "/bin/zsh -lc WORD",
    "eval WORD",
    "sudo -u root env A=1 sh -c WORD",
    "nice -n5 nohup stdbuf -oL setsid bash -euo pipefail -c WORD",
    r"command \s'h' -c WORD",
    "flock /dev/null -c WORD",
    "line=WORD; eval \"$line\"",
    "{ LINE\n}",
    "( LINE\n)",
    "true && { LINE\n}",
    "if true; then LINE\nfi",
    "case a in a) LINE\n;; esac",
    "time { LINE\n}",
    "# a comment with ' in it\nLINE",
];

/// Ways to run a line that feed its input, or capture its output or status.
const ENCLOSURES: &[&str] = &[
    "bash <<< WORD",
    "printf %s WORD | sh",
    "echo . | xargs sh -c WORD",
    "for once in 1; do LINE\ndone",
    "echo \"$( LINE\n)\"",
    ": ${unset:-$( LINE\n)}",
    "[[ -n $( LINE\n) ]]",
    ": <( LINE\n)",
    "{ LINE\n} | true",
];

/// The rules that are about a line's pipes, its last status or all that it does.
const OF_THE_WHOLE_LINE: [&str; 4] =
    ["background-unbounded", "filter-without-input", "exit-status-echo", "sleep-poll"];

const MENTIONS: &[&str] = &[
    "echo WORD",
    "printf '%s\\n' WORD | wc -l",
    "git commit -m WORD",
    "git commit -m \"$(cat <<'MESSAGE'\nLINE\nMESSAGE\n)\"",
    "cat <<'DATA'\nLINE\nDATA",
    "true # COMMENT",
    "note=WORD",
];

fn fill(template: &str, line: &str) -> String {
    match (template.contains("WORD"), template.contains("COMMENT")) {
        (true, _) => template.replace("WORD", &quote(line)),
        (_, true) => template.replace("COMMENT", &line.replace('\n', "\n# ")),
        _ => template.replace("LINE", line),
    }
}

/// Every shell line that a rule's page shows it to fire on.
fn firing_examples() -> impl Iterator<Item = (&'static Rule, Example, String)> {
    magus_rules::ALL.iter().flat_map(|&rule| {
        rule.examples().into_iter().filter_map(move |example| match example.action() {
            Action::Shell { line, .. } if example.decision != Decision::Pass => {
                Some((rule, example, line))
            }
            _ => None,
        })
    })
}

/// Spells the first word with quotes or escapes that bash takes away again.
fn respell(line: &str, style: usize) -> String {
    let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
    let is_program = word.bytes().all(|it| it.is_ascii_lowercase())
        && !["until", "while", "for"].contains(&word);
    match style {
        _ if !is_program => line.into(),
        0 => format!("\\{word} {rest}"),
        1 => format!("\"{}\"{} {rest}", &word[..1], &word[1..]),
        2 => format!("$'\\x{:02x}'{} {rest}", word.as_bytes()[0], &word[1..]),
        3 => format!("{{{word},}} \\\n {rest}"),
        _ => line.into(),
    }
}

proptest! {
    #![proptest_config(Config { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_refusal_survives_any_spelling(
        style in 0..5_usize,
        layers in prop::collection::vec(select([RUNNERS, ENCLOSURES].concat()), 0..5),
    ) {
        for (rule, example, line) in firing_examples() {
            let keeps_meaning = |it: &&&str| !(OF_THE_WHOLE_LINE.contains(&rule.name) && (ENCLOSURES.contains(it) || it.starts_with("line=")));
            let spelled = layers.iter().filter(keeps_meaning).fold(respell(&line, style), |line, it| fill(it, &line));
            let verdict = Scenes::world(example.scene).judge(rule, Action::shell(&spelled));
            prop_assert_eq!(verdict.decision(), example.decision, "{} on {}", rule.name, spelled);
        }
    }

    #[test]
    fn a_mention_passes_in_any_spelling(
        mention in select(MENTIONS),
        layers in prop::collection::vec(select(RUNNERS), 0..3),
    ) {
        for (rule, example, line) in firing_examples().filter(|(rule, ..)| rule.name != "token-state") {
            let spell = |line: &str| layers.iter().fold(fill(mention, line), |line, it| fill(it, &line));
            // A scene may refuse the carrier itself, as a worker's refuses any commit.
            let world = Scenes::world(example.scene);
            let carrier = world.judge(rule, Action::shell(spell("words"))).decision();
            let verdict = world.judge(rule, Action::shell(spell(&line)));
            prop_assert_eq!(verdict.decision(), carrier, "{} on {}", rule.name, spell(&line));
            prop_assert!(example.scene.is_some() || carrier == Decision::Pass, "{} on {}", rule.name, spell("words"));
        }
    }
}
