//! As many calls as keep every core busy, and no more.

use magus_hosts::Event;

use crate::Error;
use crate::judge::Judge;
use crate::report::{Place, Report};

const MAX_CALLS: usize = 8192;
const MAX_BYTES: usize = 8 << 20;

/// Calls that have been read and not yet judged.
#[derive(Default)]
pub struct Batch<'a> {
    places: Vec<Place<'a>>,
    calls: Vec<Event>,
    bytes: usize,
}

impl<'a> Batch<'a> {
    /// Adds the calls of a line that was `bytes` long.
    pub fn add(&mut self, place: Place<'a>, calls: Vec<Event>, bytes: usize) {
        self.bytes += if calls.is_empty() { 0 } else { bytes };
        self.calls.extend(calls);
        self.places.resize(self.calls.len(), place);
    }

    pub fn is_full(&self) -> bool {
        self.calls.len() >= MAX_CALLS || self.bytes >= MAX_BYTES
    }

    pub fn judge(self, judge: &Judge, report: &mut Report) -> Result<(), Error> {
        for (place, judged) in self.places.into_iter().zip(judge.judge(self.calls)?) {
            report.add(place, &judged);
        }
        Ok(())
    }
}
