//! A host's event, from bytes to a request.

use camino::{Utf8Path, Utf8PathBuf};
use magus_request::{Action, Caller, Host, Request, Stage};

use crate::Dialect;
use crate::envelope::Envelope;
use crate::json::Object;

/// The largest event that is judged, in bytes.
pub const MAX_EVENT_BYTES: usize = 16 << 20;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// What a host asked, and how it wants its answer.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Event {
    /// Who makes the call.
    pub caller: Caller,
    /// What the call would do.
    pub action: Action,
    /// When the host asks.
    pub stage: Stage,
    /// Where the event says that the call runs. It may be relative or start with `~`.
    pub dir: Option<Utf8PathBuf>,
    /// The form of the answer.
    pub dialect: Dialect,
}

impl Event {
    /// The request to judge. A missing or relative directory is taken from `default_dir`.
    pub fn into_request(self, default_dir: &Utf8Path, home: Option<&Utf8Path>) -> Request {
        let dir = self.dir.map_or_else(
            || default_dir.into(),
            |dir| match (dir.strip_prefix("~"), home) {
                (Ok(rest), Some(home)) => home.iter().chain(rest).collect(),
                _ => default_dir.join(&dir),
            },
        );
        Request { caller: self.caller, stage: self.stage, ..Request::new(dir, self.action) }
    }
}

/// An event that cannot be read.
#[derive(Debug, thiserror::Error)]
#[error("the event is not valid JSON: {0}")]
pub struct DecodeError(serde_json::Error);

/// Whether `input` is a host's event rather than a shell line: it starts with `{` and then `"`.
pub fn is_event(input: &[u8]) -> bool {
    skip_padding(input).strip_prefix(b"{").is_some_and(|rest| skip_padding(rest).starts_with(b"\""))
}

/// Reads an event. `fallback_host` is used only when the event does not show its own host.
pub fn decode(bytes: &[u8], fallback_host: Option<Host>) -> Result<Event, DecodeError> {
    let text = String::from_utf8_lossy(skip_padding(bytes));
    let fields = Object::parse(&text).map_err(DecodeError)?;
    Ok(Envelope::new(fields, fallback_host).event())
}

/// Reads what it can from the start of an event that is over [`MAX_EVENT_BYTES`].
///
/// The action is unknown, so it is [`Action::Other`]. The rest is enough to deny the call in the
/// host's own form; the dialect of an after-event turns that deny into no objection.
pub fn decode_truncated(start: &[u8], fallback_host: Option<Host>) -> Event {
    let text = String::from_utf8_lossy(skip_padding(start));
    Event { action: Action::Other, ..Envelope::new(Object::salvage(&text), fallback_host).event() }
}

/// Skips white space and byte-order marks, of which Cursor on Windows sends one or two.
pub(crate) fn skip_padding(mut bytes: &[u8]) -> &[u8] {
    while let Some(rest) = bytes.trim_ascii_start().strip_prefix(BYTE_ORDER_MARK) {
        bytes = rest;
    }
    bytes.trim_ascii_start()
}
