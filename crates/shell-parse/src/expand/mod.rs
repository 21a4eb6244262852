//! From a word to fields: parameters, substitutions, braces, tildes and splitting.

mod braces;
mod split;

use std::borrow::Cow;

use crate::field::Field;
use crate::parser::{is_name, name_length};
use crate::syntax::{Operation, Parameter, Part, Script, Substitution, Word};

/// What expansion needs to know from the shell that would run a word.
pub trait Environment {
    /// A variable's elements: one for a plain value, none when it is unset. `None` means unknown.
    /// The positional parameters are the variable `@`.
    fn variable(&self, name: &str) -> Option<&[Field]>;

    /// Visits a substitution's commands, and returns what would stand in its place.
    fn substitute(&mut self, style: Substitution, script: &Script) -> Field;

    /// Asks to produce `bytes` more. Refusing cuts the expansion short.
    fn spend(&mut self, bytes: usize) -> bool;

    /// Told of text that is expanded but may not reach any field, such as a default.
    fn mention(&mut self, _text: Field) {}

    /// Told of a variable that an expansion may assign.
    fn forget(&mut self, _name: &str) {}
}

/// What a field costs beyond its text, so that many empty ones still exhaust an allowance.
const FIELD_OVERHEAD: usize = 8;

/// A stretch of a word, after its expansions have been looked up.
#[derive(Clone)]
enum Piece<'a> {
    /// Unquoted text of the word itself.
    Bare(Cow<'a, str>),
    Quoted(&'a str),
    /// A value, which is split and matched against files unless it is quoted.
    Value {
        field: Field,
        quoted: bool,
    },
    /// The gap between two elements of `"$@"`.
    Gap,
}

impl Piece<'_> {
    fn cost(&self) -> usize {
        FIELD_OVERHEAD
            + match self {
                Self::Bare(text) => text.len(),
                Self::Quoted(text) => text.len(),
                Self::Value { field, .. } => field.len(),
                Self::Gap => 0,
            }
    }
}

impl Word {
    /// Adds the fields that this word gives as a command's argument to `fields`.
    pub fn expand(&self, env: &mut impl Environment, fields: &mut Vec<Field>) {
        self.expand_with(value_start, env, fields);
    }

    /// Adds the fields that this word gives between an array's parentheses to `fields`.
    pub fn expand_element(&self, env: &mut impl Environment, fields: &mut Vec<Field>) {
        self.expand_with(|_| 0, env, fields);
    }

    fn expand_with(
        &self,
        tilde_place: fn(&[Piece]) -> usize,
        env: &mut impl Environment,
        fields: &mut Vec<Field>,
    ) {
        if let Some(text) =
            self.bare().filter(|text| !text.contains(['{', '~', '*', '?', '[', '(']))
        {
            fields.extend(env.spend(text.len() + FIELD_OVERHEAD).then(|| Field::from(text)));
            return;
        }
        let pieces = self.pieces(env);
        for mut pieces in braces::expand(pieces, env) {
            let start = tilde_place(&pieces);
            expand_tilde(&mut pieces, start, env);
            split::split(&pieces, env.variable("IFS").and_then(<[Field]>::first), fields);
        }
    }

    /// The one field that this word gives where nothing is split: in an assignment, a heredoc or
    /// `[[ ]]`.
    pub fn expand_whole(&self, env: &mut impl Environment) -> Field {
        let mut pieces = self.pieces(env);
        expand_tilde(&mut pieces, 0, env);
        split::join(&pieces)
    }

    /// Visits this word as an arithmetic expression.
    pub fn expand_arithmetic(&self, env: &mut impl Environment) {
        let expression = self.expand_whole(env);
        if ["=", "++", "--"].iter().any(|operator| expression.contains(operator)) {
            let tokens = expression.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
            tokens.filter(|token| is_name(token)).for_each(|name| env.forget(name));
        }
    }

