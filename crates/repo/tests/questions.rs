//! Each answer is compared with real git's.
#![cfg(test)]
#![cfg(unix)]

use magus_git_test::Scratch;
use magus_paths::Checkout;
use magus_repo::{Config, Entry, Repo};
use rstest::rstest;

fn repo(scratch: &Scratch, dir: &str) -> Repo {
    Repo::new(Checkout::holding(&scratch.path(dir)).unwrap())
}

/// A file's text, or the names in a directory.
fn at_head(repo: &Repo, path: &str) -> Option<String> {
    let snapshot = repo.snapshot(repo.head_id().unwrap().unwrap()).unwrap();
    Some(match snapshot.get(path.as_ref()).unwrap()? {
        Entry::File(file) => snapshot.text(file).unwrap().unwrap_or("too large".into()),
        Entry::Directory(names) => names.join(" "),
    })
}

#[rstest]
#[case::loose("r", "")]
#[case::packed("r", "git pack-refs --all")]
#[case::loose_over_packed("r", "git pack-refs --all; commit")]
#[case::detached("r", "commit; git checkout -q HEAD~")]
#[case::symbolic(
    "r",
    "git symbolic-ref refs/heads/x refs/heads/main; git symbolic-ref HEAD refs/heads/x"
)]
#[case::directory_in_the_way("r", "git pack-refs --all; mkdir -p .git/refs/heads/main")]
#[case::linked("w", "git worktree add -q ../w; cd ../w; commit")]
#[case::linked_to_bare("w", "git clone -q --bare . ../b; git -C ../b worktree add -q ../w")]
#[case::submodule("r/s", "git clone -q . ../o; git submodule -q add ../o s; cd s; commit")]
#[case::shared_objects("c", "git clone -q --shared . ../c")]
#[case::collected("r", "git gc -q")]
fn head_and_its_files_are_gits(
    #[case] dir: &str,
    #[case] setup: &str,
    #[values("sha1", "sha256")] hash: &str,
) {
    let scratch = Scratch::new(&format!(
        "git init -q --object-format={hash} r; cd r; echo a >f; commit; {setup}"
    ));
    let repo = repo(&scratch, dir);
    let head = repo.head_id().unwrap().unwrap();
    assert_eq!(head.to_string(), scratch.run(&format!("git -C {dir} rev-parse HEAD")));
    assert_eq!(at_head(&repo, "f").as_deref(), Some("a\n"));
    assert_eq!(repo.tracks(&scratch.path(dir).join("f")), Ok(true));
}

#[test]
fn a_branch_is_found_among_many_packed_refs() {
    let scratch = Scratch::new(
        "git init -q; commit; git pack-refs --all
         seq -w 100000 | sed \"s|^|$(git rev-parse HEAD) refs/tags/|\" >>.git/packed-refs",
    );
    let head = repo(&scratch, "").head_id().unwrap().unwrap();
    assert_eq!(head.to_string(), scratch.run("git rev-parse HEAD"));
}

/// A repository in the reftable format, unless this git is too old to make one.
fn reftable(options: &str, setup: &str) -> Option<Scratch> {
    let scratch = Scratch::new(&format!("git init -q --ref-format=reftable {options} r || true"));
    scratch.path("r/.git/reftable").exists().then(|| scratch.run(&format!("cd r; {setup}")))?;
    Some(scratch)
}

#[rstest]
#[case::unborn("r", "")]
#[case::stacked("r", "commit; commit; git tag -am tag v1; commit")]
#[case::detached("r", "commit; commit; git checkout -q HEAD~")]
#[case::deleted("r", "commit; git update-ref -d refs/heads/main")]
#[case::linked("w", "commit; git worktree add -q ../w; cd ../w; commit")]
#[case::many_blocks(
    "r",
    "commit; seq 2000 | sed 's|.*|create refs/heads/a& HEAD|' | git update-ref --stdin; commit; git pack-refs"
)]
fn head_is_read_from_a_reftable(
    #[case] dir: &str,
    #[case] setup: &str,
    #[values("", "--object-format=sha256")] options: &str,
) {
    let Some(scratch) = reftable(options, setup) else { return };
    let head = repo(&scratch, dir).head_id().unwrap().map(|id| id.to_string());
    let gits = scratch.run(&format!("git -C {dir} rev-parse -q --verify HEAD || true"));
    assert_eq!(head.unwrap_or_default(), gits);
}

#[rstest]
#[case("truncate -s 60 .git/reftable/*.ref")]
#[case("rm .git/reftable/*.ref")]
#[case(": >.git/reftable/tables.list")]
fn a_damaged_reftable_is_an_error(#[case] damage: &str) {
    let Some(scratch) = reftable("", &format!("commit; {damage}")) else { return };
    assert!(repo(&scratch, "r").head_id().is_err());
}

#[rstest]
#[case("")]
#[case("commit; git pack-refs --all; git switch -q --orphan new")]
fn an_unborn_branch_has_no_commit(#[case] setup: &str) {
    let scratch = Scratch::new(&format!("git init -q; {setup}"));
    assert_eq!(repo(&scratch, "").head_id(), Ok(None));
}

