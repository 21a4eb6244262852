//! The seven kinds of groundwork, and where a call does them.

use magus_programs::{Interpreter, Magus, Syntax, Toolchain, is_bootstrap};
use magus_request::Action;
use magus_rule_api::jobs::Placed;
use magus_rule_api::prelude::*;

use crate::exempt::{self, Checks};

/// Programs that build or test whatever their arguments.
const BUILDERS: &str =
    "make gmake ninja ctest pytest py.test tox jest vitest mvn mvnw gradle gradlew";
/// Programs that build or test with one of [`BUILD_VERBS`].
const BUILD_DRIVERS: &str = "npm pnpm yarn bun cargo dotnet";
const BUILD_OPTIONS: Syntax = Syntax::gnu("C|prefix|dir|cwd= w|workspace= F|filter=");
const BUILD_VERBS: &str = "test t build check lint bench nextest run run-script";
const SUMMARIES: &str = "stat shortstat numstat name-only name-status no-patch quiet \
    compact-summary dirstat summary raw check";
const INTEGRATING_VERBS: &str =
    "merge rebase pull am reset stash restore checkout cherry-pick revert add commit";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Search,
    Read,
    Diff,
    Run,
    Fetch,
    Edit,
    Integration,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Search => "search",
            Self::Read => "read",
            Self::Diff => "diff",
            Self::Run => "run",
            Self::Fetch => "fetch",
            Self::Edit => "edit",
            Self::Integration => "integration",
        }
    }
}

/// One piece of groundwork.
pub(crate) struct Work<'c> {
    pub kind: Kind,
    pub source: Source<'c>,
    /// Whether it is an edit in a checkout that is midway through a merge.
    pub resolves_conflict: bool,
}

pub(crate) enum Source<'c> {
    Command(&'c Command),
    File(&'c Access, Placed),
    FetchTool,
}

/// The first piece of each kind that a call does.
pub(crate) fn in_call<'c>(call: &'c Call, facts: &dyn Facts) -> Vec<Work<'c>> {
    let mut found = Vec::<Work>::new();
    let mut note = |kind, source| {
        let resolves_conflict = kind == Kind::Edit
            && matches!(&source, Source::File(_, placed) if placed.checkout.is_midway(facts));
        if !found.iter().any(|it| (it.kind, it.resolves_conflict) == (kind, resolves_conflict)) {
            found.push(Work { kind, source, resolves_conflict });
        }
    };
    if call.request.action == Action::Fetch {
        note(Kind::Fetch, Source::FetchTool);
    }
    for (kind, source) in of_files(call.tool_accesses(), facts) {
        note(kind, source);
    }
    let checks = Checks::in_call(call, facts);
    for (place, step) in call.steps().iter().enumerate() {
        let is_check = checks.include(place, step);
        let kind = of_command(step, facts).filter(|_| !is_check);
        if let Some(kind) = kind.filter(|_| !exempt::rebuilds_stale_tool(call, facts)) {
            note(kind, Source::Command(step));
        }
        for (kind, source) in of_files(&step.accesses, facts) {
            if !is_check || (kind == Kind::Edit && !checks.is_as_declared(place)) {
                note(kind, source);
            }
        }
    }
    found
}

/// The groundwork among the files that one command or tool touches.
fn of_files<'c>(accesses: &'c [Access], facts: &dyn Facts) -> Vec<(Kind, Source<'c>)> {
    let seeks_instructions = exempt::picks_only_instructions(accesses);
    let work = |access: &'c Access| {
        let kind = match access.usage {
            usage if usage.writes() => Kind::Edit,
            Use::Print | Use::Find if access.recursive => Kind::Search,
            Use::Print => Kind::Read,
            Use::Measure if access.program.as_ref().is_some_and(|it| it == "wc") => Kind::Read,
            _ => return None,
        };
        let is_exempt = |placed: &Placed| {
            kind != Kind::Edit && (seeks_instructions || exempt::is_instructions(access, placed))
        };
        let mut placed = Placed::in_own_repository(&access.path, facts).into_iter();
        Some((kind, Source::File(access, placed.find(|it| !is_exempt(it))?)))
    };
    accesses.iter().filter_map(work).collect()
}

