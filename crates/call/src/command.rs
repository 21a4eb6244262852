//! One command that a call would run.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use magus_buzz::Name;
use magus_programs::{Git, Language, Magus, Options, is_one_of, options_of};

use crate::content::Content;
use crate::{Access, Disk, Field, Joint, Stream, Substitution, Target};

/// How many words of a command are shown.
const SHOWN_WORDS: usize = 40;

/// A simple command, with its words as the program would receive them.
#[derive(Debug, Clone)]
pub struct Command {
    /// The program and its arguments. A bare assignment or redirect has none.
    pub words: Vec<Field>,
    /// Text that is expanded but is no argument: assigned values, redirect targets, heredocs, and
    /// the lists of `for` and `case`.
    pub data: Vec<Field>,
    /// Where it runs. For git this follows `-C` and `--work-tree`.
    pub dir: Target,
    /// What feeds its standard input.
    pub input: Stream,
    /// Where its standard output goes.
    pub output: Output,
    /// How its pipeline follows the one before it.
    pub joint: Joint,
    /// The files that it and its redirects touch.
    pub accesses: Vec<Access>,
    /// Where the program's name is in the first word. Every rule asks for it.
    pub(crate) name: Range<usize>,
    pub(crate) frames: Frames,
    pub(crate) details: Option<Box<Details>>,
}

/// What few commands have, kept apart so that the rest stay small.
#[derive(Debug, Clone, Default)]
pub(crate) struct Details {
    pub git: Option<Git>,
    pub script: Option<ScriptFile>,
    pub buzz_names: Option<BTreeSet<Name>>,
    /// For each command or shell program that it starts, the arguments that went into it.
    pub handed: Vec<Range<usize>>,
}

impl Command {
    /// The program's base name. It is empty when there is no program or its name is unknown.
    pub fn program(&self) -> &str {
        self.words.first().and_then(|word| word.get(self.name.clone())).unwrap_or_default()
    }

    /// Whether the program is one of the space-separated `programs`.
    pub fn is(&self, programs: &str) -> bool {
        is_one_of(self.program(), programs)
    }

    /// The words after the program.
    pub fn args(&self) -> &[Field] {
        self.words.get(1..).unwrap_or_default()
    }

    /// The arguments, as far as the program's options are known.
    pub fn options(&self) -> Options {
        options_of(self.program(), self.args())
    }

    /// The command as git reads it, if it is git.
    pub fn git(&self) -> Option<&Git> {
        self.details.as_ref()?.git.as_ref()
    }

    /// The command as git reads it, if it is git or `magus vcs`.
    pub fn vcs(&self) -> Option<Cow<'_, Git>> {
        if let Some(git) = self.git() {
            return Some(Cow::Borrowed(git));
        }
        self.magus()?.after("vcs")?;
        let verb = self.args().iter().position(|arg| arg == "vcs")? + 1;
        Git::read("git", &self.args()[verb..]).map(Cow::Owned)
    }

    /// The command as magus reads it, if it is magus.
    pub fn magus(&self) -> Option<Magus> {
        Magus::read(self.program(), self.args())
    }

    /// The python, node, perl or ruby file that it runs, directly or through its interpreter.
    pub fn script(&self) -> Option<&ScriptFile> {
        self.details.as_ref()?.script.as_ref()
    }

    /// The namespaced names that its Buzz program uses, if it runs one that could be read.
    pub fn buzz_names(&self) -> Option<&BTreeSet<Name>> {
        self.details.as_ref()?.buzz_names.as_ref()
    }

    /// Whether it starts commands that the line spells out and the call lists in their own right, as
    /// `sudo`, `sh -c`, a function and a git alias do.
    pub fn is_wrapper(&self) -> bool {
        !self.handed().is_empty()
    }

    /// Its words, less those that it hands to a command that it starts.
    pub fn own_words(&self) -> impl Iterator<Item = &Field> {
        let mut handed = self.handed().iter().peekable();
        let own = self.args().iter().enumerate().filter(move |(at, _)| {
            while handed.next_if(|range| range.end <= *at).is_some() {}
            !handed.peek().is_some_and(|range| range.contains(at))
        });
        self.words.first().into_iter().chain(own.map(|(_, word)| word))
    }

    /// What encloses it, from the inside out.
    pub fn frames(&self) -> impl Iterator<Item = &Frame> {
        self.frames.iter()
    }

    /// The untracked shell script that it stands in, if it is not on the line itself.
    pub fn script_source(&self) -> Option<&Utf8Path> {
        self.frames.script_file()
    }

    fn handed(&self) -> &[Range<usize>] {
        self.details.as_ref().map_or(&[], |details| &details.handed)
    }

    pub(crate) fn details(&mut self) -> &mut Details {
        self.details.get_or_insert_default()
    }
}

/// Shows the first words, with `…` for what is unknown.
impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Field::join(&self.words[..self.words.len().min(SHOWN_WORDS)], " ").fmt(f)
    }
}

/// Where a command's standard output goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Output {
    /// To the caller.
    Shown,
    /// Into a pipe.
    Piped,
    /// Into a substitution.
    Captured,
    /// Into a file.
    File,
    /// To `/dev/null`.
    Discarded,
}

/// Something that encloses a command.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Frame {
    /// A loop, its condition included.
    Loop {
        /// Tells this loop from the call's others.
        id: usize,
        /// Its kind.
        kind: LoopKind,
    },
    /// A stage of a pipeline that has several.
    Stage {
        /// Tells this pipeline from the call's others.
        pipeline: usize,
        /// The stage's place in it, from 0.
        index: usize,
    },
    /// A substitution.
    Substitution(Substitution),
    /// The program of this name, which starts the command.
    Wrapper(Field),
    /// A function of this name that the line calls.
    Function(String),
    /// A function that the line defines and is not seen to call.
    UncalledFunction,
    /// A shell script that git does not track.
    ScriptFile(Utf8PathBuf),
    /// A Buzz program.
    Buzz,
    /// `&`
    Background,
}

/// The kinds of loop.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum LoopKind {
    /// `while` or `until`.
    While,
    /// `for` or `select`.
    For,
}

/// A stack of frames that commands share.
#[derive(Debug, Clone, Default)]
pub(crate) struct Frames(Option<Arc<(Frame, Frames)>>);

impl Frames {
    pub fn with(&self, frame: Frame) -> Self {
        Self(Some(Arc::new((frame, self.clone()))))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Frame> {
        std::iter::successors(self.0.as_deref(), |(_, outer)| outer.0.as_deref()).map(|(it, _)| it)
    }

    pub fn script_file(&self) -> Option<&Utf8Path> {
        self.iter().find_map(|frame| match frame {
            Frame::ScriptFile(path) => Some(path.as_path()),
            _ => None,
        })
    }
}

/// A file that an interpreter runs.
#[derive(Debug, Clone)]
pub struct ScriptFile {
    /// Where it is.
    pub path: Target,
    /// Its language.
    pub language: Language,
    pub(crate) content: Option<Content>,
}

impl ScriptFile {
    /// What it holds when it runs, with the line's earlier writes to it. A file that the line
    /// leaves alone has its text only at its first run.
    pub fn text(&self, disk: &dyn Disk) -> Option<String> {
        self.content.as_ref()?.text(disk)
    }
}
