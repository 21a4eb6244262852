//! The trail, through its public API and its files.
#![cfg(test)]

use std::fs;
use std::thread;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use camino::{Utf8Path, Utf8PathBuf};
use magus_request::{Action, Caller, Host, Request, Stage};
use magus_trail::{ALLOWANCE_LIFETIME, Entry, Error, Reference, Trail};
use magus_verdict::Decision::{self, Advise, Deny, Pass};
use magus_verdict::{Finding, Instead, Ruling, Verdict};
use rstest::{fixture, rstest};
use tempfile::TempDir;

struct State {
    trail: Trail,
    dir: Utf8PathBuf,
    _scratch: TempDir,
}

#[fixture]
fn state() -> State {
    let scratch = TempDir::new().unwrap();
    let root = Utf8Path::from_path(scratch.path()).unwrap();
    State { trail: Trail::new(root), dir: root.join("guard"), _scratch: scratch }
}

impl State {
    fn record(&self, request: &Request, decision: Decision) -> Option<Reference> {
        let mut verdict = Verdict::new(vec![ruling(decision)]);
        self.trail.record(request, &mut verdict, now(), |caller, dir| {
            caller.session.as_deref() == Some("orchestrator") && dir == "/repo"
        });
        verdict.reference.map(|it| it.parse().unwrap())
    }

    fn allow(&self, request: &Request) -> Reference {
        let reference = self.record(request, Deny).unwrap();
        self.trail.allow(reference, now()).unwrap();
        reference
    }

    fn passes(&self, request: &Request, at: SystemTime) -> bool {
        let mut verdict = Verdict::new(vec![ruling(Deny)]);
        self.trail.take_allowance(request, &mut verdict, at);
        verdict.decision() == Pass
    }

    fn entries(&self) -> Vec<Entry> {
        self.trail.entries().unwrap().collect()
    }

    fn append(&self, name: &str, text: &str) {
        magus_files::append_private(&self.dir.join(name), text.as_bytes()).unwrap();
    }
}

fn now() -> SystemTime {
    UNIX_EPOCH + Duration::from_hours(500_000)
}

fn caller(session: &str, agent: Option<&str>) -> Caller {
    Caller::new(Some(Host::Codex), Some(session.into()), agent.map(Into::into))
}

fn call(session: &str) -> Request {
    Request { caller: caller(session, None), ..Request::new("/repo", Action::shell("rm hunter2")) }
}

fn ruling(decision: Decision) -> Ruling {
    let finding = Finding::new("saw hunter2", Instead::run(["ls", "hunter2"])).once_per("hunter2");
    Ruling::new("rule", decision, finding.by("rm").at("/repo/file"))
}

fn in_parallel<T: Send>(work: impl Fn() -> T + Sync) -> Vec<T> {
    thread::scope(|scope| {
        let hooks: Vec<_> = (0..64).map(|_| scope.spawn(&work)).collect();
        hooks.into_iter().map(|hook| hook.join().unwrap()).collect()
    })
}

#[rstest]
fn the_log_has_its_released_form(state: State) {
    state.record(&call("s"), Pass);
    let advice = state.record(&call("s"), Advise).unwrap();
    let expected = format!(
        r#"{{"schema_version":1,"time":1800000000,"decision":"pass","host":"codex","session":"s"}}
{{"schema_version":1,"time":1800000000,"decision":"advise","ref":"{advice}","host":"codex","session":"s","findings":[{{"rule":"rule","decision":"advise","program":"rm","path":"/repo/file"}}]}}
"#
    );
    assert_eq!(fs::read_to_string(state.dir.join("log.jsonl")).unwrap(), expected);
    assert_eq!(state.trail.last_calls().unwrap(), [(Host::Codex, now())].into());
}

#[rstest]
#[case::torn("{\"schema_version\":1,\"time\":18,\"session\":\"a", 1)]
#[case::noise("\0\0\n\r\nnot json\n", 1)]
#[case::unknown_keys("{\"schema_version\":2,\"time\":1,\"decision\":\"pass\",\"new\":[]}\r\n", 2)]
fn what_came_before_never_hides_an_entry(state: State, #[case] text: &str, #[case] count: usize) {
    state.append("log.jsonl", text);
    let reference = state.record(&call("s"), Deny).unwrap();
    assert_eq!(state.trail.find(reference).unwrap().decision, Deny);
    assert_eq!(state.entries().len(), count);
}

#[rstest]
fn parallel_hooks_lose_nothing_to_a_rotation(state: State) {
    state.append("log.1.jsonl", "oldest\n");
    state.append("log.jsonl", &format!("{}\n", " ".repeat((4 << 20) - 2_000)));
    let mut recorded = in_parallel(|| state.record(&call("s"), Deny));
    let entries = state.entries();
    recorded.retain(|reference| entries.iter().any(|entry| entry.reference == *reference));
    assert_eq!((recorded.len(), entries.len()), (64, 64));
    assert!(fs::metadata(state.dir.join("log.1.jsonl")).unwrap().len() >= 4 << 20);
}

#[rstest]
fn no_file_holds_the_line(state: State) {
    state.record(&call("s"), Advise);
    state.allow(&call("s"));
    let dirs = ["", "said", "allowed"].map(|name| fs::read_dir(state.dir.join(name)).unwrap());
    let files = dirs.into_iter().flatten().filter_map(|file| fs::read(file.unwrap().path()).ok());
    let leaks: Vec<_> = files.map(|file| magus_files::text(file).contains("hunter2")).collect();
    assert_eq!(leaks, [false; 4]);
}

