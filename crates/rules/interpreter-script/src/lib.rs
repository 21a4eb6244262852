//! The `interpreter-script` rule.

mod lexer;
mod script;

use magus_programs::{Interpreter, Language, Source, shebang_program};
use magus_rule_api::prelude::*;

use crate::script::Script;

rule! {
    /// An ad-hoc python, node, perl or ruby script, in a workspace whose scripting language is Buzz.
    ///
    /// ## Why
    /// The guard reads a Buzz program and judges each process that it starts. A one-liner in another
    /// language is a string that it cannot follow. The commonest such script substitutes text and
    /// writes the file back, and it cannot tell your identifier from a dependency's of the same name.
    ///
    /// ## What counts
    /// | Program | Refused with |
    /// |---|---|
    /// | `python`, `python3`, `python3.N` | `-c`, `-`, no program, or a `.py` file, also run directly |
    /// | `node` | `-e`, `-p`, `--eval`, `--print`, `-` or no program |
    /// | `perl` | `-e`, `-E` or `-i` in any cluster, `-` or no program |
    /// | `ruby` | `-e` or `-i` in any cluster, `-` or no program |
    ///
    /// A script file that both substitutes text and writes a file is refused as well, when it is run
    /// and when a write would leave it behind. It passes if it names paths and all of them are
    /// outside the workspace.
    ///
    /// ## What passes
    /// Help and version flags, `python -m`, `node --test`, `node --run`, other node, perl and ruby
    /// files, shells, `magus run` and `magus buzz`. Each `proc\exec` and `proc\shell` that a Buzz
    /// program spells from literals is judged as if it were typed.
    ///
    /// ## Examples
    /// ```console,deny
    /// $ python3 -c 'print(6 * 7)'
    /// $ perl -pi -e 's/old/new/' src/lib.rs
    /// $ magus buzz -e 'proc\exec("node", args: ["-p", "6 * 7"]);'
    /// write> rename.rb
    /// File.write('src/lib.rs', File.read('src/lib.rs').gsub('old', 'new'))
    /// ```
    /// ```console,pass
    /// $ python3 -m venv .venv
    /// $ node build.js
    /// $ git commit -m 'Drop python3 -c from the build'
    /// ```
    name: "interpreter-script",
    default: Deny,
    scope: Workspace,
    check: check,
}

const REWRITES: &str = "substitutes text and writes it back";

fn check(call: &Call, facts: &dyn Facts) -> Option<Finding> {
    let run = call.commands().find_map(|it| ad_hoc(it).or_else(|| runs_rewriter(it, facts)));
    run.or_else(|| call.written_files().find_map(|path| leaves_rewriter(path, call, facts)))
}

fn ad_hoc(command: &Command) -> Option<Finding> {
    let is_python_file = |name: &str| Language::of_file(name) == Some(Language::Python);
    let interpreter = Interpreter::read(command.program(), command.args());
    let (language, edits) = match &interpreter {
        Some(Interpreter { source: Source::Other, .. }) => return None,
        Some(Interpreter { language, source: Source::File(file), .. }) => {
            (*language == Language::Python && is_python_file(file)).then_some((*language, false))?
        }
        Some(Interpreter { language, edited_files, .. }) => (*language, !edited_files.is_empty()),
        None => is_python_file(command.program()).then_some((Language::Python, false))?,
    };
    let predicate = format!("is an ad-hoc {language} script, and this workspace scripts in Buzz");
    let first = if edits { use_edit_tool() } else { use_buzz() };
    Some(command.finding(predicate, first).or(edits.then(use_buzz)))
}

fn runs_rewriter(command: &Command, facts: &dyn Facts) -> Option<Finding> {
    let file = command.script().filter(|file| file.language != Language::Python)?;
    let text = file.text(facts)?;
    rewrites_workspace(&text, file.language, &command.dir, facts).then(|| {
        command.finding(format!("runs a script that {REWRITES}"), use_edit_tool()).or(use_buzz())
    })
}

fn leaves_rewriter(path: &Utf8Path, call: &Call, facts: &dyn Facts) -> Option<Finding> {
    let by_extension = Language::of_file(path.as_str());
    let text = call.content_after(path, facts)?;
    let language = shebang_program(&text).and_then(Language::of_program).or(by_extension)?;
    let file = shown_path(&Target::new(path), call, facts);
    let seen = format!("this would leave {file}, a {language} script that {REWRITES}");
    rewrites_workspace(&text, language, &call.dir, facts)
        .then(|| Finding::new(seen, use_edit_tool()).or(use_buzz()).at(path))
}

fn rewrites_workspace(text: &str, language: Language, dir: &Target, facts: &dyn Facts) -> bool {
    let script = Script::read(text, language);
    let is_outside = |path: &str| {
        let from_home = path.strip_prefix("~/").zip(facts.home()).map(|(it, home)| home.join(it));
        let path = dir.resolve(&from_home.as_ref().map_or(path, |it| it.as_str()).into(), facts);
        facts.project_root().is_none_or(|root| !path.is_within(root))
    };
    let mut paths = script.named_paths().peekable();
    script.substitutes() && script.writes() && (paths.peek().is_none() || !paths.all(is_outside))
}

