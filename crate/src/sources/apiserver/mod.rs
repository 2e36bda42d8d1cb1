//! The Kubernetes API server: its traces, its complaints and its audit log.

pub mod audit;
pub mod request;
pub mod server_log;
pub mod trace;
