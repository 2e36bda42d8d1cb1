//! The programs that depend on etcd, and what they suffer when it stalls.

pub mod leases;
pub mod mishap;
