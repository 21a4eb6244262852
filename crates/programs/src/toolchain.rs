//! The toolchain commands that a magus target wraps.

use magus_shell_parse::Field;

use crate::magus::Magus;
use crate::options::{Options, Syntax};
use crate::{after_words, is_one_of};

struct Tool {
    names: &'static str,
    syntax: Syntax,
    /// The option that names the directory it works in, or a file in that directory.
    chdir: &'static str,
    /// The verbs that a target wraps, each with the usual name of that target.
    verbs: &'static [(&'static str, &'static str)],
}

const fn tool(
    names: &'static str,
    options: &'static str,
    verbs: &'static [(&'static str, &'static str)],
) -> Tool {
    Tool { names, syntax: Syntax::gnu(options).in_order().exact(), chdir: "C", verbs }
}

const GO: Syntax = Syntax::gnu(
    "C= o= p= tags= ldflags= gcflags= mod= modfile= run= exec= count= timeout= bench= \
     coverprofile= cpuprofile= memprofile= trace= outputdir= overlay= vettool= replace=",
)
.in_order()
.one_dash();

const TOOLS: &[Tool] = &[
    Tool {
        syntax: GO,
        ..tool(
            "go",
            "",
            &[
                ("build", "build"),
                ("test", "test"),
                ("vet", "lint"),
                ("run", ""),
                ("generate", "generate"),
                ("clean", "clean"),
                ("mod tidy", ""),
                ("mod edit", ""),
            ],
        )
    },
    Tool {
        syntax: Syntax::gnu("r=").in_order().one_dash(),
        ..tool("gofmt", "", &[("", "format")])
    },
    tool("golangci-lint", "c|config=", &[("run", "lint")]),
    Tool { syntax: GO, ..tool("govulncheck", "", &[("", "")]) },
    tool(
        "cargo",
        "C|manifest-path= config= color= Z=",
        &[
            ("build", "build"),
            ("b", "build"),
            ("test", "test"),
            ("t", "test"),
            ("clippy", "lint"),
            ("fmt", "format"),
            ("clean", "clean"),
        ],
    ),
    Tool {
        chdir: "directory",
        ..tool("uv", "directory|project= p|python= with=", &[("run", ""), ("build", "build")])
    },
    tool("pnpm", "C|dir= F|filter=", &[("run", ""), ("run-script", ""), ("exec", "")]),
    tool(
        "docker podman",
        "H|host= context= config= l|log-level= t|tag= f|file= o|output= build-arg= platform= target= iidfile=",
        &[
            ("build", "build"),
            ("buildx build", "build"),
            ("builder build", "build"),
            ("image build", "build"),
        ],
    ),
    tool(
        "buf",
        "o|output= config= template= against=",
        &[
            ("build", "build"),
            ("lint", "lint"),
            ("format", "format"),
            ("generate", "generate"),
            ("breaking", ""),
        ],
    ),
    tool("prettier dprint", "v|version config= ignore-path= parser=", &[("", "format")]),
    tool(
        "shellcheck",
        "s|shell= e|exclude= f|format= S|severity= P|source-path= rcfile=",
        &[("", "lint")],
    ),
];

/// A toolchain command that a target wraps.
#[derive(Debug, Clone)]
pub struct Toolchain {
    /// The usual name of the target, where there is one.
    pub target: Option<&'static str>,
    /// Where an option points it, if one does.
    pub place: Option<Field>,
    /// The files, directories or packages that it is given to work on, from that place.
    pub paths: Vec<Field>,
}

impl Toolchain {
    /// Reads a command, if it is in the table and does not just ask for help or a version.
    pub fn read(program: &str, args: &[Field]) -> Option<Self> {
        let tool = TOOLS.iter().find(|tool| is_one_of(program, tool.names))?;
        let args = &args[usize::from(args.first().is_some_and(|it| it.starts_with('+')))..];
        let before = tool.syntax.read(args);
        let (verb, target, rest) = tool.verbs.iter().find_map(|(verb, target)| {
            Some((*verb, *target, after_words(&before.operands, verb)?))
        })?;
        // What follows the first operand of `run` or `exec` belongs to the program that it starts.
        let syntax = if is_one_of(verb, "run run-script exec") {
            tool.syntax
        } else {
            tool.syntax.in_any_order()
        };
        let after = syntax.read(rest);
        let asks = |options: &Options| options.has_any("help h version V");
        let asks_by_verb = verb.is_empty() && rest.first().is_some_and(|it| it == "help");
        if asks(&before) || asks(&after) || asks_by_verb || (program == "gofmt" && !before.has("w"))
        {
            return None;
        }
        let place = after.value(tool.chdir).or(before.value(tool.chdir)).cloned();
        let mut paths = after.operands;
        match (program, verb) {
            ("cargo" | "pnpm", _) | ("uv", "run") => paths.clear(),
            ("go", "run") => paths.truncate(1),
            _ => {}
        }
        Some(Self { target: (!target.is_empty()).then_some(target), place, paths })
    }
}

/// Whether this is `go run [flags] ./cmd/magus run go-build [flags] .`, which builds the build
/// tool when there is none yet.
pub fn is_bootstrap(program: &str, args: &[Field]) -> bool {
    let Some((verb, rest)) = args.split_first().filter(|_| program == "go") else { return false };
    let operands = GO.read(rest).operands;
    let Some((package, args)) = operands.split_first() else { return false };
    verb == "run"
        && package.trim_end_matches('/') == "./cmd/magus"
        && Magus::read("magus", args)
            .is_some_and(|it| it.after("run go-build").is_some_and(|rest| rest == ["."]))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;
    use crate::argv;

    #[rstest]
    #[case("go -C app mod tidy", true)]
    #[case("go mod download", false)]
    #[case("go run main.go --help", true)]
    #[case("cargo +nightly test -p a --help", false)]
    #[case("cargo test -- --help", true)]
    #[case("gofmt -s -w .", true)]
    #[case("gofmt -l .", false)]
    #[case("prettier --version", false)]
    #[case("docker buildx build .", true)]
    fn wrapped_commands(#[case] line: &str, #[case] wrapped: bool) {
        let words = argv(line);
        assert_eq!(Toolchain::read(&words[0], &words[1..]).is_some(), wrapped);
    }

    #[rstest]
    #[case("run -tags x ./cmd/magus run go-build --no-cache .", true)]
    #[case("run ./cmd/magus run test .", false)]
    #[case("run ./cmd/other run go-build .", false)]
    fn the_bootstrap(#[case] args: &str, #[case] expected: bool) {
        assert_eq!(is_bootstrap("go", &argv(args)), expected);
    }
}
