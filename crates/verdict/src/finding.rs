//! What a rule saw, and what to do instead.

use std::borrow::Cow;
use std::fmt;

use camino::Utf8PathBuf;
use magus_text::is_unprintable;
use serde::{Deserialize, Serialize};

use crate::Decision;

/// The longest command that is offered, in bytes. A verdict costs the agent context.
const MAX_OFFER_BYTES: usize = 400;

/// What a rule saw in a call. It cannot be built without a way forward.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    /// One sentence, with no full stop, on what was seen.
    pub seen: String,
    /// The ways forward, best first.
    pub instead: Vec<Instead>,
    /// The part of the call that may be recorded.
    pub subject: Subject,
    /// The strictest decision that this finding supports, whatever its rule is set to.
    pub ceiling: Decision,
    /// Tells this advice from the rule's other advice, so that each is given once.
    pub topic: Cow<'static, str>,
}

impl Finding {
    /// A finding and its first way forward.
    pub fn new(seen: impl Into<String>, instead: Instead) -> Self {
        Self {
            seen: seen.into(),
            instead: vec![instead],
            subject: Subject::default(),
            ceiling: Decision::Deny,
            topic: Cow::Borrowed(""),
        }
    }

    /// Adds another way forward.
    #[must_use]
    pub fn or(mut self, instead: impl Into<Option<Instead>>) -> Self {
        self.instead.extend(instead.into());
        self
    }

    /// Names the program that the finding is about.
    #[must_use]
    pub fn by(mut self, program: impl Into<String>) -> Self {
        self.subject.program = Some(program.into());
        self
    }

    /// Names the path that the finding is about.
    #[must_use]
    pub fn at(mut self, path: impl Into<Utf8PathBuf>) -> Self {
        self.subject.path = Some(path.into());
        self
    }

    /// Lowers the finding to advice, even where its rule denies.
    #[must_use]
    pub fn advise_only(mut self) -> Self {
        self.ceiling = Decision::Advise;
        self
    }

    /// Sets [`Finding::topic`].
    #[must_use]
    pub fn once_per(mut self, topic: impl Into<Cow<'static, str>>) -> Self {
        self.topic = topic.into();
        self
    }
}

/// The part of a call that may reach the disk. The rest of a command line can hold a secret.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Subject {
    /// The name of the program that was judged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub program: Option<String>,
    /// The path that was judged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<Utf8PathBuf>,
}

/// A way forward.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Instead {
    /// A shell line that can be run exactly as given.
    Run(String),
    /// Guidance in words, or a command with a `<placeholder>` to fill in.
    Say(String),
}

impl Instead {
    /// Guidance in words.
    pub fn say(text: impl Into<String>) -> Self {
        Self::Say(text.into())
    }

    /// A command, with each word quoted as the shell needs.
    pub fn run(words: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let quoted: Vec<_> = words.into_iter().map(|word| quote(word.as_ref())).collect();
        Self::line(quoted.join(" "))
    }

    /// A shell line that is already quoted. One that cannot be shown whole and unchanged is
    /// offered as words instead, since a shortened command must not be run.
    pub fn line(line: String) -> Self {
        if line.len() > MAX_OFFER_BYTES || line.contains(is_unprintable) {
            Self::Say(magus_text::excerpt(&line).into_owned())
        } else {
            Self::Run(line)
        }
    }
}

/// Quotes a word, leaving the value of a long option readable as `--name=value`.
fn quote(word: &str) -> String {
    match word.split_once('=') {
        Some((name, value)) if name.starts_with("--") && !value.is_empty() => {
            format!("{}={}", shell_words::quote(name), quote_all(value))
        }
        _ => quote_all(word),
    }
}

/// `shell-words` quotes for a POSIX shell, which has no brace expansion.
fn quote_all(word: &str) -> String {
    match shell_words::quote(word) {
        Cow::Borrowed(bare) if bare.contains('{') => format!("'{bare}'"),
        quoted => quoted.into_owned(),
    }
}

impl fmt::Display for Instead {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Run(text) | Self::Say(text)) = self;
        f.write_str(&magus_text::printable(text))
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case(&["rm", "a b; c"], "rm 'a b; c'")]
    #[case(&["git", "--source=my branch"], "git --source='my branch'")]
    #[case(&["ls", "{a,b}"], "ls '{a,b}'")]
    fn offered_words_stay_text(#[case] words: &[&str], #[case] line: &str) {
        assert_eq!(Instead::run(words), Instead::Run(line.into()));
    }

    #[rstest]
    #[case("a\nb".into())]
    #[case("x".repeat(500))]
    fn a_command_that_cannot_be_shown_whole_is_not_runnable(#[case] word: String) {
        assert!(matches!(Instead::run(["rm", &word]), Instead::Say(_)));
    }
}
