//! Checks the reading of generated lines against real bash. `MAGUS_BASH_LINES` sets how many.
#![cfg(test)]

mod grammar;

use std::process::{Command, Stdio};
use std::{env, fs};

use magus_call::Field;
use magus_engine::{Guard, Machine};
use magus_git_test::Scratch;
use magus_paths::UserDirs;
use magus_request::{Action, Request};

use crate::grammar::Grammar;

/// Each stub records its directory and its argv in one write.
const STUBS: &str = r#"mkdir -p stubs sub/deep && ln -s sub/deep link && cd stubs
cat > p0 <<'END'
#!/bin/sh
record=$(pwd -P; printf '\037%s' "${0##*/}" "$@"; printf '\036')
printf %s "$record" >> "$HOME/ran"
END
chmod +x p0 && cp p0 p1 && cp p0 p2 && cp p0 p9"#;

/// Whether the guard's words could be these. A word with a hole may stand for any number.
fn could_be(words: &[Field], argv: &[&str]) -> bool {
    match words.split_first() {
        None => argv.is_empty(),
        Some((word, rest)) if word.known().is_none() => {
            (0..=argv.len()).any(|at| could_be(rest, &argv[at..]))
        }
        Some((word, rest)) => {
            argv.first().is_some_and(|it| word == it) && could_be(rest, &argv[1..])
        }
    }
}

#[test]
fn every_command_that_bash_runs_is_found_with_its_words() {
    let home = Scratch::new(STUBS);
    let user = UserDirs { home: Some(home.root().into()), state: None };
    let guard = Guard { rules: &[], machine: Machine::new(user) };
    let (mut total, mut known_exactly) = (0, 0);
    for seed in 0..env::var("MAGUS_BASH_LINES").map_or(150, |it| it.parse().unwrap()) {
        let line = Grammar(fastrand::Rng::with_seed(seed)).line();
        fs::write(home.path("ran"), "").unwrap();
        let mut bash = Command::new("/bin/bash");
        bash.args(["-c", &line]).current_dir(home.root()).stdin(Stdio::null()).env_clear();
        bash.env("HOME", home.root()).env("PATH", home.path("stubs")).output().unwrap();

        let request = Request::new(home.root(), Action::shell(&line));
        let call = guard.examine(&request).call.unwrap();
        let ran = fs::read(home.path("ran")).unwrap();
        for record in String::from_utf8_lossy(&ran).split_terminator('\x1e') {
            let (dir, argv) = record.split_once("\n\x1f").unwrap();
            let argv: Vec<_> = argv.split('\x1f').collect();
            let in_dir = call.commands().filter(|it| it.dir.known().is_none_or(|it| it == dir));
            let found: Vec<_> =
                in_dir.filter(|it| it.is(argv[0]) && could_be(&it.words, &argv)).collect();
            let read = || {
                call.commands()
                    .map(|it| format!("{:?}", Field::join(&it.words, "|").as_str()))
                    .collect::<Vec<_>>()
                    .join("\n")
            };
            assert!(
                !found.is_empty(),
                "seed {seed}: bash ran {argv:?} in {dir} for\n{line}\nread as\n{}",
                read()
            );
            total += 1;
            known_exactly += usize::from(found.iter().any(|it| it.words == argv));
        }
    }
    println!("{known_exactly} of {total} commands were known word for word");
    assert!(known_exactly * 2 > total, "only {known_exactly} of {total} were known word for word");
}
