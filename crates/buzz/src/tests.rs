use proptest::prelude::*;
use rstest::rstest;

use super::*;

fn show(value: &Value<'_>) -> String {
    match value {
        Value::Str(text) => format!("<{text}>"),
        Value::Number(number) => number.to_string(),
        Value::Bool(flag) => flag.to_string(),
        Value::Null => "null".into(),
        Value::List(items) => format!("[{}]", items.iter().map(show).collect::<Vec<_>>().join(" ")),
        Value::Map(entries) => {
            let entry =
                |it: &Entry<'_>| format!("{}={}@{}", show(&it.key), show(&it.value), it.line);
            format!("{{{}}}", entries.iter().map(entry).collect::<Vec<_>>().join(" "))
        }
        Value::Name(name) => name.to_string(),
        Value::Call(call) => format!("{}()", call.callee()),
        Value::Computed => "?".into(),
    }
}

#[rstest]
#[case(r#""a\n\t\"\\\{\}\065\q\999""#, "<a\n\t\"\\{}A\\q\\999>")]
#[case("\"a\r\nb é\"", "<a\nb é>")]
#[case(r"`a\n\{b\}\`", r"<a\n{b}\>")]
#[case(r#""a{f("}", {1: 2})}b{c}""#, "?")]
#[case(r#""a" + b"#, "?")]
#[case(r#"("a")"#, "<a>")]
#[case("[1_000, -2.5, 0x10, 0b11, 1x, true, null]", "[1000 -2.5 16 3 ? true null]")]
#[case("[<str>]", "[]")]
#[case(r#"mut [<{str: int}>, "a", f(1, 2), ',', $"{\",", "b",]"#, "[<a> ? ? ? <b>]")]
#[case("{<str: any>,\n\"k\": {bare: 1},\n}", "{<k>={bare=1@2}@2}")]
#[case(r"[Tier.small, lib \ RULES, lib\f(1), lib\f(1).x]", r"[Tier.small lib\RULES lib\f() ?]")]
#[case(r#"[fun (a: int, b: int) > void { g(a, b); }, "x"]"#, "[? <x>]")]
fn values_are_read_as_spelled(#[case] text: &str, #[case] expected: &str) {
    let source = format!(r"final C = {text}; m\f({text}, 7);");
    let program = Program::read(&source);
    let arguments = program.calls().find(|call| call.is(r"m\f")).unwrap().arguments();
    assert_eq!(show(&program.constant("C").unwrap().value), expected);
    assert_eq!(show(arguments.get(1, "n").unwrap()), "7");
    assert_eq!(program.fault(), None);
}

#[rstest]
#[case(r"proc\exec(1)", 1)]
#[case("\u{feff}proc /* c */ \\\r\n exec (1)", 1)]
#[case("#!/usr/bin/env buzz \"\nproc\\exec(1)", 1)]
#[case(r#"import "proc" as p; p\@"exec"(1)"#, 1)]
#[case(r#"import "fs" as _; import "proc" as _; if (x) { exec(1); }"#, 1)]
#[case(r#"import shell, exec from "proc"; exec(1)"#, 1)]
#[case(r#"fun main() > void { std\print("a{proc\exec(1)}b{`{proc\exec(1)}`}"); }"#, 2)]
#[case(r"foreach (i in 0..proc\exec(1)) {} x = y..proc\exec(1);", 2)]
#[case(r#"var q = '"'; proc\exec(1"#, 1)]
#[case(r"// proc\exec(1)", 0)]
#[case(r"/* proc\exec(1) */", 0)]
#[case(r#"f("proc\exec(1) \{proc\exec(1)}", `proc\exec(1)`, $"{proc\exec(1)}")"#, 0)]
#[case(r"exec(1); other\exec(1); proc\exec; proc\xexec(1)", 0)]
#[case(r#"import "./mine" as proc; proc\exec(1)"#, 0)]
#[case(r#"import "proc" as _; fun exec(n: int) > void {} exec(1); f().exec(1)"#, 0)]
fn calls_are_found_through_imports(#[case] source: &str, #[case] count: usize) {
    let program = Program::read(source);
    let calls = program.calls().filter(|call| call.is(r"proc\exec"));
    let found: Vec<_> = calls.map(|call| show(call.arguments().first().unwrap())).collect();
    assert_eq!(found, vec!["1"; count]);
}

