//! Follows a request in the order that a shell would run it.
//!
//! The walk is a straight line: a `cd` succeeds, and what an `&&` guards happens. Where the arms of
//! an `if` or a `case` disagree about a variable or the directory, it becomes unknown.

mod builtins;
mod compound;
mod files;
mod git;
mod scripts;
mod simple;
mod tools;
mod variables;

use std::collections::{BTreeMap, BTreeSet};

use camino::{Utf8Path, Utf8PathBuf};
use magus_programs::program_name;
use magus_request::Dialect;
use magus_shell_parse::{Environment, Script, parse, parse_powershell};

use self::compound::Function;
use self::variables::Variables;
use crate::command::Frames;
use crate::content::{Content, Written};
use crate::limit::MAX_EXPANDED_BYTES;
use crate::{
    Command, Disk, Field, Frame, Joint, Limit, MAX_DEPTH, MAX_LINE_BYTES, Output, Stream,
    Substitution, Target,
};

/// What a shell passes down to the commands in a construct, and takes back when that ends.
#[derive(Clone)]
struct Context {
    frames: Frames,
    input: Stream,
    output: Output,
    joint: Joint,
    /// How many substitutions, wrappers and shells enclose the command.
    depth: usize,
    /// Whether operands stand for whole trees, as under an unfiltered `find -exec`.
    whole_trees: bool,
}

/// The working directory, by the path that led to it and as the system sees it.
#[derive(Clone, PartialEq)]
struct Place {
    logical: Target,
    real: Target,
}

pub(crate) struct Walker<'d> {
    disk: &'d dyn Disk,
    context: Context,
    place: Place,
    variables: Variables,
    /// The variables that the running functions have made their own, outermost first.
    locals: Vec<String>,
    functions: BTreeMap<String, Function>,
    /// The git aliases that the line itself has configured.
    aliases: BTreeMap<String, Field>,
    written: Written,
    /// The files that an interpreter has been seen to run.
    scripts: BTreeSet<Utf8PathBuf>,
    steps: Vec<Command>,
    /// The text that has been expanded since the last step and is no argument.
    data: Vec<Field>,
    spent: usize,
    /// How much of `spent` went on visiting a loop's or a function's body again.
    repeated: usize,
    nesting: usize,
    ids: usize,
    limit: Option<Limit>,
}

impl<'d> Walker<'d> {
    pub fn new(disk: &'d dyn Disk, logical: &Utf8Path, real: Target) -> Self {
        Self {
            disk,
            context: Context {
                frames: Frames::default(),
                input: Stream::Unfed,
                output: Output::Shown,
                joint: Joint::Sequence,
                depth: 0,
                whole_trees: false,
            },
            place: Place { logical: Target::new(logical), real },
            variables: Variables::default(),
            locals: Vec::new(),
            functions: BTreeMap::new(),
            aliases: BTreeMap::new(),
            written: Written::default(),
            scripts: BTreeSet::new(),
            steps: Vec::new(),
            data: Vec::new(),
            spent: 0,
            repeated: 0,
            nesting: 0,
            ids: 0,
            limit: None,
        }
    }

    /// Follows the line that a host was given.
    pub fn line(&mut self, line: &str, dialect: Dialect) {
        if line.len() > MAX_LINE_BYTES {
            return self.stop(Limit::Length);
        }
        let pwd = self.place.logical.text().to_owned();
        let (home, state) = (self.disk.home(), self.disk.state_home());
        for (name, dir) in [("HOME", home), ("XDG_STATE_HOME", state), ("PWD", Some(&*pwd))] {
            if let Some(dir) = dir {
                self.variables.set_exported(name, dir.as_str().into());
            }
        }
        match dialect {
            Dialect::Bash => drop(self.shell_text(line)),
            Dialect::PowerShell => drop(self.script(&parse_powershell(line))),
        }
        self.visit_uncalled_functions();
    }

    pub fn finish(self) -> Result<(Vec<Command>, Written), Limit> {
        self.limit.map_or(Ok((self.steps, self.written)), Err)
    }

    /// Follows a shell program in the present shell, and returns what it prints.
    fn shell_text(&mut self, text: &str) -> Stream {
        if !self.spend(text.len()) {
            return Stream::Unknown;
        }
        let Ok(script) = parse(text.trim_start_matches('\u{feff}')) else {
            self.stop(Limit::Nesting);
            return Stream::Unknown;
        };
        self.script(&script)
    }

