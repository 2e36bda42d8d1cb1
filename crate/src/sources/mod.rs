//! One folder for each program whose output is read: from its entries to typed values. Never knows the framing.

pub mod etcd;
