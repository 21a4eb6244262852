//! Every simple command of a script, for callers that need no more than that.

use crate::expand::Environment;
use crate::field::Field;
use crate::syntax::{Kind, Node, Script, Substitution, Word};

/// How many bytes the words of [`Script::commands`] may expand to.
const ALLOWANCE: usize = 16 << 20;

impl Script {
    /// The arguments of every simple command, those in substitutions first. All variables are
    /// unknown, and words past 16 MiB of expansion are left out.
    pub fn commands(&self) -> Vec<Vec<Field>> {
        let mut flat = Flat { commands: Vec::new(), allowance: ALLOWANCE };
        flat.script(self);
        flat.commands
    }
}

struct Flat {
    commands: Vec<Vec<Field>>,
    allowance: usize,
}

impl Flat {
    fn script(&mut self, script: &Script) {
        script.0.iter().flat_map(|pipeline| &pipeline.stages).for_each(|node| self.node(node));
    }

    fn words<'a>(&mut self, words: impl IntoIterator<Item = &'a Word>) -> Vec<Field> {
        let mut fields = Vec::new();
        words.into_iter().for_each(|word| word.expand(self, &mut fields));
        fields
    }

    fn node(&mut self, node: &Node) {
        self.words(node.redirects.iter().map(crate::Redirect::word));
        match &node.kind {
            Kind::Simple { assignments, words } => {
                self.words(assignments.iter().flat_map(|it| it.subscript.iter().chain(&it.values)));
                let fields = self.words(words);
                self.commands.extend((!fields.is_empty()).then_some(fields));
            }
            Kind::Group(body) | Kind::Subshell(body) | Kind::Background(body) => self.script(body),
            Kind::If(branches) => {
                branches
                    .iter()
                    .flat_map(|(test, body)| [test, body])
                    .for_each(|it| self.script(it));
            }
            Kind::Case { subject, arms } => {
                self.words(arms.iter().flat_map(|(patterns, _)| patterns).chain([subject]));
                for (_, body) in arms {
                    self.script(body);
                }
            }
            Kind::While { condition, body } => {
                self.script(condition);
                self.script(body);
            }
            Kind::For { values, body, .. } => {
                self.words(values);
                self.script(body);
            }
            Kind::Function { body, .. } => self.node(body),
            Kind::Test(words) => drop(self.words(words)),
            Kind::Arithmetic(expression) => expression.expand_arithmetic(self),
        }
    }
}

impl Environment for Flat {
    fn variable(&self, _: &str) -> Option<&[Field]> {
        None
    }

    fn substitute(&mut self, _: Substitution, script: &Script) -> Field {
        self.script(script);
        Field::unknown()
    }

    fn spend(&mut self, bytes: usize) -> bool {
        self.allowance = self.allowance.saturating_sub(bytes);
        self.allowance > 0
    }
}
