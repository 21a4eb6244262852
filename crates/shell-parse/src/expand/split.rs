//! From pieces to fields.

use super::Piece;
use crate::field::Field;

/// Adds the fields of one word to `fields`, splitting unquoted values at `separators`.
pub(super) fn split(pieces: &[Piece], separators: Option<&Field>, fields: &mut Vec<Field>) {
    let separators = separators.and_then(Field::known).unwrap_or(" \t\n");
    let mut draft = Draft::default();
    for piece in pieces {
        match piece {
            Piece::Value { field, quoted: false } => {
                for (index, chunk) in field.split(|c| separators.contains(c)).enumerate() {
                    if index > 0 {
                        fields.extend(draft.finish());
                    }
                    draft.push_unquoted(chunk);
                    draft.inherit(field, chunk);
                }
            }
            Piece::Gap => fields.extend(draft.finish()),
            _ => draft.push(piece),
        }
    }
    fields.extend(draft.finish());
}

/// The pieces as one field, which is no glob.
pub(super) fn join(pieces: &[Piece]) -> Field {
    let mut draft = Draft::default();
    for piece in pieces {
        draft.push(piece);
    }
    Field { glob: false, ..draft.finish().unwrap_or_default() }
}

/// A field being put together.
#[derive(Default)]
struct Draft {
    /// `None` until something makes the field exist, as even empty quotes do.
    text: Option<String>,
    origins: Field,
}

impl Draft {
    fn push(&mut self, piece: &Piece) {
        match piece {
            Piece::Bare(text) => self.push_unquoted(text),
            Piece::Quoted(text) => self.push_quoted(text),
            Piece::Gap => self.push_quoted(" "),
            Piece::Value { field, .. } => {
                self.push_quoted(field);
                self.inherit(field, field);
                // A loop's variable stands for every file that its glob matches.
                self.origins.glob |= field.glob;
            }
        }
    }

    fn push_quoted(&mut self, text: &str) {
        self.origins.substituted &= !text.contains('/');
        self.text.get_or_insert_default().push_str(text);
    }

    fn push_unquoted(&mut self, text: &str) {
        if !text.is_empty() {
            self.origins.glob |= text.contains(['*', '?', '[', '(']);
            self.push_quoted(text);
        }
    }

    fn inherit(&mut self, value: &Field, chunk: &str) {
        self.origins.status |= value.status;
        self.origins.substituted |= value.substituted && !chunk.is_empty();
    }

    fn finish(&mut self) -> Option<Field> {
        let Self { text, mut origins } = std::mem::take(self);
        let text = text?;
        // The program `[` is no pattern.
        origins.glob &= text.contains(['*', '?', ']', ')']);
        Some(origins.with_text(&text))
    }
}
