//! The name of a recorded verdict.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::stored::is_hex;

const PREFIX: &str = "grd";
const DIGITS: usize = 16;

/// The name of a recorded verdict: `grd` and 16 hex digits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Reference(u64);

/// Text that is not a [`Reference`].
#[derive(Debug, thiserror::Error)]
#[error("a reference is `grd` and 16 hex digits, as at the end of a verdict")]
pub struct BadReference;

impl Reference {
    pub(crate) fn random() -> Option<Self> {
        getrandom::u64().ok().map(Self)
    }
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{PREFIX}{:0DIGITS$x}", self.0)
    }
}

impl FromStr for Reference {
    type Err = BadReference;

    fn from_str(text: &str) -> Result<Self, BadReference> {
        let digits = text.strip_prefix(PREFIX).filter(|it| it.len() == DIGITS && is_hex(it));
        digits.and_then(|it| u64::from_str_radix(it, 16).ok()).map(Self).ok_or(BadReference)
    }
}

impl TryFrom<String> for Reference {
    type Error = BadReference;

    fn try_from(text: String) -> Result<Self, BadReference> {
        text.parse()
    }
}

impl From<Reference> for String {
    fn from(reference: Reference) -> Self {
        reference.to_string()
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("grd00ff00ff00ff00ff", true)]
    #[case("grd00ff", false)]
    #[case("grd+0ff00ff00ff00ff", false)]
    #[case("ref00ff00ff00ff00ff", false)]
    fn only_a_whole_reference_parses(#[case] text: &str, #[case] valid: bool) {
        let shown = text.parse::<Reference>().ok().map(String::from);
        assert_eq!(shown.as_deref(), valid.then_some(text));
    }
}
