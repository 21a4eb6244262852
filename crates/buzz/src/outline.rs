//! The one pass over a whole program. It notes where things are and parses no value.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;

use crate::lexer::{Kind, Lexer, Token};
use crate::literal;
use crate::scope::{Binding, Import, Scope};

/// The keywords that a `(` may follow without making a call.
const CONTROL_WORDS: &str = "and as catch else for foreach if in is or return throw until while";

/// What is wrong with a program's text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum FaultKind {
    /// The text ends inside a string or a comment.
    #[error("a string or comment starts here and never ends")]
    Unterminated,
    /// The text ends before this bracket's partner.
    #[error("this `{0}` is never closed")]
    Unclosed(char),
    /// A closing bracket has no partner, or the wrong one.
    #[error("a closing bracket here has no matching opening one")]
    Unmatched,
}

/// Where an imported name is used.
#[derive(Debug)]
pub(crate) struct Site {
    pub start: usize,
    /// The last part of the name.
    pub last: Token,
    /// For a call, the offset after its `)`, or the end of the text when that is missing.
    pub call_end: Option<NonZeroUsize>,
}

/// Where a top-level `final` is declared.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Declaration {
    pub exported: bool,
    pub start: usize,
    pub value: usize,
}

#[derive(Debug, Default)]
pub(crate) struct Outline<'s> {
    pub scope: Scope,
    /// In the order of the text.
    pub sites: Vec<Site>,
    pub constants: BTreeMap<&'s str, Declaration>,
    /// The first fault, and its offset.
    pub fault: Option<(FaultKind, usize)>,
}

struct Bracket {
    opener: u8,
    start: usize,
    /// The site whose arguments it opens.
    site: Option<usize>,
}

struct Scanner<'s> {
    lexer: Lexer<'s>,
    length: usize,
    outline: Outline<'s>,
    brackets: Vec<Bracket>,
    /// The `final` whose `=` comes next.
    pending: Option<(&'s str, Declaration)>,
    /// The file's own top-level names, which hide those of a module imported `as _`.
    own_names: BTreeSet<&'s str>,
}

impl<'s> Outline<'s> {
    pub fn of(source: &'s str) -> Self {
        let shebang = if source.starts_with("#!") { source.find('\n') } else { None };
        let scanner = Scanner {
            lexer: Lexer::new(source, shebang.unwrap_or_default()),
            length: source.len(),
            outline: Self::default(),
            brackets: Vec::new(),
            pending: None,
            own_names: BTreeSet::new(),
        };
        scanner.run()
    }
}

