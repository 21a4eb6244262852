//! Prints each command that a shell line would run: `cargo run --example commands -- 'a | b $(c)'`.

fn main() -> Result<(), magus_shell_parse::TooDeep> {
    let line = std::env::args().nth(1).unwrap_or_else(|| "ls -l | grep \"$(whoami)\"".into());
    for words in magus_shell_parse::parse(&line)?.commands() {
        println!("{:?}", words.iter().map(ToString::to_string).collect::<Vec<_>>());
    }
    Ok(())
}
