//! Commands, and the files that they name.
#![cfg(test)]

use magus_programs::{Field, Stream, file_operands, waits_for_input};
use rstest::rstest;

fn argv(line: &str) -> Vec<Field> {
    magus_shell_parse::parse(line).unwrap().commands().remove(0)
}

/// A `+` marks an operand that takes in everything beneath it.
#[rstest]
#[case("head -n 5 a - b", "Print a, Print b")]
#[case("grep .env a", "Print a")]
#[case("grep -e x -rA3 a", "Print+ a")]
#[case("grep -r x --include=.env", "Print+ ., Print ./…/.env")]
#[case("rg --files", "Find+ .")]
#[case("sed -ni.bak p a", "Write a")]
#[case("sed -i '' s/a/b/ c", "Write c")]
#[case("awk -F: '{print}' x=1 a", "Print a")]
#[case("sort a -o b", "Write b, Print a")]
#[case("rm a --recur", "Remove+ a")]
#[case("chmod -x a", "Touch a")]
#[case("chmod -R 600 a", "Touch+ a")]
#[case("cp a b c", "Copy a, Copy b, Write c/, Write c/")]
#[case("mv -t c a", "Move+ a, Write+ c/")]
#[case("scp -i key a host:b", "Copy a")]
#[case("tar czfC a.tgz d e", "Write a.tgz, Copy+ d/e")]
#[case("dd if=a of=b", "Copy a, Write b")]
#[case("curl -F 'f=@a;type=x' -d b=@c -o d url", "Write d, Copy a")]
#[case("perl -pi -e 1 a", "Write a")]
#[case("find a -type f -delete", "Find+ a, Remove+ a")]
#[case("find -name '*.o' -delete -fprint b", "Find+ ., Write b, Remove ./…/*.o")]
#[case("paste -s a", "Print a")]
#[case("bat -l sh -r 1:9 a", "Print a")]
#[case("tar xf a -C d", "List+ d, Write d/…")]
#[case("gh gist create -d text a b", "Copy+ a, Copy+ b")]
#[case("aws s3 cp a s3://b --exclude c", "Copy+ a")]
#[case("docker cp box:/a b", "")]
#[case("rm --help a", "")]
fn operands(#[case] line: &str, #[case] expected: &str) {
    let words = argv(line);
    let shown: Vec<_> = file_operands(&words[0], &words[1..], &Stream::Unfed)
        .iter()
        .map(|it| format!("{:?}{} {}", it.usage, if it.recursive { "+" } else { "" }, it.path))
        .collect();
    assert_eq!(shown.join(", "), expected);
}

#[rstest]
#[case("tail -40", true)]
#[case("jq --arg a b .x", true)]
#[case("tr a b", true)]
#[case("bash -s", true)]
#[case("cat a", false)]
#[case("grep -r x", false)]
#[case("grep --novel x", false)]
#[case("sort --version", false)]
#[case("awk 'BEGIN { print 1 }'", false)]
#[case("wc $files", false)]
fn waiting(#[case] line: &str, #[case] waits: bool) {
    let words = argv(line);
    assert_eq!(waits_for_input(&words[0], &words[1..]), waits);
}
