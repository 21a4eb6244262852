//! The `magus` binary.

fn main() -> std::process::ExitCode {
    magus_cli::main()
}
