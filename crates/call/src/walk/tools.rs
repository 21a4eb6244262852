//! The files that a host's own read, search and edit tools touch.

use magus_request::{Change, FileChange, Search, Shows};

use super::Walker;
use crate::content::Content;
use crate::{Access, Field, Use};

impl Walker<'_> {
    pub fn changes(&mut self, changes: &[FileChange]) -> Vec<Access> {
        let accesses: Vec<_> = changes.iter().filter_map(|it| self.change(it)).collect();
        // A move lists the removal of its source first, but its target is made from that source.
        let removed = accesses.iter().filter(|access| access.usage == Use::Remove);
        for path in removed.filter_map(|access| access.path.known()) {
            if !self.written.has(path) {
                self.written.set(path, None);
            }
        }
        accesses
    }

    fn change(&mut self, FileChange { path, change }: &FileChange) -> Option<Access> {
        let usage = if *change == Change::Remove { Use::Remove } else { Use::Write };
        let access = self.tool_access(&self.tool_path(path), usage)?;
        let Some(path) = access.path.known() else { return Some(access) };
        match change {
            Change::Replace(text) => self.written.set(path, Some(Content::of_text(text))),
            Change::Edit(edits) => self.written.change(path, |before| Some(before.edit(edits))),
            Change::MoveFrom { source, edits } => {
                let before = self.content(&crate::Stream::File(self.tool_path(source)));
                self.written.set(path, before.map(|before| before.edit(edits)));
            }
            Change::Remove if !self.written.has(path) => {}
            Change::Remove | Change::Unknown => self.written.set(path, None),
        }
        Some(access)
    }

    pub fn reads(&mut self, paths: &[String]) -> Vec<Access> {
        paths
            .iter()
            .filter_map(|path| self.tool_access(&self.tool_glob(path), Use::Print))
            .collect()
    }

    pub fn search(&mut self, Search { paths, glob, shows }: &Search) -> Vec<Access> {
        let usage = if *shows == Shows::Content { Use::Print } else { Use::Find };
        let here = [".".to_owned()];
        let mut accesses = Vec::new();
        for path in if paths.is_empty() { &here } else { paths.as_slice() } {
            let root = self.tool_access(&self.tool_glob(path), usage);
            accesses.extend(root.map(|root| Access { recursive: true, ..root }));
            if let Some(glob) = glob.as_ref().filter(|_| usage == Use::Print) {
                let picked = format!("{}/{}/{glob}", self.tool_path(path).as_str(), Field::HOLE);
                accesses.extend(self.tool_access(&Field::glob(&picked), usage));
            }
        }
        accesses
    }

    fn tool_access(&mut self, path: &Field, usage: Use) -> Option<Access> {
        self.access(&self.place.real.clone(), path, usage)
    }

    fn tool_path(&self, path: &str) -> Field {
        match (path.strip_prefix('~'), self.disk.home()) {
            (Some(rest), Some(home)) if rest.is_empty() || rest.starts_with('/') => {
                format!("{home}{rest}").as_str().into()
            }
            _ => path.into(),
        }
    }

    /// Brackets alone are no glob here, since routes such as `app/[id]` have them in their names.
    fn tool_glob(&self, path: &str) -> Field {
        let path = self.tool_path(path);
        if path.contains(['*', '?']) { Field::glob(&path) } else { path }
    }
}
