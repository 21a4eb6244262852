//! What the guard remembers of the calls that it lets through.

use std::time::SystemTime;

use camino::Utf8PathBuf;
use magus_request::Caller;

use crate::holders::Claim;
use crate::index::Table;
use crate::ledger::{Handed, Ledger};
use crate::{Error, Rows, Store, unix_seconds};

/// Something to remember about a caller.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Effect {
    /// An unleased main thread forks this row. It is handed out once the store shows it.
    Fork(String),
    /// The caller takes a row. Once the store shows the row running there the caller is bound, and
    /// a main thread has it handed out no longer.
    Take {
        /// The row.
        id: String,
        /// The checkout that `job exec` runs in, unless the line does not tell.
        checkout: Option<Utf8PathBuf>,
    },
    /// A main thread gives this row back.
    Release(String),
    /// The caller spawns a subagent for a row.
    Spawn {
        /// The row.
        id: String,
        /// The role in the spawn's title.
        role: String,
    },
    /// An unleased main thread hands this row out by a spawn.
    HandOut(String),
    /// A subagent of the caller's session was started for a row.
    Bind {
        /// The row.
        id: String,
        /// The host's id for the subagent.
        agent: String,
    },
    /// The store now confirms or ends something that was remembered.
    Settle,
    /// Another program has changed the rows since they were indexed.
    Reindex(Table),
}

impl Store {
    /// Records the effects of one call, in order. Parallel calls lose none.
    pub fn commit(
        &self,
        caller: &Caller,
        effects: &[Effect],
        now: SystemTime,
    ) -> Result<(), Error> {
        for effect in effects {
            if let Effect::Reindex(table) = effect {
                table.save(&self.path());
            }
        }
        if effects.iter().all(|effect| matches!(effect, Effect::Reindex(_))) {
            return Ok(());
        }
        let _lock = self.lock_memory()?;
        let rows = self.rows()?;
        let taken_earlier = self.settle_binding(caller, &rows)?;
        let mut taken_now = Vec::new();
        for effect in effects {
            taken_now.extend(self.apply_to_holders(caller, effect, &rows, now)?);
        }
        taken_now.extend(self.settle_binding(caller, &rows)?);
        let Some(path) = self.ledger_path(caller) else { return Ok(()) };
        Ledger::update(&path, |ledger| {
            ledger.settle(&rows, now);
            ledger.take_back(caller, taken_earlier);
            for effect in effects {
                apply_to_ledger(ledger, effect, now);
            }
            ledger.take_back(caller, taken_now);
        })
    }

    /// Writes the binding that `rows` now confirm, if there is one, and returns its id.
    fn settle_binding(&self, caller: &Caller, rows: &Rows) -> Result<Option<String>, Error> {
        if let Some(seat) = self.seat(caller, caller.agent())
            && let (Some(id), false) = self.bound_row(caller, rows)?
        {
            seat.set_binding(Some(&id))?;
            seat.drop_claim(&id)?;
            return Ok(Some(id));
        }
        Ok(None)
    }

    /// Returns the id of a row that the caller took and gave back before the store showed either.
    fn apply_to_holders(
        &self,
        caller: &Caller,
        effect: &Effect,
        rows: &Rows,
        now: SystemTime,
    ) -> Result<Option<String>, Error> {
        let agent =
            if let Effect::Bind { agent, .. } = effect { Some(&**agent) } else { caller.agent() };
        match (effect, self.seat(caller, agent)) {
            (Effect::Spawn { id, role }, seat) => {
                // After a declined `job exec`, the new worker's own must not bind its spawner.
                seat.map(|seat| seat.drop_claim(id)).transpose()?;
                self.set_role(id, Some(role))?;
            }
            (Effect::Take { id, checkout }, Some(seat)) => {
                let was_untaken = rows.get(id).is_none_or(|row| row.checkout_root.is_none());
                let (id, checkout, at) = (id.clone(), checkout.clone(), unix_seconds(now));
                seat.set_claim(Some(&Claim { id, checkout, at, was_untaken }))?;
            }
            (Effect::Release(id), Some(seat)) => {
                if seat.binding()?.as_ref() == Some(id) {
                    seat.set_binding(None)?;
                }
                return Ok(seat.drop_claim(id)?.map(|claim| claim.id));
            }
            // Some hosts report a spawn only when it is over, and by then it may hold a later row.
            (Effect::Bind { id, .. }, Some(seat)) if seat.binding()?.is_none() => {
                seat.set_binding(Some(id))?;
            }
            _ => {}
        }
        Ok(None)
    }
}

fn apply_to_ledger(ledger: &mut Ledger, effect: &Effect, now: SystemTime) {
    match effect {
        Effect::Fork(id) => ledger.entry(id).forking = Some(unix_seconds(now)),
        Effect::HandOut(id) => _ = ledger.entry(id).handed.get_or_insert(Handed::Spawn),
        Effect::Spawn { id, .. } => ledger.entry(id).spawned = true,
        _ => {}
    }
}
