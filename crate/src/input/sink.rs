//! Where unpacked text goes.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// Large enough to hide the cost of a message between workers, small enough to inflate again for one raw line.
pub const BLOCK_BYTES: usize = 1 << 20;

/// How the reading of a file ended.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(tag = "is", content = "reason", rename_all = "lowercase")]
pub enum Ending {
    /// It was read to its end.
    #[default]
    Whole,
    /// It holds no text, so nothing was lost.
    Skipped(String),
    /// Some or all of it could not be read.
    Partial(String),
}

/// Receives the files that [`unpack`] finds, one after another.
pub trait Sink {
    /// A file or an archive's entry begins.
    fn begin(&mut self, path: &str);
    /// The next part of its text.
    fn block(&mut self, text: &[u8]);
    /// The same for a part of [`BLOCK_BYTES`]. The sink may keep it, and leave another buffer of that length in its place.
    fn full_block(&mut self, text: &mut Vec<u8>) {
        self.block(text);
    }
    /// It has no more text.
    fn end(&mut self, ending: Ending);
    /// Whether further input would be thrown away.
    fn is_full(&self) -> bool {
        false
    }
}
