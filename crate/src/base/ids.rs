//! Ids.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The id of a member or of a cluster.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct EtcdId(pub u64);

impl EtcdId {
    /// Zero is raft's "nobody".
    pub fn parse(hex: &str) -> Option<Self> {
        u64::from_str_radix(hex, 16).ok().filter(|&id| id != 0).map(Self)
    }
}

impl fmt::Display for EtcdId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:x}", self.0)
    }
}
