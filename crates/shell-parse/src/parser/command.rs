//! Simple commands, assignments and function definitions.

use std::sync::Arc;

use super::word::Context;
use super::{Parsed, Parser, name_length};
use crate::syntax::{Assignment, Kind, Node, Word};

/// Whether `program` is a builtin whose arguments bash reads as assignments.
pub fn is_declarer(program: &str) -> bool {
    matches!(program, "export" | "declare" | "local" | "readonly" | "typeset")
}

impl Parser<'_> {
    pub(super) fn command(&mut self) -> Parsed<Node> {
        while self.eat_keyword("!") || self.eat_time() {}
        let Some(kind) = self.compound()? else { return self.simple() };
        let mut node = Node::from(kind);
        self.skip_blanks();
        while let Some(redirect) = self.redirect()? {
            node.redirects.push(redirect);
            self.skip_blanks();
        }
        Ok(node)
    }

    /// Reads the reserved word `time`. With an option other than `-p` it is the program.
    fn eat_time(&mut self) -> bool {
        let before = self.rest;
        if !self.eat_keyword("time") {
            return false;
        }
        self.eat_keyword("-p");
        self.eat_keyword("--");
        self.skip_blanks();
        let is_program = self.peek() == Some(b'-');
        if is_program {
            self.rest = before;
        }
        !is_program
    }

    fn simple(&mut self) -> Parsed<Node> {
        let (mut assignments, mut redirects) = (Vec::new(), Vec::new());
        let mut words = Vec::<Word>::new();
        loop {
            self.skip_blanks();
            let program = words.first().map(Word::bare);
            if let Some(redirect) = self.redirect()? {
                redirects.push(redirect);
            } else if program.is_none_or(|name| name.is_some_and(is_declarer))
                && let Some(assignment) = self.assignment()?
            {
                assignments.push(assignment);
            } else if let Some(word) = self.word()? {
                words.push(word);
            } else if let ([_], Some(Some(name))) = (words.as_slice(), program)
                && self.eat_empty_parens()
            {
                return self.nested(|parser| parser.function(name.into())).map(Node::from);
            } else {
                words.shrink_to_fit();
                return Ok(Node { kind: Kind::Simple { assignments, words }, redirects });
            }
        }
    }

    pub(super) fn at_empty_parens(&self) -> bool {
        self.rest
            .strip_prefix('(')
            .is_some_and(|rest| rest.trim_start_matches(' ').starts_with(')'))
    }

    pub(super) fn eat_empty_parens(&mut self) -> bool {
        let found = self.at_empty_parens();
        if found {
            self.take_until(|byte| byte == b')');
            self.eat(")");
        }
        found
    }

    pub(super) fn function(&mut self, name: String) -> Parsed<Kind> {
        self.skip_lines()?;
        Ok(Kind::Function { name, body: Arc::new(self.command()?) })
    }

    fn assignment(&mut self) -> Parsed<Option<Assignment>> {
        let (name, after_name) = self.rest.split_at(name_length(self.rest));
        let subscript_length = match after_name.strip_prefix('[') {
            Some(inside) => {
                self.distance_to_closer(inside, b'[', b']')?.map_or(0, |length| length + 2)
            }
            None => 0,
        };
        let operator = &after_name[subscript_length..];
        let appends = operator.starts_with("+=");
        if name.is_empty() || !(appends || operator.starts_with('=')) {
            return Ok(None);
        }
        let subscript = match subscript_length {
            0 => None,
            length => {
                Some(self.apart(&after_name[1..length - 1], |it| it.parts(Context::Heredoc))?)
            }
        };
        self.rest = &operator[1 + usize::from(appends)..];
        let array = self.eat("(");
        let values = if array { self.words_to_paren()? } else { vec![self.parts(Context::Word)?] };
        Ok(Some(Assignment { name: name.into(), subscript, appends, array, values }))
    }

    /// The words after a `(`, and its `)`. Any `|` between them is skipped.
    pub(super) fn words_to_paren(&mut self) -> Parsed<Vec<Word>> {
        let mut words = Vec::new();
        loop {
            self.skip_lines()?;
            match self.word()? {
                Some(word) => words.push(word),
                None if self.eat("|") => {}
                None => break,
            }
        }
        self.eat(")");
        Ok(words)
    }
}
