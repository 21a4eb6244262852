//! The file handling that the guard's crates share: reads that cannot block or grow without bound,
//! and writes that are atomic and private to the user.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, ErrorKind, Read as _, Write as _};
#[cfg(unix)]
use std::os::unix::fs::{DirBuilderExt as _, OpenOptionsExt as _};

use camino::Utf8Path;

/// The largest script or policy file that is read, in bytes.
pub const MAX_TEXT_BYTES: u64 = 1 << 20;

/// Why a file was not read.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// Nothing is at that path.
    #[error("it does not exist")]
    Missing,
    /// It is a directory, a FIFO or a device.
    #[error("it is not a regular file")]
    NotRegular,
    /// It is over [`MAX_TEXT_BYTES`].
    #[error("it is larger than 1 MiB")]
    TooLarge,
    /// The system refused.
    #[error(transparent)]
    Io(io::Error),
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory => Self::Missing,
            _ => Self::Io(error),
        }
    }
}

/// Opens a regular file. Anything else is refused unopened, because opening a FIFO blocks.
pub fn open_regular(path: &Utf8Path) -> Result<File, ReadError> {
    if !fs::metadata(path)?.is_file() {
        return Err(ReadError::NotRegular);
    }
    Ok(File::open(path)?)
}

/// Reads a regular file of at most [`MAX_TEXT_BYTES`] as [`text`].
pub fn read_text(path: &Utf8Path) -> Result<String, ReadError> {
    let file = open_regular(path)?;
    let length = file.metadata()?.len();
    if length > MAX_TEXT_BYTES {
        return Err(ReadError::TooLarge);
    }
    let mut bytes = Vec::with_capacity(usize::try_from(length).unwrap_or_default());
    file.take(MAX_TEXT_BYTES).read_to_end(&mut bytes)?;
    Ok(text(bytes))
}

/// Bytes as UTF-8, with whatever is not valid replaced.
pub fn text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes)
        .unwrap_or_else(|bad| String::from_utf8_lossy(bad.as_bytes()).into_owned())
}

/// Creates a directory and its parents, for the user alone.
pub fn create_private_dir(dir: &Utf8Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    builder.mode(0o700);
    builder.recursive(true).create(dir)
}

/// Opens a file with `options`. A file or directory that this creates is for the user alone.
pub fn open_private(path: &Utf8Path, options: &mut OpenOptions) -> io::Result<File> {
    #[cfg(unix)]
    options.mode(0o600);
    in_private_dir(path, |_| options.open(path))
}

/// Adds `bytes` to the end of a private file in one write, so parallel writers never interleave.
/// Returns the file, still open.
pub fn append_private(path: &Utf8Path, bytes: &[u8]) -> io::Result<File> {
    let mut file = open_private(path, OpenOptions::new().append(true).create(true))?;
    file.write_all(bytes)?;
    Ok(file)
}

/// Replaces a private file by rename, so a reader sees the old content or the new.
pub fn replace_private(path: &Utf8Path, bytes: &[u8]) -> io::Result<()> {
    let mut draft = in_private_dir(path, |dir| tempfile::NamedTempFile::new_in(dir))?;
    draft.write_all(bytes)?;
    draft.persist(path)?;
    Ok(())
}

/// Runs `open` on the directory of `path`, creating the directory only if that fails without it.
fn in_private_dir<T>(path: &Utf8Path, open: impl Fn(&Utf8Path) -> io::Result<T>) -> io::Result<T> {
    let dir = path.parent().unwrap_or(path);
    match open(dir) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            create_private_dir(dir)?;
            open(dir)
        }
        opened => opened,
    }
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::os::unix::fs::PermissionsExt as _;
    use std::process::Command;

    use camino::Utf8PathBuf;
    use rstest::{fixture, rstest};
    use tempfile::TempDir;

    use super::*;

    #[fixture]
    fn scratch() -> (TempDir, Utf8PathBuf) {
        let dir = TempDir::new().unwrap();
        let path = Utf8Path::from_path(dir.path()).unwrap().join("a/b/file");
        (dir, path)
    }

    #[rstest]
    fn writes_make_private_parents(#[from(scratch)] (_dir, path): (TempDir, Utf8PathBuf)) {
        replace_private(&path, b"one\xff").unwrap();
        append_private(&path, b"two").unwrap();
        assert_eq!(read_text(&path).unwrap(), "one\u{fffd}two");
        let mode = |path: &Utf8Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
        assert_eq!((mode(&path), mode(path.parent().unwrap())), (0o600, 0o700));
    }

    #[rstest]
    fn what_could_block_or_swell_is_not_read(
        #[from(scratch)] (_dir, path): (TempDir, Utf8PathBuf),
    ) {
        assert!(matches!(read_text(&path), Err(ReadError::Missing)));
        append_private(&path, b"").unwrap().set_len(MAX_TEXT_BYTES + 1).unwrap();
        assert!(matches!(read_text(&path), Err(ReadError::TooLarge)));
        let fifo = path.with_file_name("fifo");
        assert!(Command::new("mkfifo").arg(&fifo).status().unwrap().success());
        assert!(matches!(read_text(&fifo), Err(ReadError::NotRegular)));
    }
}
