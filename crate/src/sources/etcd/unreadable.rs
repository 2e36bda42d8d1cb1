//! Why a message of etcd's gave no row.

/// A message that etcd's own name identifies, but whose values are missing or malformed.
#[derive(Debug, PartialEq)]
pub enum Unreadable {
    Damaged,
    NestedTooDeeply,
}