impl<'s> Scanner<'s> {
    fn run(mut self) -> Outline<'s> {
        loop {
            let token = self.lexer.bump();
            match token.kind {
                Kind::Word | Kind::QuotedWord => self.word(token),
                Kind::Open(opener) => {
                    self.brackets.push(Bracket { opener, start: token.start, site: None });
                }
                Kind::Close(opener) => self.close(opener, token),
                Kind::Punct(b'=') if self.brackets.is_empty() => {
                    if let Some((name, declared)) = self.pending.take() {
                        let declared = Declaration { value: token.end, ..declared };
                        self.outline.constants.insert(name, declared);
                    }
                }
                // A member of a computed value is no imported name.
                Kind::Punct(b'.') if self.lexer.ahead.is_identifier() => {
                    let member = self.lexer.bump();
                    if self.lexer.ahead.kind == Kind::Punct(b'\\') {
                        self.name(member);
                    }
                }
                Kind::Unterminated => self.fault(FaultKind::Unterminated, token.start),
                Kind::End => break,
                _ => {}
            }
        }
        if let Some(Bracket { opener, start, .. }) = self.brackets.pop() {
            self.fault(FaultKind::Unclosed(char::from(opener)), start);
        }
        self.outline
    }

    fn fault(&mut self, kind: FaultKind, offset: usize) {
        self.outline.fault.get_or_insert((kind, offset));
    }

    fn close(&mut self, opener: u8, token: Token) {
        let bracket = self.brackets.pop();
        if bracket.as_ref().is_none_or(|it| it.opener != opener) {
            self.fault(FaultKind::Unmatched, token.start);
        }
        if let Some(site) = bracket.and_then(|it| it.site) {
            self.outline.sites[site].call_end = NonZeroUsize::new(token.end);
        }
    }

    fn word(&mut self, token: Token) {
        match self.lexer.ahead.kind {
            Kind::Punct(b'\\') => self.name(token),
            Kind::Punct(b'.') | Kind::Open(b'(') if self.is_bare_import(token) => self.name(token),
            Kind::Word | Kind::QuotedWord | Kind::Str => self.statement(token),
            _ => {}
        }
    }

    fn is_bare_import(&self, token: Token) -> bool {
        let scope = &self.outline.scope;
        scope.has_bare_imports() && {
            let name = self.lexer.identifier(token);
            scope.imports_by_name(name)
                || !(scope.open_modules.is_empty()
                    || self.own_names.contains(name)
                    || CONTROL_WORDS.split(' ').any(|keyword| keyword == name))
        }
    }

    fn name(&mut self, first: Token) {
        let mut site = Site { start: first.start, last: first, call_end: None };
        while let Some((_, segment)) = self.lexer.segment() {
            site.last = segment;
        }
        if self.lexer.ahead.kind == Kind::Open(b'(') {
            let (start, index) = (self.lexer.bump().start, self.outline.sites.len());
            self.brackets.push(Bracket { opener: b'(', start, site: Some(index) });
            site.call_end = NonZeroUsize::new(self.length);
        }
        self.outline.sites.push(site);
    }

    fn statement(&mut self, keyword: Token) {
        match self.lexer.text(keyword) {
            "import" => {
                if let Some(import) = self.import() {
                    self.outline.scope.add(import);
                }
            }
            "export" if self.lexer.eat_keyword("final") => self.constant(true),
            "final" => self.constant(false),
            "fun" | "var" | "object" | "enum" => _ = self.declared_name(),
            _ => {}
        }
    }

    /// Takes the name that is being declared, and returns it when it is a top-level one.
    fn declared_name(&mut self) -> Option<Token> {
        let name = self.lexer.ahead.is_identifier().then(|| self.lexer.bump())?;
        if self.brackets.is_empty() && self.outline.scope.has_bare_imports() {
            self.own_names.insert(self.lexer.identifier(name));
        }
        self.brackets.is_empty().then_some(name)
    }

    fn constant(&mut self, exported: bool) {
        if let Some(name) = self.declared_name() {
            let declared = Declaration { exported, start: name.start, value: name.end };
            self.pending = Some((self.lexer.identifier(name), declared));
        }
    }

    fn import(&mut self) -> Option<Import> {
        let mut names = Vec::new();
        while let Some(name) = self.identifier() {
            names.push(name.to_owned());
            if !self.lexer.eat(Kind::Punct(b',')) {
                self.lexer.eat_keyword("from");
                break;
            }
        }
        let path = (self.lexer.ahead.kind == Kind::Str).then(|| self.lexer.bump())?;
        let module = literal::string(self.lexer.text(path));
        let alias = if self.lexer.eat_keyword("as") { self.identifier() } else { None };
        let binding = match alias {
            Some("_") => Binding::Everything,
            Some(alias) => Binding::Namespace(alias.to_owned()),
            None if names.is_empty() => Binding::Namespace(module.rsplit('/').next()?.to_owned()),
            None => Binding::Names(names),
        };
        Some(Import { module, binding })
    }

    fn identifier(&mut self) -> Option<&'s str> {
        let token = self.lexer.ahead.is_identifier().then(|| self.lexer.bump())?;
        Some(self.lexer.identifier(token))
    }
}
