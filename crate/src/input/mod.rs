//! Unpacks and decodes a dropped file into blocks of UTF-8 text. Knows nothing of logs.
//!
//! Blocks are cut at any byte: `ingest` joins the lines that cross a cut.

pub mod budget;
pub mod sink;
pub mod sniff;
pub mod unpack;

pub mod xz;
pub mod zip_salvage;
pub mod zip_trouble;
pub mod zstd;
