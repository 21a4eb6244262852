//! Tells this program from the build tool of the same name.

use std::fs::File;
use std::hint::black_box;
use std::io::{self, Read as _};
use std::path::Path;

use memchr::memmem::Finder;

/// Every version of this program holds these bytes, because it searches for them.
static MARKER: &[u8] = b"\0magus-guard/9f1c6e0b-4d7a-42b3-a5e8-31c07d52f6ab\0";

const CHUNK_BYTES: u64 = 1 << 17;

/// Whether `executable` is a copy of this program, of any version. It is read and never run, so a
/// script that starts this program is not a copy.
pub fn is_this_program(executable: &Path) -> bool {
    executable.is_file()
        && File::open(executable).and_then(|file| holds_marker(&file)).unwrap_or(false)
}

fn holds_marker(file: &File) -> io::Result<bool> {
    // The optimiser could otherwise split the bytes among instructions.
    let finder = Finder::new(black_box(MARKER));
    let mut window = Vec::new();
    while file.take(CHUNK_BYTES).read_to_end(&mut window)? > 0 {
        if finder.find(&window).is_some() {
            return Ok(true);
        }
        window.drain(..window.len().saturating_sub(MARKER.len()));
    }
    Ok(false)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_that_links_this_crate_is_known() {
        assert!(is_this_program(&std::env::current_exe().unwrap()));
        assert!(!is_this_program(env!("CARGO").as_ref()));
        assert!(!is_this_program(env!("CARGO_MANIFEST_DIR").as_ref()));
    }

    #[test]
    fn the_marker_may_span_two_reads() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let padding = vec![1; usize::try_from(CHUNK_BYTES).unwrap() - 10];
        std::fs::write(&file, [&padding, MARKER].concat()).unwrap();
        assert!(is_this_program(file.path()));
    }
}
