//! What a call would do to the hosts' hook files. `hook-wiring-write` refuses the changes that have
//! a [`Harm`], and `hook-wiring` remarks on the others.

mod touched;

use std::cell::LazyCell;

use magus_files::MAX_TEXT_BYTES;
use magus_request::Host;
use magus_rule_api::prelude::*;
use magus_wiring::{File, Format};

use touched::Touched;

/// The setting that turns off every hook of Claude Code and Copilot CLI.
const KILL_SWITCH: &str = "disableAllHooks";

/// A change to one hook file.
#[derive(Debug)]
pub struct Rewiring<'c> {
    /// The write that makes it.
    pub access: &'c Access,
    /// The file.
    pub file: File,
    /// Why it should not be made.
    pub harm: Option<Harm>,
}

/// Why a hook file should not be changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Harm {
    /// The caller is a subagent or a worker.
    Delegated,
    /// The file runs the guard, and would not, or not for every call that it does now.
    Unwires,
    /// The file runs the guard, and what it would hold cannot be known.
    Unknown,
    /// This setting would turn hooks off.
    SwitchesOff(&'static str),
}

/// Every change that `call` makes to a hook file.
pub fn rewirings<'c>(call: &'c Call, facts: &dyn Facts) -> Vec<Rewiring<'c>> {
    let line_switches_off = LazyCell::new(|| names_the_kill_switch(call));
    let judge = |touched: Touched<'c>| {
        let harm = if is_delegated(call, facts) {
            Some(Harm::Delegated)
        } else {
            harm(&touched, *line_switches_off, call, facts)
        };
        Rewiring { access: touched.access, file: touched.file, harm }
    };
    touched::by(call, facts).into_iter().map(judge).collect()
}

/// Whether the caller is a subagent or a worker, which has no say in the hooks.
pub fn is_delegated(call: &Call, facts: &dyn Facts) -> bool {
    call.request.caller.agent().is_some() || facts.standing().worker().is_some()
}

fn harm(
    Touched { access, file }: &Touched,
    line_switches_off: bool,
    call: &Call,
    facts: &dyn Facts,
) -> Option<Harm> {
    if touched::only_dates(access) {
        return None;
    }
    let now = facts.read(&file.path).and_then(|text| file.read(&text).ok()).unwrap_or_default();
    let is_gone = matches!(access.usage, Use::Remove | Use::Move);
    let text = content_after(access, file, call, facts).or_else(|| is_gone.then(String::new));
    let next = text.map(|text| file.read(&text).unwrap_or_default());
    let has_the_switch =
        matches!((file.host, file.format), (Host::ClaudeCode | Host::Copilot, Format::Json));
    let switch = match &next {
        Some(next) => next.switched_off_by,
        None => (has_the_switch && line_switches_off).then_some(KILL_SWITCH),
    };
    match (switch, next) {
        (Some(setting), _) if switch != now.switched_off_by => Some(Harm::SwitchesOff(setting)),
        (_, Some(next)) => (!now.is_kept_by(&next)).then_some(Harm::Unwires),
        (_, None) => now.runs_guard().then_some(Harm::Unknown),
    }
}

/// What the file holds after the call, if all of it is known and a later call could read it. That
/// is never so when the access is to a glob or a directory.
fn content_after(access: &Access, file: &File, call: &Call, facts: &dyn Facts) -> Option<String> {
    let is_the_file =
        |path: &&Utf8Path| *path == file.path || *path == facts.resolve(&file.path, "");
    let text = call.content_after(access.path.known().filter(is_the_file)?, facts)?;
    (!text.contains(Field::HOLE) && text.len() as u64 <= MAX_TEXT_BYTES).then_some(text)
}

/// Whether a line whose result is unknown, such as a `jq` filter, gives the switch the value true.
fn names_the_kill_switch(call: &Call) -> bool {
    let words = call.steps().iter().flat_map(|step| step.words.iter().chain(&step.data));
    let values = words.flat_map(|word| word.split(KILL_SWITCH).skip(1));
    let last = values.last().map(|rest| rest.trim_start_matches(|c: char| !c.is_alphanumeric()));
    last.is_some_and(|value| value.starts_with("true"))
}