#[rstest]
#[case("echo junk >.git/HEAD")]
#[case("rm .git/HEAD")]
#[case("rm .git/HEAD; mkfifo .git/HEAD")]
#[case("echo 'ref: ../../f' >.git/HEAD")]
#[case(": >.git/refs/heads/main")]
#[case("echo 'ref: refs/heads/main' >.git/refs/heads/main")]
#[case("git pack-refs --all; rm .git/packed-refs; mkfifo .git/packed-refs")]
#[case("git pack-refs --all; echo junk >.git/packed-refs")]
#[case("rm -rf .git/objects/??")]
#[case("rm .git/config; mkfifo .git/config")]
#[case("mkfifo .git/objects/info/alternates")]
fn damage_is_an_error(#[case] damage: &str) {
    let scratch = Scratch::new(&format!("git init -q; commit; {damage}"));
    let repo = repo(&scratch, "");
    assert!(repo.head_id().and_then(|head| repo.snapshot(head.unwrap())).is_err());
}

#[rstest]
#[case("d/f", Some("a\n"))]
#[case("link", Some("a\n"))]
#[case("d/up/d/./f", Some("a\n"))]
#[case("d", Some("f up"))]
#[case("big", Some("too large"))]
#[case("d/f/g", None)]
#[case("later", None)]
#[case("loop", None)]
#[case("out", None)]
#[case("../r/d", None)]
fn a_snapshot_has_only_what_was_committed(#[case] path: &str, #[case] entry: Option<&str>) {
    let scratch = Scratch::new(
        "git init -q r; cd r; mkdir d; echo a >d/f; ln -s d/f link; ln -s .. d/up; ln -s loop loop
         ln -s \"$PWD/d/f\" out; head -c 1048577 /dev/zero >big; commit
         echo b >d/f; touch later; git add -A
         git replace HEAD $(git commit-tree -m other $(git write-tree))",
    );
    assert_eq!(at_head(&repo(&scratch, "r"), path).as_deref(), entry);
}

#[rstest]
#[case("", None)]
#[case("git remote add z Z; git remote add b B", Some("B"))]
#[case("git remote add a A; git remote add origin O", Some("O"))]
#[case("git remote add origin O; git remote set-url --add origin P", Some("O"))]
#[case("git config remote.origin.prune true; git remote add up U", Some("U"))]
fn the_remote_is_origin_or_the_first_by_name(#[case] setup: &str, #[case] url: Option<&str>) {
    let scratch = Scratch::new(&format!("git init -q; {setup}"));
    assert_eq!(repo(&scratch, "").remote_url().as_deref(), url);
}

#[rstest]
#[case("git config alias.x 'reset --hard'")]
#[case("git config --global alias.X '!echo \"a;b\"'")]
#[case("git config --global alias.x user; git config alias.x own")]
#[case("mkdir -p ../.config/git; git config -f ../.config/git/config alias.x xdg")]
#[case("git config -f ../more alias.x included; git config --global include.path '~/more'")]
#[case("git config -f ../more alias.x dir; git config --global includeIf.gitdir:r/.path more")]
#[case("git config -f ../more alias.x on; git config --global includeIf.onbranch:main.path more")]
#[case("git config extensions.worktreeConfig true; git config --worktree alias.x here")]
fn an_alias_is_gits(#[case] setup: &str) {
    let scratch = Scratch::new(&format!("git init -q r; cd r; {setup}"));
    let config = Config::read_in(Some(repo(&scratch, "r").checkout()), |name| match name {
        "HOME" => Some(scratch.root().into()),
        "GIT_CONFIG_NOSYSTEM" => Some("1".into()),
        _ => None,
    });
    assert_eq!(config.alias("x"), Some(scratch.run("git -C r config alias.x")));
    assert_eq!(config.alias("no such.alias"), None);
}

#[rstest]
#[case("")]
#[case("git update-index --index-version 4")]
#[case("git update-index --split-index")]
fn the_index_is_gits(#[case] format: &str) {
    let scratch = Scratch::new(&format!(
        "git init -q r; cd r; mkdir d; touch d/f both; commit
         git switch -qc side; echo a >both; commit; git switch -q main; echo b >both; commit
         git merge -q side || touch untracked; {format}"
    ));
    let repo = repo(&scratch, "r");
    let ask = |path| {
        let path = scratch.path(path);
        (repo.tracks(&path).unwrap(), repo.is_unmerged(&path).unwrap())
    };
    assert_eq!([ask("r/d/f"), ask("r/both")], [(true, false), (true, true)]);
    assert_eq!([ask("r/untracked"), ask("r/d"), ask("both")], [(false, false); 3]);
    assert_eq!(repo.tracked_files().unwrap().collect::<Vec<_>>(), ["both", "d/f"]);
}

#[rstest]
#[case("echo junk >.git/index")]
#[case("truncate -s 60 .git/index")]
#[case("rm .git/index; mkfifo .git/index")]
fn a_damaged_index_is_an_error(#[case] damage: &str) {
    let scratch = Scratch::new(&format!("git init -q; commit; {damage}"));
    assert!(repo(&scratch, "").tracks(&scratch.path("f")).is_err());
}
