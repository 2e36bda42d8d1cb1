//! Observers turn a pattern into facts. None of them names a cause.

pub mod clients;
pub mod histograms;
pub mod host;
pub mod load;
pub mod maintenance;
pub mod overlap;
pub mod peers;
pub mod reach;
pub mod sighting;
pub mod stated;
pub mod waits;
