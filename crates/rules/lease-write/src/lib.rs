//! The `lease-write` rule.

use magus_rule_api::jobs::{DeclaredPath, Placed, Row, report_back};
use magus_rule_api::prelude::*;

/// How many entries of a directory are searched for a path that a glob covers.
const MAX_SEARCHED: usize = 10_000;

rule! {
    /// A worker's write outside what its job may write.
    ///
    /// ## Why
    /// Workers run side by side because their jobs claim different paths. A write beyond its own
    /// paths can undo another worker's change, and the orchestrator that plans by those paths never
    /// learns of it.
    ///
    /// Inside a checkout, a write is refused when it is outside the job's write paths, inside its
    /// deny paths, or inside the write paths of an unrelated job that is running. A job with no
    /// write paths has no limit of its own. Removing or moving a directory needs all that is in it,
    /// and a `find` that deletes or edits must start inside the write paths.
    /// A read-only job writes nothing, and nor does a subagent whose job has ended.
    ///
    /// Paths outside every checkout are free. The integrator may write any unmerged file.
    ///
    /// ## Examples
    /// ```console,deny,worker
    /// write> README.md
    /// $ rm -r src
    /// ```
    /// ```console,pass,worker
    /// write> src/lexer.rs
    /// $ cargo test > /tmp/test.log
    /// ```
    name: "lease-write",
    default: Deny,
    scope: Everywhere,
    check: check,
}

fn check(call: &Call, facts: &dyn Facts) -> Option<Finding> {
    call.writes().next()?;
    let standing = facts.standing();
    let row = standing.limiting(&call.request.caller)?;
    let by_tool = call.tool_accesses().iter().map(|access| (access, false));
    let by_shell =
        call.steps().iter().flat_map(|step| step.accesses.iter().map(|it| (it, sweeps(step))));
    by_tool.chain(by_shell).filter(|(it, _)| it.usage.writes()).find_map(|(write, sweeps)| {
        Placed::all(&write.path, facts).iter().find_map(|placed| {
            let why = objection(row, placed, Extent::of(write, sweeps, placed, facts), facts)?;
            if standing.integrates(&placed.checkout.root) && facts.is_unmerged(&placed.path) {
                return None;
            }
            let path = if placed.is_exact { &Target::new(&placed.path) } else { &write.path };
            let seen = format!("would write {}, but {why}", shown_path(path, call, facts));
            Some(write.finding(seen, report_back(call, row)))
        })
    })
}

/// Whether a command acts on the files that a search turns up.
fn sweeps(command: &Command) -> bool {
    let feeds = |it: &Frame| matches!(it, Frame::Wrapper(name) if is_one_of(name, "find xargs"));
    command.is("find") || command.frames().any(feeds)
}

/// How much of a path a write needs.
#[derive(Clone, Copy)]
enum Extent<'w> {
    /// Something at or beneath it: a new directory, or a name that the line does not tell.
    Part,
    /// What a search finds beneath it, under the last name of this pattern.
    Sweep(&'w Target),
    File,
    /// The directory and all that is in it.
    Whole,
}

impl<'w> Extent<'w> {
    fn of(write: &'w Access, sweeps: bool, placed: &Placed, facts: &dyn Facts) -> Self {
        if !placed.is_exact && sweeps {
            Self::Sweep(&write.path)
        } else if !placed.is_exact || write.program.as_ref().is_some_and(|it| it == "mkdir") {
            Self::Part
        } else if write.recursive && write.usage != Use::Write && facts.is_dir(&placed.path) {
            Self::Whole
        } else {
            Self::File
        }
    }
}

/// Why the worker of `row` may not write there.
fn objection(row: &Row, placed: &Placed, extent: Extent, facts: &dyn Facts) -> Option<String> {
    let (standing, path, job) = (facts.standing(), placed.relative(), code(&row.id));
    let allows = |it: &DeclaredPath| match extent {
        Extent::Part => it.touches(path),
        Extent::Sweep(_) => it.touches(path) && !starts_beneath(it, path),
        Extent::File | Extent::Whole => it.covers(path),
    };
    let meets = |it: &DeclaredPath| {
        it.covers(path)
            || match extent {
                Extent::Whole if starts_beneath(it, path) => it.touches(path),
                Extent::Whole => holds(placed, it, |_| true, facts),
                Extent::Sweep(pattern) => {
                    holds(placed, it, |name| pattern.may_be_named(name), facts)
                }
                Extent::Part | Extent::File => false,
            }
    };
    if !row.state.is_live() {
        return Some(format!("job {job} has ended, which leaves you read-only"));
    }
    if row.read_only {
        return Some(format!("job {job} is read-only"));
    }
    if !row.write_paths.is_empty() && !row.write_paths.iter().any(allows) {
        let paths: Vec<_> = row.write_paths.iter().map(ToString::to_string).collect();
        return Some(format!("job {job} may write only {}", code(paths.join(", "))));
    }
    if let Some(denied) = row.deny_paths.iter().find(|it| meets(it)) {
        return Some(format!("job {job} may not write {}", code(denied.to_string())));
    }
    let rows = standing.rows();
    let is_rival =
        |other: &Row| other.write_paths.iter().any(meets) && !rows.are_related(row, other);
    let rival = match extent {
        Extent::Whole | Extent::Sweep(_) => rows.claiming_within(path).find(is_rival),
        Extent::Part | Extent::File => rows.claiming(path).find(is_rival),
    };
    rival.map(|rival| format!("{} and writes there", rival.status(standing.now())))
}

/// Whether the fixed start of `declared` is deeper than `dir`.
fn starts_beneath(declared: &DeclaredPath, dir: &str) -> bool {
    declared.stem().len() > Utf8Path::new(dir).iter().count()
}

/// Whether the directory holds something that `declared` covers, with a name that `is_wanted`.
fn holds(
    dir: &Placed,
    declared: &DeclaredPath,
    is_wanted: impl Fn(&str) -> bool,
    facts: &dyn Facts,
) -> bool {
    let mut open = vec![Utf8PathBuf::from(dir.relative())];
    for _ in 0..MAX_SEARCHED {
        let Some(path) = open.pop() else { return false };
        if declared.covers(path.as_str()) && path.file_name().is_some_and(&is_wanted) {
            return true;
        }
        if declared.touches(path.as_str()) {
            open.extend(
                facts.entries(&dir.checkout.root.join(&path)).iter().map(|name| path.join(name)),
            );
        }
    }
    true
}
