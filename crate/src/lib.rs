//! Reads etcd logs and says why etcd was slow. `docs/architecture.md` describes the stages.

#![forbid(unsafe_code)]

pub mod analysis;
pub mod base;
pub mod chart;
pub mod explain;
pub mod framing;
pub mod ingest;
pub mod input;
pub mod query;
pub mod report;
pub mod session;
pub mod sources;
pub mod store;
pub mod syntax;
#[cfg(target_arch = "wasm32")]
mod web;
