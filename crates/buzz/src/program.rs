//! A program, and the questions that it answers.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::fmt;

use crate::lexer::Lexer;
use crate::outline::{FaultKind, Outline, Site};
use crate::scope::{Import, Name, Scope};
use crate::value::{Arguments, Parser, Value};

/// A Buzz program, read as far as a lexer can.
#[derive(Debug)]
pub struct Program<'s> {
    source: &'s str,
    outline: Outline<'s>,
    newlines: OnceCell<Vec<usize>>,
}

/// The first thing that is wrong with a program's text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Fault {
    /// What it is.
    pub kind: FaultKind,
    /// Its line, from 1.
    pub line: usize,
}

/// A `final` at the top level of a file.
#[derive(Debug, Clone)]
pub struct Constant<'p> {
    /// Whether other files can import it.
    pub exported: bool,
    /// Its line, from 1.
    pub line: usize,
    /// What it is bound to, which may be the name of another constant.
    pub value: Value<'p>,
}

impl<'s> Program<'s> {
    /// Reads `source`.
    pub fn read(source: &'s str) -> Self {
        let source = source.trim_start_matches('\u{feff}');
        Self { source, outline: Outline::of(source), newlines: OnceCell::new() }
    }

    /// The first unbalanced bracket, string or comment.
    pub fn fault(&self) -> Option<Fault> {
        self.outline.fault.map(|(kind, offset)| Fault { kind, line: self.line(offset) })
    }

    /// The imports, in order.
    pub fn imports(&self) -> &[Import] {
        &self.scope().imports
    }

    /// Every call of a namespaced or imported name, wherever it stands, in the order of the text.
    pub fn calls(&self) -> impl Iterator<Item = Call<'_>> {
        self.outline.sites.iter().filter_map(|site| self.call(site))
    }

    /// The namespaced and imported names that the program uses, called or not.
    pub fn names(&self) -> BTreeSet<Name> {
        self.outline.sites.iter().map(|site| self.imported_name(site)).collect()
    }

    /// The top-level `final` of that name. Its value is parsed each time that it is asked for.
    pub fn constant(&self, name: &str) -> Option<Constant<'_>> {
        let declared = self.outline.constants.get(name)?;
        let value = Parser::new(self, Lexer::new(self.source, declared.value)).constant();
        Some(Constant { exported: declared.exported, line: self.line(declared.start), value })
    }

    /// Every top-level `final` with its name, in the order of the names.
    pub fn constants(&self) -> impl Iterator<Item = (&'s str, Constant<'_>)> {
        self.outline.constants.keys().filter_map(|&name| Some((name, self.constant(name)?)))
    }

    pub(crate) fn scope(&self) -> &Scope {
        &self.outline.scope
    }

    pub(crate) fn line(&self, offset: usize) -> usize {
        let find_newlines = || memchr::memchr_iter(b'\n', self.source.as_bytes()).collect();
        self.newlines.get_or_init(find_newlines).partition_point(|&newline| newline < offset) + 1
    }

    /// The call whose name starts at `offset`.
    pub(crate) fn call_at(&self, offset: usize) -> Option<Call<'_>> {
        let index = self.outline.sites.binary_search_by_key(&offset, |site| site.start).ok()?;
        self.call(&self.outline.sites[index])
    }

    fn call<'p>(&'p self, site: &'p Site) -> Option<Call<'p>> {
        site.call_end.map(|end| Call { program: self, site, end: end.get() })
    }

    fn written_name(&self, site: &Site) -> Name {
        let mut lexer = Lexer::new(self.source, site.start);
        self.scope().name(lexer.bump(), &mut lexer)
    }

    fn imported_name(&self, site: &Site) -> Name {
        let Name { module, member } = self.written_name(site);
        Name { module: module.or_else(|| self.scope().open_modules.first().cloned()), member }
    }
}

/// A call of a namespaced or imported name.
#[derive(Clone, Copy)]
pub struct Call<'p> {
    program: &'p Program<'p>,
    site: &'p Site,
    pub(crate) end: usize,
}

impl<'p> Call<'p> {
    /// Whether this calls `name`, such as `proc\exec` or `magus\guard.builtins`, however the
    /// module is imported. A bare name may be from any module that is imported `as _`.
    pub fn is(&self, name: &str) -> bool {
        let Self { program, site, .. } = self;
        let last = program.source[site.last.start..site.last.end].trim_matches(['@', '"']);
        let Some((module, member)) = name.ends_with(last).then(|| name.split_once('\\')).flatten()
        else {
            return false;
        };
        let written = program.written_name(site);
        let is_open = || program.scope().open_modules.contains(module);
        written.member == member && written.module.map_or_else(is_open, |it| it == module)
    }

    /// What is called. With several modules imported `as _`, a bare name is credited to one of
    /// them, so prefer [`Call::is`] to comparing this.
    pub fn callee(&self) -> Name {
        self.program.imported_name(self.site)
    }

    /// The line that the call starts on, from 1.
    pub fn line(&self) -> usize {
        self.program.line(self.site.start)
    }

    /// Parses the arguments.
    pub fn arguments(&self) -> Arguments<'p> {
        let lexer = Lexer::new(&self.program.source[..self.end], self.site.last.end);
        Parser::new(self.program, lexer).arguments()
    }
}

impl fmt::Debug for Call<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}(…)", self.callee())
    }
}
