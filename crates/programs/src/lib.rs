//! What an argv means: how a program reads its options, what it runs in turn, and which operands it
//! reads, writes or walks. The knowledge is in tables, and nothing here touches the disk.

mod file_table;
mod files;
mod find;
mod git;
mod interpreters;
mod magus;
mod options;
mod streams;
mod toolchain;
mod waiting;
mod wrapper_table;
mod wrappers;

pub use files::{Operand, Use, edits_in_place, file_operands, is_text_filter, options_of};
pub use find::Found;
pub use git::Git;
pub use interpreters::{Interpreter, Language, Source, shebang_program};
pub use magus::{JobVerb, Magus, TargetRun};
pub use magus_shell_parse::Field;
pub use options::{Options, Syntax};
pub use streams::{Stream, output};
pub use toolchain::{Toolchain, is_bootstrap};
pub use waiting::waits_for_input;
pub use wrappers::{Handoff, Runs, handoffs, is_shell};

/// The name that a program is compared by: its base name, less `.exe`. It is `None` when that much
/// is not known.
pub fn program_name(word: &Field) -> Option<&str> {
    let base = word.rsplit('/').next()?;
    (!base.contains(Field::HOLE)).then(|| base.strip_suffix(".exe").unwrap_or(base))
}

/// Whether `name` is one of the space-separated `names`.
pub fn is_one_of(name: &str, names: &str) -> bool {
    // Every table is searched this way, and most rows lack the first letter altogether.
    let Some(&first) = name.as_bytes().first().filter(|_| !name.contains(' ')) else {
        return false;
    };
    memchr::memchr_iter(first, names.as_bytes()).any(|at| {
        let (before, from) = names.as_bytes().split_at(at);
        let ends_here = |after: &[u8]| matches!(after, [] | [b' ', ..]);
        matches!(before, [] | [.., b' '])
            && from.strip_prefix(name.as_bytes()).is_some_and(ends_here)
    })
}

/// What follows the space-separated `words`, if `operands` start with those.
fn after_words<'a>(operands: &'a [Field], words: &str) -> Option<&'a [Field]> {
    words.split_ascii_whitespace().try_fold(operands, |operands, word| {
        operands.split_first().filter(|(first, _)| *first == word).map(|(_, rest)| rest)
    })
}

#[cfg(test)]
fn argv(line: &str) -> Vec<Field> {
    magus_shell_parse::parse(line).unwrap().commands().pop().unwrap_or_default()
}
