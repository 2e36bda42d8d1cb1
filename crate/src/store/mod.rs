//! Everything that was read, as tables of rows. Keeps places, not text. Never knows how they were read.

mod columns;
pub mod packed;
pub mod packing;
pub mod paged;
pub mod rows;
pub mod strings;
pub mod tables;
pub mod text;
pub mod withdrawal;
