//! From a block of text to a batch, in any worker, and from batches to the store.
//!
//! Invariant: the rows do not depend on where blocks were cut, nor on the order in which batches arrive.

pub mod batch;
#[cfg(not(target_arch = "wasm32"))]
pub mod feed;
pub mod merge;
pub mod parse;
pub mod parsed;
pub mod shortcuts;
pub mod years;
