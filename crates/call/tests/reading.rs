//! What is read from a line: its commands, their directories, and the files that they touch.
#![cfg(test)]

use magus_call::{Call, Limit};
use magus_request::{Action, Change, Replacement};
use magus_rule_test::{ROOT, World};
use rstest::rstest;

fn world() -> World {
    let world = World::default().link("up", "..").file("loop.sh", "a; . ./loop.sh; b");
    world.alias("co", "checkout -q").alias("top", "!pwd; ls").file("keys.sh", "KEY=secret")
}

fn read<T>(action: Action, look: impl FnOnce(&Call, &World) -> T) -> Result<T, Limit> {
    let world = world();
    let request = world.request(action);
    Call::read(&request, &world).map(|call| look(&call, &world))
}

fn short(text: &impl ToString) -> String {
    text.to_string().replace(ROOT, "@")
}

#[rstest]
#[case("a=1; b $a ${c:-$(d)} ~", "d; b 1 … /home/dev")]
#[case("a=1 b $a; c $a", "b …; c …")]
#[case("a=1; (a=2); a=3 | b; c $a", "b; c 1")]
#[case("a=1; export b=2; c=3 sh -c 'd $a $b $c $0 $1' x y", "export; d … 2 3 x y")]
#[case("a=(x 'y z'); a+=(w); b \"${a[1]}\" ${a[2]}", "b y z w")]
#[case("a=1; read a; b $a", "read a; b …")]
#[case("if a; then b=1 c=1; else b=2 c=1; fi; d $b $c", "a; d … 1")]
#[case("for a in 1 2; do b $a; done", "b 1; b 2")]
#[case("f() { shift; a \"$@\"; f; }; f 1 2", "shift; a 2; f")]
#[case("f() { a $1; }", "a …")]
#[case("a=1; f() { local a=2 b; b=3; c=4; }; f; d $a $b $c", "local b; d 1 … 4")]
#[case(
    "git submodule -q foreach --recursive 'a; b'",
    "git submodule -q foreach --recursive a; b; a; b"
)]
#[case(
    "git rebase -x a main; git bisect run b -c",
    "git rebase -x a main; a; git bisect run b -c; b -c"
)]
#[case("eval 'a=1'; b $a", "b 1")]
#[case("a $(echo x y) $(pwd)", "echo x y; pwd; a x y @")]
#[case("printf '%s\\n' 'a 1' | sh", "printf %s\\n a 1; a 1")]
#[case("bash <(echo a)", "echo a; bash /dev/fd/63; a")]
#[case("git co x", "git checkout -q x")]
#[case("git top x", "pwd; ls x")]
#[case("sh loop.sh", "sh loop.sh; a; . ./loop.sh; b")]
#[case(". ./keys.sh; a $KEY", ". ./keys.sh; a …")]
#[case(r#"magus buzz -e 'magus\job.put("x", {"parent": "p"});'"#, "magus job fork x --parent p")]
fn commands(#[case] line: &str, #[case] expected: &str) {
    let found = read(Action::shell(line), |call, _| {
        let leaves = call.commands().filter(|it| !it.is_wrapper() && it.buzz_names().is_none());
        leaves.map(short).collect::<Vec<_>>().join("; ")
    });
    assert_eq!(found.unwrap(), expected);
}

#[rstest]
#[case("cd src; cd ../docs && a", "@/docs")]
#[case("(cd src); cd src | b; cd src & a", "@")]
#[case("cd src; cd \"$(git rev-parse --show-toplevel)\"; a", "@")]
#[case("git submodule foreach git status", "…")]
#[case("cd up; a", "/home/dev")]
#[case("cd up; cd ..; a", "@")]
#[case("pushd /tmp; pushd /var; popd; a", "/tmp")]
#[case("cd /tmp; cd; cd -; a", "/tmp")]
#[case("env -C src git -C ../docs -C api status", "@/docs/api")]
#[case("cd \"$somewhere\"; cd src; a", "…/src")]
#[case("case $x in 1) cd a;; 2) cd b;; esac; c", "…")]
fn the_last_command_runs_in(#[case] line: &str, #[case] expected: &str) {
    let dir =
        read(Action::shell(line), |call, _| call.commands().next_back().map(|it| short(&it.dir)));
    assert_eq!(dir.unwrap().as_deref(), Some(expected));
}

#[rstest]
#[case("a > x 2>> y < z 3> /dev/null", "Write @/x, Append @/y, Print @/z")]
#[case("cp README.md src", "Copy @/README.md, Write @/src/README.md")]
#[case("cp src/* /tmp/", "Copy @/src/*, Write /tmp/lib.rs")]
#[case("rm up; rm -r up/", "Remove @/up, Remove /home/dev")]
#[case("{ a; } > src/$x", "Write @/src/…")]
#[case("git rm README.md; git rm --cached a", "Remove @/README.md")]
#[case("git diff --no-index a b; git diff --no-index --stat c d", "Print @/a, Print @/b")]
#[case("apply_patch <<'E'\n*** Add File: a\n+b\nE", "Write @/a")]
fn accesses(#[case] line: &str, #[case] expected: &str) {
    let found = read(Action::shell(line), |call, _| {
        let all = call.accesses().map(|it| format!("{:?} {}", it.usage, short(&it.path)));
        all.collect::<Vec<_>>().join(", ")
    });
    assert_eq!(found.unwrap(), expected);
}

fn edit(old: &str) -> Action {
    let edit = Replacement { old: old.into(), new: "new".into(), all: false };
    Action::write("README.md", Change::Edit(vec![edit]))
}

#[rstest]
#[case(Action::shell("echo a >> README.md"), Some("# app\na\n"))]
#[case(Action::shell("cat > x <<E\na $b\nE\ncp x README.md"), Some("a \0\n"))]
#[case(Action::shell("{ echo a; echo b; } | tee README.md"), Some("a\nb\n"))]
#[case(Action::shell("date > README.md"), None)]
#[case(Action::shell("echo a > README.md; rm README.md"), None)]
#[case(edit("app"), Some("# new\n"))]
#[case(edit("absent"), None)]
fn what_a_file_holds_afterwards(#[case] action: Action, #[case] expected: Option<&str>) {
    let path = format!("{ROOT}/README.md");
    let text = read(action, |call, world| call.content_after(path.as_ref(), world));
    assert_eq!(text.unwrap().as_deref(), expected);
}

#[rstest]
#[case(format!("{}a", "env ".repeat(32)), None)]
#[case(format!("{}a", "env ".repeat(33)), Some(Limit::Depth))]
#[case(format!("{}a{}", "$(".repeat(33), ")".repeat(33)), Some(Limit::Depth))]
#[case("(".repeat(5000), Some(Limit::Nesting))]
#[case("a".repeat((1 << 20) + 1), Some(Limit::Length))]
#[case(format!("a=x; {}", "a=$a$a; ".repeat(60)), Some(Limit::Expansion))]
#[case(format!("a {}", "{x,y}".repeat(60)), Some(Limit::Expansion))]
#[case(format!("rm {}", "{x,y}".repeat(17)), Some(Limit::Expansion))]
#[case("mkdir {a..z}/{a..z}/{a..z}".into(), None)]
#[case("for a in {1..1000}; do for b in {1..1000}; do c; done; done".into(), None)]
fn limits(#[case] line: String, #[case] expected: Option<Limit>) {
    assert_eq!(read(Action::shell(line), |_, _| ()).err(), expected);
}
