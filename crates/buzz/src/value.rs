//! Literal values, and the parser that reads one from a place in a program.

use crate::lexer::{Kind, Lexer, Token};
use crate::literal;
use crate::program::{Call, Program};
use crate::scope::Name;

/// Lists, maps and parentheses that nest deeper than this are [`Value::Computed`].
const MAX_DEPTH: usize = 32;

/// An expression, as far as it is spelled out.
#[derive(Debug, Clone)]
pub enum Value<'p> {
    /// A string with no interpolation.
    Str(String),
    /// A number.
    Number(f64),
    /// `true` or `false`.
    Bool(bool),
    /// `null`.
    Null,
    /// A list.
    List(Vec<Self>),
    /// A map.
    Map(Vec<Entry<'p>>),
    /// A variable, a constant or a bare map key. [`Program::constant`] looks one up.
    Name(Name),
    /// A call of a namespaced or imported name.
    Call(Call<'p>),
    /// Anything that only running the program would tell.
    Computed,
}

impl Value<'_> {
    /// The text, if this is a string.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Str(text) => Some(text),
            _ => None,
        }
    }

    /// The texts, if this is a list of nothing but strings.
    pub fn as_strings(&self) -> Option<Vec<&str>> {
        match self {
            Self::List(items) => items.iter().map(Self::as_str).collect(),
            _ => None,
        }
    }
}

/// One `key: value` of a map.
#[derive(Debug, Clone)]
pub struct Entry<'p> {
    /// The key.
    pub key: Value<'p>,
    /// The value.
    pub value: Value<'p>,
    /// The line of the key, from 1.
    pub line: usize,
}

impl Entry<'_> {
    /// The text of a key that is quoted or bare.
    pub fn key_text(&self) -> Option<&str> {
        match &self.key {
            Value::Name(Name { module: None, member }) => Some(member),
            key => key.as_str(),
        }
    }
}

/// The arguments of a call, each with its label if it has one.
#[derive(Debug, Clone)]
pub struct Arguments<'p>(Vec<(Option<&'p str>, Value<'p>)>);

impl<'p> Arguments<'p> {
    /// The argument labelled `label`, or else the unlabelled one at `position`, from 0.
    pub fn get(&self, position: usize, label: &str) -> Option<&Value<'p>> {
        let labelled = self.0.iter().find(|(it, _)| *it == Some(label));
        let positional = || self.0.get(position).filter(|(it, _)| it.is_none());
        labelled.or_else(positional).map(|(_, value)| value)
    }

    /// The first argument, whatever its label.
    pub fn first(&self) -> Option<&Value<'p>> {
        self.0.first().map(|(_, value)| value)
    }
}

pub(crate) struct Parser<'p> {
    program: &'p Program<'p>,
    lexer: Lexer<'p>,
    depth: usize,
}

impl<'p> Parser<'p> {
    pub fn new(program: &'p Program<'p>, lexer: Lexer<'p>) -> Self {
        Self { program, lexer, depth: 0 }
    }

