//! All that has been read, and what was made of it. The page and the command each hold one.

use std::io::{Read, Seek};

use crate::analysis::Analysis;
use crate::base::time::Micros;
use crate::explain::caveats;
use crate::ingest::batch::Batch;
use crate::ingest::merge::Merger;
use crate::input::sink::{Ending, Sink};
use crate::input::unpack::{Input, unpack};
use crate::store::packing::pack_text;
use crate::store::tables::{FileId, Origin};

#[derive(Default)]
pub struct Investigation {
    pub merger: Merger,
    /// As of the last call to [`Self::analyse`].
    pub analysis: Analysis,
    /// Files before this one have been analysed.
    analysed_files: FileId,
}

impl Investigation {
    /// Reads a file on this thread. With `keep_text`, its raw lines can be had later without the file.
    pub fn read<F: Read + Seek>(&mut self, path: &str, input: Input<F>, keep_text: bool) {
        let origin = self.next_origin(path);
        unpack(path, input, &mut StoreSink { merger: &mut self.merger, origin, keep_text, file: 0, blocks: 0 });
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

    /// Takes a file that the user gave, with all that was in it, out of the analysis. Returns whether any cluster is left.
    pub fn remove(&mut self, origin: Origin, today: Micros) -> bool {
        self.merger.store.withdraw(|_, file| file.origin == origin);
        self.analyse_again(today);
        !self.analysis.clusters.is_empty()
    }

    fn analyse_again(&mut self, today: Micros) {
        // The old result goes first, so that the new one can reuse its memory.
        self.analysis = Analysis::default();
        self.analysis = Analysis::of(&mut self.merger.store, today);
    }

    /// Fails, with a message for the user, if the files read since the last call hold no etcd record.
    /// Earlier results then stand as they were.
    pub fn analyse(&mut self, today: Micros) -> Result<(), String> {
        let first = std::mem::replace(&mut self.analysed_files, self.merger.store.files.len());
        if self.merger.store.has_records_since(first) {
            let had_none = self.analysis.clusters.is_empty();
            self.merger.store.withdraw(|id, _| had_none && id < first);
            self.merger.store.withdraw_superseded();
            self.analyse_again(today);
            return Ok(());
        }
        let message = caveats::no_records(&self.merger.store.files[first..]);
        self.merger.store.withdraw(|id, _| id >= first && !self.analysis.clusters.is_empty());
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
