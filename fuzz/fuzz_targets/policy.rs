//! Buzz text, as a program and as an uncommitted magusfile that can import itself.
#![no_main]

use magus_buzz::Program;
use magus_policy::{MemoryTree, Policy, Side};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let program = Program::read(text);
    program.names();
    program.calls().for_each(|call| drop(call.arguments()));

    let tree = MemoryTree::from_iter([("/ws/magusfile.buzz", text), ("/ws/lib.buzz", text)]);
    let side = Side::read(&tree, "/ws".as_ref(), None);
    let cached = serde_json::to_string(&side).unwrap();
    assert_eq!(serde_json::from_str::<Side>(&cached).unwrap(), side);

    let rules: Vec<_> = magus_rules::ALL.iter().map(|rule| rule.spec()).collect();
    let policy = Policy::new(side, Side::default());
    assert!(rules.iter().all(|rule| policy.setting(rule).in_force() >= rule.default));
    for remark in policy.errors(&rules).iter().chain(&policy.unenforced(&rules)) {
        magus_fuzz::assert_printable(&remark.to_string());
    }
});
