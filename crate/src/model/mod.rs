//! Who and when: clusters, members, coverage, membership, leadership, requests, stalls and jobs. Never knows causes.

pub mod build;
pub mod cluster;
pub mod cluster_names;
pub mod coverage;
pub mod duplicates;
pub mod effort;
pub mod foundings;
pub mod identity;
pub mod jobs;
pub mod join;
pub mod join_rounds;
pub mod leadership;
pub mod member;
pub mod member_log;
pub mod membership;
pub mod naming;
pub mod outages;
pub mod places;
pub mod request;
pub mod requests;
pub mod runs;
pub mod stalls;
pub mod stretches;
pub mod subjects;
pub mod tally;
