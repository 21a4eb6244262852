//! One file that a call touches.

use crate::{Disk, Field, Target, Use};

/// One file that a command or a host's tool reads, writes, lists or walks.
#[derive(Debug, Clone)]
pub struct Access {
    /// The file, through symbolic links. A link that is moved or removed stands for itself.
    pub path: Target,
    /// The file as it is spelled, with no link in the word followed.
    pub spelled: Target,
    /// What is done with it.
    pub usage: Use,
    /// Whether that is done to everything beneath it as well.
    pub recursive: bool,
    /// The program that does it. A host's tool and a bare redirect have none.
    pub program: Option<Field>,
}

impl Access {
    pub(crate) fn new(dir: &Target, word: &Field, usage: Use, disk: &dyn Disk) -> Self {
        let spelled = dir.spell(word);
        let (parent, name) = word.split_at(word.rfind('/').map_or(0, |slash| slash + 1));
        let is_entry = matches!(usage, Use::Move | Use::Remove) && !matches!(name, "" | "." | "..");
        let path = if is_entry && spelled.known().is_some() {
            dir.resolve(&parent.into(), disk).spell(&name.into())
        } else {
            dir.resolve(word, disk)
        };
        let spelled = if spelled == path { path.clone() } else { spelled };
        Self { path, spelled, usage, recursive: false, program: None }
    }

    /// The file's resolved path, and its spelled one where that differs.
    pub fn paths(&self) -> impl Iterator<Item = &Target> {
        [&self.path].into_iter().chain((self.spelled != self.path).then_some(&self.spelled))
    }

    /// Whether the file's content is shown, searched, copied or uploaded.
    pub fn reveals(&self) -> bool {
        matches!(self.usage, Use::Print | Use::Copy)
    }
}
