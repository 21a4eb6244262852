//! The shell's variables, with a way to undo what a subshell did to them.

use std::collections::BTreeMap;

use crate::Field;

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Variable {
    /// Its elements: none when it is unset, and `None` when it is unknown.
    values: Option<Vec<Field>>,
    exported: bool,
    /// How many shells deep it was set.
    shell: usize,
}

#[derive(Debug, Default)]
pub(super) struct Variables {
    current: BTreeMap<String, Variable>,
    /// Each change, as the name and what it held before.
    undo: Vec<(String, Option<Variable>)>,
    /// How many shells deep the walk is. A new shell sees only what was exported.
    pub shell: usize,
}

impl Variables {
    pub fn get(&self, name: &str) -> Option<&[Field]> {
        self.visible(name)?.values.as_deref()
    }

    /// A plain variable's value, or an unknown one.
    pub fn value(&self, name: &str) -> Field {
        self.get(name).map_or_else(Field::unknown, |all| all.first().cloned().unwrap_or_default())
    }

    fn visible(&self, name: &str) -> Option<&Variable> {
        self.current.get(name).filter(|it| it.exported || it.shell == self.shell)
    }

    pub fn set(&mut self, name: &str, values: Option<Vec<Field>>) {
        let exported = self.visible(name).is_some_and(|it| it.exported);
        self.put(name, Variable { values, exported, shell: self.shell });
    }

    pub fn set_exported(&mut self, name: &str, value: Field) {
        self.put(name, Variable { values: Some(vec![value]), exported: true, shell: self.shell });
    }

    pub fn export(&mut self, name: &str) {
        if let Some(variable) = self.visible(name).filter(|it| !it.exported) {
            self.put(name, Variable { exported: true, ..variable.clone() });
        }
    }

    pub fn put(&mut self, name: &str, variable: Variable) {
        let before = self.current.insert(name.into(), variable);
        self.undo.push((name.into(), before));
    }

    /// A point to [`roll back`](Self::roll_back) to.
    pub fn mark(&self) -> usize {
        self.undo.len()
    }

    /// Undoes every change since `mark`, and returns what the changed variables had come to hold.
    pub fn roll_back(&mut self, mark: usize) -> BTreeMap<String, Variable> {
        let mut latest = BTreeMap::new();
        for (name, before) in self.undo.drain(mark..).rev() {
            let undone = match before {
                Some(variable) => self.current.insert(name.clone(), variable),
                None => self.current.remove(&name),
            };
            latest.entry(name).or_insert(undone.unwrap_or_default());
        }
        latest
    }

    /// Keeps only the changes since `mark` whose names `keep` accepts.
    pub fn keep_only(&mut self, mark: usize, keep: impl Fn(&str) -> bool) {
        for (name, variable) in self.roll_back(mark).into_iter().filter(|(name, _)| keep(name)) {
            self.put(&name, variable);
        }
    }
}
