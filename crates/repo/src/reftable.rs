//! The refs of a repository in git's reftable format, which gix does not read.
//!
//! A stack of tables holds them, newest last. A table is a header and then blocks, those of refs
//! first, whose records are sorted by name and share prefixes.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};

use camino::Utf8Path;
use gix::ObjectId;
use gix::bstr::{BStr, BString};
use gix::hash::Kind;

use crate::head::Target;
use crate::{Error, Reading as _};

/// The refs in the stack of `git_dir`: all of them, or just the one named.
pub(crate) fn read(git_dir: &Utf8Path, only: Option<&BStr>) -> Result<Vec<Target>, Error> {
    let dir = git_dir.join("reftable");
    let mut refs = BTreeMap::new();
    for name in magus_files::read_text(&dir.join("tables.list")).reading("reftable")?.lines() {
        let table = magus_files::open_regular(&dir.join(name)).reading("reftable")?;
        read_table(BufReader::new(table), only, &mut refs).reading("reftable")?;
    }
    Ok(refs.into_values().flatten().collect())
}

/// Each ref by name. One that a later table deletes has no target.
type Refs = BTreeMap<BString, Option<Target>>;

fn read_table(mut table: impl BufRead, only: Option<&BStr>, refs: &mut Refs) -> io::Result<()> {
    let (hash, mut header_bytes) = match array::<24>(&mut table)? {
        [b'R', b'E', b'F', b'T', 1, ..] => (Kind::Sha1, 24),
        [b'R', b'E', b'F', b'T', 2, ..] => match &array(&mut table)? {
            b"sha1" => (Kind::Sha1, 28),
            b"s256" => (Kind::Sha256, 28),
            _ => return Err(damaged()),
        },
        _ => return Err(damaged()),
    };
    while let [b'r', high, middle, low] = array(&mut table)? {
        // The first block's length counts the table's header too.
        let length = u64::from(u32::from_be_bytes([0, high, middle, low]));
        let length = length.checked_sub(4 + std::mem::take(&mut header_bytes));
        let block = bytes(&mut table, length.ok_or_else(damaged)?)?;
        let (mut records, mut name) = (records(&block).ok_or_else(damaged)?, BString::default());
        while !records.is_empty() {
            let target = record(&mut records, &mut name, hash)?;
            if only.is_none_or(|wanted| name == wanted) {
                refs.insert(name.clone(), target);
            }
            if only.is_some_and(|wanted| name.as_slice() >= &**wanted) {
                return Ok(());
            }
        }
        while table.fill_buf()?.first() == Some(&0) {
            table.consume(1);
        }
    }
    Ok(())
}

/// A block without the offsets at its end, which only speed up a search.
fn records(block: &[u8]) -> Option<&[u8]> {
    let (rest, &offsets) = block.split_last_chunk()?;
    rest.get(..rest.len().checked_sub(3 * usize::from(u16::from_be_bytes(offsets)))?)
}

/// Reads one record. `name` goes from the last record's to this one's.
fn record(input: &mut &[u8], name: &mut BString, hash: Kind) -> io::Result<Option<Target>> {
    name.truncate(usize::try_from(number(input)?).map_err(|_| damaged())?);
    let length_and_kind = number(input)?;
    name.extend(bytes(input, length_and_kind >> 3)?);
    let _update_index = number(input)?;
    let mut id = || {
        let id = bytes(input, hash.len_in_bytes() as u64)?;
        ObjectId::try_from(id.as_slice()).map(Target::Object).map_err(|_| damaged())
    };
    match length_and_kind & 7 {
        0 => Ok(None),
        1 => id().map(Some),
        // An annotated tag, then what it peels to.
        2 => id().and_then(|_| id()).map(Some),
        3 => {
            let length = number(input)?;
            let name = BString::from(bytes(input, length)?).try_into().map_err(|_| damaged())?;
            Ok(Some(Target::Ref(name)))
        }
        _ => Err(damaged()),
    }
}

/// A number in the variable-length form of a pack's offsets.
fn number(input: &mut &[u8]) -> io::Result<u64> {
    let mut number = 0_u64;
    loop {
        let [byte] = array(input)?;
        number |= u64::from(byte & 0x7f);
        if byte < 0x80 {
            return Ok(number);
        }
        number = number.saturating_add(1).checked_mul(0x80).ok_or_else(damaged)?;
    }
}

fn array<const N: usize>(input: &mut impl Read) -> io::Result<[u8; N]> {
    let mut array = [0; N];
    input.read_exact(&mut array)?;
    Ok(array)
}

fn bytes(input: &mut impl Read, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let is_whole = input.take(length).read_to_end(&mut bytes)? as u64 == length;
    is_whole.then_some(bytes).ok_or_else(damaged)
}

fn damaged() -> io::Error {
    io::Error::new(ErrorKind::InvalidData, "a table is damaged")
}
