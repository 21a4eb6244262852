//! What the policy files of one tree declare.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use camino::{Utf8Path, Utf8PathBuf};
use magus_request::Host;
use magus_verdict::Setting;
use serde::{Deserialize, Serialize};

use crate::catalog::Level;
use crate::reader::Reader;
use crate::tree::{self, GUARD_FILE, Tree};

/// A line of a policy file. It displays as `file:line`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Location {
    /// The file's absolute path.
    pub file: Utf8PathBuf,
    /// The line, from 1.
    pub line: usize,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", magus_text::printable(self.file.as_str()), self.line)
    }
}

/// Something to tell about a line of a policy file. It displays as `file:line: message`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Remark {
    /// The line.
    pub at: Location,
    /// One sentence, with no full stop, that is safe to print.
    pub message: String,
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.at, self.message)
    }
}

/// A workspace's own rule, from `magus\guard.shell`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ShellRule {
    /// Its name, as written.
    pub name: String,
    /// What it does when it fires.
    pub decision: Setting,
    /// The program that it is about.
    pub program: String,
    /// The arguments that a command must all have.
    pub args: Vec<String>,
    /// What the caller is told.
    pub reason: String,
    /// Where it is declared.
    pub origin: Location,
}

impl ShellRule {
    /// The name that a verdict shows: `workspace:<name>`.
    pub fn reported_name(&self) -> String {
        format!("workspace:{}", self.name)
    }
}

/// A value and the line that set it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Declared<T> {
    pub value: T,
    pub at: Location,
    /// Whether `magus-guard.buzz` set it, which carries it outside a workspace.
    pub in_guard_file: bool,
}

/// One entry of `magus\guard.builtins`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Builtin {
    pub setting: Setting,
    pub parameters: BTreeMap<String, u32>,
}

/// What the policy files of one tree declare. It knows no rule, so it can be stored and read back
/// by a guard with other rules. The default is a tree with no policy.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Side {
    pub(crate) root: Option<Utf8PathBuf>,
    pub(crate) files: Vec<Utf8PathBuf>,
    pub(crate) level: Option<Declared<Level>>,
    pub(crate) builtins: BTreeMap<String, Declared<Builtin>>,
    pub(crate) shell_rules: Vec<ShellRule>,
    /// The hosts that a model-tier declaration covers.
    pub(crate) tier_hosts: Option<BTreeSet<Host>>,
    pub(crate) errors: BTreeSet<Remark>,
    pub(crate) unenforced: BTreeSet<Remark>,
}

impl Side {
    /// Reads the policy for a call in `dir`. `checkout` is the top of the checkout that holds it.
    pub fn read(tree: &dyn Tree, dir: &Utf8Path, checkout: Option<&Utf8Path>) -> Self {
        let root = tree::workspace_root(tree, dir, checkout);
        let mut files = root.map(|root| tree::magusfiles(tree, root)).unwrap_or_default();
        let mut guard_files = root.into_iter().chain(checkout).map(|dir| dir.join(GUARD_FILE));
        let guard_file = guard_files.find(|file| tree.kind(file).is_some());

        let mut reader = Reader::new(tree);
        for file in &files {
            reader.read(file);
        }
        if let Some(file) = &guard_file {
            reader.read_guard_file(file);
        }
        files.extend(guard_file);
        Self { root: root.map(Utf8Path::to_owned), files, ..reader.finish() }
    }

    /// The root of the workspace, if this side has one.
    pub fn workspace_root(&self) -> Option<&Utf8Path> {
        self.root.as_deref()
    }
}
