//! The machine that calls are judged on, and what has been read from it.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::SystemTime;
use std::{env, fmt};

use camino::{Utf8Path, Utf8PathBuf};
use magus_paths::{Resolver, UserDirs};
use magus_policy::Policy;
use magus_policy_load::PendingSave;
use magus_repo::{Config, Repo};

/// The user, the clock and the disk. Each path, repository and policy is read once.
pub struct Machine {
    /// The user's directories.
    pub user: UserDirs,
    /// The W3C Baggage list that may name the acting lease.
    pub baggage: Option<String>,
    /// The time of the calls.
    pub now: SystemTime,
    pub(crate) resolver: Resolver,
    /// git's configuration outside any checkout.
    pub(crate) user_config: OnceCell<Config>,
    repos: RefCell<BTreeMap<Utf8PathBuf, Rc<Repo>>>,
    policies: RefCell<BTreeMap<Utf8PathBuf, Rc<Policy>>>,
    unsaved: RefCell<Vec<PendingSave>>,
}

impl Machine {
    /// The machine of this user, now.
    pub fn new(user: UserDirs) -> Self {
        Self {
            user,
            baggage: None,
            now: SystemTime::now(),
            resolver: Resolver::default(),
            user_config: OnceCell::new(),
            repos: RefCell::default(),
            policies: RefCell::default(),
            unsaved: RefCell::default(),
        }
    }

    /// The machine as this process's environment describes it.
    pub fn from_env() -> Self {
        Self { baggage: env::var("BAGGAGE").ok(), ..Self::new(UserDirs::from_env()) }
    }

    /// Where a directory leads, through `..` and symbolic links.
    pub fn resolve(&self, dir: &Utf8Path) -> Utf8PathBuf {
        self.resolver.resolve(dir, "")
    }

    /// The repository of the checkout that holds a resolved path.
    pub fn repo(&self, path: &Utf8Path) -> Option<Rc<Repo>> {
        let checkout = self.resolver.checkout(path)?;
        let mut repos = self.repos.borrow_mut();
        Some(
            repos
                .entry(checkout.root.clone())
                .or_insert_with(|| Repo::new(checkout).into())
                .clone(),
        )
    }

    /// The policy for a call in a resolved directory.
    pub fn policy(&self, dir: &Utf8Path) -> Rc<Policy> {
        if let Some(policy) = self.policies.borrow().get(dir) {
            return policy.clone();
        }
        let (policy, save) =
            magus_policy_load::load(dir, self.repo(dir).as_deref(), self.user.state.as_deref());
        self.unsaved.borrow_mut().extend(save);
        self.assume_policy(dir, policy)
    }

    /// Takes `policy` for the policy of a resolved directory, whatever its files say.
    pub fn assume_policy(&self, dir: &Utf8Path, policy: Policy) -> Rc<Policy> {
        let policy = Rc::new(policy);
        self.policies.borrow_mut().insert(dir.into(), policy.clone());
        policy
    }

    pub(crate) fn save_policies(&self) {
        for save in self.unsaved.take() {
            // A cache that cannot be written costs only time.
            _ = save.commit();
        }
    }
}

impl fmt::Debug for Machine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Machine").field("user", &self.user).finish_non_exhaustive()
    }
}
