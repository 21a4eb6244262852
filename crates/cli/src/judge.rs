//! `magus guard`: one call in, one verdict out.

use std::io::{self, IsTerminal as _, Read as _, Write as _};
use std::panic::{self, AssertUnwindSafe};

use anyhow::{Context as _, bail, ensure};
use camino::Utf8Path;
use magus_engine::{Guard, notice};
use magus_explain::Explanation;
use magus_hosts::{Dialect, MAX_EVENT_BYTES};
use magus_request::{Action, Caller, Change, Request, Stage};
use magus_verdict::{Decision, Verdict};

use crate::args::{Call, Format, Judge};
use crate::{REFUSED, current_dir};

/// How much of an oversized event is read and dropped. A host whose write fails may take the hook
/// for broken and let the call through.
const MAX_DRAINED_BYTES: u64 = 256 << 20;

const TOO_LARGE: &str = "the event is over the limit of 16 MiB";

/// The call that the operand or stdin describes.
struct Asked {
    request: Request,
    /// The dialect of its host, if the input is an event.
    dialect: Option<Dialect>,
    /// Whether it is an event of which only the start was read.
    is_cut_short: bool,
}

pub fn run(args: &Judge, dir: Option<&Utf8Path>) -> anyhow::Result<u8> {
    // Some hosts deny a call, or show the model a backtrace, when a hook writes to stderr.
    panic::set_hook(Box::new(|_| ()));
    let guard = Guard::new(magus_rules::ALL);
    let Asked { mut request, dialect, is_cut_short } = read(&args.call, &guard, dir)?;
    // Neutral output carries advice at once, even where the host's own form could not.
    if args.output.is_some() && request.stage == Stage::BeforeWithoutAdvice {
        request.stage = Stage::Before;
    }
    let verdict = if is_cut_short {
        Verdict::new(vec![notice::over_limit(TOO_LARGE)])
    } else {
        panic::catch_unwind(AssertUnwindSafe(|| guard.answer(&request)))
            .unwrap_or_else(|_| Verdict::new(vec![notice::unfinished("judging", Decision::Deny)]))
    };
    // The exit status carries the verdict even where nobody reads the output.
    match (dialect, args.output) {
        _ if args.quiet => {}
        (Some(dialect), None) => {
            _ = io::stdout().write_all(dialect.answer(&verdict).as_bytes());
            return Ok(0);
        }
        (_, Some(Format::Json)) => {
            _ = writeln!(io::stdout(), "{}", serde_json::to_string(&verdict)?);
        }
        (_, Some(Format::Name)) => _ = writeln!(io::stdout(), "{}", verdict.decision()),
        (_, Some(Format::Text) | None) => {
            _ = writeln!(anstream::stdout(), "{verdict:#}");
            mention_dormant(&guard, &request);
        }
    }
    Ok(if verdict.decision() == Decision::Deny { REFUSED } else { 0 })
}

pub fn explain(args: &Call, guard: &Guard, dir: Option<&Utf8Path>) -> anyhow::Result<Explanation> {
    let Asked { request, is_cut_short, .. } = read(args, guard, dir)?;
    ensure!(!is_cut_short, TOO_LARGE);
    Ok(Explanation::new(guard, &request))
}

fn read(args: &Call, guard: &Guard, dir: Option<&Utf8Path>) -> anyhow::Result<Asked> {
    let input = read_input(args)?;
    let is_too_large = input.len() > MAX_EVENT_BYTES;
    let (mut request, dialect) = decode(args, input, guard.machine.user.home.as_deref())?;
    request.lease.clone_from(&args.lease);
    if let Some(dir) = dir {
        request.dir = dir.into();
    }
    Ok(Asked { request, dialect, is_cut_short: is_too_large && dialect.is_some() })
}

/// The operand, or else stdin up to one byte past the limit.
fn read_input(args: &Call) -> anyhow::Result<Vec<u8>> {
    if let Some(operand) = &args.input {
        return Ok(operand.as_encoded_bytes().into());
    }
    let mut stdin = io::stdin().lock();
    if stdin.is_terminal() {
        bail!(
            "nothing to judge\n\nUsage: magus guard [OPTIONS] [LINE]\n\nSee `magus guard --help`."
        );
    }
    let mut input = Vec::with_capacity(4096);
    let limit = MAX_EVENT_BYTES as u64 + 1;
    stdin.by_ref().take(limit).read_to_end(&mut input).context("cannot read stdin")?;
    if input.len() > MAX_EVENT_BYTES {
        _ = io::copy(&mut stdin.take(MAX_DRAINED_BYTES), &mut io::sink());
    }
    Ok(input)
}

/// The request, and the dialect of its host if the input is an event.
fn decode(
    args: &Call,
    input: Vec<u8>,
    home: Option<&Utf8Path>,
) -> anyhow::Result<(Request, Option<Dialect>)> {
    if magus_hosts::is_event(&input) {
        let event = if input.len() > MAX_EVENT_BYTES {
            magus_hosts::decode_truncated(&input, args.host)
        } else {
            magus_hosts::decode(&input, args.host)?
        };
        let dialect = event.dialect;
        return Ok((event.into_request(&current_dir(), home), Some(dialect)));
    }
    let text = magus_files::text(input);
    let action = if args.path {
        Action::write(text.trim_end_matches(['\r', '\n']), Change::Unknown)
    } else {
        Action::shell(text)
    };
    let caller = Caller::new(args.host, args.session.clone(), args.agent.clone());
    Ok((Request { caller, ..Request::new(current_dir(), action) }, None))
}

/// Tells a person who tries a line outside a workspace why a rule kept quiet.
fn mention_dormant(guard: &Guard, request: &Request) {
    let rules = guard.examine(request).dormant().join(", ");
    if !rules.is_empty() {
        _ = writeln!(io::stderr(), "note: {rules} would fire in a workspace, and this is not one");
    }
}
