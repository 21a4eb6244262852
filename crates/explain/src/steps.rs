//! The commands that a call would run, and the paths that it would touch.

use magus_call::{Access, Call, Command, Frame, LoopKind, Substitution, Use};
use serde::Serialize;

#[derive(Debug, Serialize)]
pub struct Step {
    /// Each word as the program would receive it, with `…` for what only running it could tell.
    pub words: Vec<String>,
    /// Where it runs, if that is not the call's directory.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dir: Option<String>,
    /// What encloses it, from the outside in.
    pub within: Vec<String>,
    pub paths: Vec<Touch>,
}

#[derive(Debug, Serialize)]
pub struct Touch {
    #[serde(rename = "use")]
    pub usage: &'static str,
    pub path: String,
    pub recursive: bool,
    /// The path as spelled, if a symbolic link leads from there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub through: Option<String>,
}

impl Step {
    /// Every command, and every bare redirect. A bare assignment has nothing to show.
    pub fn all(call: &Call) -> Vec<Self> {
        let steps =
            call.steps().iter().filter(|it| !(it.words.is_empty() && it.accesses.is_empty()));
        steps.map(|command| Self::new(command, call)).collect()
    }

    fn new(command: &Command, call: &Call) -> Self {
        let mut within: Vec<_> = command.frames().filter_map(describe).collect();
        within.reverse();
        Self {
            words: command.words.iter().map(ToString::to_string).collect(),
            dir: (command.dir != call.dir).then(|| command.dir.to_string()),
            within,
            paths: command.accesses.iter().map(Touch::from).collect(),
        }
    }
}

fn describe(frame: &Frame) -> Option<String> {
    let words = match frame {
        Frame::Stage { .. } => return None,
        Frame::Wrapper(program) => return Some(program.to_string()),
        Frame::Function(name) => return Some(format!("function {name}")),
        Frame::ScriptFile(path) => path.as_str(),
        Frame::Loop { kind: LoopKind::While, .. } => "while",
        Frame::Loop { kind: LoopKind::For, .. } => "for",
        Frame::Substitution(Substitution::Dollar) => "$( )",
        Frame::Substitution(Substitution::Backtick) => "` `",
        Frame::Substitution(Substitution::ProcessOutput) => "<( )",
        Frame::Substitution(Substitution::ProcessInput) => ">( )",
        Frame::UncalledFunction => "a function",
        Frame::Buzz => "Buzz",
        Frame::Background => "the background",
    };
    Some(words.into())
}

impl From<&Access> for Touch {
    fn from(access: &Access) -> Self {
        let usage = match access.usage {
            Use::Print => "reads",
            Use::Copy => "copies",
            Use::Measure => "inspects",
            Use::Find => "searches",
            Use::List => "lists",
            Use::Write => "writes",
            Use::Append => "extends",
            Use::Touch => "touches",
            Use::Move => "moves",
            Use::Remove => "removes",
        };
        let through = (access.spelled != access.path).then(|| access.spelled.to_string());
        Self { usage, path: access.path.to_string(), recursive: access.recursive, through }
    }
}
