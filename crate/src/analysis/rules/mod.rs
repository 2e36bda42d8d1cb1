//! Names the cause of an episode. `docs/diagnosis.md` explains each rule.
//!
//! Rules are tried in order: what the log states, then requests that did real work, then waits.

mod load;
mod maintenance;
mod peers;
mod waits;

use super::cause::{Basis, Cause, Diagnosis, Party};
use super::signals::Episode;
use crate::store::tables::Store;

pub use load::{flood_window, revision_rate};
pub use maintenance::{covering_compaction, covering_snapshot};

type Rule = fn(&Store, &Episode) -> Option<Diagnosis>;

const RULES: [Rule; 13] = [
    slow_sync,
    peers::silent_member,
    peers::isolated_member,
    load::write_flood,
    maintenance::snapshot,
    maintenance::compaction,
    waits::paused_steps,
    waits::late_heartbeats,
    peers::unreachable_peer,
    peers::unexplained_election,
    waits::backend_waits,
    waits::raft_waits,
    peers::congestion,
];

pub fn diagnose(store: &Store, episode: &Episode) -> Diagnosis {
    RULES.iter().find_map(|rule| rule(store, episode)).unwrap_or(Diagnosis::unknown(Basis::TooLittle))
}

/// etcd timed one WAL sync at over a second.
fn slow_sync(_: &Store, episode: &Episode) -> Option<Diagnosis> {
    let slowest = episode.most(|signals| signals.slow_syncs)?;
    Some(Diagnosis::certain(Cause::Disk, Basis::SlowSync, Some(Party::Member(slowest.member))))
}
