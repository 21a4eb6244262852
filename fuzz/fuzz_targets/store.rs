//! A job store's file. Whatever it holds, a row that was acknowledged is there afterwards.
#![no_main]

use std::fs;
use std::time::SystemTime;

use camino::Utf8Path;
use magus_lease::{Identity, Row, Store};
use magus_request::Caller;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let state = tempfile::tempdir().unwrap();
    let root = Utf8Path::new("/ws");
    let store = Store::new(state.path().try_into().unwrap(), &Identity::new(None, root));
    fs::create_dir_all(store.path().parent().unwrap()).unwrap();
    fs::write(store.path(), bytes).unwrap();
    let now = SystemTime::UNIX_EPOCH;

    let (Ok(listed), Ok(rows)) = (store.list(), store.rows()) else { return };
    for row in &listed {
        assert_eq!(rows.get(&row.id).as_ref(), Some(row));
        row.may_write("src/lib.rs");
        rows.descends(row, "a");
    }
    rows.claiming("src/lib.rs").chain(rows.live_in(root)).for_each(drop);
    _ = store.standing(&Caller::default(), Some("a"), None, now);

    if store.fork(&Row::new("forked"), now).is_ok() {
        let after = store.rows().unwrap();
        assert!(after.get("forked").is_some());
        assert!(listed.iter().all(|row| !row.state.is_live() || after.get(&row.id).is_some()));
    }
});
