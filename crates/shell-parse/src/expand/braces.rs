//! Brace expansion: `a{b,c}` and `{1..3}`.

use std::borrow::Cow;
use std::mem;

use super::{Environment, Piece};
use crate::field::Field;

/// A longer run of numbers is one unknown word. Digits alone spell no program, option or path
/// that a shorter run would not, and `{1..100000}` is a common loop.
const MAX_SEQUENCE: u64 = 256;

type Words<'a> = Vec<Vec<Piece<'a>>>;

enum Token<'a> {
    Open,
    Comma,
    Close,
    Sequence(Words<'a>),
    Piece(Piece<'a>),
}

/// The words that `pieces` stands for, or none if `env` refuses to pay for them.
pub(super) fn expand<'a>(pieces: Vec<Piece<'a>>, env: &mut impl Environment) -> Words<'a> {
    if !pieces.iter().any(|piece| matches!(piece, Piece::Bare(text) if text.contains('{'))) {
        return vec![pieces];
    }
    let mut words = vec![Vec::new()];
    // For each open brace: the words before it, and its alternatives so far.
    let mut open: Vec<(Words, Words)> = Vec::new();
    for token in tokens(pieces) {
        let endings = match token {
            Token::Open => {
                open.push((mem::replace(&mut words, vec![Vec::new()]), Vec::new()));
                continue;
            }
            Token::Comma => {
                let alternative = mem::replace(&mut words, vec![Vec::new()]);
                if let Some((_, alternatives)) = open.last_mut() {
                    alternatives.extend(alternative);
                }
                continue;
            }
            Token::Close => {
                let (before, mut alternatives) = open.pop().unwrap_or_default();
                alternatives.extend(mem::replace(&mut words, before));
                alternatives
            }
            Token::Sequence(items) => items,
            Token::Piece(piece) => {
                if !env.spend(piece.cost().saturating_mul(words.len())) {
                    return Vec::new();
                }
                for word in &mut words {
                    append(word, &piece);
                }
                continue;
            }
        };
        let copies = cost(&words).saturating_mul(endings.len());
        if !env.spend(copies.saturating_add(cost(&endings).saturating_mul(words.len()))) {
            return Vec::new();
        }
        words = words
            .iter()
            .flat_map(|word| endings.iter().map(move |end| concat(word, end)))
            .collect();
    }
    words
}

fn cost(words: &Words) -> usize {
    words
        .iter()
        .map(|word| super::FIELD_OVERHEAD + word.iter().map(Piece::cost).sum::<usize>())
        .sum()
}

fn concat<'a>(start: &[Piece<'a>], end: &[Piece<'a>]) -> Vec<Piece<'a>> {
    let mut word = start.to_vec();
    for piece in end {
        append(&mut word, piece);
    }
    word
}

/// Keeps unquoted text in one piece, so that a tilde still sees the path after it.
fn append<'a>(word: &mut Vec<Piece<'a>>, piece: &Piece<'a>) {
    match (word.last_mut(), piece) {
        (Some(Piece::Bare(last)), Piece::Bare(text)) => last.to_mut().push_str(text),
        _ => word.push(piece.clone()),
    }
}

/// Cuts the pieces at braces and commas. Those that form no list or sequence stay text.
fn tokens(pieces: Vec<Piece<'_>>) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    // For each open brace: where it is, and where its commas are.
    let mut open: Vec<(usize, Vec<usize>)> = Vec::new();
    let bare = |text: &str| Token::Piece(Piece::Bare(Cow::Owned(text.into())));
    for piece in pieces {
        let Piece::Bare(text) = &piece else {
            tokens.push(Token::Piece(piece));
            continue;
        };
        for chunk in text.split_inclusive(['{', ',', '}']) {
            let body = chunk.trim_end_matches(['{', ',', '}']);
            let mark = &chunk[body.len()..];
            tokens.extend([body, mark].into_iter().filter(|text| !text.is_empty()).map(bare));
            let here = tokens.len() - 1;
            match mark {
                "{" => open.push((here, Vec::new())),
                "," => open.last_mut().into_iter().for_each(|(_, commas)| commas.push(here)),
                "}" => match open.pop() {
                    Some((start, commas)) if !commas.is_empty() => {
                        (tokens[start], tokens[here]) = (Token::Open, Token::Close);
                        for comma in commas {
                            tokens[comma] = Token::Comma;
                        }
                    }
                    Some((start, _)) if start + 2 == here => {
                        if let Some(items) = sequence(body) {
                            tokens.splice(start.., [Token::Sequence(items)]);
                        }
                    }
                    _ => {}
                },
                _ => {}
            }
        }
    }
    tokens
}

fn sequence<'a>(text: &str) -> Option<Words<'a>> {
    let mut ends = text.splitn(3, "..");
    let (first, last) = (ends.next()?, ends.next()?);
    let step = ends.next().map_or(Ok(1), str::parse::<i32>).ok()?.unsigned_abs().max(1);
    let letter = |text: &str| {
        text.parse().ok().filter(char::is_ascii_alphabetic).map(u32::from).map(i64::from)
    };
    let letters = letter(first).zip(letter(last));
    let (from, to) = letters.or_else(|| first.parse().ok().zip(last.parse().ok()))?;
    let count = from.abs_diff(to) / u64::from(step);
    if count >= MAX_SEQUENCE {
        return Some(vec![vec![Piece::Value { field: Field::unknown(), quoted: true }]]);
    }
    let padded = |end: &&str| {
        end.trim_start_matches('-').strip_prefix('0').is_some_and(|rest| !rest.is_empty())
    };
    let width =
        if [first, last].iter().any(padded) { first.len().max(last.len()).min(32) } else { 0 };
    let step = if from <= to { i64::from(step) } else { -i64::from(step) };
    let spell = |value: i64| match u8::try_from(value) {
        Ok(code) if letters.is_some() => char::from(code).to_string(),
        _ => format!("{value:0width$}"),
    };
    let items = (0..=count.cast_signed()).map(|index| spell(from + index * step));
    Some(items.map(|item| vec![Piece::Bare(item.into())]).collect())
}
