//! The file of rows loses nothing.
#![cfg(test)]

use std::fmt::Write as _;
use std::fs;
use std::time::{Duration, SystemTime};

use camino::Utf8Path;
use magus_lease::{Error, Identity, Row, State, Store, any_store};
use rstest::{fixture, rstest};
use serde_json::{Value, json};
use tempfile::TempDir;

const HEADER: &str = "{\"schema_version\":13}\n";

struct Disk {
    store: Store,
    state: TempDir,
}

#[fixture]
fn disk() -> Disk {
    let state = TempDir::new().unwrap();
    let store = Store::new(state.path().try_into().unwrap(), &Identity::new(None, "/w".into()));
    Disk { store, state }
}

fn now() -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000)
}

fn writer(id: &str, parent: Option<&str>, path: &str) -> Row {
    Row { parent: parent.map(Into::into), write_paths: vec![path.into()], ..Row::new(id) }
}

impl Disk {
    fn append(&self, text: &str) {
        magus_files::append_private(&self.store.path(), text.as_bytes()).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.store.path().with_file_name(name)).unwrap()
    }

    fn ids(&self) -> Vec<String> {
        self.store.list().unwrap().into_iter().map(|row| row.id).collect()
    }
}

#[rstest]
fn sixteen_writers_keep_every_row(disk: Disk) {
    std::thread::scope(|scope| {
        for writer in 0..16 {
            let store = &disk.store;
            scope.spawn(move || {
                for id in (0..5).map(|job| format!("w{writer}/{job}")) {
                    store.fork(&Row::new(&id), now()).unwrap();
                    store.exec(&id, "/w".into(), now()).unwrap();
                }
                store.remove(&format!("w{writer}/0"), now()).unwrap();
            });
        }
    });
    let rows = disk.store.list().unwrap();
    assert_eq!(rows.iter().filter(|row| row.state == State::Running).count(), 16 * 4);
    assert_eq!(disk.read("jobs-20010909T014640Z.jsonl").lines().count(), 16);
}

#[rstest]
fn one_of_many_overlapping_forks_wins(disk: Disk) {
    std::thread::scope(|scope| {
        for id in 0..16 {
            let store = &disk.store;
            scope.spawn(move || store.fork(&writer(&id.to_string(), None, "src"), now()));
        }
    });
    assert_eq!(disk.ids().len(), 1);
}

#[test]
fn a_write_cut_at_any_byte_loses_nothing_acknowledged() {
    let line = "{\"id\":\"cut\",\"criteria\":\"é\"}".as_bytes();
    for length in 1..=line.len() {
        let disk = disk();
        disk.store.fork(&Row::new("before"), now()).unwrap();
        magus_files::append_private(&disk.store.path(), &line[..length]).unwrap();
        fs::write(disk.store.path().with_extension("jsonl.new"), "half a rewrite").unwrap();
        assert!(disk.store.get("before").is_ok());
        disk.store.fork(&Row::new("after"), now()).unwrap();
        if length == line.len() {
            assert_eq!(disk.ids(), ["before", "cut", "after"]);
        } else {
            assert_eq!(disk.ids(), ["before", "after"]);
            let bad = fs::read(disk.store.path().with_extension("jsonl.bad")).unwrap();
            assert_eq!(bad, [&line[..length], b"\n"].concat());
        }
    }
}

#[rstest]
fn unknown_keys_and_later_versions_survive(disk: Disk) {
    let header = r#"{"schema_version": 14, "requires": ["job-generations"], "x": 1}"#;
    let row = json!({"schema_version": 14, "id": "a", "x": [1], "check": {"target": "t", "y": 2}});
    disk.append(&format!("\u{feff}{header}\r\n\r\n{row}\r\nnot json\r\n"));
    disk.store.fail("a", now()).unwrap();
    let text = disk.read("jobs.jsonl");
    let [first, last] = text.lines().collect::<Vec<_>>()[..] else { panic!("{text}") };
    let last: Value = serde_json::from_str(last).unwrap();
    assert_eq!(first, header);
    assert_eq!(
        [&last["schema_version"], &last["x"], &last["check"]["y"]],
        [&json!(14), &json!([1]), &json!(2)]
    );
}

