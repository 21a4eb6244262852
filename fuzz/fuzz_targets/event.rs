//! A host's event: whole, cut short, and as a line of a transcript.
#![no_main]

use magus_hosts::{Transcript, decode, decode_truncated};
use magus_rule_test::{HOME, ROOT};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    decode_truncated(bytes, None);
    _ = Transcript::default().calls(bytes);
    let Ok(event) = decode(bytes, None) else { return };
    let dialect = event.dialect;
    let verdict = magus_fuzz::judge(&event.into_request(ROOT.as_ref(), Some(HOME.as_ref())));
    let answer = dialect.answer(&verdict);
    assert!(answer.is_empty() || serde_json::from_str::<serde_json::Value>(&answer).is_ok());
});
