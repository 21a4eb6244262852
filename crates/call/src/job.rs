//! What a command asks of the job store.

use magus_programs::JobVerb;
use serde_json::Value;

use crate::{Command, Disk, Field, Stream, Target};

/// A job verb and the row that it is about.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct JobCall {
    /// The verb.
    pub verb: JobVerb,
    /// The row's id, if it is known.
    pub id: Option<String>,
    /// The parent that a fork names. It is unknown when the row on stdin is.
    pub parent: Option<Field>,
    /// Where it runs, after `-C`.
    pub dir: Target,
}

impl Command {
    /// What it asks of the job store, if it is a job verb. A row on stdin is read as well.
    pub fn job(&self, disk: &dyn Disk) -> Option<JobCall> {
        let magus = self.magus()?;
        let (verb, id) = magus.job()?;
        let (mut id, mut parent) = (id.cloned(), magus.options.value("parent").cloned());
        if verb == JobVerb::Fork && magus.options.has("stdin") {
            let row = self.json_input(disk);
            let key = |name| match &row {
                Some(row) => row.get(name).and_then(Value::as_str).map(Field::from),
                None => Some(Field::unknown()),
            };
            (id, parent) = (id.or_else(|| key("id")), parent.or_else(|| key("parent")));
        }
        let dir = magus
            .options
            .value("C")
            .map_or_else(|| self.dir.clone(), |it| self.dir.resolve(it, disk));
        Some(JobCall { verb, id: id.and_then(|id| id.known().map(Into::into)), parent, dir })
    }

    fn json_input(&self, disk: &dyn Disk) -> Option<Value> {
        let text = match &self.input {
            Stream::Text(text) => text.replace(Field::HOLE, r"\u0000"),
            Stream::File(word) => disk.read(self.dir.resolve(word, disk).known()?)?,
            Stream::Unfed | Stream::Unknown | Stream::Found(_) => return None,
        };
        serde_json::from_str(text.trim_start_matches('\u{feff}')).ok()
    }
}
