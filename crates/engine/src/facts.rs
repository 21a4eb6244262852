//! The facts of one call, from the real disk.

use std::cell::OnceCell;
use std::io::Read as _;
use std::rc::Rc;
use std::time::SystemTime;

use camino::{Utf8Path, Utf8PathBuf};
use magus_call::{Call, Checkout, Disk};
use magus_changes::{Intake, Loss, Marker};
use magus_lease::Standing;
use magus_policy::Policy;
use magus_repo::{Config, Repo};
use magus_request::Request;
use magus_rule_api::Facts;

use crate::{Machine, jobs};

/// How much of a file holds its `#!` line, which is as much as Linux reads.
const PEEKED_BYTES: u64 = 256;

/// The facts of one call. Each is loaded when it is first asked for.
#[derive(Debug)]
pub struct Situation<'c> {
    pub(crate) machine: &'c Machine,
    pub(crate) request: &'c Request,
    /// The directory whose checkout, policy and jobs the call is judged under.
    dir: Utf8PathBuf,
    pub(crate) repo: Option<Rc<Repo>>,
    checkout: Option<Checkout>,
    policy: OnceCell<Rc<Policy>>,
    pub(crate) jobs: OnceCell<jobs::Loaded>,
}

impl<'c> Situation<'c> {
    pub(crate) fn new(machine: &'c Machine, request: &'c Request, dir: &Utf8Path) -> Self {
        let dir = machine.resolve(dir);
        let repo = machine.repo(&dir);
        let checkout = repo.as_deref().map(plain_checkout);
        Self {
            machine,
            request,
            dir,
            repo,
            checkout,
            policy: OnceCell::new(),
            jobs: OnceCell::new(),
        }
    }

    /// A call whose directory is gone or in no checkout belongs to the first checkout that it
    /// enters or writes.
    pub(crate) fn follow(self, call: &Call) -> Self {
        if self.repo.is_some() && self.dir.is_dir() {
            return self;
        }
        let of_tools =
            call.tool_accesses().iter().filter(|it| it.usage.writes()).map(|it| &it.path);
        let of_shell = call.steps().iter().flat_map(|step| {
            let writes = step.accesses.iter().filter(|it| it.usage.writes()).map(|it| &it.path);
            (step.dir != call.dir).then_some(&step.dir).into_iter().chain(writes)
        });
        let mut paths = of_tools.chain(of_shell).filter_map(|target| target.fixed_part());
        let held = paths.find(|path| self.machine.resolver.checkout(path).is_some());
        match held.and_then(deepest_dir) {
            Some(dir) => Self::new(self.machine, self.request, dir),
            None => self,
        }
    }

    /// The directory whose checkout, policy and jobs the call is judged under.
    pub fn dir(&self) -> &Utf8Path {
        &self.dir
    }

    pub(crate) fn jobs(&self) -> &jobs::Loaded {
        self.jobs.get_or_init(|| jobs::load(self))
    }
}

fn plain_checkout(repo: &Repo) -> Checkout {
    let magus_paths::Checkout { root, git_dir, common_dir } = repo.checkout().clone();
    Checkout { root, git_dir, common_dir }
}

/// The longest start of `path` that is a directory. From the top down, a long path costs no more
/// than the disk is deep.
fn deepest_dir(path: &Utf8Path) -> Option<&Utf8Path> {
    let upward: Vec<_> = path.ancestors().collect();
    upward.into_iter().rev().take_while(|it| it.is_dir()).last()
}

impl Facts for Situation<'_> {
    fn policy(&self) -> &Policy {
        self.policy.get_or_init(|| self.machine.policy(&self.dir))
    }

    fn standing(&self) -> &Standing {
        &self.jobs().standing
    }

    fn own_checkout(&self) -> Option<&Checkout> {
        self.checkout.as_ref()
    }

    fn is_unmerged(&self, path: &Utf8Path) -> bool {
        self.machine.repo(path).is_some_and(|repo| repo.is_unmerged(path).unwrap_or(false))
    }

    fn tracked_files(&self, root: &Utf8Path) -> Vec<Utf8PathBuf> {
        let Some(repo) = self.machine.repo(root) else { return Vec::new() };
        repo.tracked_files().into_iter().flatten().map(Into::into).collect()
    }

    fn modified(&self, path: &Utf8Path) -> Option<SystemTime> {
        path.metadata().and_then(|file| file.modified()).ok()
    }

    fn worktrees_of(&self, dir: &Utf8Path) -> Vec<Utf8PathBuf> {
        let all = self.machine.repo(dir).into_iter().flat_map(|repo| repo.checkout().worktrees());
        all.map(|checkout| checkout.root).collect()
    }

    fn loss(&self, root: &Utf8Path) -> Option<Loss> {
        self.machine.repo(root)?.loss().ok()?
    }

    fn new_markers(&self, root: &Utf8Path, intake: &Intake) -> Vec<Marker> {
        self.machine.repo(root).and_then(|repo| repo.new_markers(intake).ok()).unwrap_or_default()
    }
}

impl Disk for Situation<'_> {
    fn home(&self) -> Option<&Utf8Path> {
        self.machine.user.home.as_deref()
    }

    fn state_home(&self) -> Option<&Utf8Path> {
        self.machine.user.state.as_deref()
    }

    fn resolve(&self, dir: &Utf8Path, path: &str) -> Utf8PathBuf {
        self.machine.resolver.resolve(dir, path)
    }

    fn is_dir(&self, path: &Utf8Path) -> bool {
        path.is_dir()
    }

    fn exists(&self, path: &Utf8Path) -> bool {
        path.exists()
    }

    fn entries(&self, dir: &Utf8Path) -> Vec<String> {
        let entries = dir.read_dir_utf8().into_iter().flatten().flatten();
        entries.map(|entry| entry.file_name().into()).collect()
    }

    fn read(&self, path: &Utf8Path) -> Option<String> {
        magus_files::read_text(path).ok()
    }

    fn peek(&self, path: &Utf8Path) -> Option<String> {
        let mut start = Vec::new();
        magus_files::open_regular(path).ok()?.take(PEEKED_BYTES).read_to_end(&mut start).ok()?;
        Some(magus_files::text(start))
    }

    fn checkout(&self, path: &Utf8Path) -> Option<Checkout> {
        self.machine.repo(path).as_deref().map(plain_checkout)
    }

    fn is_tracked(&self, path: &Utf8Path) -> bool {
        self.machine.repo(path).is_some_and(|repo| repo.tracks(path).unwrap_or(false))
    }

    fn git_alias(&self, dir: &Utf8Path, name: &str) -> Option<String> {
        match self.machine.repo(dir) {
            Some(repo) => repo.config().alias(name),
            None => self.machine.user_config.get_or_init(|| Config::read(None)).alias(name),
        }
    }
}
