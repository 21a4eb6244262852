//! Who a caller is, after the calls that the guard let through.
#![cfg(test)]

use std::cell::Cell;
use std::time::{Duration, SystemTime};

use magus_lease::{Effect, Identity, Row, Standing, Store};
use magus_request::{Caller, Host, Thread};
use rstest::{fixture, rstest};
use tempfile::TempDir;

struct World {
    store: Store,
    now: Cell<SystemTime>,
    _state: TempDir,
}

/// `lexer` was declared a second ago.
#[fixture]
fn world() -> World {
    let state = TempDir::new().unwrap();
    let store = Store::new(state.path().try_into().unwrap(), &Identity::new(None, "/w".into()));
    let world = World { store, now: SystemTime::now().into(), _state: state };
    world.fork("lexer");
    world.pass(1);
    world
}

fn caller(agent: Option<&str>) -> Caller {
    Caller::new(Some(Host::ClaudeCode), Some("s1".into()), agent.map(Into::into))
}

fn take(id: &str) -> Effect {
    Effect::Take { id: id.into(), checkout: Some("/w".into()) }
}

impl World {
    fn pass(&self, seconds: u64) {
        self.now.set(self.now.get() + Duration::from_secs(seconds));
    }

    fn fork(&self, id: &str) {
        self.store.fork(&Row::new(id), self.now.get()).unwrap();
    }

    fn exec(&self, id: &str, root: &str) {
        self.store.exec(id, root.into(), self.now.get()).unwrap();
    }

    fn fail(&self, id: &str) {
        self.store.fail(id, self.now.get()).unwrap();
    }

    /// One hook call: the standing that it is judged under, and then its effects.
    fn call(&self, caller: &Caller, effects: &[Effect]) -> Standing {
        let standing = self.store.standing(caller, None, None, self.now.get()).unwrap();
        self.store.commit(caller, &[standing.upkeep(), effects].concat(), self.now.get()).unwrap();
        standing
    }

    fn lease(&self, agent: Option<&str>) -> Option<String> {
        self.call(&caller(agent), &[]).lease().map(Into::into)
    }

    fn handed_out(&self) -> Vec<String> {
        self.call(&caller(None), &[]).handed_out().iter().map(|it| it.row.id.clone()).collect()
    }
}

#[rstest]
#[case("/w", Some("lexer"))]
#[case("/other", None)]
fn a_take_binds_once_the_row_runs_in_that_checkout(
    world: World,
    #[case] root: &str,
    #[case] lease: Option<&str>,
) {
    world.call(&caller(Some("a1")), &[take("lexer")]);
    assert_eq!(world.lease(Some("a1")), None);
    world.exec("lexer", root);
    assert_eq!(world.lease(Some("a1")).as_deref(), lease);
    assert_eq!((world.lease(Some("a2")), world.lease(None)), (None, None));
}

#[rstest]
fn a_take_in_an_unknown_checkout_binds_only_to_a_row_that_was_free(world: World) {
    let take = [Effect::Take { id: "lexer".into(), checkout: None }];
    world.call(&caller(Some("a1")), &take);
    world.exec("lexer", "/new");
    world.call(&caller(Some("a2")), &take);
    assert_eq!(
        (world.lease(Some("a1")).as_deref(), world.lease(Some("a2"))),
        (Some("lexer"), None)
    );
}

#[rstest]
fn a_declined_take_does_not_bind_the_spawner_of_the_rows_worker(world: World) {
    world.call(&caller(None), &[take("lexer")]);
    world.call(&caller(None), &[Effect::Spawn { id: "lexer".into(), role: "work".into() }]);
    world.exec("lexer", "/w");
    assert_eq!(world.lease(None), None);
}

#[rstest]
fn rows_that_another_program_wrote_are_indexed_once(world: World) {
    let row = serde_json::json!({"id": "big", "criteria": "x".repeat(5000)});
    magus_files::append_private(&world.store.path(), row.to_string().as_bytes()).unwrap();
    assert!(matches!(world.call(&caller(None), &[]).upkeep(), [Effect::Reindex(_)]));
    let standing = world.call(&caller(None), &[]);
    assert!(standing.upkeep().is_empty() && standing.rows().get("big").is_some());
}

#[rstest]
fn a_binding_is_the_file_that_the_build_tool_reads(world: World) {
    world.call(&caller(None), &[Effect::Bind { id: "lexer".into(), agent: "a1".into() }]);
    let path = world.store.path().with_file_name("agents").join("e8be32295b2b001e0d1a81ab");
    assert_eq!(std::fs::read_to_string(path).unwrap(), "lexer\n");
}

