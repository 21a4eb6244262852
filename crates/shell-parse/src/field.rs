//! A word after expansion.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

/// A word as a program would receive it, as far as that can be known without running the line.
///
/// It dereferences to its text, in which [`Field::HOLE`] stands for each unknown stretch. So
/// `"$dir/.env"` ends with `/.env` and equals no literal.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Field {
    pub(crate) text: Arc<str>,
    pub(crate) glob: bool,
    pub(crate) status: bool,
    pub(crate) substituted: bool,
}

impl Field {
    /// Stands for unknown text. No real argument can hold it.
    pub const HOLE: char = '\0';

    /// A field of which nothing is known.
    pub fn unknown() -> Self {
        Self::from("\0")
    }

    /// A field whose `*`, `?` and `[…]` match file names.
    pub fn glob(pattern: &str) -> Self {
        Self { glob: pattern.contains(['*', '?', '[']), ..Self::from(pattern) }
    }

    /// The text, holes included.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The text, if all of it is known.
    pub fn known(&self) -> Option<&str> {
        (!self.text.contains(Self::HOLE)).then_some(&self.text)
    }

    /// Whether the shell would match it against file names.
    pub fn is_glob(&self) -> bool {
        self.glob
    }

    /// Whether it holds `$?` or `PIPESTATUS`, directly or through a variable.
    pub fn holds_status(&self) -> bool {
        self.status
    }

    /// Whether a command's output made its last path segment.
    pub fn is_substituted(&self) -> bool {
        self.substituted
    }

    /// Other text with the same origins, such as a part of this one.
    #[must_use]
    pub fn with_text(&self, text: &str) -> Self {
        Self { text: text.into(), ..*self }
    }

    /// Fields as one text, with `separator` between them.
    pub fn join(fields: &[Self], separator: &str) -> Self {
        Self {
            text: fields.iter().map(Self::as_str).collect::<Vec<_>>().join(separator).into(),
            glob: false,
            status: fields.iter().any(Self::holds_status),
            substituted: fields.iter().any(Self::is_substituted),
        }
    }
}

impl From<&str> for Field {
    fn from(text: &str) -> Self {
        Self { text: text.into(), glob: false, status: false, substituted: false }
    }
}

impl Deref for Field {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl AsRef<str> for Field {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

impl PartialEq<str> for Field {
    fn eq(&self, other: &str) -> bool {
        *self.text == *other
    }
}

impl PartialEq<&str> for Field {
    fn eq(&self, other: &&str) -> bool {
        *self.text == **other
    }
}

/// Shows each hole as `…`.
impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text.replace(Self::HOLE, "…"))
    }
}
