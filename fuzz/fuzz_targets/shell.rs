//! A shell line, in each dialect, through `magus-call` and every rule.
#![no_main]

use magus_request::{Action, Dialect, Request};
use magus_rule_test::ROOT;

libfuzzer_sys::fuzz_target!(|line: &str| {
    for dialect in [Dialect::Bash, Dialect::PowerShell] {
        let action = Action::Shell { line: line.into(), dialect, background: true };
        magus_fuzz::judge(&Request::new(ROOT, action));
    }
});
