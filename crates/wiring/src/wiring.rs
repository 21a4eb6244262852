//! What a hook file does about the guard.

use magus_request::Host;

use crate::events::{can_refuse, is_event};
use crate::{File, Format, GuardCommand, HookEvent, SyntaxError, plugin, settings};

/// What one file does about the guard. The default is that of a file that does not exist.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Wiring {
    /// The hooks that run the guard. Those that the host would skip or not wait for are left out.
    pub hooks: Vec<Hook>,
    /// The setting that turns hooks off, such as `disableAllHooks`.
    pub switched_off_by: Option<&'static str>,
    /// What it has that is not JSON and that its host is not known to read, such as `a comment`.
    /// Codex and Gemini CLI then load none of it.
    pub loose_syntax: Option<&'static str>,
}

/// One hook that runs the guard.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hook {
    /// The host whose file holds it.
    pub host: Host,
    /// The event that it listens to.
    pub event: String,
    /// The pattern or condition that limits it to some calls.
    pub filter: Option<String>,
    /// What it runs.
    pub command: GuardCommand,
    /// Everything that decides what running it does: the handler's settings, or a plugin's source.
    pub(crate) definition: String,
}

impl File {
    /// Reads `text` as this file's content.
    pub fn read(&self, text: &str) -> Result<Wiring, SyntaxError> {
        let unmarked = text.trim_start_matches('\u{feff}');
        match self.format {
            Format::Json => settings::read_json(self.host, text),
            Format::Toml => settings::read_toml(self.host, unmarked),
            Format::Plugin => Ok(Wiring {
                hooks: plugin::read(unmarked).into_iter().collect(),
                ..Wiring::default()
            }),
        }
    }
}

impl Wiring {
    /// Whether the guard is asked before calls, or before some of them.
    pub fn runs_guard(&self) -> bool {
        self.hooks.iter().any(Hook::can_refuse)
    }

    /// Whether the guard is shown to be asked under `next` about every call that it is asked about
    /// now.
    pub fn is_kept_by(&self, next: &Self) -> bool {
        let still_loads = self.loose_syntax.is_some() || next.loose_syntax.is_none();
        let mut refusing = self.hooks.iter().filter(|hook| hook.can_refuse());
        refusing.all(|hook| still_loads && next.hooks.iter().any(|it| it.stands_in_for(hook)))
    }
}

impl Hook {
    /// Whether it runs before the call.
    pub fn can_refuse(&self) -> bool {
        can_refuse(self.host, &self.event)
    }

    /// Whether it is called whenever `event` needs it.
    pub fn serves(&self, event: &HookEvent) -> bool {
        let has_tool = |filter: &String| filter.split('|').any(|it| Some(it) == event.tool);
        is_event(self.host, &self.event, event.name) && self.filter.as_ref().is_none_or(has_tool)
    }

    fn stands_in_for(&self, other: &Self) -> bool {
        let sees_as_much = self.serves(&crate::hook_events(self.host)[0])
            || (self.event == other.event && self.matches_all_of(other));
        sees_as_much && (self.command.is_plain || self.definition == other.definition)
    }

    fn matches_all_of(&self, other: &Self) -> bool {
        match (&self.filter, &other.filter) {
            (Some(own), Some(others)) => {
                others.split('|').all(|tool| own.split('|').any(|it| it == tool))
            }
            (own, _) => own.is_none(),
        }
    }
}
