//! Words for what a rule saw.

use std::fmt::Display;

use magus_call::{Access, Call, Command, Field, Target};
use magus_text::code;
use magus_verdict::Instead;

use crate::{Facts, Finding};

/// A part of a call that a finding can be about.
pub trait Seen {
    /// A finding whose sentence starts with this part and goes on with `predicate`.
    fn finding(&self, predicate: impl Display, instead: Instead) -> Finding;
}

impl Seen for Command {
    fn finding(&self, predicate: impl Display, instead: Instead) -> Finding {
        let file = self.script_source().and_then(|path| path.file_name());
        let place = file.map(|name| format!(" in {}", code(name))).unwrap_or_default();
        let finding =
            Finding::new(format!("{}{place} {predicate}", code(shown_words(&self.words))), instead);
        match self.program() {
            "" => finding,
            program => finding.by(program),
        }
    }
}

impl Seen for Access {
    fn finding(&self, predicate: impl Display, instead: Instead) -> Finding {
        let finding = match &self.program {
            Some(program) => {
                Finding::new(format!("{} {predicate}", code(program)), instead).by(&**program)
            }
            None => Finding::new(format!("this call {predicate}"), instead),
        };
        finding.at(self.path.to_string())
    }
}

/// Words for a person to read, with quotes where it would be unclear where one ends.
pub(crate) fn shown_words(words: &[Field]) -> String {
    let shown = |word: &Field| {
        let needs_quotes = word.is_empty() || word.contains(char::is_whitespace);
        if needs_quotes { format!("\"{word}\"") } else { word.to_string() }
    };
    words.iter().map(shown).collect::<Vec<_>>().join(" ")
}

/// A path between backticks, from the call's directory or from `~` where it lies beneath one.
pub fn shown_path(path: &Target, call: &Call, facts: &dyn Facts) -> String {
    let beneath = |dir| path.text().strip_prefix(dir).ok().filter(|it| !it.as_str().is_empty());
    let text = match (beneath(call.dir.text()), facts.home().and_then(beneath)) {
        (Some(relative), _) => relative.to_string(),
        (None, Some(from_home)) => format!("~/{from_home}"),
        (None, None) => path.text().to_string(),
    };
    code(text.replace(Field::HOLE, "…"))
}