    fn stop(&mut self, limit: Limit) {
        self.limit.get_or_insert(limit);
    }

    /// Charges for a path. One of a usual length is free, since its directory repeats in every one.
    fn spend_on_path(&mut self, length: usize) -> bool {
        const USUAL_LENGTH: usize = 256;
        self.spend(length.saturating_sub(USUAL_LENGTH))
    }

    fn next_id(&mut self) -> usize {
        self.ids += 1;
        self.ids
    }

    /// Runs `visit`, and then takes back its changes to the context.
    fn scoped<T>(&mut self, visit: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.context.clone();
        let result = visit(self);
        self.context = outer;
        result
    }

    /// Runs `visit` inside `frame`.
    fn inside<T>(&mut self, frame: Frame, visit: impl FnOnce(&mut Self) -> T) -> T {
        self.scoped(|walker| {
            let deepens = matches!(frame, Frame::Substitution(_) | Frame::Wrapper(_) | Frame::Buzz);
            walker.context.depth += usize::from(deepens);
            if walker.context.depth > MAX_DEPTH {
                walker.stop(Limit::Depth);
            }
            walker.context.frames = walker.context.frames.with(frame);
            visit(walker)
        })
    }

    /// Runs `visit`, and then takes back its changes to variables and the directory.
    fn subshell<T>(&mut self, visit: impl FnOnce(&mut Self) -> T) -> T {
        let (mark, place, shell) =
            (self.variables.mark(), self.place.clone(), self.variables.shell);
        let result = visit(self);
        self.variables.roll_back(mark);
        (self.place, self.variables.shell) = (place, shell);
        result
    }

    /// A step that stands here, holding the data expanded since the last one.
    fn step(&mut self, words: Vec<Field>) -> Command {
        let name = words.first().and_then(|word| {
            let start = word.rfind('/').map_or(0, |slash| slash + 1);
            Some(start..start + program_name(word)?.len())
        });
        Command {
            name: name.unwrap_or_default(),
            words,
            data: std::mem::take(&mut self.data),
            dir: self.place.real.clone(),
            input: self.context.input.clone(),
            output: self.context.output,
            joint: self.context.joint,
            accesses: Vec::new(),
            frames: self.context.frames.clone(),
            details: None,
        }
    }

    fn mention_all(&mut self, texts: &[Field]) {
        for text in texts {
            self.mention(text.clone());
        }
    }

    /// Records the data that a construct such as `for` or `case` has expanded.
    fn flush_data(&mut self) {
        if !self.data.is_empty() {
            let step = self.step(Vec::new());
            self.steps.push(step);
        }
    }
}

impl Environment for Walker<'_> {
    fn variable(&self, name: &str) -> Option<&[Field]> {
        self.variables.get(name)
    }

    fn substitute(&mut self, style: Substitution, script: &Script) -> Field {
        let outer_data = std::mem::take(&mut self.data);
        let printed = self.inside(Frame::Substitution(style), |walker| {
            match style {
                Substitution::ProcessInput => walker.context.input = Stream::Unknown,
                _ => walker.context.output = Output::Captured,
            }
            walker.subshell(|walker| walker.script(script))
        });
        self.data = outer_data;
        match (style, printed) {
            (Substitution::Dollar | Substitution::Backtick, Stream::Text(text)) => text,
            (Substitution::Dollar | Substitution::Backtick, _) => Field::unknown(),
            (_, printed) => {
                let pipe = format!("/dev/fd/{}", 62 + self.next_id());
                if let Stream::Text(text) = printed {
                    self.written.set(pipe.as_str().into(), Some(Content::of_text(&text)));
                }
                pipe.as_str().into()
            }
        }
    }

    fn spend(&mut self, bytes: usize) -> bool {
        self.spent = self.spent.saturating_add(bytes);
        if self.spent > MAX_EXPANDED_BYTES {
            self.stop(Limit::Expansion);
        }
        self.limit.is_none()
    }

    fn mention(&mut self, text: Field) {
        // A script's assignments may be secrets, as those of a sourced `.env` are.
        if self.context.frames.script_file().is_none() {
            self.data.push(text);
        }
    }

    fn forget(&mut self, name: &str) {
        self.variables.set(name, None);
    }
}
