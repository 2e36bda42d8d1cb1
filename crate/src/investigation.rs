//! All that has been read, and what was made of it. The page and the command each hold one.

use std::io::{Read, Seek};

use crate::analysis::Analysis;
use crate::explain;
use crate::input::{self, Ending, Input, Sink};
use crate::store::{Batch, FileId, Store, batch};
use crate::time::Micros;

#[derive(Default)]
pub struct Investigation {
    pub store: Store,
    /// As of the last call to [`Self::analyse`].
    pub analysis: Analysis,
    /// Files before this one have been analysed.
    analysed_files: FileId,
}

impl Investigation {
    /// Reads a file on this thread. With `keep_text`, its raw lines can be had later without the file.
    pub fn read<F: Read + Seek>(&mut self, path: &str, input: Input<F>, keep_text: bool) {
        input::unpack(path, input, &mut StoreSink { store: &mut self.store, keep_text, file: 0, blocks: 0 });
    }

    /// Fails, with a message for the user, if the files read since the last call hold no etcd record.
    /// Earlier results then stand as they were.
    pub fn analyse(&mut self, today: Micros) -> Result<(), String> {
        let first = std::mem::replace(&mut self.analysed_files, self.store.files.len());
        if self.store.has_records_since(first) {
            self.store.files[..first]
                .iter_mut()
                .for_each(|file| file.is_withdrawn |= self.analysis.clusters.is_empty());
            // The old result goes first, so that the new one can reuse its memory.
            self.analysis = Analysis::default();
            self.analysis = Analysis::of(&mut self.store, today);
            return Ok(());
        }
        let message = explain::caveats::no_records(&self.store.files[first..]);
        self.store.files[first..].iter_mut().for_each(|file| file.is_withdrawn = !self.analysis.clusters.is_empty());
        Err(message)
    }
}

struct StoreSink<'a> {
    store: &'a mut Store,
    keep_text: bool,
    file: FileId,
    blocks: u32,
}

impl Sink for StoreSink<'_> {
    fn begin(&mut self, path: &str) {
        (self.file, self.blocks) = (self.store.open(path), 0);
    }

    fn block(&mut self, text: &[u8]) {
        let kept = if self.keep_text { batch::pack(text) } else { Vec::new() };
        self.store.add(self.file, self.blocks, Batch::parse(text).keeping(kept));
        self.blocks += 1;
    }

    fn end(&mut self, ending: Ending) {
        self.store.close(self.file, ending);
    }

    fn is_full(&self) -> bool {
        self.store.is_full()
    }
}
