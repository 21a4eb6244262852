//! Programs in files: shell scripts, interpreters' scripts and Buzz.

use camino::Utf8Path;
use magus_buzz::{Program, Value};
use magus_programs::{Handoff, Interpreter, Language, Runs, Source, is_shell, shebang_program};
use magus_shell_parse::Environment;

use super::Walker;
use crate::{Command, Field, Frame, ScriptFile, Stream, Target};

/// What opening a script is charged, beyond its text.
const OPENING_COST: usize = 256;

impl Walker<'_> {
    /// Follows the program that a shell is given, and returns what it prints.
    pub(super) fn shell_program(&mut self, source: &Stream) -> Stream {
        match source {
            // What a tool prints for `eval` is the tool's business, and no command of the line.
            Stream::Text(text) if text.is_substituted() && text.trim() == "\0" => {}
            Stream::Text(text) => return self.shell_text(text),
            Stream::File(word) => {
                if let Some(path) = self.place.real.resolve(word, self.disk).known() {
                    self.shell_file(path);
                }
            }
            Stream::Unfed | Stream::Unknown | Stream::Found(_) => {}
        }
        Stream::Unknown
    }

    /// Follows a shell script, unless git tracks it: that one has been through review.
    fn shell_file(&mut self, path: &Utf8Path) {
        let frame = Frame::ScriptFile(path.into());
        if self.context.frames.iter().any(|outer| *outer == frame)
            || !self.spend(OPENING_COST)
            || (!self.written.has(path) && self.disk.is_tracked(path))
        {
            return;
        }
        let Some(text) = self.written.get(path).and_then(|it| it.text(self.disk)) else { return };
        let mark = self.variables.mark();
        self.inside(frame, |walker| walker.shell_text(&text.replace("\r\n", "\n")));
        // A sourced file's values may be secrets, and must not show in a verdict.
        for name in self.variables.roll_back(mark).keys() {
            self.forget(name);
        }
    }

    /// Follows the script or the Buzz program that a command runs.
    pub(super) fn follow_scripts(&mut self, command: &mut Command) {
        if let Some(magus) = command.magus() {
            let source = magus.buzz_program(&command.input);
            let text = source.and_then(|source| self.content(&source)?.text(self.disk));
            if let Some(text) = text.filter(|text| self.spend(text.len())) {
                let program = Program::read(&text);
                self.inside(Frame::Buzz, |walker| walker.buzz(&program));
                command.details().buzz_names = Some(program.names());
            }
        } else if let Some(interpreter) = Interpreter::read(command.program(), command.args()) {
            if let Source::File(word) = interpreter.source {
                let path = command.dir.resolve(&word, self.disk);
                command.details().script = Some(self.script_file(path, interpreter.language));
            }
        } else if let Some(word) = command.words.first().filter(|word| word.contains('/')) {
            self.executable(command.dir.resolve(word, self.disk), command);
        }
    }

    /// Follows a file that is run by its path, if it is a script.
    fn executable(&mut self, path: Target, command: &mut Command) {
        let start = path.known().and_then(|path| {
            if self.written.has(path) {
                self.written.get(path)?.text(self.disk).filter(|it| self.spend(it.len()))
            } else {
                self.disk.peek(path).filter(|start| !start.contains('\0'))
            }
        });
        let interpreter = start.as_deref().and_then(shebang_program);
        let spelled = Language::of_file(command.program());
        if let Some(language) = interpreter.and_then(Language::of_program).or(spelled) {
            command.details().script = Some(self.script_file(path, language));
        } else if start.is_some() && interpreter.is_none_or(is_shell) {
            let runs =
                Runs::Shell(Stream::File(path.text().as_str().into()), command.words.clone());
            self.hand_off(command.program(), Handoff::new(runs, 0..0));
        }
    }

    fn script_file(&mut self, path: Target, language: Language) -> ScriptFile {
        let mut is_new =
            |path: &&Utf8Path| self.written.has(path) || self.scripts.insert((*path).into());
        let content = path.known().filter(&mut is_new).and_then(|path| self.written.get(path));
        let content = content.filter(|content| self.spend(content.weight()));
        ScriptFile { path, language, content }
    }

    /// Follows each process that a Buzz program starts from literals.
    fn buzz(&mut self, program: &Program) {
        self.context.input = Stream::Unknown;
        for call in program.calls() {
            if let Some(handoff) = buzz_handoff(&call).filter(|_| self.limit.is_none()) {
                self.hand_off("magus", handoff);
            }
        }
    }
}

fn buzz_handoff(call: &magus_buzz::Call) -> Option<Handoff> {
    let of_words = |words: Vec<&str>| Runs::Argv(words.into_iter().map(Field::from).collect());
    if call.is(r"proc\exec") {
        let arguments = call.arguments();
        let mut words = vec![arguments.get(0, "cmd")?.as_str()?];
        match arguments.get(1, "args") {
            None | Some(Value::Null) => {}
            Some(args) => words.extend(args.as_strings()?),
        }
        let dir = arguments.get(2, "dir").filter(|dir| !matches!(dir, Value::Null));
        let dir = dir.map(|dir| dir.as_str().map_or_else(Field::unknown, Field::from));
        Some(Handoff { dir, ..Handoff::new(of_words(words), 0..0) })
    } else if call.is(r"proc\shell") {
        Some(Handoff::line(call.arguments().first()?.as_str()?.into(), 0..0))
    } else if call.is(r"magus\job.put") {
        let arguments = call.arguments();
        let mut words = vec!["magus", "job", "fork", arguments.first()?.as_str()?];
        if let Some(Value::Map(row)) = arguments.get(1, "row").or(arguments.get(1, "opts")) {
            let parent = row.iter().find(|entry| entry.key_text() == Some("parent"));
            words.extend(
                parent.and_then(|it| Some(["--parent", it.value.as_str()?])).into_iter().flatten(),
            );
        }
        Some(Handoff::new(of_words(words), 0..0))
    } else {
        None
    }
}
