//! Both sides together: what holds for a call.

use std::collections::BTreeSet;
use std::fmt;

use camino::Utf8Path;
use magus_request::Host;
use magus_verdict::Setting;

use crate::catalog::{Level, RuleSpec, Scope};
use crate::side::{Location, ShellRule, Side};
use crate::tree::{MAGUSFILE, MemoryTree};

/// The policy that holds for a call. The default is no workspace and no policy file.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Policy {
    pub(crate) working: Side,
    pub(crate) committed: Option<Side>,
    /// Why the last commit counts as the defaults, when it could not be read.
    pub(crate) unreadable: Option<String>,
}

/// What a rule is set to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Effective<'p> {
    /// Its setting. For a rule that does not apply here, the one that it would have in a workspace.
    pub setting: Setting,
    /// Whether it applies here. Only a [`Scope::Workspace`] rule may not.
    pub applies: bool,
    /// Where the setting comes from.
    pub origin: Origin<'p>,
}

impl Effective<'_> {
    /// What the rule does here: its setting, or nothing where it does not apply.
    pub fn in_force(self) -> Setting {
        if self.applies { self.setting } else { Setting::Off }
    }
}

/// Where a rule's setting comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin<'p> {
    /// The rule itself.
    Default,
    /// The guard level that this line sets.
    Level(Level, &'p Location),
    /// This line of the working tree.
    File(&'p Location),
    /// This line of the last commit, which is stricter than the working tree.
    Commit(&'p Location),
}

impl fmt::Display for Origin<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Default => f.write_str("default"),
            Self::Level(level, at) => write!(f, "level {level}, {at}"),
            Self::File(at) => at.fmt(f),
            Self::Commit(at) => write!(f, "{at} at HEAD"),
        }
    }
}

impl Policy {
    /// The policy in a checkout. With no commit yet, `committed` is [`Side::default`].
    pub fn new(working: Side, committed: Side) -> Self {
        Self { working, committed: Some(committed), unreadable: None }
    }

    /// The policy in a checkout whose last commit cannot be read, so that nothing loosens.
    pub fn with_unreadable_commit(working: Side, cause: String) -> Self {
        Self { unreadable: Some(cause), ..Self::new(working, Side::default()) }
    }

    /// The policy of one side alone, as when there is no repository.
    pub fn of(side: Side) -> Self {
        Self { working: side, ..Self::default() }
    }

    /// The policy of a workspace at `root` whose committed magusfile has this text.
    pub fn from_magusfile(root: impl AsRef<Utf8Path>, text: &str) -> Self {
        let root = root.as_ref();
        let tree = MemoryTree::from_iter([(root.join(MAGUSFILE), text)]);
        Self::of(Side::read(&tree, root, Some(root)))
    }

    /// The root of the workspace. Where the sides differ it is the outer one, so that a new root
    /// further down takes nothing out of the workspace.
    pub fn workspace_root(&self) -> Option<&Utf8Path> {
        self.sides().filter_map(Side::workspace_root).min_by_key(|root| root.as_str().len())
    }

    /// The policy files of the working tree, in the order that they are read.
    pub fn files(&self) -> impl Iterator<Item = &Utf8Path> {
        self.working.files.iter().map(AsRef::as_ref)
    }

    /// What `rule` is set to.
    pub fn setting(&self, rule: &RuleSpec) -> Effective<'_> {
        let in_workspace = self.workspace_root().is_some();
        let working = self.working.effective(rule, in_workspace);
        let strictness = |it: &Effective<'_>| (it.in_force(), it.applies);
        let committed = self.committed.as_ref().map(|side| side.effective(rule, in_workspace));
        match committed.filter(|it| strictness(it) > strictness(&working)) {
            Some(it @ Effective { origin: Origin::File(at), .. }) => {
                Effective { origin: Origin::Commit(at), ..it }
            }
            stricter => stricter.unwrap_or(working),
        }
    }

    /// A ceiling that the rule named `rule` takes, such as `ceiling_minutes`: the lower side's.
    pub fn parameter(&self, rule: &str, name: &str, default: u32) -> u32 {
        let of = |side: &Side| side.builtins.get(rule)?.value.parameters.get(name).copied();
        self.sides().map(|side| of(side).unwrap_or(default)).min().unwrap_or(default)
    }

    /// The guard level.
    pub fn level(&self) -> Level {
        let of = |side: &Side| side.level.as_ref().map(|it| it.value).unwrap_or_default();
        self.sides().map(of).max().unwrap_or_default()
    }

    /// Whether either side declares model tiers and gives `host` none.
    pub fn tiers_leave_out(&self, host: Host) -> bool {
        self.sides().filter_map(|side| side.tier_hosts.as_ref()).any(|hosts| !hosts.contains(&host))
    }

    /// The workspace's own rules that are not off, from both sides, denies first. Two of them share
    /// a name when they match different commands.
    pub fn shell_rules(&self) -> Vec<&ShellRule> {
        let mut rules: Vec<_> = self.sides().flat_map(|side| &side.shell_rules).collect();
        rules.sort_by_key(|rule| std::cmp::Reverse(rule.decision));
        let mut seen = BTreeSet::new();
        rules.retain(|&it| it.decision != Setting::Off && seen.insert(it.identity()));
        rules
    }

    fn sides(&self) -> impl Iterator<Item = &Side> {
        std::iter::once(&self.working).chain(&self.committed)
    }
}

impl ShellRule {
    /// What two declarations of one rule have in common.
    pub(crate) fn identity(&self) -> (&str, &str, &[String]) {
        (&self.name, &self.program, &self.args)
    }
}

impl Side {
    pub(crate) fn effective(&self, rule: &RuleSpec, in_workspace: bool) -> Effective<'_> {
        let level = self.level.as_ref().filter(|_| rule.name == RuleSpec::SPAWN_NAMES_MODEL.name);
        let (setting, origin, in_guard_file) = match (self.builtins.get(rule.name), level) {
            (Some(it), _) => {
                (it.value.setting.min(rule.strictest()), Origin::File(&it.at), it.in_guard_file)
            }
            (_, Some(it)) => {
                (it.value.setting(), Origin::Level(it.value, &it.at), it.in_guard_file)
            }
            _ => (rule.default, Origin::Default, false),
        };
        let applies = rule.scope == Scope::Everywhere || in_workspace || in_guard_file;
        Effective { setting, applies, origin }
    }
}
