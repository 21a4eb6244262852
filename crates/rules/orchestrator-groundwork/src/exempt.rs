//! What looks like groundwork and is an orchestrator's to do.

use std::collections::BTreeMap;

use magus_programs::{TargetRun, is_bootstrap};
use magus_request::{Action, Request};
use magus_rule_api::jobs::{Placed, Row};
use magus_rule_api::prelude::*;

/// The files that tell an agent how to work.
const INSTRUCTIONS: &str = "AGENTS.md MAGUS.md SKILL.md CLAUDE.md CLAUDE.local.md GEMINI.md \
    copilot-instructions.md .cursorrules";

/// Whether the file is one of [`INSTRUCTIONS`], or the Markdown file that one links to.
pub(crate) fn is_instructions(access: &Access, placed: &Placed) -> bool {
    let name = if placed.is_exact { placed.path.file_name() } else { Some(access.path.name()) };
    name.is_some_and(|name| is_one_of(name, INSTRUCTIONS))
        || (is_one_of(access.spelled.name(), INSTRUCTIONS) && placed.path.extension() == Some("md"))
}

/// Whether a search's globs pick out [`INSTRUCTIONS`] alone, as `rg -g SKILL.md` does.
pub(crate) fn picks_only_instructions(accesses: &[Access]) -> bool {
    let is_search = accesses.iter().any(|it| it.usage == Use::Print && it.recursive);
    let mut picked =
        accesses.iter().filter(|it| it.usage == Use::Print && !it.recursive).peekable();
    is_search && picked.peek().is_some() && picked.all(|it| is_one_of(it.path.name(), INSTRUCTIONS))
}

/// Whether `git grep` or `git blame` is given [`INSTRUCTIONS`] alone.
pub(crate) fn names_only_instructions(git: &Git) -> bool {
    let patterns = usize::from(git.verb == "grep" && !git.options.has_any("e f"));
    let paths = git.options.operands.get(patterns..).unwrap_or_default();
    let is_instructions =
        |path: &Field| path.rsplit('/').next().is_some_and(|it| is_one_of(it, INSTRUCTIONS));
    !paths.is_empty() && paths.iter().all(is_instructions)
}

/// The checks of the live rows that the session forked.
pub(crate) struct Checks<'f> {
    rows: Vec<&'f Row>,
    /// The steps that spell out a row's `validation`, and whether each has its redirects too.
    steps: BTreeMap<usize, bool>,
}

impl<'f> Checks<'f> {
    pub fn in_call(call: &Call, facts: &'f dyn Facts) -> Self {
        let forked = facts.standing().handed_out().iter().filter(|it| it.forked);
        let rows: Vec<_> = forked.map(|it| &it.row).collect();
        let (ours, mut steps) = (without_cd(call), BTreeMap::new());
        for line in
            rows.iter().filter_map(|row| row.validation.as_ref()).filter(|_| !ours.is_empty())
        {
            let request = Request::new(&call.request.dir, Action::shell(line));
            let Ok(check) = Call::read(&request, facts) else { continue };
            let theirs = without_cd(&check);
            for window in ours.windows(theirs.len().max(1)) {
                let pairs = || window.iter().zip(&theirs);
                if pairs()
                    .all(|((_, a), (_, b))| a.program() == b.program() && a.args() == b.args())
                {
                    steps.extend(pairs().map(|((place, a), (_, b))| (*place, a.data == b.data)));
                }
            }
        }
        Self { rows, steps }
    }

    /// Whether the step at `place` is part of a check.
    pub fn include(&self, place: usize, step: &Command) -> bool {
        self.steps.contains_key(&place) || self.has_target_of(step)
    }

    /// Whether even the files that it writes are the check's own.
    pub fn is_as_declared(&self, place: usize) -> bool {
        self.steps.get(&place) == Some(&true)
    }

    fn has_target_of(&self, step: &Command) -> bool {
        let Some(magus) = step.magus().filter(|it| it.after("run").is_some()) else { return false };
        let Some(TargetRun { target, projects: [project] }) = magus.target_run() else {
            return false;
        };
        let place = |project: &str| Target::new("/".into()).spell(&project.into());
        self.rows.iter().filter_map(|row| row.check.as_ref()).any(|check| {
            TargetRun::new(&check.target, &[]).target == target
                && place(&check.project) == place(project)
        })
    }
}

fn without_cd<'c>(call: &'c Call) -> Vec<(usize, &'c Command)> {
    call.steps().iter().enumerate().filter(|(_, step)| !step.is("cd")).collect()
}

/// Whether the line does nothing but build `./magus`, and that is absent or out of date. Every
/// worker needs the tool, so no worker can be the one to build it.
pub(crate) fn rebuilds_stale_tool(call: &Call, facts: &dyn Facts) -> bool {
    let [command] = call.steps() else { return false };
    let builds_here = |run: TargetRun| run.target == "go-build" && run.projects == ["."];
    let is_build = is_bootstrap(command.program(), command.args())
        || command.magus().is_some_and(|it| {
            it.after("run").is_some() && it.target_run().is_some_and(builds_here)
        });
    let Some(checkout) = facts.own_checkout().filter(|_| is_build) else { return false };
    let is_top = |dir: &&Utf8Path| *dir == checkout.root || Some(*dir) == facts.workspace();
    let Some(top) = command.dir.known().filter(is_top) else { return false };
    let Some(built) = facts.modified(&top.join("magus")) else { return true };
    let is_source =
        |path: &&Utf8PathBuf| path.extension() == Some("go") || path.ends_with("go.mod");
    let tracked = facts.tracked_files(&checkout.root);
    tracked
        .iter()
        .filter(is_source)
        .any(|path| facts.modified(&checkout.root.join(path)) > Some(built))
}
