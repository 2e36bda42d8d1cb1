//! What etcd's messages mean. Never knows how a record was framed or where it is kept.

pub mod call;
pub mod catalogue;
pub mod event;
pub mod keys;
pub mod latency;
pub mod layout;
pub mod ownership;
mod pattern;
pub mod public_types;
pub mod request_text;
pub mod settings;
pub mod step;
pub mod timing;
mod urls;

use std::fmt;

use serde::{Deserialize, Serialize};

/// The id of a member or of a cluster.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Id(pub u64);

impl Id {
    /// Zero is raft's "nobody".
    pub fn parse(hex: &str) -> Option<Self> {
        u64::from_str_radix(hex, 16).ok().filter(|&id| id != 0).map(Self)
    }
}

impl fmt::Display for Id {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:x}", self.0)
    }
}

/// A message that etcd's own name identifies, but whose values are missing or malformed.
#[derive(Debug, PartialEq)]
pub enum Unreadable {
    Damaged,
    NestedTooDeeply,
}
