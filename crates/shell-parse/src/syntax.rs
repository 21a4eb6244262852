//! The syntax tree.

use std::sync::{Arc, OnceLock};

/// A list of pipelines.
#[derive(Debug, Clone, Default)]
pub struct Script(pub Vec<Pipeline>);

/// One command, or several joined by `|`.
#[derive(Debug, Clone)]
pub struct Pipeline {
    /// How it follows the pipeline before it.
    pub joint: Joint,
    /// Its commands.
    pub stages: Vec<Node>,
}

/// How a pipeline follows the one before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Joint {
    /// It is the first, or follows `;`, `&` or a line end.
    Sequence,
    /// `&&`
    And,
    /// `||`
    Or,
}

/// A command with its redirects.
#[derive(Debug, Clone)]
pub struct Node {
    /// The command.
    pub kind: Kind,
    /// Its redirects, in order.
    pub redirects: Vec<Redirect>,
}

impl From<Kind> for Node {
    fn from(kind: Kind) -> Self {
        Self { kind, redirects: Vec::new() }
    }
}

/// The kinds of command.
#[derive(Debug, Clone)]
pub enum Kind {
    /// A program and its arguments.
    Simple {
        /// The assignments before it, or those given to `export` and its kin.
        assignments: Vec<Assignment>,
        /// Its words. There are none in a bare assignment or redirect.
        words: Vec<Word>,
    },
    /// `{ …; }`
    Group(Script),
    /// `( … )`
    Subshell(Script),
    /// `… &` or `coproc …`
    Background(Script),
    /// `if`: each condition and its branch. The condition of `else` is empty.
    If(Vec<(Script, Script)>),
    /// `case`
    Case {
        /// The word that is matched.
        subject: Word,
        /// Each arm's patterns and commands.
        arms: Vec<(Vec<Word>, Script)>,
    },
    /// `while` or `until`
    While {
        /// The commands before `do`.
        condition: Script,
        /// The commands after it.
        body: Script,
    },
    /// `for` or `select`
    For {
        /// The loop's variable. An arithmetic loop has none.
        variable: Option<String>,
        /// The words that it takes in turn, or the arithmetic header.
        values: Vec<Word>,
        /// The commands after `do`.
        body: Script,
    },
    /// A function's definition.
    Function {
        /// Its name.
        name: String,
        /// Its body.
        body: Arc<Node>,
    },
    /// `[[ … ]]`: the words and operators between the brackets.
    Test(Vec<Word>),
    /// `(( … ))`
    Arithmetic(Word),
}

/// `name=value`, `name+=value` or `name=(values)`.
#[derive(Debug, Clone)]
pub struct Assignment {
    /// The variable.
    pub name: String,
    /// The subscript of `name[subscript]=value`.
    pub subscript: Option<Word>,
    /// Whether it is `+=`.
    pub appends: bool,
    /// Whether the values stood in parentheses.
    pub array: bool,
    /// The one value, or the array's.
    pub values: Vec<Word>,
}

/// A redirect.
#[derive(Debug, Clone)]
pub struct Redirect {
    /// The descriptor that it changes. `&>` counts as 1.
    pub descriptor: u32,
    /// What it does.
    pub operation: Redirection,
    /// A heredoc's body comes after the rest of its line, so the parser fills this in late.
    pub(crate) word: Arc<OnceLock<Word>>,
}

impl Redirect {
    /// The file, descriptor or text.
    pub fn word(&self) -> &Word {
        self.word.get_or_init(Word::default)
    }
}

/// What a redirect does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Redirection {
    /// `<`
    Read,
    /// `>`, `>|` or `&>`
    Write,
    /// `>>`, `&>>` or `<>`
    Append,
    /// `>&2`, `<&0` or `>&-`
    Duplicate,
    /// A heredoc or a here-string.
    Text,
}

/// A word before expansion.
#[derive(Debug, Clone, Default)]
pub struct Word(pub Vec<Part>);

impl Word {
    /// The word's text, if it has no quotes or expansions.
    pub fn bare(&self) -> Option<&str> {
        match self.0.as_slice() {
            [Part::Bare(text)] => Some(text),
            _ => None,
        }
    }
}

/// A piece of a word.
#[derive(Debug, Clone)]
pub enum Part {
    /// Unquoted text, in which braces, a tilde and globs are active.
    Bare(String),
    /// Quoted or escaped text.
    Quoted(String),
    /// `$name` or `${…}`
    Parameter(Box<Parameter>),
    /// Commands whose output or pipe stands here.
    Substitution {
        /// Its spelling.
        style: Substitution,
        /// The commands.
        script: Script,
        /// Whether it is inside double quotes.
        quoted: bool,
    },
    /// `$(( … ))` or `$[ … ]`
    Arithmetic(Word),
}

/// A parameter expansion.
#[derive(Debug, Clone)]
pub struct Parameter {
    /// The variable, position or special parameter.
    pub name: String,
    /// The subscript of `${name[subscript]}`.
    pub subscript: Option<Word>,
    /// What is done with the value.
    pub operation: Operation,
    /// The word after the operator.
    pub operand: Word,
    /// Whether it is inside double quotes.
    pub quoted: bool,
}

/// What a parameter expansion does with the value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    /// Nothing, or `:?`, which gives the value or stops.
    Value,
    /// `:-` or `:=`: the operand stands in for an unset or empty value.
    OrIfEmpty,
    /// `-` or `=`: the operand stands in for an unset value.
    OrIfUnset,
    /// Anything else. The result is unknown.
    Other,
}

/// The spellings of a substitution.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Substitution {
    /// `$( … )`
    Dollar,
    /// `` ` … ` ``
    Backtick,
    /// `<( … )`
    ProcessOutput,
    /// `>( … )`
    ProcessInput,
}
