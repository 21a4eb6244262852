//! How a row moves from state to state.

use std::time::SystemTime;

use camino::Utf8Path;
use magus_text::{code, excerpt};

use crate::declared::names;
use crate::log::{Edit, Log, SCHEMA_VERSION};
use crate::{Error, Outcome, Row, State, Store, is_id, unix_seconds};

impl Store {
    /// Declares `row`. An id that has ended starts afresh, with no checkout, result or bindings.
    pub fn fork(&self, row: &Row, now: SystemTime) -> Result<Row, Error> {
        std::iter::once(&row.id).chain(&row.parent).try_for_each(|id| check_id(id))?;
        for path in [&row.write_paths, &row.deny_paths, &row.read_paths].into_iter().flatten() {
            path.validate()?;
        }
        self.edit(now, |log| {
            let old = log.get(&row.id);
            if let Some(old) = old.filter(|old| old.state.is_live()) {
                return Err(Error::Live(holder(old, now)));
            }
            check_neighbours(log, row, now)?;
            let fresh = Row {
                schema_version: row.schema_version.max(old.map_or(0, |old| old.schema_version)),
                created: unix_seconds(now),
                validated: Some(true.into()),
                checkout_root: None,
                rejection: None,
                result: None,
                ..row.clone()
            };
            Ok(put(fresh, State::Declared, now))
        })
    }

    /// Marks a row as running in the checkout at `root`.
    pub fn exec(&self, id: &str, root: &Utf8Path, now: SystemTime) -> Result<Row, Error> {
        self.edit(now, |log| {
            let row = live(log, id)?;
            if let Some(other) = row.running_outside(root) {
                return Err(Error::Elsewhere { checkout: other.into(), holder: holder(&row, now) });
            }
            Ok(put(Row { checkout_root: Some(root.into()), ..row }, State::Running, now))
        })
    }

    /// Gives a row back: as exited with a result, and as `no_return` with none.
    pub fn exit(&self, id: &str, result: Option<&Outcome>, now: SystemTime) -> Result<Row, Error> {
        self.edit(now, |log| {
            let row = live(log, id)?;
            Ok(match result.cloned() {
                None => put(row, State::NoReturn, now),
                result => put(Row { result, rejection: None, ..row }, State::Exited, now),
            })
        })
    }

    /// Judges the result of an exited row. The row passes when it allows every changed path, and
    /// otherwise stays, with a rejection. A row in any other state is returned as it is.
    pub fn review(&self, id: &str, now: SystemTime) -> Result<Row, Error> {
        self.edit(now, |log| {
            let row = existing(log, id)?;
            if row.state != State::Exited {
                return Ok(Edit::Keep(row));
            }
            Ok(match rejection(&row).map(Into::into) {
                None => put(Row { rejection: None, ..row }, State::Pass, now),
                rejection if rejection == row.rejection => Edit::Keep(row),
                rejection => put(Row { rejection, ..row }, State::Exited, now),
            })
        })
    }

    /// Ends a row as failed.
    pub fn fail(&self, id: &str, now: SystemTime) -> Result<Row, Error> {
        self.edit(now, |log| Ok(put(live(log, id)?, State::Fail, now)))
    }

    /// Moves a row to an archive beside the store, and frees those who held it.
    pub fn remove(&self, id: &str, now: SystemTime) -> Result<Row, Error> {
        self.edit(now, |log| existing(log, id).map(Edit::Remove))
    }

    /// The row with this id, or the reason that there is none.
    pub fn get(&self, id: &str) -> Result<Row, Error> {
        self.rows()?.get(id).ok_or_else(|| missing(id))
    }
}

fn put(row: Row, state: State, now: SystemTime) -> Edit {
    let schema_version = row.schema_version.max(SCHEMA_VERSION);
    Edit::Put(Row { schema_version, state, updated: unix_seconds(now), ..row })
}

fn check_id(id: &str) -> Result<(), Error> {
    if is_id(id) { Ok(()) } else { Err(Error::BadId(id.into())) }
}

fn missing(id: &str) -> Error {
    check_id(id).err().unwrap_or_else(|| Error::NoSuchJob(id.into()))
}

fn existing(log: &Log, id: &str) -> Result<Row, Error> {
    log.get(id).cloned().ok_or_else(|| missing(id))
}

fn live(log: &Log, id: &str) -> Result<Row, Error> {
    match existing(log, id)? {
        row if row.state.is_live() => Ok(row),
        Row { id, state, .. } => Err(Error::Ended { id, state }),
    }
}

/// Workers die, so whoever a row stops is shown its age and how to end it.
fn holder(row: &Row, now: SystemTime) -> String {
    format!("{}; if nobody works on it, run `magus job fail {}`", row.status(now), excerpt(&row.id))
}

fn check_neighbours(log: &Log, row: &Row, now: SystemTime) -> Result<(), Error> {
    let ancestors = log.ancestors(row);
    if ancestors.contains(&row.id) {
        return Err(Error::Cycle(row.id.clone()));
    }
    for other in log.rows().filter(|other| other.state.is_open()) {
        let mut pairs = row
            .write_paths
            .iter()
            .flat_map(|ours| other.write_paths.iter().map(move |it| (ours, it)));
        if let Some((ours, theirs)) = pairs.find(|(ours, theirs)| ours.overlaps(theirs))
            && !ancestors.contains(&other.id)
            && !log.ancestors(other).contains(&row.id)
        {
            let (ours, theirs) = (ours.to_string(), theirs.to_string());
            return Err(Error::Overlap { ours, theirs, holder: holder(other, now) });
        }
    }
    Ok(())
}

fn rejection(row: &Row) -> Option<String> {
    const SHOWN: usize = 10;
    let Some(result) = &row.result else { return Some("it has no result".into()) };
    let is_allowed = |path: &str| {
        let path = Utf8Path::new(path);
        let inside = row.checkout_root.as_ref().and_then(|root| path.strip_prefix(root).ok());
        let path = inside.unwrap_or(path);
        !path.has_root()
            && names(path.as_str()).all(|it| it != "..")
            && row.may_write(path.as_str())
    };
    let refused: Vec<_> = result.changed_paths.iter().filter(|path| !is_allowed(path)).collect();
    let shown: Vec<_> = refused.iter().take(SHOWN).map(code).collect();
    let rest = match refused.len().saturating_sub(SHOWN) {
        0 => String::new(),
        more => format!(" and {more} more"),
    };
    (!refused.is_empty())
        .then(|| format!("it changed what it may not write: {}{rest}", shown.join(", ")))
}
