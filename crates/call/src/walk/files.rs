//! The files that redirects and operands touch, and what is written into them.

use magus_programs::{Operand, file_operands, is_one_of};
use magus_shell_parse::{Environment, Redirect, Redirection};

use super::Walker;
use crate::content::Content;
use crate::{Access, Command, Field, Output, Stream, Target, Use};

/// What listing a directory is charged.
const LISTING_COST: usize = 1024;

impl Walker<'_> {
    /// Runs `visit` with these redirects in force, and gives it the files that they touch.
    pub(super) fn redirected(
        &mut self,
        redirects: &[Redirect],
        visit: impl FnOnce(&mut Self, Vec<Access>) -> Stream,
    ) -> Stream {
        if redirects.is_empty() {
            return visit(self, Vec::new());
        }
        self.scoped(|walker| {
            let mut accesses = Vec::new();
            let mut sink = None;
            for redirect in redirects {
                let access = walker.redirect(redirect);
                if redirect.descriptor == 1 {
                    sink.clone_from(&access);
                }
                accesses.extend(access);
            }
            let diverted = matches!(walker.context.output, Output::File | Output::Discarded)
                && redirects.iter().any(|it| it.descriptor == 1);
            for access in &accesses {
                if sink.as_ref().is_none_or(|sink| sink.path != access.path) {
                    walker.write(access, &Stream::Unknown);
                }
            }
            let printed = visit(walker, accesses);
            if let Some(sink) = sink {
                walker.write(&sink, &printed);
            }
            if diverted { Stream::Text("".into()) } else { printed }
        })
    }

    fn redirect(&mut self, redirect: &Redirect) -> Option<Access> {
        let word = if redirect.operation == Redirection::Text {
            redirect.word().expand_whole(self)
        } else {
            let mut fields = Vec::new();
            redirect.word().expand(self, &mut fields);
            // Anything but one field is an error to bash, while zsh takes them all.
            if fields.len() == 1 { fields.remove(0) } else { Field::join(&fields, " ") }
        };
        self.mention(word.clone());
        let (input, usage) = match redirect.operation {
            Redirection::Text => (Stream::Text(word.clone()), None),
            Redirection::Duplicate => (Stream::Unknown, None),
            Redirection::Read => (Stream::File(word.clone()), Some(Use::Print)),
            Redirection::Write => (Stream::Unknown, Some(Use::Write)),
            Redirection::Append => (Stream::Unknown, Some(Use::Append)),
        };
        let access = usage.and_then(|usage| self.access(&self.place.real.clone(), &word, usage));
        match redirect.descriptor {
            0 => self.context.input = input,
            1 if access.is_some() => self.context.output = Output::File,
            1 if word == "/dev/null" => self.context.output = Output::Discarded,
            _ => {}
        }
        access
    }

    /// The access to a file, unless the word names one of the process's own streams.
    pub(super) fn access(&mut self, dir: &Target, word: &Field, usage: Use) -> Option<Access> {
        let is_stream = word.strip_prefix("/dev/").is_some_and(|name| {
            is_one_of(name, "null stdin stdout stderr tty")
                || name.strip_prefix("fd/").is_some_and(|it| it.parse::<usize>().is_ok())
        });
        let length = dir.text().as_str().len() + word.len();
        (!is_stream && !word.is_empty() && self.spend_on_path(length))
            .then(|| Access::new(dir, word, usage, self.disk))
    }

    /// Adds the files that a command's operands name to those of its redirects.
    pub(super) fn read_files(&mut self, command: &mut Command) {
        let program = command.program();
        let operands = match command.git() {
            Some(git) => git.file_operands(),
            None => file_operands(program, command.args(), &command.input),
        };
        let operands: Vec<_> = operands
            .into_iter()
            .flat_map(|it| self.with_sources_matched(&command.dir, it))
            .collect();
        let mut accesses: Vec<_> =
            operands.iter().filter_map(|operand| self.operand(command, operand)).collect();
        if let ([patch], _) | ([], Stream::Text(patch)) = (command.args(), &command.input)
            && command.is("apply_patch applypatch")
            && self.spend(patch.len())
        {
            accesses = self.changes(&magus_patch::parse(patch));
        }
        for access in &accesses {
            if matches!(access.usage, Use::Move | Use::Remove) {
                self.write(access, &Stream::Unknown);
            }
        }
        if accesses.is_empty() && command.accesses.is_empty() {
            return;
        }
        let name = (!program.is_empty()).then(|| Field::from(program));
        let measures = command.is("wc");
        command.accesses.append(&mut accesses);
        for access in &mut command.accesses {
            access.program.clone_from(&name);
            if measures && access.usage == Use::Print {
                access.usage = Use::Measure;
            }
        }
    }

    /// What lands in a directory is what a source's glob matches now, and not all that it could.
    fn with_sources_matched(&mut self, dir: &Target, operand: Operand) -> Vec<Operand> {
        let Some(glob) =
            operand.source.as_ref().filter(|it| it.is_glob() && self.spend(LISTING_COST))
        else {
            return vec![operand];
        };
        let matches = dir.resolve(glob, self.disk).matches(self.disk);
        let mut sources: Vec<_> = matches.iter().map(|path| Field::from(path.as_str())).collect();
        sources.extend(sources.is_empty().then(Field::unknown));
        sources.into_iter().map(|it| Operand { source: Some(it), ..operand.clone() }).collect()
    }

    fn operand(&mut self, command: &Command, operand: &Operand) -> Option<Access> {
        let Operand { path, usage, recursive, source } = operand;
        let mut access = self.access(&command.dir, path, *usage)?;
        let is_dir = || access.path.known().is_some_and(|it| self.disk.is_dir(it));
        if let Some(source) = source.as_ref().filter(|_| path.ends_with('/') || is_dir()) {
            let name = source.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
            let landing = source.with_text(&format!("{}/{name}", path.as_str()));
            access = self.access(&command.dir, &landing, *usage)?;
        }
        access.recursive = *recursive || self.context.whole_trees;
        let content = match source {
            Some(source) if !command.is("ln") => Stream::File(source.clone()),
            _ if command.is("tee") => command.input.clone(),
            _ => Stream::Unknown,
        };
        if matches!(usage, Use::Write | Use::Append) {
            self.write(&access, &content);
        }
        Some(access)
    }

    /// Notes what an access leaves in its file.
    fn write(&mut self, access: &Access, stream: &Stream) {
        let Some(path) = access.path.known().filter(|_| access.usage.writes()) else { return };
        match (access.usage, stream) {
            (Use::Append, Stream::Text(text)) if self.spend(text.len()) => {
                self.written.change(path, |before| Some(before.append(text)));
            }
            (Use::Write, _) => {
                let content = self.content(stream);
                self.written.set(path, content);
            }
            _ => self.written.set(path, None),
        }
    }

    /// What a stream holds, with the line's earlier writes taken into account.
    pub(super) fn content(&mut self, stream: &Stream) -> Option<Content> {
        let content = match stream {
            Stream::Text(text) => Content::of_text(text),
            Stream::File(word) => {
                self.written.get(self.place.real.resolve(word, self.disk).known()?)?
            }
            Stream::Unfed | Stream::Unknown | Stream::Found(_) => return None,
        };
        self.spend(content.weight() / 2).then_some(content)
    }
}
