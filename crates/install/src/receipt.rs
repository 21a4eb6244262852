//! What uninstall could not work out from the wired file alone.
//!
//! A settings file that was `{}` looks, once wired, like one that install made, and a line that was
//! spread out to take the hook does not show how it was spaced. Only then is a receipt kept.

use camino::{Utf8Path, Utf8PathBuf};
use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

use crate::Machine;

/// How things stood before a file was wired.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Receipt {
    /// The file's earlier state, when taking the hook out does not lead back to it.
    pub earlier: Option<Earlier>,
    /// The empty directory in or beneath which the file was made.
    pub empty_dir: Option<Utf8PathBuf>,
}

/// A file's state before it was wired.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Earlier {
    /// The [`digest`] of the wired text. Once the user changes that, the earlier text is outdated.
    pub wired: String,
    /// The text, if the file existed.
    pub text: Option<String>,
}

impl Receipt {
    pub fn load(file: &Utf8Path, machine: &Machine) -> Self {
        let bytes = path(file, machine).and_then(|path| std::fs::read(path).ok());
        bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    /// Stores it, or forgets an older one if it says nothing. A failure is no reason to stop:
    /// without a receipt, uninstall differs only in spacing and empty things.
    pub fn save(&self, file: &Utf8Path, machine: &Machine) {
        let Some(path) = path(file, machine) else { return };
        if *self == Self::default() {
            std::fs::remove_file(path).ok();
        } else if let Ok(bytes) = serde_json::to_vec(self) {
            magus_files::replace_private(&path, &bytes).ok();
        }
    }
}

pub fn digest(text: &str) -> String {
    let start = Sha256::digest(text).into_iter().take(16);
    format!("{:032x}", start.fold(0, |number, byte| number << 8 | u128::from(byte)))
}

fn path(file: &Utf8Path, machine: &Machine) -> Option<Utf8PathBuf> {
    Some(machine.user.state.as_ref()?.join("magus/guard/installs").join(digest(file.as_str())))
}
