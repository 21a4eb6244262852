//! Seeded shell lines whose only programs are the stubs `p0` to `p2`.
//!
//! The guard follows a line as if each branch were taken, so a branch that bash skips changes no
//! variable here.

use fastrand::Rng;
use shell_words::quote;

const WORDS: &[&str] = &[
    "plain",
    "-f",
    "--k=v",
    "'a b'",
    "\"c d\"",
    "''",
    r"e\ f",
    r"\$g",
    r"$'h\x41\t\''",
    "\"i\\\"j\"",
    "\"k\\l\"",
    "{m,n}",
    "o{1..3}",
    "{p,{q,r}}s",
    "{t}",
    "{,u}",
    "{08..10}",
    "'{v,w}'",
    "~",
    "~/x",
    "y~",
    "\"~\"",
    "z=~/z",
    "$a",
    "\"$a\"",
    "${b}c",
    "\"$a-$b\"",
    "${a:-none}",
    "\"${empty:-a b}\"",
    "${empty-set}",
    "${#a}",
    "${a%?}",
    "\"${list[@]}\"",
    "${list[1]}",
    "\"${list[*]}\"",
    "\"$@\"",
    "$1",
    "$PWD",
    "$HOME/h",
    "$((1 + 2))",
    "a#b",
    "\"'\"",
    "'\"'",
    "é",
    "a\\\nb",
    "$\"l\"",
    "\"$\"",
    "=",
    "!",
    "]]",
    "}",
    "done",
    "$(echo s t)",
    "\"$(printf '%s-' u v)\"",
    "`echo w`",
    "\"$(p0 <<'END'\nit's \" (\nEND\n)\"",
];

pub struct Grammar(pub Rng);

impl Grammar {
    pub fn line(&mut self) -> String {
        format!("a=1 b='2 3' empty= list=(x 'y z'); set -- one 'two 2'\n{}", self.list(3))
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.0.usize(..choices.len())]
    }

    fn list(&mut self, depth: u8) -> String {
        let mut text = self.command(depth);
        for _ in 0..self.0.u8(..3) {
            text = format!(
                "{text}{}{}",
                self.pick(&["; ", "\n", " && ", " # ' \"\n", " &&\n"]),
                self.command(depth)
            );
        }
        text
    }

    /// bash 5.2 loses a `;` that follows a heredoc in a substitution, so these have none.
    fn substituted(&mut self, depth: u8) -> String {
        let list = self.list(depth);
        if list.contains("END") { r#"p0 "$(p1)""#.into() } else { list }
    }

    fn word(&mut self, depth: u8) -> String {
        let Some(depth) = depth.checked_sub(1).filter(|_| self.0.u8(..8) == 0) else {
            return self.pick(WORDS).into();
        };
        let template = self.pick(&[
            "$( % )",
            "\"<$( % )>\"",
            "${empty:-$( % )}",
            "$(( $( % ) 1 ))",
            "{x,$( % )}",
        ]);
        template.replace('%', &self.substituted(depth))
    }

    fn call(&mut self, depth: u8) -> String {
        let program = self.pick(&["p0", "p1", "\\p2", "'p'0", "p\"1\"", "{p2,arg}", "$'\\x700'"]);
        (0..self.0.u8(..4)).fold(program.into(), |call, _| format!("{call} {}", self.word(depth)))
    }

    fn command(&mut self, depth: u8) -> String {
        let Some(depth) = depth.checked_sub(1) else { return self.call(0) };
        let template = self.pick(&[
            "CALL",
            "CALL",
            "CALL",
            "CALL >/dev/null 2>&1",
            "CALL | CALL",
            "a=WORD",
            "b+=WORD",
            "export a=WORD",
            "list=(WORD WORD)",
            "a=WORD CALL",
            "unset b",
            "cd $HOME/sub",
            "cd $HOME/link/..",
            "{ LIST; }",
            "( LIST )",
            "{ LIST; } | CALL",
            "if CALL; then LIST; else ( LIST ); fi",
            "{ ! CALL || CALL; }",
            "for a in first WORD; do LIST; done",
            "while CALL; do LIST; break; done",
            "case WORD in (never) ( LIST );; *) LIST;; esac",
            "{ NAME() { LIST; }; NAME WORD WORD; }",
            "[[ -z $( INNER ) || a ]]",
            "{ CALL <<END\n$( CALL ) '$a'\nEND\n}",
            "{ CALL <<-'END'\n\t$(p9)\n\tEND\n}",
            "CALL <<< WORD",
            "eval QUOTED",
            "/bin/bash -c QUOTED zero WORD",
            "/usr/bin/env a=9 CALL",
            "command CALL",
            "{ ( LIST ) & wait; }",
            "time CALL",
            "shift 0",
        ]);
        let name = format!("f{}", self.0.u32(..));
        let mut text = String::new();
        for piece in template.split_inclusive(|c: char| !c.is_ascii_uppercase()) {
            let (slot, rest) =
                piece.split_at(piece.trim_end_matches(|c: char| !c.is_ascii_uppercase()).len());
            text += &match slot {
                "CALL" => self.call(depth),
                "WORD" => self.word(depth),
                "LIST" => self.list(depth),
                "INNER" => self.substituted(depth),
                "QUOTED" => quote(&self.list(depth)).into_owned(),
                "NAME" => name.clone(),
                other => other.into(),
            };
            text += rest;
        }
        text
    }
}
