//! All that has been read, and what was made of it. The page and the command each hold one.

use std::io::{Read, Seek};

use super::changes;
use super::no_records::no_records;
use crate::base::ids::{FileId, RowId};
use crate::base::time::Instant;
use crate::diagnosis::verdict::Diagnosis;
use crate::ingest::batch::Batch;
use crate::ingest::merge::Merger;
use crate::ingest::years;
use crate::input::sink::{Ending, Sink};
use crate::input::unpack::{Input, unpack};
use crate::model::build::Model;
use crate::store::packing::pack_text;
use crate::store::tables::{Origin, Store};

/// The store, its model and its diagnosis.
#[derive(Default)]
pub struct Investigation {
    /// Fills the store.
    pub merger: Merger,
    /// As of the last call to [`Self::analyse`].
    pub model: Model,
    /// The same.
    pub diagnosis: Diagnosis,
    /// Whether [`Self::read`] keeps the text, so that raw lines can be had later without the file.
    pub keeps_text: bool,
    /// What the files that were added last changed, in prose. Empty after the first, or if they brought more clusters.
    pub changes: Vec<String>,
    /// Files before this one have been analysed.
    analysed_files: FileId,
}

impl Investigation {
    /// Everything that was read.
    pub fn store(&self) -> &Store {
        &self.merger.store
    }

    /// Reads a file on this thread.
    pub fn read<F: Read + Seek>(&mut self, path: &str, input: Input<F>) {
        let (origin, keep_text) = (self.next_origin(path), self.keeps_text);
        unpack(
            path,
            input,
            &mut StoreSink { merger: &mut self.merger, origin, keep_text, file: FileId::default(), blocks: 0 },
        );
    }

    /// Records a file that was given and not read.
    pub fn note_unread(&mut self, path: &str, ending: Ending) {
        let origin = self.next_origin(path);
        let file = self.merger.open(origin, path);
        self.merger.close(file, ending);
    }

    fn next_origin(&mut self, path: &str) -> Origin {
        let origin = Origin(self.merger.store.origins.len() as u32);
        self.merger.name_origin(origin, path);
        origin
    }

    /// Takes a file that the user gave, with all that was in it, out of the analysis. Returns whether anything of use is left.
    pub fn remove(&mut self, origin: Origin, today: Instant) -> bool {
        self.merger.store.withdraw(|_, file| file.origin == origin);
        self.analyse_again(today);
        self.store().has_records_since(FileId::default())
    }

    fn analyse_again(&mut self, today: Instant) {
        // The old result goes first, so that the new one can reuse its memory.
        (self.model, self.diagnosis, self.changes) = Default::default();
        years::settle(&mut self.merger.store, today);
        self.model = Model::build(self.store());
        self.diagnosis = Diagnosis::make(self.store(), &self.model);
    }

    /// Fails, with a message for the user, if the files read since the last call hold nothing of use.
    /// Earlier results then stand as they were.
    pub fn analyse(&mut self, today: Instant) -> Result<(), String> {
        let first = std::mem::replace(&mut self.analysed_files, FileId::at(self.merger.store.files.count()));
        let had_records = self.store().sources.iter().any(|source| source.file < first && source.is_of_use());
        if self.merger.store.has_records_since(first) {
            self.merger.store.withdraw(|id, _| !had_records && id < first);
            self.merger.store.withdraw_superseded();
            let (before, clusters) = (changes::outlines(&self.model, &self.diagnosis), self.model.clusters.count());
            self.analyse_again(today);
            if clusters > 0 && clusters == self.model.clusters.count() {
                self.changes = changes::between(&before, &changes::outlines(&self.model, &self.diagnosis));
            }
            return Ok(());
        }
        let message = no_records(&self.store().files.rows()[first.position()..]);
        self.merger.store.withdraw(|id, _| id >= first && had_records);
        Err(message)
    }
}

struct StoreSink<'a> {
    merger: &'a mut Merger,
    origin: Origin,
    keep_text: bool,
    file: FileId,
    blocks: u32,
}

impl Sink for StoreSink<'_> {
    fn begin(&mut self, path: &str) {
        (self.file, self.blocks) = (self.merger.open(self.origin, path), 0);
    }

    fn block(&mut self, text: &[u8]) {
        let kept = if self.keep_text { pack_text(text) } else { Vec::new() };
        self.merger.add(self.file, self.blocks, Batch::parse(text).keeping(kept));
        self.blocks += 1;
    }

    fn end(&mut self, ending: Ending) {
        self.merger.close(self.file, ending);
    }

    fn is_full(&self) -> bool {
        self.merger.store.is_full
    }
}
