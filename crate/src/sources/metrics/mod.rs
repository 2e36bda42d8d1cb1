//! Measurements of etcd and its disk: `/metrics`, `etcdctl endpoint status` and fio.

pub mod exposition;
pub mod fio;
pub mod sample;
pub mod status;
