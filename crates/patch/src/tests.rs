use magus_request::Replacement;
use rstest::rstest;

use super::*;

fn replacements(pairs: &[(&str, &str)]) -> Vec<Replacement> {
    pairs
        .iter()
        .map(|&(old, new)| Replacement { old: old.into(), new: new.into(), all: false })
        .collect()
}

#[test]
fn each_section_is_a_change_and_a_move_is_two() {
    let patch = "*** Begin Patch\n*** Add File: a b.txt\n+one\n+\n*** Update File: c\n\
                 *** Move to: d\n@@ fn f\n-1\n+2\n*** Delete File: e\n*** End Patch\n";
    let moved = Change::MoveFrom { source: "c".into(), edits: replacements(&[("1", "2")]) };
    let expected = [
        at("a b.txt", Change::Replace("one\n\n".into())),
        at("c", Change::Remove),
        at("d", moved),
        at("e", Change::Remove),
    ];
    assert_eq!(parse(patch), expected);
    assert_eq!(parse(&patch.replace('\n', "\r\n")), expected);
}

#[rstest]
#[case::context("@@\n a\n-b\n+c\n\n d\n", &[("a\nb\n\nd", "a\nc\n\nd")])]
#[case::two_hunks("-a\n+b\n@@ x\n-c\n+d\n*** End of File\n", &[("a", "b"), ("c", "d")])]
#[case::deletion("@@\n-a\n", &[("a\n", "")])]
#[case::addition("@@\n+é\n", &[("", "é\n")])]
#[case::trailing_blank_lines("@@\n-a\n+b\n\n\n", &[("a", "b")])]
#[case::stray_text("@@\n-a\n+b\nEOF\né\n", &[("a", "b")])]
#[case::nothing("@@\n", &[])]
fn a_hunk_is_one_replacement(#[case] body: &str, #[case] expected: &[(&str, &str)]) {
    let changes = parse(&format!("*** Update File: f\n{body}"));
    assert_eq!(changes, [at("f", Change::Edit(replacements(expected)))]);
}

#[rstest]
#[case::heredoc("<<'EOF'\n*** Begin Patch\n*** Delete File: a\n*** End Patch\nEOF\n", &["a"])]
#[case::padded(" *** Begin Patch \n\t*** Add File:  a \t\n+x\n  *** Delete File:b", &["a", "b"])]
#[case::indented("  *** Update File: a\n-x\n  *** Delete File: b", &["a", "b"])]
#[case::wide_space("*** Update File: a\n-x\n\u{a0}*** Delete File: b", &["a", "b"])]
#[case::byte_order_mark("\u{feff}*** Delete File: a", &["a"])]
#[case::after_the_end("*** Delete File: a\n*** End Patch\n*** Delete File: b", &["a", "b"])]
#[case::colon("*** Delete File: C:\\a:b", &["C:\\a:b"])]
#[case::added_mention("*** Add File: a\n+*** Delete File: b", &["a"])]
#[case::kept_mention("*** Update File: a\n@@\n *** Delete File: b\n-*** Add File: c", &["a"])]
#[case::no_path("*** Add File: \n+x", &[])]
#[case::not_a_patch("hello", &[])]
fn every_path_is_found_and_no_other(#[case] patch: &str, #[case] paths: &[&str]) {
    let found: Vec<_> = parse(patch).into_iter().map(|change| change.path).collect();
    assert_eq!(found, paths);
}
