//! The `tree-removal` rule.

use std::cell::LazyCell;

use magus_rule_api::prelude::*;

rule! {
    /// Recursive removal of `/`, the home directory, a checkout of this repository or its `.git`.
    ///
    /// ## Why
    /// Nothing brings these back, and no task needs them gone. The cause is nearly always a slip: a
    /// stray space, a `..` too many, or a `*` in the wrong directory.
    ///
    /// ## What counts
    /// Removing one of these, a directory above one, or `*` in one. That includes a `find` that
    /// deletes there with no test on name, path, age or size. Anything beneath them passes, and so do
    /// another repository's clone and a path that cannot be known.
    ///
    /// ## Examples
    /// ```console,deny
    /// $ rm -rf build ~
    /// $ cd src && rm -r ../*
    /// $ find . -type f -delete
    /// ```
    /// ```console,pass
    /// $ rm -rf target
    /// $ find . -name '*.pyc' -delete
    /// ```
    name: "tree-removal",
    default: Deny,
    scope: Everywhere,
    check: check,
}

fn check(call: &Call, facts: &dyn Facts) -> Option<Finding> {
    let precious = LazyCell::new(|| precious(facts));
    // `rmdir` takes only what is empty, and `git rm` only what git can bring back.
    let destroys = |it: &&Access| {
        it.usage == Use::Remove
            && it.recursive
            && !it.program.as_ref().is_some_and(|it| is_one_of(it, "rmdir git"))
    };
    call.writes().filter(destroys).find_map(|access| {
        let emptied = access.path.emptied_dir();
        let is_hit = |path: &Utf8Path| access.path.may_contain(path) || emptied == Some(path);
        let (path, what) = precious.iter().find(|(path, _)| is_hit(path))?;
        let place = shown_path(&Target::new(path), call, facts);
        let instead = Instead::say("remove the files or directories that you mean, by name");
        Some(access.finding(format!("would wipe out {what}, {place}"), instead))
    })
}

fn precious(facts: &dyn Facts) -> Vec<(Utf8PathBuf, &'static str)> {
    let mut places = vec![("/".into(), "the whole file system")];
    places.extend(facts.home().map(|home| (facts.resolve(home, ""), "the home directory")));
    places
        .extend(facts.worktrees().into_iter().map(|root| (root, "a checkout of this repository")));
    if let Some(Checkout { root, common_dir, .. }) = facts.own_checkout() {
        places.extend(
            [root.join(".git"), common_dir.clone()].map(|it| (it, "this repository's history")),
        );
    }
    places
}

#[cfg(test)]
mod tests {
    use magus_rule_test::{assert_denies, assert_passes};
    use rstest::rstest;

    use super::RULE;

    #[rstest]
    #[case("rm -v --force -R /")]
    #[case("rm -rf /*")]
    #[case(r#"rm -rf "$HOME/""#)]
    #[case("rm -rf .git")]
    #[case("rm -rf .git/*")]
    #[case("rm -rf ./*/")]
    #[case("rm -rf .[!.]*")]
    #[case("rm -rf ../app-*")]
    #[case("rm -rf /home")]
    #[case("find ~ -type d -exec nice rm -rf {} +")]
    #[case("find . -type f | xargs rm")]
    fn denies(#[case] line: &str) {
        assert_denies(&RULE, line);
    }

    #[rstest]
    #[case(r#"rm -rf "$dir" "$dir"/* ~/"$sub""#)]
    #[case("rm -rf src/* *.o */target .git/index.lock")]
    #[case("rm -f *")]
    #[case("rm -rf '*' '~'")]
    #[case("rm -rf ../other-clone")]
    #[case("cd /tmp/scratch && rm -rf *")]
    #[case("find . -mtime +7 -delete")]
    #[case("find . -type d -exec rmdir {} +")]
    #[case("git rm -rf .")]
    fn passes(#[case] line: &str) {
        assert_passes(&RULE, line);
    }
}
