//! The `conflict-commit` rule.

use magus_changes::{Intake, Marker, Reach, Selection};
use magus_rule_api::prelude::*;

rule! {
    /// `git commit` that would add conflict markers.
    ///
    /// ## Why
    /// git takes `git add` as the word that a conflict is resolved, and commits the markers without
    /// a warning. The build then breaks for whoever pulls next.
    ///
    /// The guard searches what the commit would take: the index, and the files that `-a`, the
    /// commit's own paths or an earlier `git add` on the line bring in. It leaves alone markers that
    /// `HEAD` already has, a lone `=======`, binary files, files over 16 MiB, and files that the line
    /// rewrites first. It searches 32 different commits of one line.
    ///
    /// ## Examples
    /// ```console,deny,conflict
    /// $ git commit -am 'Merge the parser'
    /// $ git add src && git commit -m 'Merge the parser'
    /// ```
    /// ```console,pass,conflict
    /// $ git commit -m 'Reword the introduction' README.md
    /// $ git checkout --theirs src/lib.rs && git commit -am 'Merge the parser'
    /// ```
    name: "conflict-commit",
    default: Deny,
    scope: Everywhere,
    cost: Scan,
    check: check,
}

/// The most commits of one call that are searched.
const MAX_SCANS: usize = 32;

fn check(call: &Call, facts: &dyn Facts) -> Option<Finding> {
    let last_commit =
        call.steps().iter().rposition(|it| it.git().is_some_and(|it| it.does("commit")))?;
    let mut added: Vec<(Utf8PathBuf, Selection)> = Vec::new();
    let mut scanned = Vec::new();
    for (index, command) in call.steps()[..=last_commit].iter().enumerate() {
        let Some(git) = command.git().filter(|it| it.does("add commit")) else { continue };
        let Some(dir) = command.dir.known() else { continue };
        let Some(Checkout { root, .. }) = facts.checkout(dir) else { continue };
        let select =
            |reach| Selection { dir: dir.into(), pathspecs: pathspecs(command, git, facts), reach };
        let selection = reach(git).map(select);

        // A commit with paths of its own leaves the rest of the index out.
        let options = &git.options;
        let is_partial = git.verb == "commit"
            && (options.has("only") || !options.operands.is_empty() && !options.has("include"));
        let (only, staged) = if is_partial { (selection, None) } else { (None, selection) };
        let staged = staged.map(|it| (root.clone(), it));
        added.extend(staged.filter(|it| added.last() != Some(it)));
        if git.verb != "commit" || (is_partial && only.is_none()) {
            continue;
        }

        let commit = (root.clone(), added.len(), only.clone());
        if scanned.contains(&commit) {
            continue;
        }
        let here = added.iter().filter(|(it, _)| *it == root).map(|(_, it)| it.clone());
        let mut markers = facts.new_markers(&root, &Intake { added: here.collect(), only });
        markers.retain(|it| !may_rewrite(&call.steps()[..index], &root, &it.file, facts));
        if !markers.is_empty() {
            return finding(command, &root, &markers, call, facts);
        }
        scanned.push(commit);
        if scanned.len() == MAX_SCANS {
            break;
        }
    }
    None
}

/// Which files a `git add` or `git commit` takes from the working tree, if it is known to take any.
fn reach(git: &Git) -> Option<Reach> {
    let options = &git.options;
    let has_paths = options.operands.iter().any(|it| it.known().is_some());
    let takes_all = options.operands.is_empty() && options.has_any("all update");
    if !(has_paths || takes_all) || options.has_any("patch interactive intent-to-add") {
        None
    } else if git.verb == "commit" || options.has("update") {
        Some(Reach::Tracked)
    } else if options.has("force") {
        Some(Reach::All)
    } else {
        Some(Reach::Unignored)
    }
}

/// The known operands, as the shell would hand them to git.
fn pathspecs(command: &Command, git: &Git, facts: &dyn Facts) -> Vec<String> {
    let expand = |word: &Field| {
        let files = word.is_glob().then(|| command.dir.resolve(word, facts).matches(facts));
        match files.filter(|files| !files.is_empty()) {
            Some(files) => files.iter().map(|file| format!(":(literal){file}")).collect(),
            None => Vec::from_iter(word.known().map(String::from)),
        }
    };
    git.options.operands.iter().flat_map(expand).collect()
}