fn use_buzz() -> Instead {
    Instead::say("magus buzz -e '<buzz>', which has fs, json and proc built in")
}

fn use_edit_tool() -> Instead {
    Instead::say("make the change with your edit tool")
}

#[cfg(test)]
mod tests {
    use magus_request::Action;
    use magus_rule_test::{Decision, World, assert_denies, assert_passes};
    use rstest::rstest;

    use super::RULE;

    #[rstest]
    #[case("python3.12 -W error -Sc pass")]
    #[case("printf x=2 | python3")]
    #[case("python3 - <<'END'\nx = 2\nEND")]
    #[case("python3 -u tools/tally.py")]
    #[case("./tally.py --all")]
    #[case("uv run python -c pass")]
    #[case("node --eval=0")]
    #[case("node -pe 0")]
    #[case("perl -i.orig x.pl")]
    #[case("find . -exec perl -ne 1 {} +")]
    #[case("ruby -i x.rb")]
    #[case(r#"magus buzz -e 'import "proc" as p; p\shell("node -e 0");'"#)]
    #[case(r#"echo 'File.write("a.rs", t.sub("a", "b"))' > x.rb; ruby x.rb; rm x.rb"#)]
    fn denies(#[case] line: &str) {
        assert_denies(&RULE, line);
    }

    #[rstest]
    #[case("python3 --version")]
    #[case("python3 -m pytest -c setup.cfg tests/a.py")]
    #[case("python3 tally")]
    #[case("node -r ./preload.js bundle.js -e")]
    #[case("node --test")]
    #[case("perl -Mfeature=say bin/report.pl")]
    #[case("ruby -Iitems report.rb")]
    #[case("command -v python3")]
    #[case("cat >> howto.md <<'END'\npython3 -c pass\nEND")]
    fn passes(#[case] line: &str) {
        assert_passes(&RULE, line);
    }

    #[rstest]
    #[case("a.js", "fs.writeFileSync(f, t.replace(/it's/g, 'b'))", Decision::Deny)]
    #[case(
        "a.mjs",
        "import fs from 'node:fs/promises'\nfs.writeFile('/tmp/a', t.replace(a))",
        Decision::Pass
    )]
    #[case("a.js", "console.log(t.replace('a', 'b')) // then writeFileSync", Decision::Pass)]
    #[case("a.js", "writeFileSync('a.txt', 'call .replace( here')", Decision::Pass)]
    #[case(
        "a.py",
        "with open('src/lib.rs', mode='w') as f: f.write(re.sub(a, b, t))",
        Decision::Deny
    )]
    #[case("a.py", "Path(p).write_text(t.replace(a, b))", Decision::Deny)]
    #[case("a.py", "print(open('a.txt').read().replace('a', 'w'))", Decision::Pass)]
    #[case("a.py", "open('a.new', 'w').write(t)\nos.replace('a.new', 'a.txt')", Decision::Pass)]
    #[case("a.pl", "s#a#b#g; open(F, \">src/lib.rs\");", Decision::Deny)]
    #[case("a.pl", "sub f { open my $f, '>', 'a.txt'; print $f $s{a}; }", Decision::Pass)]
    #[case("a.pl", "local $/; next if /it's/; s/a/b/; open my $out, '>', $file;", Decision::Deny)]
    #[case("a.pl", "s,a,b,; open F, '>', $file;", Decision::Deny)]
    #[case("a.js", "const r = /[/']/; writeFileSync(f, t.replace(r, b))", Decision::Deny)]
    #[case("a.js", "writeFileSync(f, `${t.replace(a, b)}!`)", Decision::Deny)]
    #[case("a.js", "writeFileSync(f, `${t}.replace(a, b)`)", Decision::Pass)]
    #[case("fix", "#!/usr/bin/perl -pi\ns/a/b/;", Decision::Deny)]
    #[case("a.rb", "File.open(p, 'w') { |f| f.puts t.gsub(/a/, 'b') }", Decision::Deny)]
    #[case("a.rb", "$stdout.write(t.gsub('a', 'b'))", Decision::Pass)]
    #[case("notes.txt", "writeFileSync(f, t.replace(a, b))", Decision::Pass)]
    fn a_file_is_judged_by_its_program(
        #[case] name: &str,
        #[case] text: &str,
        #[case] expected: Decision,
    ) {
        let write = Action::write(name, magus_request::Change::Replace(text.into()));
        World::default().assert(&RULE, write, expected);
        if !name.contains(".py") {
            World::default().tracked(name, text).assert(
                &RULE,
                Action::shell(format!("./{name}")),
                expected,
            );
        }
    }
}
