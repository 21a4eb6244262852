//! Groups, conditions and loops.

use super::word::Context;
use super::{Parsed, Parser, background};
use crate::syntax::{Joint, Kind, Part, Pipeline, Script, Word};

impl Parser<'_> {
    pub(super) fn compound(&mut self) -> Parsed<Option<Kind>> {
        self.skip_blanks();
        let keyword = if self.peek() == Some(b'(') { "(" } else { self.keyword() };
        let body: fn(&mut Self) -> Parsed<Kind> = match keyword {
            "(" => Self::subshell,
            "{" => |parser| parser.list_through("}").map(Kind::Group),
            "[[" => Self::test,
            "if" => Self::branches,
            "case" => Self::case,
            "while" | "until" => Self::while_loop,
            "for" | "select" => Self::for_loop,
            "function" => Self::named_function,
            "coproc" => Self::coprocess,
            _ => return Ok(None),
        };
        self.take(keyword.len());
        self.nested(body).map(Some)
    }

    fn list_through(&mut self, end: &str) -> Parsed<Script> {
        let script = self.list(&[end])?;
        self.eat_keyword(end);
        Ok(script)
    }

    fn subshell(&mut self) -> Parsed<Kind> {
        match self.arithmetic()? {
            Some(expression) => Ok(Kind::Arithmetic(expression)),
            None => self.parenthesized().map(Kind::Subshell),
        }
    }

    fn test(&mut self) -> Parsed<Kind> {
        let mut words = Vec::new();
        let mut parens = 0_usize;
        loop {
            self.skip_lines()?;
            let cut_short = parens == 0 && matches!(self.peek(), Some(b';' | b')'));
            if self.rest.is_empty() || cut_short || self.eat_keyword("]]") {
                return Ok(Kind::Test(words));
            }
            if let Some(word) = self.word()? {
                words.push(word);
                continue;
            }
            let operator = self.take_char();
            parens = parens + usize::from(operator == "(") - usize::from(operator == ")");
            words.push(Word(vec![Part::Quoted(operator.into())]));
        }
    }

    fn branches(&mut self) -> Parsed<Kind> {
        let mut branches = Vec::new();
        loop {
            let condition = self.list_through("then")?;
            branches.push((condition, self.list(&["elif", "else", "fi"])?));
            if !self.eat_keyword("elif") {
                break;
            }
        }
        if self.eat_keyword("else") {
            branches.push((Script::default(), self.list(&["fi"])?));
        }
        self.eat_keyword("fi");
        Ok(Kind::If(branches))
    }

    fn case(&mut self) -> Parsed<Kind> {
        self.skip_blanks();
        let subject = self.word()?.unwrap_or_default();
        self.skip_lines()?;
        self.eat_keyword("in");
        let mut arms = Vec::new();
        loop {
            self.skip_lines()?;
            if self.rest.is_empty() || self.eat_keyword("esac") {
                return Ok(Kind::Case { subject, arms });
            }
            self.eat("(");
            arms.push((self.words_to_paren()?, self.list(&["esac"])?));
            if !(self.eat(";;&") || self.eat(";;") || self.eat(";&")) {
                self.eat_keyword("esac");
                return Ok(Kind::Case { subject, arms });
            }
        }
    }

    fn while_loop(&mut self) -> Parsed<Kind> {
        Ok(Kind::While { condition: self.list_through("do")?, body: self.list_through("done")? })
    }

    fn for_loop(&mut self) -> Parsed<Kind> {
        self.skip_blanks();
        let (variable, values) = if self.eat("(") {
            (None, Vec::from_iter(self.arithmetic()?))
        } else {
            let variable = self.word()?.as_ref().and_then(Word::bare).map(String::from);
            (variable, self.loop_values()?)
        };
        self.skip_blanks();
        self.eat(";");
        self.skip_lines()?;
        let end = if self.eat_keyword("{") { "}" } else { "done" };
        Ok(Kind::For { variable, values, body: self.list_through(end)? })
    }

    fn loop_values(&mut self) -> Parsed<Vec<Word>> {
        self.skip_lines()?;
        if self.eat("(") {
            return self.words_to_paren();
        }
        if !self.eat_keyword("in") {
            return self.apart("\"$@\"", |it| it.parts(Context::Word)).map(|all| vec![all]);
        }
        let mut values = Vec::new();
        self.skip_blanks();
        while let Some(word) = self.word()? {
            values.push(word);
            self.skip_blanks();
        }
        Ok(values)
    }

    fn named_function(&mut self) -> Parsed<Kind> {
        self.skip_blanks();
        let name = self.take_until(super::ends_word).into();
        self.skip_blanks();
        self.eat_empty_parens();
        self.function(name)
    }

    fn coprocess(&mut self) -> Parsed<Kind> {
        self.skip_blanks();
        let after_name = self.rest[super::name_length(self.rest)..].trim_start_matches(' ');
        if after_name.starts_with("{ ") || after_name.starts_with('(') {
            self.rest = after_name;
        }
        Ok(background(vec![Pipeline { joint: Joint::Sequence, stages: vec![self.command()?] }])
            .kind)
    }
}
