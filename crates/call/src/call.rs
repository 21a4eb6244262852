//! A request, expanded.

use camino::Utf8Path;
use magus_programs::Git;
use magus_request::{Action, Request, Stage};

use crate::content::Written;
use crate::walk::Walker;
use crate::{Access, Command, Disk, Limit, Target};

/// Everything that a request would run and touch.
#[derive(Debug, Clone)]
pub struct Call<'r> {
    /// The request.
    pub request: &'r Request,
    /// Its directory, through symbolic links.
    pub dir: Target,
    steps: Vec<Command>,
    by_tool: Vec<Access>,
    written: Written,
    /// The call less its shell scripts, if it runs any.
    typed: Option<Box<Self>>,
}

impl<'r> Call<'r> {
    /// Expands a request.
    pub fn read(request: &'r Request, disk: &dyn Disk) -> Result<Self, Limit> {
        let dir = Target::new(&disk.resolve(&request.dir, ""));
        let mut walker = Walker::new(disk, &request.dir, dir.clone());
        let by_tool = match &request.action {
            Action::Shell { line, dialect, .. } => {
                walker.line(line, *dialect);
                Vec::new()
            }
            Action::Write(changes) => walker.changes(changes),
            Action::Read(paths) => walker.reads(paths),
            Action::Search(search) => walker.search(search),
            Action::Fetch | Action::Spawn(_) | Action::Spawned { .. } | Action::Other => Vec::new(),
        };
        let (steps, mut written) = walker.finish()?;
        if request.stage == Stage::After {
            written.settle();
        }
        let call = Self { request, dir, steps, by_tool, written, typed: None };
        Ok(Self { typed: call.without_scripts().map(Box::new), ..call })
    }

    /// Every command, bare assignment and bare redirect, in the order that they would start.
    pub fn steps(&self) -> &[Command] {
        &self.steps
    }

    /// Every command that has a program. A wrapper comes before the command that it starts.
    pub fn commands(&self) -> impl DoubleEndedIterator<Item = &Command> + Clone {
        self.steps.iter().filter(|step| !step.words.is_empty())
    }

    /// Every git command.
    pub fn git_commands(&self) -> impl Iterator<Item = (&Command, &Git)> {
        self.steps.iter().filter_map(|command| Some((command, command.git()?)))
    }

    /// The files that a host's own read, search or edit tool touches.
    pub fn tool_accesses(&self) -> &[Access] {
        &self.by_tool
    }

    /// Every file that is touched, by a tool or by the shell.
    pub fn accesses(&self) -> impl Iterator<Item = &Access> {
        self.by_tool.iter().chain(self.steps.iter().flat_map(|step| &step.accesses))
    }

    /// Every file that is changed, by a tool or by the shell.
    pub fn writes(&self) -> impl Iterator<Item = &Access> {
        self.accesses().filter(|access| access.usage.writes())
    }

    /// Each known path whose content the call changes, once.
    pub fn written_files(&self) -> impl Iterator<Item = &Utf8Path> {
        self.written.paths()
    }

    /// What one of [`Call::written_files`] holds after the whole call, with [`Field::HOLE`] for
    /// each unknown stretch. It is `None` when the file is gone or its content cannot be known.
    ///
    /// [`Field::HOLE`]: crate::Field::HOLE
    pub fn content_after(&self, path: &Utf8Path, disk: &dyn Disk) -> Option<String> {
        self.written.get(path).filter(|_| self.written.has(path))?.text(disk)
    }

    /// The call as it was typed, less what the shell scripts that it runs would do.
    pub fn as_typed(&self) -> &Self {
        self.typed.as_deref().unwrap_or(self)
    }

    fn without_scripts(&self) -> Option<Self> {
        let is_typed = |step: &&Command| step.script_source().is_none();
        if self.steps.iter().all(|step| is_typed(&step)) {
            return None;
        }
        let steps: Vec<_> = self.steps.iter().filter(is_typed).cloned().collect();
        let mut written = Written::default();
        let paths = steps.iter().flat_map(|step| &step.accesses).filter(|it| it.usage.writes());
        for path in paths.filter_map(|access| access.path.known()) {
            if self.written.has(path) && !written.has(path) {
                written.set(path, self.written.get(path));
            }
        }
        let (request, dir) = (self.request, self.dir.clone());
        Some(Self { request, dir, steps, by_tool: Vec::new(), written, typed: None })
    }
}
