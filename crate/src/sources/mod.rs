//! One folder for each program whose output is read: from its entries to typed values. Never knows the framing.

pub mod apiserver;
pub mod clue;
pub mod controllers;
pub mod etcd;
pub mod host;
pub mod kubernetes_log;
pub mod metrics;
pub mod recognise;
