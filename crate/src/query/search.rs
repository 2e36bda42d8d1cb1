//! Finds text in raw lines. It has to read the files again, so it works in steps that the page can stop between.

use memchr::memmem::Finder;

use super::filter::Bits;
use crate::store::rows::RecordId;
use crate::store::tables::Store;
use crate::store::text::{Disk, TextReader};

const STEP_BYTES: usize = 12 << 20;

pub struct Search {
    pub text: String,
    pub hits: Bits,
    /// Records whose text could not be read again.
    pub unread: usize,
    next: RecordId,
}

impl Search {
    pub fn new(text: &str) -> Self {
        Self { text: text.into(), hits: Bits::default(), unread: 0, next: 0 }
    }

    /// Returns the share of the records that has been searched: 1 when it is done.
    pub fn step(&mut self, store: &Store, disk: &dyn Disk) -> f64 {
        let needle = self.text.to_ascii_lowercase();
        let (finder, mut reader) = (Finder::new(&needle), TextReader::new(store, disk).in_bulk());
        let (mut lowered, mut searched) = (Vec::new(), 0);
        while self.next < store.records.rows() && searched < STEP_BYTES {
            // A failed read is slow, so it counts for much.
            searched += reader.record_bytes(self.next).map_or(STEP_BYTES / 100, |line| {
                lowered.clear();
                lowered.extend(line.iter().map(u8::to_ascii_lowercase));
                0
            });
            if lowered.is_empty() {
                self.unread += 1;
            } else if finder.find(&lowered).is_some() {
                self.hits.set(self.next);
            }
            searched += lowered.len();
            lowered.clear();
            self.next += 1;
        }
        if self.next == store.records.rows() { 1.0 } else { f64::from(self.next) / f64::from(store.records.rows()) }
    }
}
