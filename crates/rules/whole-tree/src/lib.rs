//! The `whole-tree` rule.

use magus_rule_api::prelude::*;

rule! {
    /// A git command that throws away all uncommitted work at once.
    ///
    /// ## Why
    /// git keeps no copy of uncommitted changes, and a checkout holds more of them than the caller
    /// made: the user's, and those of other agents. Naming paths keeps a mistake small.
    ///
    /// ## What counts
    /// - `git reset --hard`
    /// - `git checkout` or `git restore` of the whole directory: `.`, `:/` or `*`
    /// - `git checkout -f`, `git switch -f` and `git switch --discard-changes`
    /// - A forced `git clean` that names no path
    /// - `git stash clear`
    ///
    /// ## Examples
    /// ```console,deny
    /// $ git reset --hard origin/main
    /// $ git -C src clean -fdx
    /// ```
    /// ```console,pass
    /// $ git restore src/lib.rs
    /// $ git restore --staged .
    /// $ git clean -ndx
    /// ```
    name: "whole-tree",
    default: Deny,
    scope: Everywhere,
    check: check,
}

const DISCARDS: &str = "would discard every uncommitted change";

fn check(call: &Call, facts: &dyn Facts) -> Option<Finding> {
    call.git_commands().find_map(|(command, git)| {
        if !git.does("reset checkout restore switch clean stash")
            || git.options.has_any("patch interactive")
        {
            return None;
        }
        let options = &git.options;
        let (source, paths) = git.source_and_paths();
        let is_whole = || takes_whole_tree(command, paths, facts);
        let again = |first: &[&str], dropped| {
            let words =
                [git.verb.as_str()].into_iter().chain(first.iter().copied()).map(Field::from);
            command.offer_git(call, words.chain(options.without(dropped)))
        };
        let look_first = || {
            let status = command.offer_git(call, ["status", "--short"]);
            command
                .finding(DISCARDS, status)
                .or(Instead::say("restore the paths that you mean, by name"))
        };
        Some(match git.verb.as_str() {
            "reset" if options.has("hard") && options.operands.iter().all(|it| it == "HEAD") => {
                look_first()
            }
            "reset" if options.has("hard") => command.finding(DISCARDS, again(&["--keep"], "hard")),
            "checkout" if is_whole() => look_first(),
            "checkout" if options.has("force") && !names_files(command, git, source, facts) => {
                command.finding(DISCARDS, again(&[], "force"))
            }
            "restore" if (options.has("worktree") || !options.has("staged")) && is_whole() => {
                look_first()
            }
            "switch" if options.has_any("force discard-changes") => {
                command.finding(DISCARDS, again(&[], "force discard-changes"))
            }
            "clean" if is_forced(git) && (paths.is_empty() || is_whole()) => command
                .finding("would delete every untracked file", again(&["--dry-run"], "force"))
                .or(Instead::say("clean the paths that you mean, by name")),
            "stash" if git.subverb() == "clear" => command
                .finding(
                    "would drop every worktree's stashes",
                    command.offer_git(call, ["stash", "list"]),
                )
                .or(Instead::say("drop the entry that you mean, by name")),
            _ => return None,
        })
    })
}

/// Whether a `checkout` is of files, and not of a branch.
fn names_files(command: &Command, git: &Git, source: Option<&Field>, facts: &dyn Facts) -> bool {
    let exists =
        |path: &Field| command.dir.resolve(path, facts).known().is_some_and(|it| facts.exists(it));
    match (git.source_and_paths().1, git.options.around_dashes()) {
        ([], _) => false,
        ([only], None) if source.is_none() => exists(only),
        _ => true,
    }
}

fn is_forced(git: &Git) -> bool {
    let waives = |(key, value): (String, Field)| {
        key == "clean.requireforce" && is_one_of(&value, "false no off 0")
    };
    git.options.has("force") || git.inline_config().any(waives)
}

#[cfg(test)]
mod tests {
    use magus_request::Action;
    use magus_rule_test::{Decision, World, assert_denies, assert_offers, assert_passes};
    use rstest::rstest;

    use super::RULE;

    #[rstest]
    #[case("git --no-pager reset --har")]
    #[case("{git,reset} --hard")]
    #[case(r#"$'g\151t' reset --hard "unclosed"#)]
    #[case("/usr/lib/git-core/git-clean -fd")]
    #[case("git checkout main -- ./")]
    #[case("git restore --source HEAD~2 :/")]
    #[case("git restore -SW .")]
    #[case("cd src && git restore ..")]
    #[case("git checkout -- '*'")]
    #[case("git checkout -f")]
    #[case("repeat 2 git clean -f")]
    #[case("git switch --discard-changes main")]
    #[case("git -c clean.requireForce=false clean")]
    #[case("git config alias.wipe 'reset --hard' && git wipe")]
    #[case("echo 'git clean -f' > x.sh; sh x.sh")]
    fn denies(#[case] line: &str) {
        assert_denies(&RULE, line);
    }

    #[rstest]
    #[case("git reset --soft HEAD~1")]
    #[case("git reset -h --hard")]
    #[case("git checkout feature/login")]
    #[case("git checkout -f -- src/lib.rs")]
    #[case("git checkout -f README.md")]
    #[case("git checkout -p .")]
    #[case("git restore '*.md' .github")]
    #[case("git clean -fd build")]
    #[case("git commit -m 'Ban git reset --hard'")]
    fn passes(#[case] line: &str) {
        assert_passes(&RULE, line);
    }

    #[rstest]
    #[case("git reset --hard origin/main", "git reset --keep origin/main")]
    #[case("git -C src checkout -f trunk", "git -C src checkout trunk")]
    #[case("git clean -fdx", "git clean --dry-run -d -x")]
    fn offers(#[case] line: &str, #[case] next: &str) {
        assert_offers(&RULE, line, next);
    }

    #[rstest]
    #[case("git wipe", Decision::Deny)]
    #[case("git nuke", Decision::Deny)]
    #[case("./scratch.sh", Decision::Deny)]
    #[case("bash reviewed.sh", Decision::Pass)]
    fn aliases_and_untracked_scripts_are_read(#[case] line: &str, #[case] expected: Decision) {
        let world = World::default().alias("wipe", "reset --hard").alias("nuke", "!git wipe");
        let world = world
            .file("scratch.sh", "#!/bin/sh\r\ngit clean -f\r\n")
            .tracked("reviewed.sh", "git clean -f");
        world.assert(&RULE, Action::shell(line), expected);
    }
}