#[rstest]
fn one_call_cannot_flood_the_log(state: State) {
    state.record(&call(&"é".repeat(1 << 20)), Deny);
    assert!(fs::metadata(state.dir.join("log.jsonl")).unwrap().len() < 2_000);
}

#[rstest]
#[case(Stage::Before, Advise, Some(Advise), true)]
#[case(Stage::Before, Deny, Some(Deny), false)]
#[case(Stage::BeforeWithoutAdvice, Advise, Some(Pass), false)]
#[case(Stage::After, Advise, Some(Advise), true)]
#[case(Stage::After, Deny, None, false)]
#[case(Stage::Preview, Advise, None, false)]
fn only_what_the_caller_hears_is_recorded(
    state: State,
    #[case] stage: Stage,
    #[case] decision: Decision,
    #[case] logged: Option<Decision>,
    #[case] said: bool,
) {
    state.record(&Request { stage, ..call("s") }, decision);
    assert_eq!(state.entries().first().map(|entry| entry.decision), logged);
    assert_eq!(state.trail.already_said(&caller("s", None), &ruling(Advise)), said);
}

#[rstest]
#[case::other_session(caller("t", None), ruling(Advise))]
#[case::subagent(caller("s", Some("a")), ruling(Advise))]
#[case::no_session(Caller::default(), ruling(Advise))]
#[case::deny(caller("s", None), ruling(Deny))]
#[case::other_rule(caller("s", None), Ruling { rule: "other".into(), ..ruling(Advise) })]
#[case::other_topic(
    caller("s", None),
    Ruling::new("rule", Advise, ruling(Advise).finding.once_per("other")),
)]
fn a_mark_silences_nothing_else(state: State, #[case] caller: Caller, #[case] ruling: Ruling) {
    state.record(&call("s"), Advise);
    state.record(&Request { caller: Caller::default(), ..call("s") }, Advise);
    assert!(!state.trail.already_said(&caller, &ruling));
}

#[rstest]
fn the_oldest_marks_go_unless_their_session_orchestrates(state: State) {
    state.record(&call("old"), Advise);
    state.record(&call("orchestrator"), Advise);
    for file in fs::read_dir(state.dir.join("said")).unwrap() {
        let file = fs::File::options().append(true).open(file.unwrap().path()).unwrap();
        file.set_modified(UNIX_EPOCH).unwrap();
    }
    for session in 0..500 {
        state.record(&call(&session.to_string()), Advise);
    }
    let said = |session| state.trail.already_said(&caller(session, None), &ruling(Advise));
    assert_eq!(["old", "orchestrator", "0", "499"].map(said), [false, true, true, true]);
}

#[rstest]
fn an_allowance_lets_one_of_many_parallel_calls_through(state: State) {
    state.allow(&call("s"));
    let passed = in_parallel(|| state.passes(&call("s"), now()));
    assert_eq!(passed.into_iter().filter(|&passed| passed).count(), 1);
}

#[rstest]
#[case::session(call("t"), false)]
#[case::agent(Request { caller: caller("s", Some("a")), ..call("s") }, false)]
#[case::dir(Request { dir: "/repo/sub".into(), ..call("s") }, false)]
#[case::input(Request { action: Action::shell("rm hunter3"), ..call("s") }, false)]
#[case::after(Request { stage: Stage::After, ..call("s") }, false)]
#[case::preview(Request { stage: Stage::Preview, ..call("s") }, true)]
fn only_the_same_call_uses_an_allowance(
    state: State,
    #[case] other: Request,
    #[case] passes: bool,
) {
    state.allow(&call("s"));
    assert_eq!(state.passes(&other, now()), passes);
    assert!(state.passes(&call("s"), now()));
}

#[rstest]
fn an_allowance_lapses(state: State) {
    state.allow(&call("s"));
    assert!(!state.passes(&call("s"), now() + ALLOWANCE_LIFETIME));
    assert_eq!(fs::read_dir(state.dir.join("allowed")).unwrap().count(), 0);
}

#[rstest]
fn an_allowed_call_is_logged_with_its_deny(state: State) {
    let deny = state.allow(&call("s"));
    let mut verdict = Verdict::new(vec![ruling(Deny)]);
    state.trail.take_allowance(&call("s"), &mut verdict, now());
    state.trail.record(&call("s"), &mut verdict, now(), |_, _| false);
    assert_eq!(state.entries()[1].allowed, Some(deny));
}

#[rstest]
fn only_a_logged_deny_can_be_allowed(state: State) {
    let advice = state.record(&call("s"), Advise).unwrap();
    assert!(matches!(state.trail.allow(advice, now()), Err(Error::NotDenied(_))));
    let unknown = "grd0000000000000000".parse().unwrap();
    assert!(matches!(state.trail.allow(unknown, now()), Err(Error::NotFound(_))));
}

#[rstest]
fn hooks_that_race_to_make_the_key_agree_on_it(state: State) {
    for deny in in_parallel(|| state.record(&call("s"), Deny)) {
        state.trail.allow(deny.unwrap(), now()).unwrap();
        assert!(state.passes(&call("s"), now()));
    }
}

#[rstest]
fn a_key_that_was_cut_short_mends_itself(state: State) {
    state.append("key", "short");
    state.allow(&call("s"));
    assert!(state.passes(&call("s"), now()));
}

#[rstest]
fn a_trail_that_cannot_be_written_changes_no_verdict(state: State) {
    fs::write(&state.dir, "a file where the directory belongs").unwrap();
    assert_eq!(state.record(&call("s"), Deny), None);
    assert_eq!(state.record(&call("s"), Advise), None);
    assert!(!state.passes(&call("s"), now()));
    assert!(matches!(state.trail.last_calls(), Err(Error::Io { .. })));
}
