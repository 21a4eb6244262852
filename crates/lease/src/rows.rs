//! Questions about the rows of a store, as they stood at one moment.

use std::collections::BTreeSet;

use camino::Utf8Path;

use crate::declared::names;
use crate::index::{Index, Key};
use crate::{Row, State, Title};

/// The rows of a store as they stood at one moment. A question costs the same however many rows
/// there are. Paths are relative to a checkout.
#[derive(Debug, Default)]
pub struct Rows {
    pub(crate) stored: Option<Index>,
    listed: Vec<Row>,
}

/// The last row given for an id wins.
impl FromIterator<Row> for Rows {
    fn from_iter<I: IntoIterator<Item = Row>>(rows: I) -> Self {
        let (mut listed, mut seen) = (Vec::from_iter(rows), BTreeSet::new());
        listed.reverse();
        listed.retain(|row| seen.insert(row.id.clone()));
        Self { stored: None, listed }
    }
}

impl Rows {
    pub(crate) fn stored(index: Option<Index>) -> Self {
        Self { stored: index, listed: Vec::new() }
    }

    /// The row with this id.
    pub fn get(&self, id: &str) -> Option<Row> {
        self.candidates(Key::Id(id)).find(|row| row.id == id)
    }

    /// The live row that a spawn's title names: `<job>`, else `<parent>/<job>`.
    pub fn titled(&self, title: Title<'_>) -> Option<Row> {
        let live = |id: &str| self.get(id).filter(|row| row.state.is_live());
        live(title.job).or_else(|| live(&format!("{}/{}", title.parent, title.job)))
    }

    /// The running rows whose write paths cover `path`. A row may come more than once.
    pub fn claiming<'a>(&'a self, path: &'a str) -> impl Iterator<Item = Row> + 'a {
        self.running_along(path).filter(|row| row.write_paths.iter().any(|it| it.covers(path)))
    }

    /// The running rows whose write paths may cover `dir` or something in it. A row may come more
    /// than once.
    pub fn claiming_within<'a>(&'a self, dir: &'a str) -> impl Iterator<Item = Row> + 'a {
        let beneath = self.candidates(Key::Above(&names(dir).collect::<Vec<_>>()));
        self.running_along(dir).chain(beneath).filter(|row| {
            row.state == State::Running && row.write_paths.iter().any(|it| it.touches(dir))
        })
    }

    /// A live row that was taken in the checkout at `root`.
    pub fn live_in(&self, root: &Utf8Path) -> Option<Row> {
        self.candidates(Key::Checkout(root))
            .find(|row| row.state.is_live() && row.is_taken_in(root))
    }

    /// Whether `reference` is the recorded output of a row's check.
    pub fn has_output(&self, reference: &str) -> bool {
        self.candidates(Key::Output(reference)).any(|row| row.output_ref() == Some(reference))
    }

    /// Whether `row` is a child of `ancestor`, or a child's child, and so on.
    pub fn descends(&self, row: &Row, ancestor: &str) -> bool {
        ancestors(row, |id| self.get(id)?.parent).iter().any(|id| id == ancestor)
    }

    /// Whether these are one row, or one descends from the other. Siblings are unrelated.
    pub fn are_related(&self, a: &Row, b: &Row) -> bool {
        a.id == b.id || self.descends(a, &b.id) || self.descends(b, &a.id)
    }

    fn running_along<'a>(&'a self, path: &'a str) -> impl Iterator<Item = Row> + 'a {
        let names: Vec<_> = names(path).collect();
        let depths = (0..=names.len()).rev();
        let rows = depths.flat_map(move |depth| self.candidates(Key::Stem(&names[..depth])));
        rows.filter(|row| row.state == State::Running)
    }

    fn candidates(&self, key: Key<'_>) -> impl Iterator<Item = Row> + use<'_> {
        let stored = self.stored.as_ref().map(|index| index.find(key));
        stored.into_iter().flatten().chain(self.listed.iter().cloned())
    }
}

/// The ids above `row`, nearest first. It ends even where rows form a ring.
pub(crate) fn ancestors(row: &Row, parent_of: impl Fn(&str) -> Option<String>) -> Vec<String> {
    let mut seen = BTreeSet::new();
    std::iter::successors(row.parent.clone(), |id| parent_of(id))
        .take_while(|id| seen.insert(id.clone()))
        .collect()
}
