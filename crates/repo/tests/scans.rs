//! The two scans of a whole checkout, on repositories that real git makes.
#![cfg(test)]
#![cfg(unix)]

use magus_changes::{Intake, Loss, Reach, Selection};
use magus_git_test::Scratch;
use magus_paths::Checkout;
use magus_repo::Repo;
use rstest::rstest;

fn repo(scratch: &Scratch, dir: &str) -> Repo {
    Repo::new(Checkout::holding(&scratch.path(dir)).unwrap())
}

/// Runs `setup` in the linked worktree `w`.
fn worktree(setup: &str) -> Scratch {
    Scratch::new(&format!(
        "git init -q r; cd r; mkdir -p d/e; echo a >f; echo b >d/g; echo c >d/e/h; ln -s f link
         printf '*.log\\n!keep.log\\n/build/\\n' >.gitignore; echo '/local' >d/.gitignore; commit
         git worktree add -q ../w; cd ../w; {setup}"
    ))
}

const SUBMODULE: &str = "git submodule -q add \"$HOME/r\" s; commit";

#[rstest]
#[case("", "")]
#[case("touch f d/g; mkdir empty; mkfifo pipe", "")]
#[case("mkdir build; touch a.log d/b.log build/out d/local", "")]
#[case("echo x >>../r/.git/info/exclude; touch x", "")]
#[case("echo x >../x; git config core.excludesFile \"$HOME/x\"; touch d/x", "")]
#[case("git config core.autocrlf true; rm f; git checkout -q f; touch f", "")]
#[case("git config core.fileMode false; chmod +x f", "")]
#[case("git sparse-checkout set --sparse-index other", "")]
#[case(
    "git config filter.x.smudge 'sed s/a/long/'; git config filter.x.clean 'sed s/long/a/'
        echo 'f filter=x' >.gitattributes; commit; rm f; git checkout -q f",
    ""
)]
#[case(SUBMODULE, "")]
#[case("echo z >f", "modified f")]
#[case("echo z >d/e/h; git add -A", "modified d/e/h")]
#[case("chmod +x f", "modified f")]
#[case("rm d/g", "modified d/g")]
#[case("git rm -qr d/e", "modified d/e/h")]
#[case("ln -sf d/g link", "modified link")]
#[case("rm f; mkfifo f", "modified f")]
#[case("echo z >new; git add -N new", "modified new")]
#[case(&format!("{SUBMODULE}; touch s/new"), "modified s")]
#[case(&format!("{SUBMODULE}; cd s; commit"), "modified s")]
#[case("touch keep.log", "untracked keep.log")]
#[case("touch local", "untracked local")]
#[case("mkdir -p d/build; touch d/build/out", "untracked d/build/out")]
#[case("git init -q inner", "untracked inner")]
fn files_are_lost_when_git_status_lists_them(#[case] setup: &str, #[case] lost: &str) {
    let scratch = worktree(setup);
    let found = match repo(&scratch, "w").loss().unwrap() {
        Some(Loss::Modified(path)) => format!("modified {path}"),
        Some(Loss::Untracked(path)) => format!("untracked {path}"),
        other => other.map(|it| format!("{it:?}")).unwrap_or_default(),
    };
    assert_eq!(found, lost);
    assert_eq!(scratch.run("git -C w status --porcelain").is_empty(), lost.is_empty());
}

#[test]
fn an_ignore_file_that_is_a_fifo_does_not_block() {
    assert_eq!(repo(&worktree("mkfifo d/e/.gitignore"), "w").loss(), Ok(None));
}

#[rstest]
#[case("", false)]
#[case("commit", true)]
#[case("commit; git tag tree HEAD^{tree}", true)]
#[case("commit; git tag -am kept v1", false)]
#[case("commit; git tag -am kept v1; git pack-refs --all", false)]
#[case("commit; commit; git branch later; git checkout -q HEAD~", false)]
#[case("commit; git update-ref refs/remotes/origin/x HEAD", false)]
fn a_detached_head_is_lost_unless_a_ref_reaches_it(
    #[case] setup: &str,
    #[case] is_lost: bool,
    #[values("", "--depth 1", "--ref-format=reftable")] options: &str,
) {
    // A git that lacks one of the options clones without it.
    let scratch = Scratch::new(&format!(
        "git init -q o; (cd o; commit; commit); git clone -q {options} file://$PWD/o r || git clone -q o r
         git -C r worktree add -q --detach ../w; cd w; {setup}"
    ));
    let head = scratch.run("git -C w rev-parse HEAD");
    assert_eq!(repo(&scratch, "w").loss(), Ok(is_lost.then_some(Loss::Unreachable(head))));
}

