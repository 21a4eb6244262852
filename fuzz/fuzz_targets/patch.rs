//! A patch, applied to the pretend machine's files and given to every rule.
#![no_main]

use magus_request::{Action, Request};
use magus_rule_test::ROOT;

libfuzzer_sys::fuzz_target!(|patch: &str| {
    magus_fuzz::judge(&Request::new(ROOT, Action::Write(magus_patch::parse(patch))));
});