    fn pieces<'a>(&'a self, env: &mut impl Environment) -> Vec<Piece<'a>> {
        let mut pieces = Vec::with_capacity(self.0.len());
        for part in &self.0 {
            let start = pieces.len();
            match part {
                Part::Bare(text) => pieces.push(Piece::Bare(text.into())),
                Part::Quoted(text) => pieces.push(Piece::Quoted(text)),
                Part::Parameter(parameter) => parameter.expand(env, &mut pieces),
                Part::Substitution { style, script, quoted } => {
                    let output = env.substitute(*style, script);
                    let field = Field {
                        substituted: true,
                        ..output.with_text(output.trim_end_matches('\n'))
                    };
                    pieces.push(Piece::Value { field, quoted: *quoted });
                }
                Part::Arithmetic(expression) => {
                    expression.expand_arithmetic(env);
                    pieces.push(Piece::Value { field: Field::unknown(), quoted: true });
                }
            }
            if !env.spend(pieces[start..].iter().map(Piece::cost).sum()) {
                return Vec::new();
            }
        }
        pieces
    }
}

impl Parameter {
    fn expand(&self, env: &mut impl Environment, pieces: &mut Vec<Piece>) {
        let subscript = self.subscript.as_ref().map(|word| word.expand_whole(env));
        let operand = self.operand.expand_whole(env);
        let elements = match (self.operation, self.elements(subscript.as_deref(), env)) {
            (Operation::Other, _) | (_, None) => {
                let status = matches!(self.name.as_str(), "?" | "PIPESTATUS" | "pipestatus");
                vec![Field { status, ..Field::unknown() }]
            }
            (Operation::OrIfUnset, Some([])) => vec![operand.clone()],
            (Operation::OrIfEmpty, Some(all)) if all.iter().all(|it| it.is_empty()) => {
                vec![operand.clone()]
            }
            (_, Some(all)) => all.to_vec(),
        };
        if !operand.is_empty() {
            env.mention(operand);
        }
        let quoted = self.quoted;
        if quoted && self.name != "@" && subscript.as_deref() != Some("@") {
            return pieces.push(Piece::Value { field: joined(elements), quoted });
        }
        for (index, field) in elements.into_iter().enumerate() {
            pieces.extend((index > 0).then_some(Piece::Gap));
            pieces.push(Piece::Value { field, quoted });
        }
    }

    /// The elements that the name and subscript select.
    fn elements<'e>(
        &self,
        subscript: Option<&str>,
        env: &'e impl Environment,
    ) -> Option<&'e [Field]> {
        let (all, index) = match (self.name.parse::<usize>(), subscript) {
            (Ok(position @ 1..), _) => (env.variable("@")?, position - 1),
            _ if matches!(self.name.as_str(), "@" | "*") => return env.variable("@"),
            (_, Some("@" | "*")) => return env.variable(&self.name),
            (_, index) => (env.variable(&self.name)?, index.map_or(Ok(0), str::parse).ok()?),
        };
        // An unknown element may be several, so nothing after one has a known place.
        let before = &all[..index.min(all.len())];
        before
            .iter()
            .all(|it| it.known().is_some())
            .then(|| all.get(index..=index).unwrap_or_default())
    }
}

fn joined(mut elements: Vec<Field>) -> Field {
    if elements.len() == 1 { elements.remove(0) } else { Field::join(&elements, " ") }
}

/// Where the value starts in an argument that is shaped like an assignment, or else 0.
fn value_start(pieces: &[Piece]) -> usize {
    let Some(Piece::Bare(text)) = pieces.first() else { return 0 };
    let name = name_length(text);
    if name > 0 && text[name..].starts_with('=') { name + 1 } else { 0 }
}

/// Replaces a `~` that stands `start` bytes into a word.
fn expand_tilde(pieces: &mut Vec<Piece>, start: usize, env: &impl Environment) {
    let Some(Piece::Bare(text)) = pieces.first() else { return };
    let (before, after) = text.split_at(start);
    let Some(after) = after.strip_prefix('~') else { return };
    let (user, path) = after.split_at(after.find('/').unwrap_or(after.len()));
    if path.is_empty() && pieces.len() > 1 {
        return;
    }
    let value = |name| env.variable(name).and_then(<[Field]>::first);
    let directory = match user {
        "" => value("HOME"),
        "+" => value("PWD"),
        "-" => value("OLDPWD"),
        user => value("HOME").filter(|home| home.rsplit('/').next() == Some(user)),
    };
    let expanded = [
        Piece::Bare(before.to_owned().into()),
        Piece::Value { field: directory.cloned().unwrap_or_else(Field::unknown), quoted: true },
        Piece::Bare(path.to_owned().into()),
    ];
    pieces.splice(..1, expanded);
}
