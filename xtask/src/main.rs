//! The project's own chores: `cargo xtask --help` lists them.

mod docs;
mod e2e;
mod new_rule;

use camino::Utf8Path;
use clap::Parser;

/// The project's own chores
#[derive(Debug, Parser)]
#[command(name = "cargo xtask")]
enum Task {
    /// Write the rule reference under docs/rules from the rules' doc comments
    Docs {
        /// Change nothing, and fail if a page is out of date
        #[arg(long)]
        check: bool,
    },
    E2e(e2e::E2e),
    /// Make and register the crate of a new rule
    NewRule {
        /// The rule's name, such as `no-live-db`
        name: String,
    },
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Docs { check } => docs::run(root(), check),
        Task::E2e(e2e) => e2e.run(),
        Task::NewRule { name } => new_rule::run(root(), &name),
    }
}

/// The top of the workspace.
fn root() -> &'static Utf8Path {
    let here = Utf8Path::new(env!("CARGO_MANIFEST_DIR"));
    here.parent().unwrap_or(here)
}
