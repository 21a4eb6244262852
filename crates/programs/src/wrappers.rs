//! What a wrapper or a shell runs in turn.

use std::ops::Range;

use magus_shell_parse::{Field, is_name, parse};

use crate::find::{Find, Found};
use crate::options::{Options, Syntax};
use crate::wrapper_table::{WRAPPERS, Wrapper};
use crate::{Stream, is_one_of};

const SHELL: Syntax = Syntax::gnu("o= O= rcfile|init-file=").in_order().exact();

/// Something that a program runs in turn.
#[derive(Debug, Clone)]
pub struct Handoff {
    /// What it runs.
    pub runs: Runs,
    /// Which of the program's arguments went into that.
    pub handed: Range<usize>,
    /// The directory that it changes to first.
    pub dir: Option<Field>,
    /// The `name=value` words that it adds to the environment.
    pub environment: Vec<Field>,
    /// Whether it runs in the calling shell, whose directory and variables it can change.
    pub same_shell: bool,
    /// Whether the program has used up the input, so that what it runs does not get it.
    pub took_input: bool,
    /// Whether its operands stand for every file in the trees that they name.
    pub whole_trees: bool,
}

/// The forms that a [`Handoff`] takes.
#[derive(Debug, Clone)]
pub enum Runs {
    /// A program and its arguments.
    Argv(Vec<Field>),
    /// A shell program, and its positional parameters from `$0` on.
    Shell(Stream, Vec<Field>),
}

impl Handoff {
    /// A program started in a process of its own, with nothing else changed.
    pub fn new(runs: Runs, handed: Range<usize>) -> Self {
        Self {
            runs,
            handed,
            dir: None,
            environment: Vec::new(),
            same_shell: false,
            took_input: false,
            whole_trees: false,
        }
    }

    /// A shell that reads its program from a file or its input.
    fn script(source: Stream, parameters: Vec<Field>) -> Self {
        Self { took_input: true, ..Self::new(Runs::Shell(source, parameters), 0..0) }
    }

    /// A shell line that runs in a shell of its own.
    pub fn line(line: Field, handed: Range<usize>) -> Self {
        Self::new(Runs::Shell(Stream::Text(line), Vec::new()), handed)
    }
}

/// Whether a program is a shell whose language is near enough to bash's.
pub fn is_shell(program: &str) -> bool {
    matches!(program, "sh" | "bash" | "zsh" | "dash" | "ksh" | "ash" | "mksh" | "fish")
}

/// What a program runs in turn, given its arguments and its input. Each is built only when it is
/// taken, since one `find` can repeat many starting points in many commands.
pub fn handoffs<'a>(
    program: &str,
    args: &'a [Field],
    input: &Stream,
) -> impl Iterator<Item = Handoff> + use<'a> {
    let in_same_shell = |handoff| Handoff { same_shell: true, ..handoff };
    let after_dashes = &args[usize::from(args.first().is_some_and(|it| it == "--"))..];
    let single = match (program, after_dashes) {
        ("eval", words) => {
            Some(in_same_shell(Handoff::line(Field::join(words, " "), 0..args.len())))
        }
        ("trap", [line, _, ..]) if !line.starts_with('-') => {
            Some(Handoff::line(line.clone(), 0..1))
        }
        ("source" | ".", [file, ..]) => {
            let source = script_or_input(Some(file), input);
            Some(in_same_shell(Handoff::script(source, after_dashes.to_vec())))
        }
        _ if is_shell(program) => shell(args, input),
        _ => WRAPPERS
            .iter()
            .find(|it| is_one_of(program, it.names))
            .and_then(|it| it.read(program, args, input)),
    };
    let execs = if program == "find" { Find::read(args).execs } else { Vec::new() };
    single.into_iter().chain(execs.into_iter().map(|exec| {
        let words = fill(&args[exec.command.clone()], "{}", &exec.found.paths);
        Handoff {
            whole_trees: exec.found.everything,
            ..Handoff::new(Runs::Argv(words), exec.command)
        }
    }))
}

