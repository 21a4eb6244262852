//! What the rules about jobs and leases share.

use camino::Utf8PathBuf;
use magus_call::{Call, Checkout, Target};
pub use magus_lease::{DeclaredPath, HandOut, Row, Standing, State, Title};
use magus_request::Action;
use magus_text::code;
use magus_verdict::Instead;

use crate::Facts;

/// A path in a checkout.
#[derive(Debug, Clone)]
pub struct Placed {
    /// The checkout.
    pub checkout: Checkout,
    /// The absolute path.
    pub path: Utf8PathBuf,
    /// Whether `path` is the file itself, and not just a directory that the file is somewhere in.
    pub is_exact: bool,
}

impl Placed {
    /// Each path in a checkout that `target` stands for. A glob stands for what it matches now.
    pub fn all(target: &Target, facts: &dyn Facts) -> Vec<Self> {
        let mut paths = target.matches(facts);
        let is_exact = !paths.is_empty();
        paths.extend(target.fixed_part().filter(|_| !is_exact).map(Into::into));
        let place =
            |path: Utf8PathBuf| Some(Self { checkout: facts.checkout(&path)?, path, is_exact });
        paths.into_iter().filter_map(place).collect()
    }

    /// As [`Placed::all`], in the checkouts of the call's own repository alone.
    pub fn in_own_repository(target: &Target, facts: &dyn Facts) -> Vec<Self> {
        let mut placed = Self::all(target, facts);
        placed
            .retain(|it| facts.own_checkout().is_some_and(|own| own.same_repository(&it.checkout)));
        placed
    }

    /// The path from the top of its checkout, as a row declares paths.
    pub fn relative(&self) -> &str {
        self.path.strip_prefix(&self.checkout.root).unwrap_or(&self.path).as_str()
    }
}

/// The title of a spawn, if the call is one and its title has the form that names a row.
pub fn spawn_title<'c>(call: &'c Call) -> Option<Title<'c>> {
    let Action::Spawn(spawn) = &call.request.action else { return None };
    Title::parse(&spawn.title)
}

/// The way forward for a caller that its lease stops. It never shows how to widen the row.
pub fn report_back(call: &Call, row: &Row) -> Instead {
    if call.request.caller.is_main_thread() && row.state.is_live() {
        let exit = code(format!("magus job exit {} --stdin", row.id));
        Instead::say(format!(
            "report this to your orchestrator, or the user; {exit} gives the job back"
        ))
    } else {
        Instead::say("leave it, and report what you need to your orchestrator")
    }
}

/// Workers die, so whoever a live row stops is shown how to end it. That is no command to run
/// unread, and so it is offered in words.
pub fn end_if_abandoned(row: &Row) -> Instead {
    let fail = code(format!("magus job fail {}", row.id));
    Instead::say(format!("if nobody works on that job any more, end it with {fail}"))
}
