//! One file for each view of the page. Never knows the DOM, or the reports.

pub mod block;
pub mod cluster;
pub mod compare;
pub mod details;
pub mod disk_writes;
pub mod histogram;
pub mod hover;
pub mod incidents;
pub mod lanes;
pub mod log;
pub mod overview;
pub mod plotting;
pub mod question;
pub mod raw_lines;
pub mod resources;
pub mod settings;
pub mod sources;
pub mod time_spent;
pub mod timed_events;
pub mod timeline;
