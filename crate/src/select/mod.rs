//! Filters, searches, sorts and groups what the model holds. Never knows how it is shown.

pub mod filter;
pub mod fleet;
pub mod groups;
pub mod id_set;
pub mod moments;
pub mod records;
pub mod scope;
pub mod search;
pub mod selection;
pub mod sorting;
pub mod source_rows;
pub mod write_rate;
