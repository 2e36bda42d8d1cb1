//! Reads etcd logs and says why etcd was slow. `docs/architecture.md` describes the stages.

#![forbid(unsafe_code)]

pub mod analysis;
pub mod chart;
pub mod etcd;
pub mod explain;
pub mod format;
pub mod input;
mod investigation;
pub mod limits;
pub mod query;
pub mod report;
pub mod store;
pub mod time;
mod turns;
pub mod units;
#[cfg(target_arch = "wasm32")]
mod web;

pub use investigation::Investigation;
