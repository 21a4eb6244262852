//! Takes one job from fork to pass in a temporary store.

use std::error::Error;
use std::time::SystemTime;

use camino::Utf8Path;
use magus_lease::{Effect, Identity, Outcome, Row, Store};
use magus_request::{Caller, Host};

fn main() -> Result<(), Box<dyn Error>> {
    let (state, checkout) = (tempfile::tempdir()?, Utf8Path::new("/src/widgets"));
    let identity = Identity::new(Some("git@example.com:acme/widgets.git"), checkout);
    let store = Store::new(state.path().try_into()?, &identity);
    let now = SystemTime::now();

    store.fork(&Row { write_paths: vec!["src".into()], ..Row::new("lexer") }, now)?;

    // The guard sees the worker's `magus job exec lexer`, and then the command runs.
    let worker = Caller::new(Some(Host::Codex), Some("session".into()), Some("agent".into()));
    store.commit(
        &worker,
        &[Effect::Take { id: "lexer".into(), checkout: Some(checkout.into()) }],
        now,
    )?;
    store.exec("lexer", checkout, now)?;

    if let Some(row) = store.standing(&worker, None, None, now)?.worker() {
        println!("{} may write README.md: {}", row.id, row.may_write("README.md"));
    }

    let result = Outcome { changed_paths: vec!["src/lexer.rs".into()], ..Outcome::default() };
    store.exit("lexer", Some(&result), now)?;
    println!("{}", store.review("lexer", now)?.status(now));
    Ok(())
}
