//! Builds a verdict by hand, and prints it for a model and for a program.

use magus_verdict::{Decision, Finding, Instead, Ruling, Verdict};

fn main() -> serde_json::Result<()> {
    let plan = Instead::run(["terraform", "plan", "-destroy"]);
    let finding = Finding::new("`terraform destroy` takes the stack down", plan);
    let verdict = Verdict::new(vec![Ruling::new("terraform-destroy", Decision::Deny, finding)]);
    println!("{verdict}\n{}", serde_json::to_string_pretty(&verdict)?);
    Ok(())
}
