//! One file for each view of the page. Never knows the DOM, or the reports.

pub mod block;
pub mod chronology;
pub mod cluster;
pub mod compare;
pub mod details;
pub mod findings;
pub mod fleet;
pub mod log;
pub mod overview;
pub mod patterns;
pub mod question;
pub mod raw_lines;
pub mod resources;
pub mod settings;
pub mod sources;
pub mod time_spent;