#[test]
fn a_label_outranks_a_position() {
    let program = Program::read("\n\nproc\\exec(\"go\", dir: \"app\", args: [\"vet\"]);");
    let call = program.calls().next().unwrap();
    let arguments = call.arguments();
    assert_eq!(call.line(), 3);
    assert_eq!(arguments.get(1, "args").unwrap().as_strings().unwrap(), ["vet"]);
    assert_eq!(arguments.get(2, "dir").unwrap().as_str(), Some("app"));
    assert!(arguments.get(2, "opts").is_none());
}

#[rstest]
#[case("export final A: {str: any} = 1;", Some((true, "1")))]
#[case("final B = 2\nfinal A = B\nf();", Some((false, "B")))]
#[case("final A = b or c;", Some((false, "?")))]
#[case("var A = 1;", None)]
#[case("fun f() > void { final A = 1; }", None)]
fn constants_are_top_level_finals(#[case] source: &str, #[case] expected: Option<(bool, &str)>) {
    let found = Program::read(source).constant("A").map(|it| (it.exported, show(&it.value)));
    assert_eq!(found, expected.map(|(exported, value)| (exported, value.to_owned())));
}

#[rstest]
#[case("a;\nf(\"x);\n", FaultKind::Unterminated, 2)]
#[case("/* a", FaultKind::Unterminated, 1)]
#[case("f(\n{\"a\":\n", FaultKind::Unclosed('{'), 2)]
#[case("f(\r\n\r\n]", FaultKind::Unmatched, 3)]
fn a_fault_has_a_line(#[case] source: &str, #[case] kind: FaultKind, #[case] line: usize) {
    assert_eq!(Program::read(source).fault(), Some(Fault { kind, line }));
}

#[test]
fn the_names_in_use_are_listed() {
    let program = Program::read(r#"import "magus" as m; m\job.put(m\jobs); final r = fs\remove;"#);
    let names = program.names();
    let outside = names.iter().filter(|name| !name.is_within(r"magus\job"));
    assert_eq!(outside.map(Name::to_string).collect::<Vec<_>>(), [r"fs\remove", r"magus\jobs"]);
    assert_eq!(program.imports()[0].module, "magus");
}

#[rstest]
#[case(r"a\b(")]
#[case(r"a\b([{(")]
#[case(r#"a\b("{"#)]
#[case(r"a\b(1 + f(")]
fn deep_nesting_is_read_whole(#[case] opener: &str) {
    let source = opener.repeat(100_000) + "1";
    let program = Program::read(&source);
    assert_eq!(program.calls().filter(|call| call.arguments().first().is_some()).count(), 100_000);
}

#[test]
fn a_value_nested_too_deep_is_computed() {
    let source = format!("final A = {}{};", "[".repeat(100_000), "]".repeat(100_000));
    let shown = show(&Program::read(&source).constant("A").unwrap().value);
    assert_eq!(shown, format!("{}?{}", "[".repeat(32), "]".repeat(32)));
}

proptest! {
    #[test]
    fn any_text_is_read(source in r#"(a\\b\(|final A = |import |as _|[]\[(){}"`'@$\\/*,:;<.é1a \n-]){0,40}"#) {
        let program = Program::read(&source);
        let lines = source.split('\n').count();
        program.constant("A");
        for call in program.calls() {
            call.arguments();
            call.is(r"a\b");
            prop_assert!(call.line() <= lines);
        }
    }
}