#[rstest]
#[case("jobs.jsonl", r#"{"requires":["dead-job-end","time-travel"]}"#, "time-travel")]
#[case("jobs.json", "{}", "older format")]
fn a_store_of_another_format_is_only_read(
    disk: Disk,
    #[case] name: &str,
    #[case] text: &str,
    #[case] cause: &str,
) {
    disk.append("{\"id\":\"a\"}\n");
    magus_files::append_private(&disk.store.path().with_file_name(name), text.as_bytes()).unwrap();
    assert!(disk.store.fail("a", now()).unwrap_err().to_string().contains(cause));
    assert_eq!(disk.store.get("a").unwrap().state, State::Declared);
}

#[rstest]
fn compaction_keeps_live_rows_their_ancestors_and_the_latest_ended(disk: Disk) {
    let mut text = HEADER.to_owned();
    for n in 0..1100 {
        let parent = (n == 1).then_some("e0");
        let row = json!({"id": format!("e{n}"), "state": "pass", "updated": n, "parent": parent, "pad": "x".repeat(1000)});
        writeln!(text, "{row}").unwrap();
    }
    disk.append(&text);
    let binding = disk.store.path().with_file_name("agents").join("0a");
    magus_files::append_private(&binding, b"e2\n").unwrap();
    disk.store.fork(&writer("live", Some("e1"), "src"), now()).unwrap();

    let ids = disk.ids();
    assert_eq!((ids.len(), &ids[..3]), (203, &["e0", "e1", "e900"].map(String::from)[..]));
    assert_eq!(disk.read("jobs-20010909T014640Z.jsonl").lines().count(), 898);
    assert!(!binding.exists());
}

#[rstest]
fn only_kin_may_share_write_paths(disk: Disk) {
    let fork = |id, parent, path| disk.store.fork(&writer(id, parent, path), now());
    fork("plan", None, ".").unwrap();
    fork("a", Some("plan"), "src").unwrap();
    fork("a/x", Some("a"), "src/x").unwrap();
    assert!(matches!(fork("b", Some("plan"), "src/y"), Err(Error::Overlap { .. })));
    disk.store.fail("a", now()).unwrap();
    fork("b", Some("plan"), "src/y").unwrap();
}

#[rstest]
fn a_refusal_makes_no_store(disk: Disk) {
    assert!(matches!(disk.store.fail("a", now()), Err(Error::NoSuchJob(_))));
    assert!(!any_store(disk.state.path().try_into().unwrap()));
}

#[rstest]
fn a_store_that_is_no_file_is_an_error(disk: Disk) {
    fs::create_dir_all(disk.store.path()).unwrap();
    assert!(disk.store.rows().unwrap_err().to_string().contains("not a regular file"));
}

#[rstest]
#[case::current(|_: &Utf8Path| ())]
#[case::missing(|index: &Utf8Path| fs::remove_file(index).unwrap())]
#[case::cut(|index: &Utf8Path| fs::write(index, &fs::read(index).unwrap()[..3000]).unwrap())]
fn the_index_never_changes_an_answer(disk: Disk, #[case] harm: fn(&Utf8Path)) {
    for n in 0..100 {
        let row = json!({"id": format!("r{n}"), "state": "running", "write_paths": [format!("src/{n}/*.rs")],
            "checkout_root": format!("/w{n}"), "result": {"validation": {"output_ref": format!("out{n}")}}});
        disk.append(&format!("{row}\n"));
    }
    disk.store.fail("r1", now()).unwrap();
    harm(&disk.store.path().with_file_name("guard.index"));

    let rows = disk.store.rows().unwrap();
    let claimers = |path| rows.claiming(path).map(|row| row.id).collect::<Vec<_>>();
    assert_eq!((claimers("src/7/a.rs"), claimers("src/1/a.rs")), (vec!["r7".into()], vec![]));
    assert_eq!(rows.claiming_within("src").count(), 99);
    assert!(rows.live_in("/w7".into()).is_some() && rows.live_in("/w1".into()).is_none());
    assert!(rows.has_output("out7") && !rows.has_output("out100"));

    disk.append("{\"id\":\"r7\",\"state\":\"pass\"}\n");
    assert_eq!(disk.store.get("r7").unwrap().state, State::Pass);
}
