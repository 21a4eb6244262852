//! The advice that has been given: a file for each session, and a line in it for each piece.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::fs;
use std::io::{self, Seek as _};

use camino::{Utf8Path, Utf8PathBuf};
use magus_request::{Caller, Host, Request};
use magus_verdict::Ruling;
use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

use crate::stored;

const DIR: &str = "said";
const SESSIONS_KEPT: usize = 500;

#[derive(Serialize, Deserialize)]
struct Mark {
    /// A hash of the subagent, the rule and the topic, since a topic may come from the call.
    advice: String,
    #[serde(flatten)]
    place: Place,
}

/// Enough to ask later whether the session still orchestrates.
#[derive(PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Place {
    host: Option<Host>,
    session: Option<String>,
    dir: Utf8PathBuf,
}

pub struct Marks<'a>(pub &'a Utf8Path);

impl Marks<'_> {
    pub fn has(&self, caller: &Caller, ruling: &Ruling) -> bool {
        self.file(caller).is_some_and(|file| {
            let advice = advice(caller, ruling);
            read(&file).any(|mark| mark.advice == advice)
        })
    }

    /// A mark that cannot be written only means that the advice is given again.
    pub fn add(
        &self,
        request: &Request,
        rulings: &[Ruling],
        keep: impl Fn(&Caller, &Utf8Path) -> bool,
    ) {
        if let Some(file) = self.file(&request.caller)
            && append(&file, request, rulings).is_ok_and(|is_new| is_new)
        {
            self.prune(keep).ok();
        }
    }

    fn file(&self, caller: &Caller) -> Option<Utf8PathBuf> {
        let name = hash(&[caller.host.map_or("", Host::name), caller.session.as_ref()?]);
        Some(self.0.join(DIR).join(name))
    }

    fn prune(&self, keep: impl Fn(&Caller, &Utf8Path) -> bool) -> io::Result<()> {
        let mut files: Vec<_> = self.0.join(DIR).read_dir_utf8()?.flatten().collect();
        if files.len() <= SESSIONS_KEPT {
            return Ok(());
        }
        files.sort_by_cached_key(|file| Reverse(file.metadata().and_then(|it| it.modified()).ok()));
        for file in &files[SESSIONS_KEPT..] {
            let places: HashSet<_> = read(file.path()).map(|mark| mark.place).collect();
            let kept = |it: Place| keep(&Caller::new(it.host, it.session, None), &it.dir);
            if !places.into_iter().any(kept) {
                // A parallel hook may have removed it first.
                fs::remove_file(file.path()).ok();
            }
        }
        Ok(())
    }
}

/// Marks `rulings` in one write, and tells whether that began the file.
fn append(file: &Utf8Path, request: &Request, rulings: &[Ruling]) -> io::Result<bool> {
    let Request { caller, dir, .. } = request;
    let mut lines = Vec::new();
    for ruling in rulings {
        let place = Place { host: caller.host, session: caller.session.clone(), dir: dir.clone() };
        lines.extend(stored::line(&Mark { advice: advice(caller, ruling), place })?);
    }
    Ok(magus_files::append_private(file, &lines)?.stream_position()? == lines.len() as u64)
}

fn read(file: &Utf8Path) -> impl Iterator<Item = Mark> + use<> {
    magus_files::open_regular(file).into_iter().flat_map(stored::records)
}

fn advice(caller: &Caller, ruling: &Ruling) -> String {
    hash(&[caller.agent().unwrap_or_default(), &ruling.rule, &ruling.finding.topic])
}

fn hash(parts: &[&str]) -> String {
    stored::short_hex(&Sha256::digest(parts.join("\0")))
}