fn script_or_input(file: Option<&Field>, input: &Stream) -> Stream {
    match file {
        Some(file) if !is_one_of(file, "- /dev/stdin") => Stream::File(file.clone()),
        _ => input.clone(),
    }
}

fn shell(args: &[Field], input: &Stream) -> Option<Handoff> {
    // `+o name` takes its value as `-o name` does.
    let dashed = |arg: &Field| {
        arg.strip_prefix('+').map_or_else(|| arg.clone(), |it| format!("-{it}").as_str().into())
    };
    let options = SHELL.read(&args.iter().map(dashed).collect::<Vec<_>>());
    let start = args.len() - options.operands.len();
    let operands = &args[start..];
    if options.has_any("help version n") {
        return None;
    }
    Some(if options.has("c") {
        let (line, parameters) = operands.split_first()?;
        Handoff::new(Runs::Shell(Stream::Text(line.clone()), parameters.to_vec()), start..start + 1)
    } else if options.has("s") || operands.is_empty() {
        let parameters = [Field::unknown()].iter().chain(operands).cloned().collect();
        Handoff::script(input.clone(), parameters)
    } else {
        Handoff::script(script_or_input(operands.first(), input), operands.to_vec())
    })
}

impl Wrapper {
    fn read(&self, program: &str, args: &[Field], input: &Stream) -> Option<Handoff> {
        let mut options = self.syntax.read(args);
        let mut dir = options.value(self.chdir).cloned();
        if !self.verbs.is_empty() {
            let leading = self.syntax.in_order().read(args).operands;
            let (_, rest) =
                leading.split_first().filter(|(verb, _)| is_one_of(verb, self.verbs))?;
            options = self.syntax.read(rest);
            dir = options.value(self.chdir).cloned().or(dir);
        }
        if let Some(text) = options.values("split-string").next() {
            return split_string(text, args).map(|handoff| Handoff { dir, ..handoff });
        }
        if options.has_any(self.inert) {
            return None;
        }
        let rest = options.operands.get(self.own_operands..).unwrap_or_default();
        let trailing_line =
            rest.get(1).filter(|_| program == "flock" && is_one_of(&rest[0], "-c --command"));
        if let Some(line) = options.value(self.line).or(trailing_line) {
            return Some(Handoff { dir, ..Handoff::line(line.clone(), 0..0) });
        }
        let command = match program {
            "mise" => options.around_dashes()?.1,
            _ => rest.get(usize::from(rest.first().is_some_and(|it| is_one_of(it, "- --")))..)?,
        };
        let assigns = |word: &&Field| {
            word.split_once('=').is_some_and(|(name, _)| program == "env" || is_name(name))
        };
        let (environment, command) = command.split_at(command.iter().take_while(assigns).count());
        let handed = args.len() - command.len()..args.len();
        let handoff = match program {
            "xargs" => xargs(&options, command, input, handed),
            "watch" if !options.has("exec") => Handoff::line(Field::join(command, " "), handed),
            "uv" if options.has("module") => return None,
            "sudo" if command.is_empty() && options.has_any("shell login") => {
                Handoff::script(input.clone(), Vec::new())
            }
            _ if command.is_empty() => return None,
            _ => Handoff::new(Runs::Argv(command.to_vec()), handed),
        };
        let same_shell = is_one_of(program, "command builtin noglob nocorrect");
        Some(Handoff { dir, environment: environment.to_vec(), same_shell, ..handoff })
    }
}

/// `env -S` puts the words of its text in its own place, and reads its arguments again.
fn split_string(text: &Field, args: &[Field]) -> Option<Handoff> {
    let at = args.iter().position(|arg| arg.ends_with(text.as_str()))?;
    let words = parse(&format!("env {}", text.as_str())).ok()?.commands().concat();
    Some(Handoff::new(Runs::Argv([&words, &args[at + 1..]].concat()), at + 1..args.len()))
}

