//! The form that every file of the trail shares: one JSON object per line, its version first.

use std::io::{self, BufRead as _, BufReader, Read};
use std::time::{SystemTime, UNIX_EPOCH};

use serde::Serialize;
use serde::de::DeserializeOwned;

const SCHEMA_VERSION: u32 = 1;

/// How a record opens. JSON escapes the quotes in a string, so no value can spell this.
const OPENING: &str = r#"{"schema_version":"#;

#[derive(Serialize)]
struct Versioned<'a, T> {
    schema_version: u32,
    #[serde(flatten)]
    record: &'a T,
}

/// The line that stores `record`.
pub fn line(record: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut line = serde_json::to_vec(&Versioned { schema_version: SCHEMA_VERSION, record })?;
    line.push(b'\n');
    Ok(line)
}

/// The records that can be read. A writer that died mid-line leaves a stump in front of the next
/// record, so a line is read from its last opening.
pub fn records<T: DeserializeOwned>(file: impl Read) -> impl Iterator<Item = T> {
    BufReader::new(file).split(b'\n').map_while(Result::ok).filter_map(|line| {
        let line = magus_files::text(line);
        serde_json::from_str(&line[line.rfind(OPENING)?..]).ok()
    })
}

/// Seconds since 1970.
pub fn seconds(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs()
}

/// The first 128 bits of a hash, as hex digits.
pub fn short_hex(hash: &[u8]) -> String {
    format!("{:032x}", hash.first_chunk().copied().map_or(0, u128::from_be_bytes))
}

pub fn is_hex(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
}
