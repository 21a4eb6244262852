//! What files hold once a call has written them.

use std::collections::BTreeMap;

use camino::{Utf8Path, Utf8PathBuf};
use magus_request::Replacement;

use crate::Disk;

/// How many bytes the edits of one file may search. Past that its content counts as unknown.
const MAX_SEARCHED_BYTES: usize = 256 << 20;

/// The most that replacements may add to a file, in bytes.
const MAX_GROWTH_BYTES: usize = 16 << 20;

/// A file's text as a recipe, so that the disk is read only if a rule asks.
#[derive(Debug, Clone, Default)]
pub(crate) struct Content {
    /// The file whose present text it starts from.
    base: Option<Utf8PathBuf>,
    edits: Vec<Replacement>,
}

impl Content {
    pub fn of_text(text: &str) -> Self {
        Self::default().append(text)
    }

    pub fn append(mut self, text: &str) -> Self {
        self.edits.push(Replacement { old: String::new(), new: text.into(), all: false });
        self
    }

    pub fn edit(mut self, edits: &[Replacement]) -> Self {
        self.edits.extend_from_slice(edits);
        self
    }

    /// What a copy of the recipe costs, in bytes.
    pub fn weight(&self) -> usize {
        self.edits.iter().map(|it| size_of::<Replacement>() + it.old.len() + it.new.len()).sum()
    }

    pub fn text(&self, disk: &dyn Disk) -> Option<String> {
        let mut text = match &self.base {
            Some(path) if self.edits.is_empty() || disk.exists(path) => disk.read(path)?,
            _ => String::new(),
        };
        let mut searched = 0;
        for Replacement { old, new, all } in &self.edits {
            if old.is_empty() {
                text.push_str(new);
                continue;
            }
            // Hosts match across line ends of either kind.
            let text_of_lines = if text.contains(old) { text } else { text.replace("\r\n", "\n") };
            let count = text_of_lines.matches(old).take(if *all { usize::MAX } else { 1 }).count();
            searched += text_of_lines.len();
            if count == 0 || searched > MAX_SEARCHED_BYTES || count * new.len() > MAX_GROWTH_BYTES {
                return None;
            }
            text = text_of_lines.replacen(old, new, count);
        }
        Some(text)
    }
}

/// The files written so far. `None` is a file that is gone or whose content is unknown.
#[derive(Debug, Clone, Default)]
pub(crate) struct Written(BTreeMap<String, Option<Content>>);

impl Written {
    pub fn has(&self, path: &Utf8Path) -> bool {
        self.0.contains_key(path.as_str())
    }

    pub fn paths(&self) -> impl Iterator<Item = &Utf8Path> {
        self.0.keys().map(Utf8Path::new)
    }

    /// What a file holds now, whether the call has written it or not.
    pub fn get(&self, path: &Utf8Path) -> Option<Content> {
        self.0.get(path.as_str()).cloned().unwrap_or_else(|| Some(on_disk(path)))
    }

    pub fn set(&mut self, path: &Utf8Path, content: Option<Content>) {
        self.0.insert(path.as_str().into(), content);
    }

    pub fn change(&mut self, path: &Utf8Path, change: impl FnOnce(Content) -> Option<Content>) {
        let before = self.0.remove(path.as_str()).unwrap_or_else(|| Some(on_disk(path)));
        self.set(path, before.and_then(change));
    }

    /// Takes every write as done already.
    pub fn settle(&mut self) {
        for (path, content) in &mut self.0 {
            *content = Some(on_disk(Utf8Path::new(path)));
        }
    }
}

fn on_disk(path: &Utf8Path) -> Content {
    Content { base: Some(path.into()), edits: Vec::new() }
}
