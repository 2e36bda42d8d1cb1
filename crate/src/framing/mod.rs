//! Finds the record in a line, whatever a collector put around it, and says whose it is. Never knows its meaning.

pub mod collectors;
pub mod docker;
pub mod document;
pub mod find;
pub mod find_in_json;
pub mod group;
pub mod known_prefixes;
pub mod label;
pub mod prefix;
pub mod reshape;
pub mod table;
pub mod wrapped;
pub mod wrapper;
pub mod yaml;