#[rstest]
fn ending_a_row_frees_no_subagent_but_forking_it_again_does(world: World) {
    world.call(&caller(Some("a1")), &[take("lexer")]);
    world.exec("lexer", "/w");
    world.fail("lexer");
    assert!(world.call(&caller(Some("a1")), &[]).ended().is_some());
    world.fork("lexer");
    assert_eq!(world.lease(Some("a1")), None);
}

#[rstest]
fn a_main_thread_takes_its_row_back_for_good(world: World) {
    world.call(&caller(None), &[Effect::HandOut("lexer".into())]);
    assert_eq!(world.handed_out(), ["lexer"]);
    world.call(&caller(None), &[take("lexer")]);
    world.exec("lexer", "/w");
    assert_eq!((world.lease(None).as_deref(), world.lease(Some("a1"))), (Some("lexer"), None));
    world.call(&caller(None), &[Effect::Release("lexer".into())]);
    assert_eq!((world.lease(None), world.handed_out()), (None, vec![]));
}

#[rstest]
fn a_take_that_never_runs_leaves_the_row_handed_out(world: World) {
    world.call(&caller(None), &[Effect::HandOut("lexer".into())]);
    world.call(&caller(None), &[take("lexer")]);
    assert_eq!(world.handed_out(), ["lexer"]);
    world.exec("lexer", "/a-workers");
    assert_eq!(world.handed_out(), ["lexer"]);
}

#[rstest]
fn one_line_may_take_a_row_and_give_it_back(world: World) {
    world.call(&caller(None), &[Effect::HandOut("lexer".into())]);
    world.call(&caller(None), &[take("lexer"), Effect::Release("lexer".into())]);
    assert!(world.handed_out().is_empty());
}

#[rstest]
#[case(0, &["docs"])]
#[case(600, &["docs"])]
#[case(601, &[])]
fn a_fork_is_handed_out_once_the_store_shows_it(
    world: World,
    #[case] delay: u64,
    #[case] ids: &[&str],
) {
    world.call(&caller(None), &[Effect::Fork("docs".into()), Effect::Fork("lexer".into())]);
    assert!(world.handed_out().is_empty());
    world.pass(delay);
    world.fork("docs");
    world.pass(3600);
    assert_eq!(world.handed_out(), ids);
}

#[rstest]
fn a_row_forked_again_by_another_is_not_handed_out(world: World) {
    world.call(&caller(None), &[Effect::HandOut("lexer".into())]);
    world.fail("lexer");
    world.fork("lexer");
    assert!(world.handed_out().is_empty());
}

#[rstest]
fn parallel_calls_keep_every_hand_out(world: World) {
    let ids: Vec<_> = (0..16).map(|n| format!("job{n}")).collect();
    let (store, now) = (&world.store, world.now.get());
    std::thread::scope(|scope| {
        for id in &ids {
            scope.spawn(move || {
                store.commit(&caller(None), &[Effect::Fork(id.clone())], now).unwrap();
                store.fork(&Row::new(id), now).unwrap();
            });
        }
    });
    assert_eq!(world.handed_out().len(), 16);
}

#[rstest]
fn the_integrator_holds_that_role_in_that_checkout(world: World) {
    world.call(&caller(None), &[Effect::Spawn { id: "lexer".into(), role: "integrate".into() }]);
    world.call(&caller(Some("a1")), &[take("lexer")]);
    world.exec("lexer", "/w");
    let standing = world.call(&caller(Some("a1")), &[]);
    assert!(standing.has_spawned("lexer"));
    assert!(standing.integrates("/w".into()) && !standing.integrates("/other".into()));
}

#[rstest]
fn a_title_binds_its_subagent_past_the_rows_end(world: World) {
    let thread = Thread::Subagent { id: "a1".into(), title: Some("plan/feat lexer".into()) };
    let titled = Caller { thread, ..caller(None) };
    assert!(world.call(&titled, &[]).worker().is_some());
    world.fail("lexer");
    assert!(world.call(&titled, &[]).ended().is_some());
}

#[rstest]
#[case("a1", Some("flag"), "flag")]
#[case("a1", None, "lexer")]
#[case("a2", None, "bag")]
fn the_flag_beats_the_binding_and_that_beats_baggage(
    world: World,
    #[case] agent: &str,
    #[case] flag: Option<&str>,
    #[case] lease: &str,
) {
    world.call(&caller(None), &[Effect::Bind { id: "lexer".into(), agent: "a1".into() }]);
    let standing =
        world.store.standing(&caller(Some(agent)), flag, Some("magus.lease=bag"), world.now.get());
    assert_eq!(standing.unwrap().lease(), Some(lease));
}

#[rstest]
fn a_binding_that_cannot_be_written_is_an_error(world: World) {
    std::fs::write(world.store.path().with_file_name("agents"), "").unwrap();
    assert!(world.store.commit(&caller(Some("a1")), &[take("lexer")], world.now.get()).is_err());
}
