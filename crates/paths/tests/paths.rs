//! Checks paths against the system and checkouts against real git.
#![cfg(test)]
#![cfg(unix)]

use std::process::Command;

use magus_git_test::Scratch;
use magus_paths::{Checkout, Resolver, UserDirs, resolve};
use rstest::rstest;

const LINKS: &str = r#"mkdir -p a/b; touch a/file; ln -s a/b deep; ln -s "$PWD/deep" twice
    ln -s nowhere/x dangling; ln -s loop loop; ln -s ping pong; ln -s pong ping"#;

const REPOSITORIES: &str = "git init -q lib; (cd lib; commit); git init -q unborn
    git clone -q --bare lib bare.git; git -C bare.git worktree add -q ../of-bare
    git init -q --separate-git-dir apart.git apart; git init -q --object-format=sha256 main
    git init -q top; cd top; mkdir src; git submodule -q add ../lib sub; commit
    git worktree add -q ../linked; git worktree add -q inside; git init -q nested
    mkdir -p fake/.git fifo/.git; mkfifo fifo/.git/HEAD; ln -s top/src ../shortcut";

#[rstest]
#[case("a/./b//", "a/b")]
#[case("deep", "a/b")]
#[case("deep/", "a/b")]
#[case("deep/.", "a/b")]
#[case("deep/..", "a")]
#[case("twice/../file", "a/file")]
#[case("twice/new/tail", "a/b/new/tail")]
#[case("dangling", "nowhere/x")]
#[case("missing/x/../../deep/y", "a/b/y")]
#[case("a/file/x", "a/file/x")]
#[case("loop/x", "loop/x")]
#[case("ping", "ping")]
#[case("/../..", "/")]
#[case("/dev/stdout", "/dev/stdout")]
fn paths_resolve(#[case] path: &str, #[case] target: &str) {
    let (scratch, resolver) = (Scratch::new(LINKS), Resolver::default());
    for _ in 0..2 {
        assert_eq!(resolver.resolve(scratch.root(), path).as_str(), scratch.path(target).as_str());
    }
}

#[test]
fn a_very_long_path_resolves() {
    let scratch = Scratch::new(LINKS);
    let path = ["deep/../../", "x/", "../"].map(|part| part.repeat(100_000)).concat() + "twice";
    assert_eq!(resolve(scratch.root(), path), scratch.path("a/b"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_link_is_followed_through_a_name_that_is_not_utf8() {
    let scratch = Scratch::new(r"n=$(printf '\377'); mkdir a $n; ln -s ../a $n/on; ln -s $n odd");
    assert_eq!(resolve(scratch.root(), "odd/on"), scratch.path("a"));
    assert_eq!(resolve(scratch.root(), "odd"), scratch.path("\u{fffd}"));
}

#[test]
fn checkouts_are_those_that_git_finds() {
    let scratch = Scratch::new(REPOSITORIES);
    let dirs =
        "top top/src top/sub top/inside top/nested top/fake linked unborn of-bare apart main";
    for dir in dirs.split(' ').chain(["shortcut"]) {
        let asked = "rev-parse --path-format=absolute --show-toplevel --git-dir --git-common-dir";
        let expected = scratch.run(&format!("git -C {dir} {asked}"));
        for path in [scratch.path(dir), scratch.path(dir).join("not/there")] {
            let Checkout { root, git_dir, common_dir } = Checkout::holding(&path).unwrap();
            assert_eq!(format!("{root}\n{git_dir}\n{common_dir}"), expected, "{path}");
        }
    }
    let root = |path| Checkout::holding(&scratch.path(path)).map(|it| it.root);
    assert_eq!(root("top/.git/HEAD"), Some(scratch.path("top")));
    assert_eq!(root("top/fifo"), Some(scratch.path("top")));
    assert_eq!(root("bare.git/refs"), None);
    assert_eq!(Resolver::default().checkout(&scratch.path("shortcut")), None);
}

#[test]
fn worktrees_know_each_other() {
    let scratch = Scratch::new(REPOSITORIES);
    let at = |dir| Checkout::holding(&scratch.path(dir)).unwrap();
    let (top, linked) = (at("top"), at("linked"));
    assert_eq!(linked.worktrees(), [at("top"), at("linked"), at("top/inside")]);
    assert_eq!(at("of-bare").worktrees(), [at("of-bare")]);
    assert_eq!(linked.main_root(), top.root);
    assert!(linked.is_linked() && !top.is_linked() && !at("top/sub").is_linked());
    assert!(linked.same_repository(&top) && !top.same_repository(&at("top/sub")));
}

#[rstest]
#[case("git init -q; rm .git/HEAD")]
#[case("echo nonsense > .git")]
#[case("echo 'gitdir: gone' > .git")]
#[case("mkfifo .git")]
#[case("ln -s .git .git")]
fn a_damaged_repository_is_still_a_checkout(#[case] setup: &str) {
    let scratch = Scratch::new(setup);
    assert_eq!(Checkout::holding(&scratch.path("file")).unwrap().root, scratch.root());
}

#[rstest]
#[case(&[("HOME", "/h")], "/h /h/.local/state")]
#[case(&[("HOME", "/h"), ("XDG_STATE_HOME", "relative")], "/h /h/.local/state")]
#[case(&[("XDG_STATE_HOME", "/s")], "none /s")]
#[case(&[("HOME", "relative")], "none none")]
#[case(&[("HOME", "")], "none none")]
fn user_directories_follow_the_environment(#[case] env: &[(&str, &str)], #[case] expected: &str) {
    let output = Command::new(std::env::current_exe().unwrap())
        .args(["--ignored", "--nocapture", "print_user_directories"])
        .env_clear()
        .envs(env.iter().copied())
        .output();
    assert_eq!(String::from_utf8(output.unwrap().stderr).unwrap().trim(), expected);
}

#[test]
#[ignore = "the child process of the test above"]
fn print_user_directories() {
    let UserDirs { home, state } = UserDirs::from_env();
    eprintln!("{} {}", home.unwrap_or("none".into()), state.unwrap_or("none".into()));
}