const CONFLICT: &str =
    "git switch -qc side; echo x >f; commit; git switch -q main; echo y >f; commit
    git merge -q side || true";

/// `added` and `only` are pathspecs from the directory `d`, or `-` for none at all.
#[rstest]
#[case("mark f; git add f", None, "-", "f:2")]
#[case("mark f; git add f; echo a >f", None, "-", "f:2")]
#[case("mark f; git add f; echo a >f", Some((Reach::Tracked, "")), "-", "")]
#[case("mark f; git add f; rm f", Some((Reach::Tracked, "")), "-", "")]
#[case("mark f", None, "-", "")]
#[case("mark f; git add f", Some((Reach::Unignored, "/outside")), "-", "f:2")]
#[case("mark f new", Some((Reach::Tracked, "")), "-", "f:2")]
#[case("mark f d/g d/new d/a.log", Some((Reach::Unignored, ".")), "-", "d/g:2 d/new:2")]
#[case("mark f d/a.log", Some((Reach::All, "*.log")), "-", "d/a.log:2")]
#[case("mark f d/g", Some((Reach::Unignored, ":/ :!g")), "-", "f:2")]
#[case("mark f d/g", None, "../f", "f:2")]
#[case("mark f; git add f; echo z >d/g", None, "g", "")]
#[case("mark d/new", Some((Reach::Unignored, "new")), "new", "d/new:2")]
#[case("mark f; commit; echo more >>f; git add f", None, "-", "")]
#[case("mark f; commit; cat f f >two; mv two f; git add f", None, "-", "f:8")]
#[case("mark d/g; commit; git mv d moved", None, "-", "")]
#[case("mark f; commit; mv f moved", Some((Reach::Unignored, "")), "-", "")]
#[case("git switch -q --orphan new; mark f; git add f", None, "-", "f:2")]
#[case(r"printf 'Title\n=======\n <<<<<<< a\n>>>>>>>> b\n' >f; git add f", None, "-", "")]
#[case(r"printf 'a\r\n>>>>>>> side\r\n' >f; git add f", None, "-", "f:2")]
#[case(r"printf '\0\n<<<<<<< HEAD\n' >f; git add f", None, "-", "")]
#[case("rm f; mkfifo f; mark ../out; ln -s ../out link", Some((Reach::All, "")), "-", "")]
#[case(CONFLICT, Some((Reach::Tracked, "")), "-", "f:1")]
#[case(&format!("{CONFLICT}; echo z >f"), Some((Reach::Unignored, "../f")), "-", "")]
fn only_markers_that_the_commit_adds_count(
    #[case] setup: &str,
    #[case] added: Option<(Reach, &str)>,
    #[case] only: &str,
    #[case] markers: &str,
) {
    let scratch = Scratch::new(&format!(
        "mark() {{ printf 'top\\n<<<<<<< HEAD\\na\\n=======\\nb\\n>>>>>>> side\\n' | tee \"$@\"; }}
         git init -q r; cd r; mkdir d; echo a >f; echo b >d/g; echo '*.log' >.gitignore; commit; {setup}"
    ));
    let select = |(reach, pathspecs): (Reach, &str)| Selection {
        dir: scratch.path("r/d"),
        pathspecs: pathspecs.split_whitespace().map(Into::into).collect(),
        reach,
    };
    let only = (only != "-").then(|| select((Reach::Tracked, only)));
    let intake = Intake { added: added.map(select).into_iter().collect(), only };
    let found = repo(&scratch, "r").new_markers(&intake).unwrap();
    let found: Vec<_> = found.iter().map(|it| format!("{}:{}", it.file, it.line)).collect();
    assert_eq!(found.join(" "), markers);
}
