//! Finds the record in a line, whatever a collector put around it, and says whose it is. Never knows its meaning.

pub mod find;
pub mod group;
pub mod label;
pub mod prefix;
pub mod wrapper;
