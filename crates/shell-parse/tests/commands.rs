//! Lines, and the commands that are found in them.
#![cfg(test)]

use magus_shell_parse::{Script, TooDeep, parse, parse_powershell};
use rstest::rstest;

/// Commands joined by ` ; `, and their words by `,`.
fn shown(script: &Script) -> String {
    let words =
        |command: &Vec<_>| command.iter().map(ToString::to_string).collect::<Vec<_>>().join(",");
    script.commands().iter().map(words).collect::<Vec<_>>().join(" ; ")
}

#[rstest]
#[case::lists("a 1 && b || c; d & e\nf | g |& h", "a,1 ; b ; c ; d ; e ; f ; g ; h")]
#[case::quotes(r#"\g'i'"t" $'\x72\145set' "" a\ b"#, "git,reset,,a b")]
#[case::continuation("gi\\\nt \\\n x", "git,x")]
#[case::comment("a b#c # d; e\nf", "a,b#c ; f")]
#[case::assignment("x=$(a) y[$(b)]+=1 z=(1 $(c)) d e=f", "a ; b ; c ; d,e=f")]
#[case::redirects("2>x a <y b >&2 &>>z {fd}>w", "a,b")]
#[case::conditions("if a; then b; elif c; then d; else e; fi", "a ; b ; c ; d ; e")]
#[case::loops("while a; do b; done; for x in $(c); do d; done", "a ; b ; c ; d")]
#[case::counted_loop("for ((i=$(a); i<3; i++)); do b; done", "a ; b")]
#[case::case("case $(a) in x|y) b;; (z) c;& *) d; esac; e", "a ; b ; c ; d ; e")]
#[case::case_in_substitution("a $(case x in x) b;; esac) c", "b ; a,…,c")]
#[case::functions("f() { a; }; function g { b; }; h () (c)", "a ; b ; c")]
#[case::prefixes("! time -p a; time { b; }; coproc n { c; }", "a ; b ; c")]
#[case::keywords_as_arguments("a if then { } done", "a,if,then,{,},done")]
#[case::double_brackets("[[ $(a) =~ (x|y;z) && b < c ]] && d", "a ; d")]
#[case::defaults("a ${x:-$(b)} \"${y#\"$(c)\"}\" ${z:-'$(no)'}", "b ; c ; a,…,…,…")]
#[case::arithmetic("a $((1 + $(b))) $[`c`]; ((x = $(d)))", "b ; c ; a,…,… ; d")]
#[case::subshell_in_subshell("((a); b); c $((d) )", "a ; b ; d ; c,…")]
#[case::backticks(r"a `b \`c\``", "c ; b,… ; a,…")]
#[case::processes("a <(b) >(c)", "b ; c ; a,…,…")]
#[case::heredocs("a <<A <<'B'; b\n$(c)\nA\n$(no)\nB\nd", "c ; a ; b ; d")]
#[case::heredoc_end_is_exact("a <<E\nE \n no\nE\nb", "a ; b")]
#[case::heredoc_tabs("a <<-E\n\tno\n\tE\nb", "a ; b")]
#[case::heredoc_in_substitution("a \"$(b <<'E'\n27\" ) it's\nE\n)\"; c", "b ; a,… ; c")]
#[case::crlf("a <<E\r\nno\r\nE\r\nb c\r\n", "a ; b,c")]
#[case::braces("{a,b}{1..2} {x} {,y}z {08..10..2} '{p,q}'", "a1,a2,b1,b2,{x},z,yz,08,10,{p,q}")]
#[case::nested_braces("a {b,{c,d}e} {f{g,h}} {1..9999}", "a,b,ce,de,{fg},{fh},…")]
#[case::patterns("a @(b|c) *(.) d", "a,@(b|c),*(.),d")]
#[case::open_quote("a; b \"c; d", "a ; b,c; d")]
#[case::open_backtick("a \"b ` c", "a,b ` c")]
#[case::stray_closers("a; ) fi; } b &; done c || {", "a ; b ; c")]
fn bash(#[case] line: &str, #[case] commands: &str) {
    assert_eq!(shown(&parse(line).unwrap()), commands);
}

#[rstest]
#[case("git reset --hard; ls | sort", "git,reset,--hard ; ls ; sort")]
#[case(r"& 'C:\bin\git.exe' log $n # git gc", "C:/bin/git.exe,log,…n")]
#[case("$x = 'git gc'; echo @'\ngit gc\n'@", "echo,\ngit gc")]
#[case("if (1) { a; b }; c `\n d", "if,…,… ; c,d")]
fn powershell(#[case] text: &str, #[case] commands: &str) {
    assert_eq!(shown(&parse_powershell(text)), commands);
}

#[rstest]
fn deep_nesting_is_refused(
    #[values("$(", "( ", "{ ", "${x:-", "\"$(", "$((", "if ", "f() ", "a@(", "<(", "coproc ")]
    opener: &str,
) {
    assert_eq!(parse(&opener.repeat(100_000)).err(), Some(TooDeep));
}

#[rstest]
fn length_is_not_depth(#[values("a;", "a&&", "a|", "a&", "! ! a\n", "a & && ")] unit: &str) {
    assert_eq!(parse(&unit.repeat(50_000)).unwrap().commands().len(), 50_000);
}
