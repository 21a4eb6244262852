//! Calls that a person has allowed once: a file for each, named by a keyed hash of the call.
//!
//! The key keeps a reader of the log from testing guesses at a secret in a denied line.

use std::fs;
use std::io::{self, Read as _};
use std::time::{Duration, SystemTime};

use camino::Utf8Path;
use hmac::{Hmac, KeyInit as _, Mac as _};
use magus_request::{Request, Stage};
use serde::{Deserialize, Serialize};
use sha2::Sha256;

use crate::{Error, Reference, stored};

/// How long an allowance waits for its call.
pub const ALLOWANCE_LIFETIME: Duration = Duration::from_hours(1);

const DIR: &str = "allowed";
const KEY_FILE: &str = "key";

type Key = [u8; 32];

#[derive(Serialize, Deserialize)]
struct Allowance {
    #[serde(rename = "ref")]
    reference: Reference,
    expires: u64,
}

pub struct Allowances<'a>(pub &'a Utf8Path);

impl Allowances<'_> {
    pub fn grant(&self, call: &str, reference: Reference, now: SystemTime) -> Result<(), Error> {
        let path = self.0.join(DIR).join(call);
        stored::line(&Allowance { reference, expires: stored::seconds(now + ALLOWANCE_LIFETIME) })
            .and_then(|line| magus_files::replace_private(&path, &line))
            .map_err(|source| Error::Io { path, source })
    }

    /// Uses up the allowance for `request`, and clears away any that have expired.
    pub fn take(&self, request: &Request, now: SystemTime) -> Option<Reference> {
        let mut pending = Vec::new();
        for file in self.0.join(DIR).read_dir_utf8().ok()?.flatten() {
            let Some(Allowance { reference, expires }) = read(file.path()) else { continue };
            if stored::seconds(now) < expires {
                pending.push((file, reference));
            } else {
                fs::remove_file(file.path()).ok();
            }
        }
        if pending.is_empty() {
            return None;
        }
        let call = self.call_hash(request).ok()?;
        let (file, reference) = pending.into_iter().find(|(file, _)| file.file_name() == call)?;
        match request.stage {
            // Of parallel calls, only one can remove the file.
            Stage::Before | Stage::BeforeWithoutAdvice => fs::remove_file(file.path()).ok()?,
            Stage::Preview => {}
            Stage::After => return None,
        }
        Some(reference)
    }

    /// What is the same for two calls only when caller, directory and input all are.
    pub fn call_hash(&self, Request { caller, dir, action, .. }: &Request) -> io::Result<String> {
        let call =
            serde_json::to_vec(&(caller.host, &caller.session, caller.agent(), dir, action))?;
        let mac = Hmac::<Sha256>::new_from_slice(&self.key()?).map_err(io::Error::other)?;
        Ok(stored::short_hex(&mac.chain_update(call).finalize().into_bytes()))
    }

    /// The key is the start of its file. Hooks that race to make one all append and then read, so
    /// they agree without a lock, and a file that was cut short mends itself.
    fn key(&self) -> io::Result<Key> {
        let path = self.0.join(KEY_FILE);
        let mut key = Key::default();
        let read = |key: &mut Key| fs::File::open(&path)?.read_exact(key);
        if read(&mut key).is_err() {
            getrandom::fill(&mut key).map_err(|error| io::Error::other(error.to_string()))?;
            magus_files::append_private(&path, &key)?;
            read(&mut key)?;
        }
        Ok(key)
    }
}

fn read(file: &Utf8Path) -> Option<Allowance> {
    stored::records(magus_files::open_regular(file).ok()?).next()
}
