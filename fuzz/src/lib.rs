//! What the fuzz targets share. Calls are judged on a pretend machine, and nothing is run.

use magus_call::Call;
use magus_request::Request;
use magus_rule_test::World;
use magus_verdict::{Decision, Ruling, Verdict};

thread_local! {
    static WORLD: World = World::default()
        .file("again.sh", "sh again.sh")
        .file("run.buzz", r#"proc\shell("magus buzz run.buzz");"#)
        .link("up", "..")
        .alias("st", "status")
        .alias("sh", "!git sh");
}

/// Expands a request and gives it to every rule.
///
/// # Panics
/// When a rule does, or when the verdict's text could drive a terminal.
pub fn judge(request: &Request) -> Verdict {
    WORLD.with(|world| {
        let Ok(call) = Call::read(request, world) else { return Verdict::default() };
        for path in call.written_files() {
            call.content_after(path, world);
        }
        let rulings = magus_rules::ALL.iter().filter_map(|rule| {
            let finding = rule.findings(&call, world).into_iter().next()?;
            Some(Ruling::new(rule.name, Decision::Deny, finding))
        });
        let verdict = Verdict::new(rulings.collect());
        assert_printable(&verdict.to_string());
        verdict
    })
}

/// # Panics
/// When `text` holds a control character other than a line end.
pub fn assert_printable(text: &str) {
    assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "{text:?}");
}
