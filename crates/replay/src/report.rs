//! What a replay found. It keeps counts and a few examples, so its size does not follow the input's.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use camino::Utf8Path;
use magus_output::{Tally, plural};
use magus_request::Action;
use magus_text::style::{FAINT, STRONG, WARN};
use magus_text::{excerpt, printable};
use magus_verdict::{Decision, Ruling, Verdict};
use serde::Serialize;

use crate::input::Unreadable;
use crate::judge::Judged;

/// Where a call was read.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub file: &'a Utf8Path,
    pub line: u64,
}

#[derive(Serialize)]
pub struct Report {
    #[serde(flatten)]
    tally: Tally,
    examples: BTreeMap<String, Group>,
    unreadable: Group,
    /// The calls whose own directory does not exist here.
    relocated: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    changes: Option<Vec<Change>>,
    #[serde(skip)]
    examples_kept: usize,
}

/// Calls or lines of one kind: how many, and the first few that differ.
#[derive(Default, Serialize)]
struct Group {
    count: u64,
    first: Vec<Example>,
}

#[derive(Serialize)]
struct Example {
    file: String,
    line: u64,
    text: String,
}

/// One way in which the proposed policy changes what a rule says.
#[derive(Serialize)]
struct Change {
    rule: String,
    from: Decision,
    to: Decision,
    #[serde(flatten)]
    calls: Group,
}

impl Report {
    pub fn new(examples_kept: usize, compares: bool) -> Self {
        Self {
            tally: Tally::default(),
            examples: BTreeMap::new(),
            unreadable: Group::default(),
            relocated: 0,
            changes: compares.then(Vec::new),
            examples_kept,
        }
    }

    pub fn add(&mut self, place: Place, Judged { action, today, proposed, is_relocated }: &Judged) {
        self.relocated += u64::from(*is_relocated);
        self.tally.add(today.rulings().iter().map(|it| (&*it.rule, it.decision)));
        for Ruling { rule, .. } in today.rulings() {
            let group = self.examples.entry(rule.to_string()).or_default();
            group.add(self.examples_kept, place, || summary(action));
        }
        if let Some(proposed) = proposed {
            self.compare(place, action, today, proposed);
        }
    }

    fn compare(&mut self, place: Place, action: &Action, today: &Verdict, proposed: &Verdict) {
        let changes = self.changes.get_or_insert_default();
        let rulings = today.rulings().iter().chain(proposed.rulings());
        for rule in rulings.map(|it| &*it.rule).collect::<BTreeSet<_>>() {
            let (from, to) = (decision_of(rule, today), decision_of(rule, proposed));
            if from == to {
                continue;
            }
            let index = changes
                .binary_search_by_key(&(rule, from, to), |it| (&it.rule, it.from, it.to))
                .unwrap_or_else(|index| {
                    let change = Change { rule: rule.into(), from, to, calls: Group::default() };
                    changes.insert(index, change);
                    index
                });
            changes[index].calls.add(self.examples_kept, place, || summary(action));
        }
    }

    pub fn skipped(&mut self, place: Place, why: &Unreadable) {
        self.unreadable.add(self.examples_kept.max(1), place, || why.to_string());
    }

    /// The first line that could not be read, if there was one and no call was found.
    pub fn nothing_readable(&self) -> Option<String> {
        let Example { file, line, text } = self.unreadable.first.first()?;
        (self.tally.calls() == 0).then(|| format!("{}:{line}: {text}", printable(file)))
    }
}

impl Group {
    fn add(&mut self, kept: usize, place: Place, text: impl FnOnce() -> String) {
        self.count += 1;
        if self.first.len() < kept {
            let text = text();
            if self.first.iter().all(|example| example.text != text) {
                self.first.push(Example { file: place.file.to_string(), line: place.line, text });
            }
        }
    }
}

fn decision_of(rule: &str, verdict: &Verdict) -> Decision {
    verdict.rulings().iter().find(|it| it.rule == rule).map_or(Decision::Pass, |it| it.decision)
}

fn summary(action: &Action) -> String {
    excerpt(&action.to_string()).into_owned()
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.tally.fmt(f)?;
        match self.changes.as_deref() {
            None => {
                for (rule, _) in self.tally.rules() {
                    if let Some(group) = self.examples.get(rule).filter(|it| !it.first.is_empty()) {
                        write!(f, "\n{STRONG}{}{STRONG:#}\n{group}", excerpt(rule))?;
                    }
                }
            }
            Some([]) => writeln!(f, "\nThe proposed policy changes nothing.")?,
            Some(changes) => {
                writeln!(f, "\nThe proposed policy would change:")?;
                for Change { rule, from, to, calls } in changes {
                    let (rule, count) = (excerpt(rule), plural(calls.count, "call"));
                    write!(f, "\n{STRONG}{rule}{STRONG:#}: {from:#} → {to:#} on {count}\n{calls}")?;
                }
            }
        }
        if self.relocated > 0 {
            let calls = plural(self.relocated, "call");
            writeln!(f, "\n{calls} ran in a directory that is gone, so this one stood in.")?;
        }
        if self.unreadable.count > 0 {
            let lines = plural(self.unreadable.count, "line");
            write!(f, "\n{WARN}{lines} could not be read{WARN:#}\n{}", self.unreadable)?;
        }
        Ok(())
    }
}

impl fmt::Display for Group {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.first.iter().try_for_each(|Example { file, line, text }| {
            let name = Utf8Path::new(file).file_name().unwrap_or(file);
            writeln!(f, "  {text}  {FAINT}{}:{line}{FAINT:#}", printable(name))
        })
    }
}
