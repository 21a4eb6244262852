//! Resolves paths as the kernel would, and finds the git checkout that holds one and the user's
//! own directories. A path need not exist, and nothing here writes or opens a repository.
//!
//! ```
//! use magus_paths::{Checkout, resolve};
//!
//! let path = resolve(".".as_ref(), "src/../not/written/yet.rs");
//! assert!(path.is_absolute() && path.ends_with("not/written/yet.rs"));
//! if let Some(checkout) = Checkout::holding(&path) {
//!     assert!(path.starts_with(&checkout.root));
//! }
//! ```

mod checkout;
mod resolver;
mod user;

use std::path::PathBuf;

use camino::Utf8PathBuf;

pub use checkout::Checkout;
pub use resolver::{Resolver, resolve};
pub use user::UserDirs;

/// A path as UTF-8, with whatever is not valid replaced.
fn utf8(path: PathBuf) -> Utf8PathBuf {
    magus_files::text(path.into_os_string().into_encoded_bytes()).into()
}
