//! The sizes past which a call is refused unread.

/// The longest shell line that is read, in bytes.
pub const MAX_LINE_BYTES: usize = 1 << 20;

/// How deep substitutions, wrappers and shells may nest.
pub const MAX_DEPTH: usize = 32;

/// How many bytes of words and scripts a line may expand to.
pub(crate) const MAX_EXPANDED_BYTES: usize = 16 << 20;

/// A limit that a call is over. What lies past it is unread, so the call must not pass.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Limit {
    /// [`MAX_LINE_BYTES`].
    #[error("the shell line is over the limit of 1 MiB")]
    Length,
    /// [`MAX_DEPTH`].
    #[error("substitutions, wrappers and shells nest deeper than the limit of 32")]
    Depth,
    /// [`magus_shell_parse::MAX_NESTING`].
    #[error("the line nests deeper than the limit of 32 substitutions or 128 constructs")]
    Nesting,
    /// The line's braces, variables, scripts and paths multiply.
    #[error("the line expands past the limit of 16 MiB or 65,536 added words")]
    Expansion,
}
