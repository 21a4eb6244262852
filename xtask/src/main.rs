//! The project's own chores: `cargo xtask --help` lists them.

mod bench;
mod check_install;
mod dist;
mod docs;
mod e2e;
mod new_rule;
mod process;
mod test;

use camino::Utf8Path;
use clap::Parser;

/// The project's own chores
#[derive(Debug, Parser)]
#[command(name = "cargo xtask")]
enum Task {
    Bench(bench::Args),
    /// Install the guard in each supported way, and use its crates from outside the workspace
    CheckInstall,
    /// Build a release archive under target/dist
    Dist,
    /// Write the rule reference under docs/rules from the rules' doc comments
    Docs {
        /// Change nothing, and fail if a page is out of date
        #[arg(long)]
        check: bool,
    },
    E2e(e2e::E2e),
    /// Write crates/cli/layout.ld from a trace of usual calls (needs valgrind)
    Layout,
    /// Make and register the crate of a new rule
    NewRule {
        /// The rule's name, such as `no-live-db`
        name: String,
    },
    /// Run the tests, installing cargo-nextest if it is missing
    Test,
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Bench(args) => bench::run(&args),
        Task::CheckInstall => check_install::run(root()),
        Task::Dist => dist::archive(root()).map(|archive| println!("{archive}")),
        Task::Docs { check } => docs::run(root(), check),
        Task::E2e(e2e) => e2e.run(),
        Task::Layout => bench::layout::run(),
        Task::NewRule { name } => new_rule::run(root(), &name),
        Task::Test => test::run(),
    }
}

/// The top of the workspace.
fn root() -> &'static Utf8Path {
    let here = Utf8Path::new(env!("CARGO_MANIFEST_DIR"));
    here.parent().unwrap_or(here)
}
