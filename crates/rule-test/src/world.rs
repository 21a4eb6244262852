//! The pretend machine, and how a test sets it up.

use std::collections::BTreeMap;
use std::time::{Duration, SystemTime};

use camino::{Utf8Path, Utf8PathBuf};
use magus_call::{Call, Checkout, Disk as _};
use magus_changes::{Intake, Loss, Marker, Reach, Selection};
use magus_lease::Standing;
use magus_policy::Policy;
use magus_request::{Action, Caller, Host, Request};
use magus_rule_api::{Facts, Rule, Setting};
use magus_verdict::{Decision, Ruling, Verdict};

/// The home directory.
pub const HOME: &str = "/home/dev";

/// The main checkout, which is a workspace.
pub const ROOT: &str = "/home/dev/app";

/// A linked worktree of the same repository.
pub const WORKTREE: &str = "/home/dev/app-side";

/// A pretend machine and a caller on it. A relative path is taken from [`ROOT`].
#[derive(Debug)]
pub struct World {
    /// Who calls.
    pub caller: Caller,
    /// Who that is among the repository's jobs.
    pub standing: Standing,
    /// The policy.
    pub policy: Policy,
    /// Whether the host runs shell lines in the background.
    pub background: bool,
    pub(crate) dir: Utf8PathBuf,
    pub(crate) nodes: BTreeMap<Utf8PathBuf, Node>,
    /// Each file, in the order that they were added.
    pub(crate) history: Vec<Utf8PathBuf>,
    pub(crate) aliases: BTreeMap<String, String>,
    pub(crate) checkouts: Vec<Checkout>,
    pub(crate) loss: Option<Loss>,
}

/// What is at a path. A directory is wherever something lies beneath.
#[derive(Debug)]
pub(crate) enum Node {
    Untracked(String),
    Tracked(String),
    Link(String),
}

impl Default for World {
    fn default() -> Self {
        let common_dir = Utf8Path::new(ROOT).join(".git");
        let checkout = |root: &str, git_dir| Checkout {
            root: root.into(),
            git_dir,
            common_dir: common_dir.clone(),
        };
        let checkouts = vec![
            checkout(ROOT, common_dir.clone()),
            checkout(WORKTREE, common_dir.join("worktrees/app-side")),
        ];
        let empty = Self {
            caller: Caller::new(Some(Host::ClaudeCode), Some("session".into()), None),
            standing: Standing::default(),
            policy: Policy::from_magusfile(ROOT, ""),
            background: false,
            dir: ROOT.into(),
            nodes: BTreeMap::new(),
            history: Vec::new(),
            aliases: BTreeMap::new(),
            checkouts,
            loss: None,
        };
        empty
            .tracked("README.md", "# app\n")
            .tracked("src/lib.rs", "pub fn run() {}\n")
            .file(".env", "API_KEY=not-real\n")
    }
}

impl World {
    /// Adds a file that git does not track.
    #[must_use]
    pub fn file(self, path: &str, text: &str) -> Self {
        self.with(path, Node::Untracked(text.into()))
    }

    /// Adds a file that git tracks.
    #[must_use]
    pub fn tracked(self, path: &str, text: &str) -> Self {
        self.with(path, Node::Tracked(text.into()))
    }

    /// Adds a symbolic link.
    #[must_use]
    pub fn link(self, path: &str, target: &str) -> Self {
        self.with(path, Node::Link(target.into()))
    }

    fn with(mut self, path: &str, node: Node) -> Self {
        let path = Utf8Path::new(ROOT).join(path);
        self.history.push(path.clone());
        self.nodes.insert(path, node);
        self
    }

    /// Adds an alias to git's configuration.
    #[must_use]
    pub fn alias(mut self, name: &str, expansion: &str) -> Self {
        self.aliases.insert(name.into(), expansion.into());
        self
    }

    /// Sets the text of the committed magusfile.
    #[must_use]
    pub fn magusfile(self, text: &str) -> Self {
        Self { policy: Policy::from_magusfile(ROOT, text), ..self }
    }

    /// Gives [`WORKTREE`] something to lose.
    #[must_use]
    pub fn with_loss(self, loss: Loss) -> Self {
        Self { loss: Some(loss), ..self }
    }

    /// Moves the caller to another directory.
    #[must_use]
    pub fn in_dir(self, dir: &str) -> Self {
        Self { dir: self.resolve(ROOT.as_ref(), dir), ..self }
    }

