//! Shows where each path on the command line leads, and the checkout that holds it.
//!
//! ```console
//! $ cargo run -p magus-paths --example locate -- README.md ../elsewhere
//! ```

use magus_paths::{Resolver, UserDirs};

fn main() {
    let UserDirs { home, state } = UserDirs::from_env();
    println!("home: {}", home.unwrap_or("unknown".into()));
    println!("state: {}", state.unwrap_or("unknown".into()));

    let resolver = Resolver::default();
    for operand in std::env::args_os().skip(1) {
        let path = resolver.resolve(".".as_ref(), &*operand.to_string_lossy());
        match resolver.checkout(&path) {
            Some(checkout) => println!("{path} is in the checkout {}", checkout.root),
            None => println!("{path} is in no checkout"),
        }
    }
}
