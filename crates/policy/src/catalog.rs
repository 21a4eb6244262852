//! Rules as data, and the names that a policy file may use.

use std::fmt;

use magus_verdict::Setting;
use serde::{Deserialize, Serialize};

/// The parameters that this guard's rules take. Each is a ceiling, so less is stricter.
pub(crate) const PARAMETERS: [&str; 1] = ["ceiling_minutes"];

/// Where a rule applies.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    /// In any directory: the rule prevents a loss, a leak or a clash between agents.
    Everywhere,
    /// In a workspace, or where `magus-guard.buzz` names it: the rule is house style.
    Workspace,
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Everywhere => "everywhere",
            Self::Workspace => "workspace",
        })
    }
}

/// What policy needs to know of a rule.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RuleSpec {
    /// The name that a policy file uses.
    pub name: &'static str,
    /// Its setting when no file names it. One that advises cannot be raised.
    pub default: Setting,
    /// Where it applies.
    pub scope: Scope,
}

impl RuleSpec {
    /// The one rule that the guard [`Level`] moves.
    pub const SPAWN_NAMES_MODEL: Self =
        Self { name: "spawn-names-model", default: Setting::Off, scope: Scope::Workspace };

    /// Whether the build tool has this rule too. It refuses a magusfile that names any other.
    pub fn is_known_to_build_tool(&self) -> bool {
        build_tool_rules().any(|name| name == self.name)
    }

    pub(crate) fn strictest(&self) -> Setting {
        if self.default == Setting::Advise { Setting::Advise } else { Setting::Deny }
    }
}

/// The guard level that `magus\guard.profile` sets. It moves [`RuleSpec::SPAWN_NAMES_MODEL`] alone.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// The rule is off.
    Off,
    /// The rule is off.
    #[default]
    Light,
    /// The rule advises.
    Standard,
    /// The rule denies.
    Strict,
}

impl Level {
    pub(crate) const ALL: [Self; 4] = [Self::Off, Self::Light, Self::Standard, Self::Strict];

    /// The word that a policy file uses.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Off => "off",
            Self::Light => "light",
            Self::Standard => "standard",
            Self::Strict => "strict",
        }
    }

    pub(crate) const fn setting(self) -> Setting {
        match self {
            Self::Off | Self::Light => Setting::Off,
            Self::Standard => Setting::Advise,
            Self::Strict => Setting::Deny,
        }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The rules of the magus build tool, which a magusfile may name whether or not this guard has them.
pub(crate) fn build_tool_rules<'a>() -> impl Iterator<Item = &'a str> {
    include_str!("build-tool-rules.txt").lines()
}

/// The one of `known` that takes the fewest edits to reach from `word`, and how many.
pub fn nearest<'a>(
    word: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<(usize, &'a str)> {
    let word = magus_text::excerpt(word).to_lowercase();
    known
        .into_iter()
        .map(|it| (strsim::osa_distance(&word, it), it))
        .min_by_key(|&(edits, _)| edits)
}

/// Says that `word` is no known `noun`, and suggests the nearest.
pub(crate) fn unknown<'a>(
    noun: &str,
    word: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> String {
    let hint = nearest(word, known).map(|(_, it)| format!("; the nearest is `{it}`"));
    format!("{} is not a {noun}{}", magus_text::code(word), hint.unwrap_or_default())
}