/// Whether an earlier step may change or unstage `file`, so that what it holds now says nothing.
fn may_rewrite(earlier: &[Command], root: &Utf8Path, file: &Utf8Path, facts: &dyn Facts) -> bool {
    let file = root.join(file);
    let replaces = |it: &Access| {
        matches!(it.usage, Use::Write | Use::Move | Use::Remove) && it.path.may_contain(&file)
    };
    let by_git = |step: &Command, git: &Git| {
        let (_, paths) = git.source_and_paths();
        let is_named = || {
            takes_whole_tree(step, paths, facts)
                || paths.iter().any(|it| step.dir.resolve(it, facts).may_contain(&file))
        };
        git.options.has("abort")
            || git.does("apply stash")
            || (git.does("reset") && !git.options.has("soft"))
            || (git.does("checkout restore rm") && is_named())
    };
    earlier.iter().any(|step| {
        step.accesses.iter().any(replaces)
            || step.git().is_some_and(|git| step.dir.is_within(root) && by_git(step, git))
    })
}

fn finding(
    commit: &Command,
    root: &Utf8Path,
    markers: &[Marker],
    call: &Call,
    facts: &dyn Facts,
) -> Option<Finding> {
    let (Marker { file, line }, others) = markers.split_first()?;
    let file = root.join(file);
    let shown = shown_path(&Target::new(&file), call, facts);
    let more = match others.len() {
        0 => String::new(),
        1 => ", and in one more file".into(),
        count => format!(", and in {count} more files"),
    };
    let predicate = format!("would add a conflict marker at line {line} of {shown}{more}");
    let resolve = Instead::say("resolve the conflict, stage the file, and commit again");
    let list = commit.offer_git(call, ["diff", "HEAD", "--check"]);
    Some(commit.finding(predicate, resolve).or(list).at(file))
}

#[cfg(test)]
mod tests {
    use magus_request::Action;
    use magus_rule_test::Decision::{self, Deny, Pass};
    use magus_rule_test::World;
    use rstest::rstest;

    use super::RULE;

    const CONFLICT: &str = "<<<<<<< HEAD\n";

    #[rstest]
    #[case("git commit -am x", Deny)]
    #[case("git commit --all --amend --no-edit", Deny)]
    #[case("git commit -m x src/lib.rs", Deny)]
    #[case("git commit -im x src", Deny)]
    #[case("git add -u && git commit -m x", Deny)]
    #[case("git stage src/*.rs && git commit -m x", Deny)]
    #[case("(cd src && git add lib.rs); git commit -m x", Deny)]
    #[case("git add src; git commit -m a README.md; git commit -m b", Deny)]
    #[case("git checkout -b side && cargo test && git commit -am x", Deny)]
    #[case("echo more >> src/lib.rs; git restore README.md; git commit -am x", Deny)]
    #[case("git commit -m x", Pass)]
    #[case("git commit -m '-a'", Pass)]
    #[case("git commit -a --dry-run", Pass)]
    #[case("git commit -m x && git add -A", Pass)]
    #[case("git add && git add -n . && git add -N src && git commit -m x", Pass)]
    #[case("git add README.md && git commit -m x", Pass)]
    #[case("git add src && git commit -m x README.md", Pass)]
    #[case("git add src && git commit --amend --only", Pass)]
    #[case("git add -A \"$file\" && git commit -m x", Pass)]
    #[case("git add -A && git -C ../app-side commit -m x", Pass)]
    #[case("sed -i 1d src/lib.rs && git commit -am x", Pass)]
    #[case("git restore --ours . && git commit -am x", Pass)]
    #[case("git merge --abort; git commit -am x", Pass)]
    #[case("echo git commit -am x", Pass)]
    fn with_a_conflict_in_a_tracked_file(#[case] line: &str, #[case] decision: Decision) {
        World::default().tracked("src/lib.rs", CONFLICT).assert(
            &RULE,
            Action::shell(line),
            decision,
        );
    }

    #[rstest]
    #[case("git add -A && git commit -m x", Deny)]
    #[case("git add -u && git commit -am x", Pass)]
    fn with_a_conflict_in_a_new_file(#[case] line: &str, #[case] decision: Decision) {
        World::default().file("new.rs", CONFLICT).assert(&RULE, Action::shell(line), decision);
    }
}