    /// Reads a parenthesised argument list.
    pub fn arguments(mut self) -> Arguments<'p> {
        self.lexer.bump();
        Arguments(self.items(|parser| {
            let first = parser.lexer.ahead;
            let value = parser.expression();
            if first.is_identifier() && parser.lexer.eat(Kind::Punct(b':')) {
                (Some(parser.lexer.identifier(first)), parser.expression())
            } else {
                (None, value)
            }
        }))
    }

    /// Reads what follows the `=` of a declaration, whose `;` may be missing.
    pub fn constant(mut self) -> Value<'p> {
        let value = self.operand();
        let operators = ["and", "or", "as", "is", "catch"];
        match self.lexer.ahead.kind {
            Kind::Punct(b';') | Kind::End => value,
            Kind::Word if !operators.contains(&self.lexer.text(self.lexer.ahead)) => value,
            _ => Value::Computed,
        }
    }

    /// Reads comma-separated items and the bracket that closes them.
    fn items<T>(&mut self, item: impl Fn(&mut Self) -> T) -> Vec<T> {
        let mut items = Vec::new();
        self.depth += 1;
        // A type, as in `[<str>, "a"]`, is no item.
        let mut is_type = self.lexer.ahead.kind == Kind::Punct(b'<');
        while !self.at_close() {
            if !std::mem::take(&mut is_type) {
                items.push(item(self));
            }
            self.skip_until(b",");
            self.lexer.eat(Kind::Punct(b','));
        }
        self.lexer.bump();
        self.depth -= 1;
        items
    }

    fn at_close(&self) -> bool {
        matches!(self.lexer.ahead.kind, Kind::Close(_) | Kind::End)
    }

    fn expression(&mut self) -> Value<'p> {
        let value = self.operand();
        if self.skip_until(b",:") { Value::Computed } else { value }
    }

    /// Skips to one of `stops` or the enclosing bracket's end. Says whether anything was skipped.
    fn skip_until(&mut self, stops: &[u8]) -> bool {
        let start = self.lexer.ahead.start;
        let mut open = 0_usize;
        loop {
            match self.lexer.ahead.kind {
                Kind::End => break,
                Kind::Close(_) if open == 0 => break,
                Kind::Punct(byte) if open == 0 && stops.contains(&byte) => break,
                Kind::Close(_) => open -= 1,
                Kind::Open(_) => open += 1,
                _ => {}
            }
            if self.call().is_none() {
                self.lexer.bump();
            }
        }
        self.lexer.ahead.start != start
    }

    /// Steps over the call ahead without reading it, so that nested calls are each read once.
    fn call(&mut self) -> Option<Call<'p>> {
        let call = self.program.call_at(self.lexer.ahead.start)?;
        self.lexer.jump(call.end);
        Some(call)
    }

    /// Reads one operand. It takes no token that it cannot make sense of.
    fn operand(&mut self) -> Value<'p> {
        self.lexer.eat_keyword("mut");
        if let Some(call) = self.call() {
            return Value::Call(call);
        }
        let token = self.lexer.ahead;
        match token.kind {
            Kind::Str => {
                self.lexer.bump();
                Value::Str(literal::string(self.lexer.text(token)))
            }
            Kind::Number | Kind::Punct(b'-') => self.number(),
            Kind::Word | Kind::QuotedWord => self.word(token),
            Kind::Open(bracket @ (b'[' | b'{' | b'(')) if self.depth < MAX_DEPTH => {
                self.lexer.bump();
                match bracket {
                    b'[' => Value::List(self.items(Self::expression)),
                    b'{' => Value::Map(self.items(Self::entry)),
                    _ => self.items(Self::expression).pop().unwrap_or(Value::Computed),
                }
            }
            _ => Value::Computed,
        }
    }

    fn number(&mut self) -> Value<'p> {
        let sign = if self.lexer.eat(Kind::Punct(b'-')) { -1.0 } else { 1.0 };
        let digits = self.lexer.text(self.lexer.ahead);
        let number = self.lexer.eat(Kind::Number).then(|| literal::number(digits)).flatten();
        number.map_or(Value::Computed, |number| Value::Number(sign * number))
    }

    fn word(&mut self, token: Token) -> Value<'p> {
        self.lexer.bump();
        match self.lexer.text(token) {
            "true" => Value::Bool(true),
            "false" => Value::Bool(false),
            "null" => Value::Null,
            _ => Value::Name(self.program.scope().name(token, &mut self.lexer)),
        }
    }

    fn entry(&mut self) -> Entry<'p> {
        let line = self.program.line(self.lexer.ahead.start);
        let key = self.expression();
        let value =
            if self.lexer.eat(Kind::Punct(b':')) { self.expression() } else { Value::Computed };
        Entry { key, value, line }
    }
}
