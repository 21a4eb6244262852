//! Commands that a rule offers in place of the one that it saw.

use magus_call::{Call, Command, Field};
use magus_verdict::Instead;

use crate::seen::shown_words;

/// A command that another can stand in for.
pub trait Offer {
    /// Offers `words`, to run where this command would have. An offer that holds something unknown
    /// is shown but is not listed as runnable.
    fn offer(&self, call: &Call, words: impl IntoIterator<Item = impl Into<Field>>) -> Instead;

    /// Offers git with these arguments, in the repository that this command names.
    fn offer_git(&self, call: &Call, args: impl IntoIterator<Item = impl Into<Field>>) -> Instead;
}

impl Offer for Command {
    fn offer(&self, call: &Call, words: impl IntoIterator<Item = impl Into<Field>>) -> Instead {
        let mut words: Vec<Field> = words.into_iter().map(Into::into).collect();
        if self.dir != call.dir {
            let dir = self.dir.text();
            let dir = dir.strip_prefix(call.dir.text()).unwrap_or(dir).as_str();
            let dir = if self.dir.is_glob() { Field::glob(dir) } else { dir.into() };
            match words.first() {
                Some(git) if git == "git" => drop(words.splice(1..1, ["-C".into(), dir])),
                _ => drop(words.splice(..0, ["env".into(), "-C".into(), dir])),
            }
        }
        if words.iter().all(|word| word.known().is_some() && !word.is_glob()) {
            return Instead::run(words);
        }
        Instead::say(magus_text::excerpt(&shown_words(&words)))
    }

    fn offer_git(&self, call: &Call, args: impl IntoIterator<Item = impl Into<Field>>) -> Instead {
        let repository = ["git-dir", "work-tree"].into_iter().filter_map(|name| {
            let path = self.git()?.globals.value(name)?;
            Some(path.with_text(&format!("--{name}={}", path.as_str())))
        });
        let words = ["git".into()].into_iter().chain(repository);
        self.offer(call, words.chain(args.into_iter().map(Into::<Field>::into)))
    }
}
