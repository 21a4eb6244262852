//! Who a caller is in a repository, now.

use std::time::SystemTime;

use camino::Utf8Path;
use magus_request::{Caller, Thread};

use crate::index::Index;
use crate::ledger::Ledger;
use crate::{Effect, Error, INTEGRATE, Row, Rows, Store, Title};

/// A live row that a session handed out.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct HandOut {
    /// The row.
    pub row: Row,
    /// Whether the session forked it, and did not only spawn a worker for it.
    pub forked: bool,
}

/// Who a caller is in a repository, now. The default is a caller where there are no jobs.
///
/// [`Store::standing`] reads one from disk, and [`Standing::among`] starts one in memory.
#[derive(Debug)]
pub struct Standing {
    rows: Rows,
    lease: Option<String>,
    row: Option<Row>,
    role: Option<String>,
    handed_out: Vec<HandOut>,
    ledger: Ledger,
    upkeep: Vec<Effect>,
    now: SystemTime,
}

impl Default for Standing {
    fn default() -> Self {
        Self::new(Rows::default(), SystemTime::UNIX_EPOCH)
    }
}

impl Standing {
    fn new(rows: Rows, now: SystemTime) -> Self {
        let (handed_out, ledger, upkeep) = Default::default();
        Self { rows, lease: None, row: None, role: None, handed_out, ledger, upkeep, now }
    }

    /// A caller with no lease among these rows, at the start of Unix time.
    pub fn among(rows: impl IntoIterator<Item = Row>) -> Self {
        Self::new(rows.into_iter().collect(), SystemTime::UNIX_EPOCH)
    }

    /// Makes the caller act under the lease `id`.
    #[must_use]
    pub fn under(self, id: &str) -> Self {
        Self { row: self.rows.get(id), lease: Some(id.into()), ..self }
    }

    /// Gives the caller a role.
    #[must_use]
    pub fn in_role(self, role: &str) -> Self {
        Self { role: Some(role.into()), ..self }
    }

    /// Makes the caller's session the one that forked the row `id`.
    #[must_use]
    pub fn having_forked(self, id: &str) -> Self {
        self.handing_out(id, true)
    }

    /// Makes the caller's session one that spawned a worker for the row `id`.
    #[must_use]
    pub fn having_spawned(mut self, id: &str) -> Self {
        self.ledger.entry(id).spawned = true;
        self.handing_out(id, false)
    }

    fn handing_out(mut self, id: &str, forked: bool) -> Self {
        let row = self.rows.get(id).filter(|row| row.state.is_live());
        self.handed_out.extend(row.map(|row| HandOut { row, forked }));
        self
    }

    /// The id that the caller acts under. The store may have no such row.
    pub fn lease(&self) -> Option<&str> {
        self.lease.as_deref()
    }

    /// The row of that lease, live or ended.
    pub fn row(&self) -> Option<&Row> {
        self.row.as_ref()
    }

    /// The row of that lease while it is live, which makes the caller a worker.
    pub fn worker(&self) -> Option<&Row> {
        self.row().filter(|row| row.state.is_live())
    }

    /// The row that limits `caller`: a live one, or for a subagent an ended one too.
    pub fn limiting(&self, caller: &Caller) -> Option<&Row> {
        self.row().filter(|row| row.state.is_live() || caller.agent().is_some())
    }

    /// The row of that lease once it has ended.
    pub fn ended(&self) -> Option<&Row> {
        self.row().filter(|row| !row.state.is_live())
    }

    /// Whether the caller has no lease, or only one that has ended.
    pub fn is_unleased(&self) -> bool {
        self.lease.is_none() || self.ended().is_some()
    }

    /// Whether the caller is a worker that was spawned to integrate.
    pub fn is_to_integrate(&self) -> bool {
        self.worker().is_some() && self.role.as_deref() == Some(INTEGRATE)
    }

    /// Whether the caller is the integrator of the checkout at `root`.
    pub fn integrates(&self, root: &Utf8Path) -> bool {
        self.is_to_integrate() && self.worker().is_some_and(|row| row.is_taken_in(root))
    }

    /// The live rows that the caller handed out. A session orchestrates while there are any.
    pub fn handed_out(&self) -> &[HandOut] {
        &self.handed_out
    }

