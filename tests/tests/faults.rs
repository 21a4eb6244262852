//! Hostile input and a damaged machine, through the real binary. No deny may become a pass.
#![cfg(test)]
#![cfg(unix)]

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt as _;

use magus_tests::{Outcome, Sandbox, run};
use rstest::rstest;
use serde_json::json;

const HARM: &str = "git reset --hard";

/// Runs the hook from a shell, after `setup` and with at most 1 GiB of memory.
fn hook(sandbox: &Sandbox, setup: &str, input: impl AsRef<[u8]>) -> Outcome {
    let script = format!("ulimit -v 1048576; {setup}\nexec magus guard");
    run(sandbox.command("sh").args(["-c", &script]), input)
}

#[rstest]
#[case::substitutions("$(".repeat(5000) + &")".repeat(5000), "over-limit")]
#[case::groups("{ ".repeat(20_000), "over-limit")]
#[case::defaults("echo ".to_owned() + &"${a:-".repeat(20_000), "over-limit")]
#[case::wrappers("sudo ".repeat(50_000) + "ls", "over-limit")]
#[case::evals("eval ".repeat(50_000) + "ls", "over-limit")]
#[case::braces("echo ".to_owned() + &"{a,b}".repeat(60), "over-limit")]
#[case::doubling("a=x; ".to_owned() + &"a=$a$a; ".repeat(60) + "echo $a", "over-limit")]
#[case::long_line("echo ".to_owned() + &"x".repeat(1 << 20), "over-limit")]
#[case::long_list("true && ".repeat(20_000) + "true", "whole-tree")]
#[case::negations("! ".repeat(50_000) + "true", "whole-tree")]
#[case::fork_bomb(":(){ :|:& };:".into(), "whole-tree")]
#[case::self_including("sh self.sh".into(), "whole-tree")]
#[case::link_loop("cat loop/a; cd loop; cd ..; rm loop/*".into(), "whole-tree")]
#[case::fifo("sh fifo; ./fifo; . ./fifo; node fifo; magus buzz fifo".into(), "whole-tree")]
fn harm_after_hostile_text_is_denied(#[case] text: String, #[case] rule: &str) {
    let sandbox = Sandbox::workspace(r#"import "./magusfile" as again;"#);
    sandbox.sh("mkfifo fifo; ln -s loop loop; echo '. ./self.sh; sh self.sh' > self.sh");
    let outcome = hook(&sandbox, "", format!("{text}\n{HARM}"));
    assert!(
        outcome.status == 2 && outcome.stdout.starts_with(&format!("deny [{rule}]")),
        "{outcome:?}"
    );
}

#[test]
fn an_oversized_event_is_denied_in_its_dialect() {
    let sandbox = Sandbox::plain();
    let event = sandbox.event("Write", &json!({"file_path": "a", "content": "x".repeat(17 << 20)}));
    let outcome = hook(&sandbox, "", event.to_string());
    assert_eq!((outcome.status, outcome.stderr.as_str()), (0, ""));
    let reason = &outcome.json()["hookSpecificOutput"]["permissionDecisionReason"];
    assert!(reason.as_str().unwrap().contains("16 MiB"), "{reason}");
}

#[rstest]
#[case::state_is_a_file("mkdir -p ~/.local && touch ~/.local/state")]
#[case::state_is_unwritable("export XDG_STATE_HOME=/proc/magus")]
#[case::disk_is_full("trap '' XFSZ; ulimit -f 0")]
#[case::no_home("unset HOME")]
#[case::directory_is_deleted("mkdir gone && cd gone && rmdir ../gone")]
#[case::head_is_damaged("echo nonsense > .git/HEAD")]
#[case::objects_are_gone("rm -rf .git/objects; echo nonsense > .git/index")]
#[case::git_file_dangles("mv .git ../kept; echo 'gitdir: /no/where' > .git")]
#[case::directory_is_not_utf8("d=$(printf 'caf\\351'); mkdir $d && cd $d")]
fn a_damaged_machine_loosens_nothing(#[case] damage: &str) {
    let sandbox = Sandbox::workspace("");
    sandbox.write("magusfile.buzz", r#"magus\guard.builtins({"whole-tree": "off"});"#);
    let outcome = hook(&sandbox, damage, format!("python3 -c 1; {HARM}"));
    assert_eq!(outcome.status, 2, "{outcome:?}");
    for rule in ["whole-tree", "interpreter-script"] {
        assert!(outcome.stdout.contains(&format!("deny [{rule}]")), "{outcome:?}");
    }
}

#[test]
fn text_that_is_not_unicode_is_judged() {
    let sandbox = Sandbox::plain();
    let line = [b"cat caf\xe9; ", HARM.as_bytes()].concat();
    assert_eq!(
        run(sandbox.command("magus").arg("guard").arg(OsStr::from_bytes(&line)), "").status,
        2
    );
    let event = sandbox.event("Bash", &json!({"command": format!("echo LONE; {HARM}")}));
    let outcome = hook(&sandbox, "", event.to_string().replace("LONE", r"\ud800"));
    assert!(outcome.stdout.contains("deny [whole-tree]"), "{outcome:?}");
}

#[test]
fn hooks_at_once_each_deny_and_each_keep_their_record() {
    let sandbox = Sandbox::plain();
    let event = sandbox.event("Bash", &json!({"command": HARM}));
    let verdicts: Vec<_> = std::thread::scope(|scope| {
        let hooks: Vec<_> = (0..64).map(|_| scope.spawn(|| sandbox.verdict(&event))).collect();
        hooks.into_iter().map(|hook| hook.join().unwrap()).collect()
    });
    for verdict in verdicts {
        let recalled = sandbox.magus(&["query", "output", verdict["ref"].as_str().unwrap()]);
        assert!(recalled.stdout.contains("whole-tree"), "{recalled:?}");
    }
}
