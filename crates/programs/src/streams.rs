//! What flows through a pipe, where the line itself tells.

use magus_shell_parse::{Field, unescape};

use crate::find::{Find, Found};
use crate::options_of;

/// The most text that `printf` is followed to, in bytes. Its format repeats, so it can multiply.
const MAX_PRINTED_BYTES: usize = 2 << 20;

/// What a command reads or writes on a standard stream.
#[derive(Debug, Clone, Default)]
pub enum Stream {
    /// Nothing feeds it.
    #[default]
    Unfed,
    /// Something that only running the line would tell.
    Unknown,
    /// This text.
    Text(Field),
    /// The content of this file.
    File(Field),
    /// The paths that `find` or `git ls-files` prints.
    Found(Found),
}

/// What a program prints, given its arguments and its input.
pub fn output(program: &str, args: &[Field], input: &Stream) -> Stream {
    match program {
        "echo" => Stream::Text(echo(args)),
        "printf" => printf(args).map_or(Stream::Unknown, Stream::Text),
        "which" | "command" => match (program, args) {
            ("which", [name]) | ("command", [_, name]) if !name.starts_with('-') => {
                Stream::Text(name.with_text(&format!("{}/{}\n", Field::HOLE, name.as_str())))
            }
            _ => Stream::Unknown,
        },
        "find" => Find::read(args).printed().map_or(Stream::Unknown, Stream::Found),
        "git" if args.first().is_some_and(|verb| verb == "ls-files") => {
            let beneath = Field::from(format!("./{}", Field::HOLE).as_str());
            Stream::Found(Found { paths: [beneath].into(), everything: false })
        }
        "cat" | "tee" => match (options_of(program, args).operands.as_slice(), input) {
            ([file], _) if program == "cat" && file != "-" => Stream::File(file.clone()),
            ([_, _, ..], _) if program == "cat" => Stream::Unknown,
            (_, Stream::Unfed) => Stream::Unknown,
            _ => input.clone(),
        },
        _ => Stream::Unknown,
    }
}

fn echo(args: &[Field]) -> Field {
    let is_option = |arg: &&Field| {
        arg.strip_prefix('-')
            .is_some_and(|it| !it.is_empty() && it.chars().all(|c| "neE".contains(c)))
    };
    let (options, words) = args.split_at(args.iter().take_while(is_option).count());
    let has = |letter| options.iter().any(|option| option.contains(letter));
    let joined = Field::join(words, " ");
    let mut text = if has('e') { unescape(&joined) } else { joined.as_str().to_owned() };
    text.extend((!has('n')).then_some('\n'));
    joined.with_text(&text)
}

/// Follows `%s`, `%b` and `%%`. Any other conversion prints something unknown.
fn printf(args: &[Field]) -> Option<Field> {
    let args = if args.first()? == "--" { &args[1..] } else { args };
    let (format, values) = args.split_first().filter(|(format, _)| !format.starts_with('-'))?;
    let format = unescape(format);
    let (mut text, mut values) = (String::new(), values.iter());
    loop {
        let unused = values.len();
        let mut rest = format.as_str();
        while let Some((before, conversion)) = rest.split_once('%') {
            text.push_str(before);
            let end = conversion.find(|c: char| c == '%' || c.is_ascii_alphabetic())?;
            let mut value = || values.next().map_or("", Field::as_str);
            match &conversion[..=end] {
                "%" => text.push('%'),
                "s" => text.push_str(value()),
                "b" => text.push_str(&unescape(value())),
                _ => text.extend((!value().is_empty()).then_some(Field::HOLE)),
            }
            rest = &conversion[end + 1..];
        }
        text.push_str(rest);
        if text.len() > MAX_PRINTED_BYTES {
            return None;
        }
        if values.len() == 0 || values.len() == unused {
            return Some(Field::join(args, "").with_text(&text));
        }
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;
    use crate::argv;

    #[rstest]
    #[case("echo a  b", Some("a b\n"))]
    #[case(r"echo -ne 'a\tb'", Some("a\tb"))]
    #[case(r"printf '%s=%d%%\n' a 1 b 2", Some("a=…%\nb=…%\n"))]
    #[case("cat -", Some("fed"))]
    #[case("tee copy", Some("fed"))]
    #[case("cat a b", None)]
    #[case("which git", Some("…/git\n"))]
    #[case("date", None)]
    fn printed_text(#[case] line: &str, #[case] expected: Option<&str>) {
        let words = argv(line);
        let text = match output(&words[0], &words[1..], &Stream::Text("fed".into())) {
            Stream::Text(text) => Some(text.to_string()),
            _ => None,
        };
        assert_eq!(text.as_deref(), expected);
    }
}