    /// Whether the caller's session has spawned a subagent for the row `id`.
    pub fn has_spawned(&self, id: &str) -> bool {
        self.ledger.has_spawned(id)
    }

    /// Every row of the repository.
    pub fn rows(&self) -> &Rows {
        &self.rows
    }

    /// The moment that this describes.
    pub fn now(&self) -> SystemTime {
        self.now
    }

    /// What reading the store showed to be worth recording, whatever the verdict. It is nearly
    /// always empty.
    pub fn upkeep(&self) -> &[Effect] {
        &self.upkeep
    }
}

impl Store {
    /// Who `caller` is in this repository. Nothing is written and no lock is taken.
    ///
    /// The acting lease is `explicit_lease`, else the caller's binding, else the row that its
    /// title names, else `magus.lease` in `baggage`, a W3C Baggage list.
    pub fn standing(
        &self,
        caller: &Caller,
        explicit_lease: Option<&str>,
        baggage: Option<&str>,
        now: SystemTime,
    ) -> Result<Standing, Error> {
        let mut standing = Standing::new(self.rows()?, now);
        let unsaved = standing.rows.stored.as_ref().and_then(Index::unsaved);
        standing.upkeep.extend(unsaved.cloned().map(Effect::Reindex));
        let mut is_unsettled = false;
        if let Some(path) = self.ledger_path(caller) {
            standing.ledger = Ledger::read(&path)?;
        }
        if caller.is_main_thread() {
            let before = standing.ledger.clone();
            standing.handed_out = standing.ledger.settle(&standing.rows, now);
            is_unsettled = standing.ledger != before;
        }
        let (bound, is_recorded) = self.bound_row(caller, &standing.rows)?;
        if is_unsettled || !is_recorded {
            standing.upkeep.push(Effect::Settle);
        }
        let explicit = explicit_lease.filter(|id| !id.is_empty()).map(String::from);
        let Some(id) = explicit.or(bound).or_else(|| lease_in(baggage?)) else {
            return Ok(standing);
        };
        if caller.thread != Thread::ProvenMain {
            let titled = own_title(caller)
                .filter(|title| standing.rows.titled(*title).is_some_and(|row| row.id == id));
            standing.role = self.role(&id)?.or_else(|| Some(titled?.role.into()));
        }
        Ok(standing.under(&id))
    }

    /// The id that `caller` is bound to, and whether its binding file says so already.
    pub(crate) fn bound_row(
        &self,
        caller: &Caller,
        rows: &Rows,
    ) -> Result<(Option<String>, bool), Error> {
        let Some(seat) = self.seat(caller, caller.agent()) else { return Ok((None, true)) };
        if let Some(claim) = seat.claim()?
            && rows.get(&claim.id).is_some_and(|row| claim.is_met_by(&row))
        {
            return Ok((Some(claim.id), false));
        }
        if let Some(id) = seat.binding()? {
            return Ok((Some(id), true));
        }
        let titled = own_title(caller).and_then(|title| rows.titled(title));
        Ok(titled.map_or((None, true), |row| (Some(row.id), false)))
    }
}

fn own_title(caller: &Caller) -> Option<Title<'_>> {
    match &caller.thread {
        Thread::Subagent { title: Some(title), .. } => Title::parse(title),
        _ => None,
    }
}

fn lease_in(baggage: &str) -> Option<String> {
    let mut members =
        baggage.split(',').filter_map(|member| member.split(';').next()?.split_once('='));
    let (_, value) = members.rfind(|(key, _)| key.trim() == "magus.lease")?;
    // `/` is the only character of an id that encoders escape.
    Some(value.trim().replace("%2F", "/").replace("%2f", "/")).filter(|id| !id.is_empty())
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("magus.lease=lexer", Some("lexer"))]
    #[case("a=b, magus.lease = plan%2Flexer;ttl=1 ,c=d", Some("plan/lexer"))]
    #[case("not.magus.lease=lexer", None)]
    #[case("magus.lease=", None)]
    fn baggage_may_name_a_lease(#[case] baggage: &str, #[case] lease: Option<&str>) {
        assert_eq!(lease_in(baggage).as_deref(), lease);
    }
}