fn of_command(command: &Command, facts: &dyn Facts) -> Option<Kind> {
    let (program, args) = (command.program(), command.args());
    let is_here = || !Placed::in_own_repository(&command.dir, facts).is_empty();
    if let Some(git) = command.vcs() {
        let lists_files = command.is("magus") && git.verb == "ls-files";
        let kind = if lists_files { Kind::Read } else { of_git(&git)? };
        return (matches!(kind, Kind::Diff | Kind::Integration) || is_here()).then_some(kind);
    }
    if let Some(magus) = command.magus() {
        return of_magus(&magus, command, facts);
    }
    if is_bootstrap(program, args) {
        return Some(Kind::Integration);
    }
    if Toolchain::read(program, args).is_some() {
        return Some(Kind::Run);
    }
    let kind = if command.is("curl wget") {
        Kind::Fetch
    } else {
        builds_or_tests(command).then_some(Kind::Run)?
    };
    (!command.options().has_any("help h version V")).then_some(kind)
}

fn of_git(git: &Git) -> Option<Kind> {
    let options = &git.options;
    if git.globals.has_any("help h") || options.has("help") || git.args == ["-h"] {
        return None;
    }
    let asks_for_patch = options.has_any("patch unified L");
    let (kind, counts) = match git.verb.as_str() {
        "grep" => (Kind::Search, !exempt::names_only_instructions(git)),
        "blame" | "annotate" => (Kind::Read, !exempt::names_only_instructions(git)),
        "cat-file" => (Kind::Read, !options.has_any("e s t batch-check")),
        "diff" | "show" => (Kind::Diff, asks_for_patch || !options.has_any(SUMMARIES)),
        "log" | "whatchanged" => (Kind::Diff, asks_for_patch),
        "apply" => (Kind::Edit, !options.has_any("check stat numstat summary")),
        "switch" => (Kind::Integration, options.has_any("create force-create orphan")),
        _ => (Kind::Integration, git.does(INTEGRATING_VERBS)),
    };
    counts.then_some(kind)
}

fn of_magus(magus: &Magus, command: &Command, facts: &dyn Facts) -> Option<Kind> {
    if let Some(run) = magus.target_run() {
        return match run.target {
            "ci" => None,
            "go-build" | "generate" => Some(Kind::Integration),
            target if target.ends_with("-generate") => Some(Kind::Integration),
            _ => Some(Kind::Run),
        };
    }
    if let Some([reference, ..]) = magus.after("query output") {
        let is_exempt = reference.known().is_none_or(|reference| {
            reference.starts_with("grd") || facts.standing().rows().has_output(reference)
        });
        return (!is_exempt && !magus.options.has("identity")).then_some(Kind::Read);
    }
    if magus.after("diff").is_some() {
        return (!magus.options.has("impact")).then_some(Kind::Diff);
    }
    let names = command.buzz_names()?;
    let is_about_jobs = names.iter().any(|name| name.is_within(r"magus\job"));
    let mut beyond = names.iter().filter(|name| !name.is_within(r"magus\job"));
    beyond.any(|name| !(is_about_jobs && name.is_within(r"std\print"))).then_some(Kind::Run)
}

/// The builds and tests that no magus target is known to wrap.
fn builds_or_tests(command: &Command) -> bool {
    if command.is(BUILD_DRIVERS) {
        let operands = BUILD_OPTIONS.read(command.args()).operands;
        let verb = operands.iter().find(|it| !it.starts_with('+'));
        return verb.is_some_and(|it| is_one_of(it, BUILD_VERBS));
    }
    let module = Interpreter::read(command.program(), command.args()).and_then(|it| it.module);
    command.is(BUILDERS) || module.is_some_and(|it| is_one_of(&it, "pytest unittest"))
}
