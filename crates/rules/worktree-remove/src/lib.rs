//! The `worktree-remove` rule.

use std::collections::{BTreeMap, BTreeSet};

use magus_changes::Loss;
use magus_rule_api::prelude::*;

rule! {
    /// `git worktree remove` of a worktree that holds unsaved work or a live job.
    ///
    /// ## Why
    /// A worktree's modified and untracked files exist nowhere else, and neither do the commits of a
    /// detached `HEAD` that no ref reaches. git objects to the files, and the usual answer to that
    /// is `--force`, so `--force` excuses nothing here. A worktree where a live job was taken may
    /// look clean only because its worker has not written yet.
    ///
    /// Ignored files do not count. The guard looks at the worktree as it is before the line runs.
    ///
    /// ## Examples
    /// ```console,deny,unsaved-worktree
    /// $ git worktree remove --force ../app-side
    /// ```
    /// ```console,pass
    /// $ git worktree remove --force ../app-side
    /// $ git worktree prune
    /// ```
    name: "worktree-remove",
    default: Deny,
    scope: Everywhere,
    cost: Scan,
    check: check,
}

fn check(call: &Call, facts: &dyn Facts) -> Option<Finding> {
    let (mut listed, mut judged) = (BTreeMap::new(), BTreeSet::new());
    for (index, command) in call.steps().iter().enumerate() {
        let Some(git) = command.git().filter(|it| it.does("worktree")) else { continue };
        let [subverb, names @ ..] = git.options.operands.as_slice() else { continue };
        let is_forced = git.options.has("force");
        if subverb != "remove" {
            continue;
        }
        let list = || command.dir.known().map(|dir| facts.worktrees_of(dir)).unwrap_or_default();
        let all = listed.entry(&command.dir).or_insert_with(list);
        for root in names.iter().flat_map(|name| worktrees_named(name, all, command, facts)) {
            if !judged.insert((root.clone(), is_forced)) {
                continue;
            }
            let shown = shown_path(&Target::new(&root), call, facts);
            let objection = live_job(&root, facts).or_else(|| {
                let loss = facts.loss(&root)?;
                let may_be_saved = || may_save(&call.steps()[..index], &root, &loss);
                (is_forced || !may_be_saved()).then(|| describe(&loss, &root))
            });
            if let Some((reason, instead)) = objection {
                let predicate = format!("would remove {shown}, {reason}");
                return Some(command.finding(predicate, instead).at(root));
            }
        }
    }
    None
}

/// The linked worktrees that an operand names. git tries it as the end of one worktree's path, and
/// then as a path.
fn worktrees_named(
    name: &Field,
    all: &[Utf8PathBuf],
    command: &Command,
    facts: &dyn Facts,
) -> Vec<Utf8PathBuf> {
    let mut named: Vec<_> = all.iter().filter(|it| it.ends_with(name.as_str())).cloned().collect();
    if named.len() != 1 {
        named = command.dir.resolve(name, facts).matches(facts);
    }
    named.retain(|root| facts.checkout(root).is_some_and(|it| it.root == *root && it.is_linked()));
    named
}

fn live_job(root: &Utf8Path, facts: &dyn Facts) -> Option<(String, Instead)> {
    let row = facts.standing().rows().live_in(root)?;
    let instead = Instead::say("remove it once that job has passed or failed (`magus ls jobs`)");
    Some((format!("where the job {} is {}", code(&row.id), row.state), instead))
}

/// Whether the line first does something there that may leave nothing to lose.
fn may_save(earlier: &[Command], root: &Utf8Path, loss: &Loss) -> bool {
    let (verbs, is_file) = match loss {
        Loss::Unreachable(_) => ("branch checkout switch tag", false),
        Loss::Modified(_) | Loss::Untracked(_) => ("checkout clean commit restore stash", true),
    };
    let clears =
        |it: &Access| matches!(it.usage, Use::Move | Use::Remove) && it.path.is_within(root);
    earlier.iter().any(|step| {
        (step.dir.is_within(root) && step.git().is_some_and(|git| git.does(verbs)))
            || (is_file && step.accesses.iter().any(clears))
    })
}

fn describe(loss: &Loss, root: &Utf8Path) -> (String, Instead) {
    let status = || Instead::run(["git", "-C", root.as_str(), "status", "--short"]);
    match loss {
        Loss::Modified(file) => {
            (format!("whose change to {} is not committed", code(file)), status())
        }
        Loss::Untracked(file) => (format!("which holds the untracked {}", code(file)), status()),
        Loss::Unreachable(commit) => {
            let branch = format!("kept-{commit:.8}");
            let keep = Instead::run(["git", "-C", root.as_str(), "branch", &branch]);
            (format!("whose commit {commit:.8} is on no branch or tag"), keep)
        }
    }
}

#[cfg(test)]
mod tests {
    use magus_lease::{Row, Standing, State};
    use magus_request::Action;
    use magus_rule_test::Decision::{self, Deny, Pass};
    use magus_rule_test::{WORKTREE, World};
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("git worktree remove ../app-side", Deny)]
    #[case("git worktree remove app-side", Deny)]
    #[case("git worktree remove -ff -- ~/app-side/", Deny)]
    #[case("git worktree remove ../app-s*", Deny)]
    #[case("git -C ../app-side worktree remove .", Deny)]
    #[case("cd .. && sudo git -C app worktree remove --forc ../app-side", Deny)]
    #[case("git commit -am x && git worktree remove ../app-side", Deny)]
    #[case("git -C ../app-side commit -am x; git worktree remove -f ../app-side", Deny)]
    #[case("git -C ../app-side commit -am x && git worktree remove ../app-side", Pass)]
    #[case("rm ../app-side/notes.md && git worktree remove ../app-side", Pass)]
    #[case("git worktree remove side", Pass)]
    #[case("git worktree remove ../app-side/src", Pass)]
    #[case("git worktree remove \"$dir\"", Pass)]
    #[case("git worktree remove -h ../app-side", Pass)]
    #[case("git worktree lock ../app-side", Pass)]
    #[case("echo git worktree remove ../app-side", Pass)]
    fn with_unsaved_files(#[case] line: &str, #[case] decision: Decision) {
        let world = World::default().tracked("/home/dev/app-side/README.md", "");
        let world = world.with_loss(Loss::Untracked("notes.md".into()));
        world.assert(&RULE, Action::shell(line), decision);
    }

    #[test]
    fn a_detached_commit_is_offered_a_branch() {
        let world = World::default().with_loss(Loss::Unreachable("0123456789ab".into()));
        let verdict = world.assert(&RULE, Action::shell("git worktree remove app-side"), Deny);
        assert_eq!(verdict.next(), ["git -C /home/dev/app-side branch kept-01234567"]);
    }

    #[rstest]
    #[case(State::Running, Deny)]
    #[case(State::Exited, Deny)]
    #[case(State::Pass, Pass)]
    fn a_clean_worktree_waits_for_its_job(#[case] state: State, #[case] decision: Decision) {
        let mut world = World::default();
        let row = Row { state, checkout_root: Some(WORKTREE.into()), ..Row::new("lexer") };
        world.standing = Standing::among([row]);
        world.assert(&RULE, Action::shell("git worktree remove -f ../app-side"), decision);
    }
}