fn xargs(options: &Options, command: &[Field], input: &Stream, handed: Range<usize>) -> Handoff {
    let marker = options.value("I").or(options.value("J")).or(options.value("replace"));
    let marker = marker.map(Field::as_str).or(options.has("replace").then_some("{}"));
    let found = match input {
        Stream::Found(found) if !options.has("arg-file") => found.clone(),
        Stream::Text(text) if !options.has_any("arg-file delimiter") => {
            let items =
                text.split(|c: char| c == '\n' || (marker.is_none() && c.is_ascii_whitespace()));
            let paths = items
                .filter(|item| !item.is_empty())
                .map(|item| item.trim_matches(['"', '\'']).into());
            Found { paths: paths.collect(), everything: false }
        }
        _ => Found { paths: [Field::unknown()].into(), everything: false },
    };
    let argv = match marker {
        _ if command.is_empty() => vec!["echo".into(), Field::unknown()],
        Some(marker) => fill(command, marker, &found.paths),
        None => [command, &*found.paths].concat(),
    };
    let whole_trees = found.everything;
    Handoff { whole_trees, took_input: true, ..Handoff::new(Runs::Argv(argv), handed) }
}

/// Puts `items` in place of the first word that is `marker`. Any other marker stands for the one
/// item if it is short, and otherwise for something unknown.
fn fill(command: &[Field], marker: &str, items: &[Field]) -> Vec<Field> {
    const LONGEST_PATH: usize = 256;
    let one = match items {
        [item] if item.len() <= LONGEST_PATH => item.clone(),
        _ => Field::unknown(),
    };
    let mut all = Some(items);
    let mut argv = Vec::new();
    for word in command {
        match all.take_if(|_| word == marker) {
            Some(items) => argv.extend_from_slice(items),
            None if marker.is_empty() || !word.contains(marker) => argv.push(word.clone()),
            None => argv.push(one.with_text(&word.replace(marker, &one))),
        }
    }
    argv
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;
    use crate::argv;

    #[rstest]
    #[case("sudo -u root -E A=1 ls -l", "ls -l")]
    #[case("env -i -u X - A=1 ls", "ls")]
    #[case("env -S 'A=1 ls \"a b\"' c", "env A=1 ls a b c")]
    #[case("env -Spython3 -u -c 1", "env python3 -u -c 1")]
    #[case("env a.b=1 ls", "ls")]
    #[case("npx -y -p a prettier -c .", "prettier -c .")]
    #[case("timeout --sig KILL -k1 5 ls", "ls")]
    #[case("nice -5 ls", "ls")]
    #[case("flock -w 3 lock -c 'a; b'", "sh: a; b")]
    #[case("watch -n1 a '|' b", "sh: a | b")]
    #[case("uv --directory x run --with y python -c 1", "python -c 1")]
    #[case("mise exec node@20 -- node -e 1", "node -e 1")]
    #[case("bash -euo pipefail +O extglob -c 'a' name", "sh: a")]
    #[case("sh", "sh: x y\n")]
    #[case("eval a b", "sh: a b")]
    #[case("xargs -n1 rm", "rm x y")]
    #[case("xargs -I% cp % %.bak", "cp x y x y.bak")]
    #[case("find a b -exec rm {} + -name '*.o' -ok ls {} ';'", "rm a b | ls a/…/*.o b/…/*.o")]
    #[case("command -v ls", "")]
    #[case("bash -n -c a", "")]
    #[case("uv sync", "")]
    fn what_runs_in_turn(#[case] line: &str, #[case] expected: &str) {
        let words = argv(line);
        let shown = handoffs(&words[0], &words[1..], &Stream::Text("x y\n".into())).map(|it| {
            match it.runs {
                Runs::Argv(argv) => Field::join(&argv, " ").to_string(),
                Runs::Shell(Stream::Text(line), _) => format!("sh: {line}"),
                other @ Runs::Shell(..) => format!("{other:?}"),
            }
        });
        assert_eq!(shown.collect::<Vec<_>>().join(" | "), expected);
    }
}
