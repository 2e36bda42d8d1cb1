//! The investigation, and the questions that the page and the command ask of it. Never knows JavaScript.

pub mod changes;
pub mod explorer;
pub mod investigation;
pub mod no_records;
