//! Imports, and the names that they give a meaning to.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use crate::lexer::{Lexer, Token};

/// An `import` statement.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Import {
    /// The module as written, such as `proc` or `./hack/policy`.
    pub module: String,
    /// How the program refers to what the module exports.
    pub binding: Binding,
}

/// How a program refers to what an imported module exports.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Binding {
    /// Through a namespace: the alias, or else the last part of the module's path.
    Namespace(String),
    /// All of it without a namespace: `import "lib" as _`.
    Everything,
    /// These names without a namespace: `import a, b from "lib"`.
    Names(Vec<String>),
}

/// A name with import aliases undone. It displays as `module\member`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Name {
    /// The module that it comes from, as in [`Import::module`], when the text says.
    pub module: Option<String>,
    /// The rest, such as `exec` or `guard.builtins`.
    pub member: String,
}

impl Name {
    /// Whether this is `path` or a member of it, as `magus\job.put` is within `magus\job`.
    pub fn is_within(&self, path: &str) -> bool {
        let name = self.to_string();
        name.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '\\']))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.module {
            Some(module) => write!(f, "{module}\\{}", self.member),
            None => f.write_str(&self.member),
        }
    }
}

/// A program's imports, indexed by what they bind.
#[derive(Debug, Default)]
pub(crate) struct Scope {
    pub imports: Vec<Import>,
    namespaces: BTreeMap<String, usize>,
    bare_names: BTreeMap<String, usize>,
    /// The modules imported `as _`.
    pub open_modules: BTreeSet<String>,
}

impl Scope {
    pub fn add(&mut self, import: Import) {
        let index = self.imports.len();
        match &import.binding {
            Binding::Namespace(namespace) => self.namespaces.extend([(namespace.clone(), index)]),
            Binding::Everything => self.open_modules.extend([import.module.clone()]),
            Binding::Names(names) => {
                self.bare_names.extend(names.iter().map(|name| (name.clone(), index)));
            }
        }
        self.imports.push(import);
    }

    /// Whether a name with no namespace can come from an import.
    pub fn has_bare_imports(&self) -> bool {
        !self.bare_names.is_empty() || !self.open_modules.is_empty()
    }

    pub fn imports_by_name(&self, name: &str) -> bool {
        self.bare_names.contains_key(name)
    }

    /// Reads the rest of the dotted name that starts with `first`.
    pub fn name(&self, first: Token, lexer: &mut Lexer<'_>) -> Name {
        let head = lexer.identifier(first);
        let mut rest = String::new();
        while let Some((separator, segment)) = lexer.segment() {
            rest.push(char::from(separator));
            rest.push_str(lexer.identifier(segment));
        }
        let module = |&index: &usize| self.imports[index].module.clone();
        match rest.strip_prefix('\\') {
            Some(member) => Name {
                module: Some(self.namespaces.get(head).map_or_else(|| head.to_owned(), module)),
                member: member.to_owned(),
            },
            None => Name {
                module: self.bare_names.get(head).map(module),
                member: [head, &rest].concat(),
            },
        }
    }
}
