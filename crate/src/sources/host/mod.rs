//! What etcd runs on: the kernel, the kubelet, and the pods and events that Kubernetes keeps.

pub mod host_event;
pub mod kernel;
pub mod kubelet;
pub mod objects;
