//! How strongly the guard answers, and how strongly a rule is set.

use std::fmt;

use magus_text::style;
use serde::{Deserialize, Serialize};

/// The guard's answer to a call, from mildest to strictest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    /// The guard has nothing to say. The host's own permission prompt still applies.
    Pass,
    /// The call goes ahead, and the caller is told something.
    Advise,
    /// The call is stopped.
    Deny,
}

/// The plain form is the decision's word. The alternate form (`{:#}`) adds its terminal colour.
impl fmt::Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (word, colour) = match self {
            Self::Pass => ("pass", style::GOOD),
            Self::Advise => ("advise", style::WARN),
            Self::Deny => ("deny", style::BAD),
        };
        if !f.alternate() {
            return f.pad(word);
        }
        write!(f, "{}", colour.render())?;
        f.pad(word)?;
        write!(f, "{}", colour.render_reset())
    }
}

/// What a rule does when it fires, from mildest to strictest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Setting {
    /// Nothing.
    Off,
    /// It advises.
    Advise,
    /// It denies.
    Deny,
}

impl Setting {
    /// Every setting.
    pub const ALL: [Self; 3] = [Self::Off, Self::Advise, Self::Deny];

    /// The word that a policy file uses.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Off => "off",
            Self::Advise => "advise",
            Self::Deny => "deny",
        }
    }

    /// The answer to a call that fires a rule with this setting.
    pub const fn decision(self) -> Decision {
        match self {
            Self::Off => Decision::Pass,
            Self::Advise => Decision::Advise,
            Self::Deny => Decision::Deny,
        }
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