    /// Makes the caller a subagent.
    #[must_use]
    pub fn as_subagent(self) -> Self {
        let Caller { host, session, .. } = self.caller.clone();
        Self { caller: Caller::new(host, session, Some("agent".into())), ..self }
    }

    /// The request that the caller would make.
    pub fn request(&self, mut action: Action) -> Request {
        if let Action::Shell { background, .. } = &mut action {
            *background |= self.background;
        }
        Request { caller: self.caller.clone(), ..Request::new(&self.dir, action) }
    }

    /// What `rule` alone answers. A rule that is off here is taken to deny.
    ///
    /// # Panics
    /// When the call is over a limit.
    pub fn judge(&self, rule: &Rule, action: Action) -> Verdict {
        let request = self.request(action);
        let call = Call::read(&request, self).unwrap_or_else(|limit| panic!("{limit}"));
        let decision = match self.policy.setting(&rule.spec()).setting {
            Setting::Off => Decision::Deny,
            setting => setting.decision(),
        };
        let rulings = rule.findings(&call, self).into_iter();
        let rulings = rulings.map(|finding| Ruling::new(rule.name, decision, finding));
        Verdict::new(Vec::from_iter(rulings.rev().max_by_key(|ruling| ruling.decision)))
    }

    /// Checks the answer of `rule`, and that the rule does not refuse what it offers.
    ///
    /// # Panics
    /// When either is not so.
    #[track_caller]
    pub fn assert(&self, rule: &Rule, action: Action, expected: Decision) -> Verdict {
        let asked = format!("{action:?}");
        let verdict = self.judge(rule, action);
        assert_eq!(verdict.decision(), expected, "{asked}\n{verdict}");
        for line in verdict.next() {
            let answer = self.judge(rule, Action::shell(line));
            assert_ne!(answer.decision(), Decision::Deny, "{asked} is offered {line}\n{answer}");
        }
        verdict
    }
}

impl Facts for World {
    fn policy(&self) -> &Policy {
        &self.policy
    }

    fn standing(&self) -> &Standing {
        &self.standing
    }

    fn own_checkout(&self) -> Option<&Checkout> {
        self.checkouts.iter().find(|checkout| self.dir.starts_with(&checkout.root))
    }

    /// A tracked file is unmerged while it starts with a conflict marker.
    fn is_unmerged(&self, path: &Utf8Path) -> bool {
        matches!(self.nodes.get(path), Some(Node::Tracked(text)) if text.starts_with("<<<<<<<"))
    }

    fn tracked_files(&self, root: &Utf8Path) -> Vec<Utf8PathBuf> {
        let tracked = self.nodes.keys().filter(|path| self.is_tracked(path));
        tracked.filter_map(|path| Some(path.strip_prefix(root).ok()?.into())).collect()
    }

    /// A file is newer than those added before it.
    fn modified(&self, path: &Utf8Path) -> Option<SystemTime> {
        let place = self.history.iter().rposition(|added| added == path)?;
        Some(SystemTime::UNIX_EPOCH + Duration::from_secs(place as u64))
    }

    fn worktrees_of(&self, dir: &Utf8Path) -> Vec<Utf8PathBuf> {
        let all = self.checkout(dir).into_iter().flat_map(|_| &self.checkouts);
        all.map(|checkout| checkout.root.clone()).collect()
    }

    fn loss(&self, root: &Utf8Path) -> Option<Loss> {
        self.loss.clone().filter(|_| root == WORKTREE)
    }

    /// Nothing is staged here, and a file that starts with a marker has it on disk alone.
    fn new_markers(&self, root: &Utf8Path, intake: &Intake) -> Vec<Marker> {
        let chooses = |selection: &Selection, path: &Utf8Path| {
            let Selection { dir, pathspecs, reach } = selection;
            let names = |it: &String| {
                path.starts_with(self.resolve(dir, it.trim_start_matches(":(literal)")))
            };
            (*reach != Reach::Tracked || self.is_tracked(path))
                && (pathspecs.is_empty() || pathspecs.iter().any(names))
        };
        let is_taken = |path: &Utf8Path| match &intake.only {
            Some(only) => chooses(only, path),
            None => intake.added.iter().any(|it| chooses(it, path)),
        };
        let is_marked = |path| self.read(path).is_some_and(|text| text.starts_with("<<<<<<<"));
        let files = self.nodes.keys().filter(|path| is_marked(path) && is_taken(path));
        files
            .filter_map(|it| Some(Marker { file: it.strip_prefix(root).ok()?.into(), line: 1 }))
            .collect()
    }
}
