//! Where python, node, perl and ruby get their program.

use std::fmt;

use magus_shell_parse::Field;

use crate::options::Syntax;

/// A scripting language.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    /// Python.
    Python,
    /// JavaScript.
    Node,
    /// Perl.
    Perl,
    /// Ruby.
    Ruby,
}

/// How an interpreter reads its options.
struct Usage {
    syntax: Syntax,
    /// The options that give it a program on the command line.
    inline: &'static str,
    /// The options with which it runs no script of the caller's.
    other: &'static str,
}

impl Language {
    /// The language that a program interprets.
    pub fn of_program(program: &str) -> Option<Self> {
        match program {
            "python" | "python3" => Some(Self::Python),
            "node" | "nodejs" => Some(Self::Node),
            "perl" => Some(Self::Perl),
            "ruby" => Some(Self::Ruby),
            _ => program.strip_prefix("python3.")?.parse::<u8>().ok().map(|_| Self::Python),
        }
    }

    /// The language that a file's extension stands for.
    pub fn of_file(path: &str) -> Option<Self> {
        match path.rsplit_once('.')?.1 {
            "py" => Some(Self::Python),
            "js" | "mjs" | "cjs" => Some(Self::Node),
            "pl" => Some(Self::Perl),
            "rb" => Some(Self::Ruby),
            _ => None,
        }
    }

    fn usage(self) -> Usage {
        let (options, inline, other) = match self {
            Self::Python => {
                ("c= m= W= X= check-hash-based-pycs=", "c", "m V version h help help-env help-all")
            }
            Self::Node => (
                "e|eval= p|print r|require= import= loader|experimental-loader= C|conditions= input-type= \
                 env-file= run= c|check",
                "eval print",
                "test run check v V version h help v8-options",
            ),
            Self::Perl => ("e= E= i? I= M? m? x? d? D? C? V? F?", "e E i", "v V version h help"),
            Self::Ruby => ("e= i? I= r= C= E= x? F? K? W? T?", "e i", "V version h help"),
        };
        Usage { syntax: Syntax::gnu(options).in_order().exact(), inline, other }
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Python => "python",
            Self::Node => "node",
            Self::Perl => "perl",
            Self::Ruby => "ruby",
        })
    }
}

/// The program that a script's `#!` line names, directly or through `env`.
pub fn shebang_program(text: &str) -> Option<&str> {
    let line = text.trim_start_matches('\u{feff}').strip_prefix("#!")?.lines().next()?;
    let mut names =
        line.split_ascii_whitespace().filter(|it| !it.starts_with('-') && !it.contains('='));
    names.find_map(|word| word.rsplit('/').next().filter(|name| *name != "env"))
}

/// Where an interpreter's program comes from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Source {
    /// Its command line.
    Inline,
    /// Its standard input.
    Input,
    /// This file.
    File(Field),
    /// It runs a module or its test runner, or only checks syntax or prints its help or version.
    Other,
}

/// A run of an interpreter.
#[derive(Debug, Clone)]
pub struct Interpreter {
    /// Its language.
    pub language: Language,
    /// Where its program comes from.
    pub source: Source,
    /// The module that `python -m` runs.
    pub module: Option<Field>,
    /// The files that `-i` rewrites.
    pub edited_files: Vec<Field>,
}

impl Interpreter {
    /// Reads the arguments of a program, if it is an interpreter.
    pub fn read(program: &str, args: &[Field]) -> Option<Self> {
        let language = Language::of_program(program)?;
        let Usage { syntax, inline, other } = language.usage();
        let options = syntax.read(args);
        let is_perl_or_ruby = matches!(language, Language::Perl | Language::Ruby);
        let deciders = format!("{inline} {other}");
        let source = match (options.first_of(&deciders), options.operands.first()) {
            (Some(first), _) if crate::is_one_of(first, inline) => Source::Inline,
            (Some(_), _) => Source::Other,
            // `ruby -v` goes on to run a program if it is given one.
            (None, None) if language == Language::Ruby && options.has("v") => Source::Other,
            (None, Some(_)) if is_perl_or_ruby && options.has("c") => Source::Other,
            (None, Some(file)) if file != "-" && file != "/dev/stdin" => Source::File(file.clone()),
            (None, _) => Source::Input,
        };
        let module = options.value("m").filter(|_| language == Language::Python).cloned();
        let edited = options.operands.iter().skip(usize::from(!options.has_any("e E")));
        let edited_files =
            edited.filter(|_| is_perl_or_ruby && options.has("i")).cloned().collect();
        Some(Self { language, source, module, edited_files })
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;
    use crate::argv;

    #[rstest]
    #[case("python3.12 -W error -Sc pass", Source::Inline)]
    #[case("python -m pytest -c setup.cfg", Source::Other)]
    #[case("python -v", Source::Input)]
    #[case("python -X dev a.py -c", Source::File("a.py".into()))]
    #[case("node -pe 1", Source::Inline)]
    #[case("node -r x.js -", Source::Input)]
    #[case("node --test-reporter=dot a.js", Source::File("a.js".into()))]
    #[case("perl -0777 -lpi.bak x.pl", Source::Inline)]
    #[case("perl -Mfeature=say x.pl", Source::File("x.pl".into()))]
    #[case("ruby -v", Source::Other)]
    #[case("ruby -v -e 1", Source::Inline)]
    #[case("ruby -r erb x.rb", Source::File("x.rb".into()))]
    fn the_source_of_the_program(#[case] line: &str, #[case] source: Source) {
        let words = argv(line);
        assert_eq!(Interpreter::read(&words[0], &words[1..]).unwrap().source, source);
    }
}
