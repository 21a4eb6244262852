//! Reading and replacing a file that belongs to the user.

use std::fs;
use std::io::{self, Read as _, Write as _};

use camino::Utf8Path;
use magus_files::{MAX_TEXT_BYTES, ReadError};
use magus_wiring::SyntaxError;

use crate::Fault;

/// The exact text of a hook file, or `None` if there is no such file. Bytes that are not UTF-8 are
/// a fault, since they could not be written back.
pub fn read_settings(path: &Utf8Path) -> Result<Option<String>, Fault> {
    let file = match magus_files::open_regular(path) {
        Err(ReadError::Missing) => return Ok(None),
        opened => opened?,
    };
    let mut bytes = Vec::new();
    let length = file.take(MAX_TEXT_BYTES + 1).read_to_end(&mut bytes).map_err(ReadError::Io)?;
    if length as u64 > MAX_TEXT_BYTES {
        return Err(ReadError::TooLarge.into());
    }
    String::from_utf8(bytes).map(Some).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = valid.split(|byte| *byte == b'\n').count();
        SyntaxError { line, cause: "the text is not UTF-8; save it in that encoding".into() }.into()
    })
}

/// Gives the file at `path`, which is not a link, its new text in one step. It keeps its mode and
/// owner.
pub fn replace(path: &Utf8Path, text: &str) -> io::Result<()> {
    let dir = path.parent().unwrap_or(path);
    fs::create_dir_all(dir)?;
    // Unlike a temporary file, a new one of ours is as open as the user's umask allows.
    let mut draft = tempfile::Builder::new().make_in(dir, |name| fs::File::create_new(name))?;
    if let Ok(old) = fs::metadata(path) {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt as _, fchown};
            // Only root can give a file away, and anyone else could as well have deleted it.
            fchown(&draft, Some(old.uid()), Some(old.gid())).ok();
        }
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.write_all(text.as_bytes())?;
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}

/// Removes a file, and the directories that this empties, short of any that `is_kept`.
pub fn remove(path: &Utf8Path, is_kept: impl Fn(&Utf8Path) -> bool) -> io::Result<()> {
    fs::remove_file(path)?;
    for dir in path.ancestors().skip(1) {
        if is_kept(dir) || fs::remove_dir(dir).is_err() {
            break;
        }
    }
    Ok(())
}
