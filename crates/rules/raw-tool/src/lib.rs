//! The `raw-tool` rule.

use magus_programs::{Toolchain, is_bootstrap};
use magus_rule_api::prelude::*;

rule! {
    /// A toolchain command that a magus target wraps, such as `go test` or `cargo build`.
    ///
    /// ## Why
    /// A target runs the tool with the workspace's flags, after what it depends on, and keeps the
    /// result. The bare tool does none of that, so what passes for it can still fail in CI.
    ///
    /// ## What counts
    /// | Tool | Verbs |
    /// |---|---|
    /// | `go` | `build`, `test`, `vet`, `run`, `generate`, `clean`, `mod tidy`, `mod edit` |
    /// | `cargo` | `build`, `test`, `clippy`, `fmt`, `clean` |
    /// | `uv` | `run`, `build` |
    /// | `pnpm` | `run`, `exec` |
    /// | `docker`, `podman` | `build` |
    /// | `buf` | `build`, `lint`, `format`, `generate`, `breaking` |
    /// | Others | `gofmt -w`, `golangci-lint run`, `govulncheck`, `prettier`, `dprint`, `shellcheck` |
    ///
    /// Help, versions, other verbs and work on paths outside the workspace pass. So does the line
    /// that first builds the build tool: `go run ./cmd/magus run go-build .`
    ///
    /// ## Examples
    /// ```console,deny
    /// $ go test ./...
    /// ```
    /// ```console,pass
    /// $ go env GOPATH
    /// $ cd /tmp/scratch && cargo build
    /// ```
    name: "raw-tool",
    default: Deny,
    scope: Workspace,
    check: check,
}

fn check(call: &Call, facts: &dyn Facts) -> Option<Finding> {
    call.commands().filter(|it| !is_bootstrap(it.program(), it.args())).find_map(|command| {
        let tool = Toolchain::read(command.program(), command.args())?;
        let dir =
            tool.place.map_or(command.dir.clone(), |place| command.dir.resolve(&place, facts));
        let root = facts.project_root().unwrap_or(call.dir.text());
        // With no path, or one that is unknown, the tool works where it runs.
        let paths = tool.paths.iter().map(|path| dir.resolve(path, facts));
        let mut places = paths.map(|it| if it.fixed_part().is_some() { it } else { dir.clone() });
        let place = places.find(|it| it.is_within(root));
        let place = place.or_else(|| tool.paths.is_empty().then(|| dir.clone()))?;
        let project = nearest_project(root, place.fixed_part()?.strip_prefix(root).ok()?, facts);
        let instead = match tool.target {
            Some(target) => Instead::run(["magus", "run", target, project]),
            None => Instead::say(format!("magus run <target> {}", magus_text::excerpt(project))),
        };
        Some(command.finding("goes around the workspace's targets", instead))
    })
}

/// The project that holds `path`. Both are spelled from the workspace's `root`.
fn nearest_project<'p>(root: &Utf8Path, path: &'p Utf8Path, facts: &dyn Facts) -> &'p str {
    let has_magusfile = |dir: &&Utf8Path| facts.exists(&root.join(dir).join("magusfile.buzz"));
    // From the top down, a long path costs no more than the disk is deep.
    let downward = path.ancestors().collect::<Vec<_>>().into_iter().rev();
    let existing = downward.take_while(|dir| facts.is_dir(&root.join(dir)));
    let project = existing.filter(has_magusfile).last().map(Utf8Path::as_str);
    project.filter(|it| !it.is_empty()).unwrap_or(".")
}

#[cfg(test)]
mod tests {
    use magus_request::Action;
    use magus_rule_test::{Decision, World, assert_denies, assert_passes};
    use rstest::rstest;

    use super::RULE;

    #[rstest]
    #[case("env CGO_ENABLED=0 go build")]
    #[case("cargo +nightly fmt")]
    #[case("gofmt -w .")]
    #[case("pnpm exec tsc")]
    #[case(r#"magus buzz -e 'proc\exec("go", args: ["vet", "./..."]);'"#)]
    fn denies(#[case] line: &str) {
        assert_denies(&RULE, line);
    }

    #[rstest]
    #[case("cargo test --help")]
    #[case("gofmt -l .")]
    #[case("go -C /tmp/other test")]
    #[case(r#"cd "$somewhere" && go test"#)]
    #[case("GOFLAGS=-mod=mod go run ./cmd/magus run go-build .")]
    #[case(r#"magus buzz -e 'proc\exec("go", args: ["vet", "{where}"]);'"#)]
    fn passes(#[case] line: &str) {
        assert_passes(&RULE, line);
    }

    #[rstest]
    #[case("shellcheck -s sh /tmp/a.sh", Decision::Pass)]
    #[case("docker build -t app /tmp/app", Decision::Pass)]
    #[case("go run /tmp/a.go src", Decision::Pass)]
    #[case("shellcheck /tmp/a.sh \"$other\"", Decision::Deny)]
    #[case("go test -coverprofile /tmp/cover", Decision::Deny)]
    #[case("cargo build --target-dir /tmp/out", Decision::Deny)]
    #[case("here=$PWD; cd /tmp; gofmt -w $here/a.go", Decision::Deny)]
    fn a_tool_works_where_its_paths_are(#[case] line: &str, #[case] expected: Decision) {
        World::default().assert(&RULE, Action::shell(line), expected);
    }

    #[rstest]
    fn the_offer_names_the_nearest_project(
        #[values("cd api/store && go test", "go test ./api/...")] line: &str,
    ) {
        let world = World::default().tracked("api/magusfile.buzz", "");
        let verdict = world.assert(&RULE, Action::shell(line), Decision::Deny);
        assert_eq!(verdict.next(), ["magus run test api"]);
    }

    #[test]
    fn a_shell_script_may_use_any_tool() {
        let world = World::default().file("chore.sh", "go vet ./...");
        world.assert(&RULE, Action::shell("bash chore.sh"), Decision::Pass);
    }
}
