//! Requests that only waited. The steps hardly tell disk, CPU and network apart; their timing does.
//!
//! A process that waits for a disk keeps accepting requests and releases them together. A stopped process accepts
//! none. A slow link delays each request separately, and never delays work within one member.

use crate::analysis::cause::{Basis, Cause, Diagnosis, Party};
use crate::analysis::signals::{Episode, Signals};
use crate::base::units::share;
use crate::sources::etcd::step::Phase;
use crate::store::tables::Store;

/// With fewer overlapping requests than this, shares of them mean nothing.
const MEASURABLE: u32 = 6;
/// With this many they are steady enough to exclude another cause.
const AMPLE: u32 = 20;
/// Requests also arrive in bunches by themselves, so it takes several such stalls to suggest a stopped process.
const REPEATED_STALLS: u32 = 3;
/// In recordings, over half of the overlapping requests start in mid-stall if the disk or the network is slow.
const RUNNING_SHARE: f64 = 0.5;
/// Between these two shares it may be either: requests can span several stops of a starved process.
const STOPPED_SHARE: f64 = 0.25;
/// In recordings, 0.8 or more end together if the disk is slow, and 0.6 or less if the network is.
const RELEASED_SHARE: f64 = 0.72;
const CLEAR_MARGIN: f64 = 0.1;
/// A starved process is caught waiting for a lock now and then. A slow commit catches this share of requests.
const BACKEND_SHARE: f64 = 0.3;
/// One request can lose time to a page fault or a collection. Several show a process that was often stopped.
const PAUSED_REQUESTS: u32 = 2;
const PAUSED_SHARE: f64 = 0.02;

/// What the timing of a member's overlapping requests looks like.
#[derive(Clone, Copy, PartialEq)]
enum Timing {
    /// They arrive throughout a stall and end together.
    Blocked,
    /// They arrive throughout and end one by one.
    Delayed,
    /// They arrive only as others begin or end.
    Stopped,
    Unclear,
}

/// The timing, and whether it is beyond doubt.
fn timing(signals: &Signals) -> (Timing, bool) {
    let (running, released, is_ample) =
        (signals.mid_stall_share(), signals.shared_end_share(), signals.overlapping >= AMPLE);
    if signals.overlapping < MEASURABLE {
        (Timing::Unclear, false)
    } else if running <= STOPPED_SHARE && signals.crowded_stalls >= REPEATED_STALLS {
        (Timing::Stopped, is_ample && signals.crowded_stalls >= 2 * REPEATED_STALLS)
    } else if running <= STOPPED_SHARE + CLEAR_MARGIN {
        (Timing::Unclear, false)
    } else if released >= RELEASED_SHARE {
        (Timing::Blocked, is_ample && running >= RUNNING_SHARE && released >= RELEASED_SHARE + CLEAR_MARGIN)
    } else {
        (Timing::Delayed, is_ample && running >= RUNNING_SHARE && released <= RELEASED_SHARE - CLEAR_MARGIN)
    }
}

fn blame(signals: &Signals) -> Option<Party> {
    Some(Party::Member(signals.member))
}

/// Time was lost where there is nothing to wait for.
pub fn paused_steps(_: &Store, episode: &Episode) -> Option<Diagnosis> {
    let suspect = episode.most(|signals| signals.in_phase(Phase::Paused))?;
    let paused = suspect.in_phase(Phase::Paused);
    let is_common =
        share(paused, suspect.requests) >= PAUSED_SHARE && (paused >= PAUSED_REQUESTS || suspect.timed < MEASURABLE);
    is_common.then(|| {
        Diagnosis::weighed(Cause::Cpu, Basis::PausedSteps, blame(suspect), Cause::Disk, paused >= 2 * PAUSED_REQUESTS)
    })
}

/// Disk or CPU, for a member that is known to have been slow by itself. The disk is by far the more common.
fn disk_or_cpu(suspect: &Signals, otherwise: Basis) -> Diagnosis {
    let waits_for_commits = share(suspect.in_phase(Phase::Backend), suspect.requests) >= BACKEND_SHARE;
    match timing(suspect) {
        (Timing::Blocked, is_clear) => {
            Diagnosis::weighed(Cause::Disk, Basis::DiskTiming, blame(suspect), Cause::Cpu, is_clear)
        }
        _ if waits_for_commits => Diagnosis::possible(Cause::Disk, Basis::BackendWaits, blame(suspect), Cause::Cpu),
        (Timing::Stopped, is_clear) => {
            Diagnosis::weighed(Cause::Cpu, Basis::PauseTiming, blame(suspect), Cause::Disk, is_clear)
        }
        (Timing::Delayed, _) => Diagnosis::possible(Cause::Cpu, Basis::PauseTiming, blame(suspect), Cause::Disk),
        (Timing::Unclear, _) => Diagnosis::possible(Cause::Disk, otherwise, blame(suspect), Cause::Cpu),
    }
}

/// The gap is measured before sending, so the leader itself was slow. Its words "likely from slow disk" are fixed text.
pub fn late_heartbeats(_: &Store, episode: &Episode) -> Option<Diagnosis> {
    let leader = episode.most(|signals| signals.late_heartbeats)?;
    let followers = episode.members.iter().filter(|signals| signals.member != leader.member);
    let busiest_follower = followers.map(|signals| signals.timed).max().unwrap_or(0);
    // A stopped leader starts its clock on a request only when it runs again, so it logs fewer than those it holds up.
    let misses_its_own_stalls = busiest_follower >= 2 * MEASURABLE && leader.timed * 2 < busiest_follower;
    Some(if misses_its_own_stalls && timing(leader).0 != Timing::Blocked {
        Diagnosis::weighed(Cause::Cpu, Basis::PauseTiming, blame(leader), Cause::Disk, busiest_follower >= AMPLE)
    } else {
        disk_or_cpu(leader, Basis::LateHeartbeats)
    })
}

/// Small requests waited for a lock that a backend commit holds through two syncs. The network plays no part in that.
pub fn backend_waits(_: &Store, episode: &Episode) -> Option<Diagnosis> {
    Some(disk_or_cpu(episode.most(|signals| signals.in_phase(Phase::Backend))?, Basis::BackendWaits))
}

/// Nothing but waits for raft, or requests with no steps at all.
pub fn raft_waits(_: &Store, episode: &Episode) -> Option<Diagnosis> {
    let cluster = episode.cluster;
    let busiest = episode.most(|signals| signals.requests)?;
    if cluster.is_single_member() {
        return Some(disk_or_cpu(busiest, Basis::LoneRaftWaits));
    }
    // A slow follower suffers alone, and a slow leader slows everyone.
    let is_widespread = episode.members.iter().filter(|signals| signals.requests * 5 > busiest.requests).count() > 1;
    let leader = cluster.leader_at(episode.span.start);
    let culprit = if is_widespread {
        leader
    } else {
        blame(busiest).filter(|_| cluster.members.len() > 1 || leader == blame(busiest))
    };
    let at_fault = culprit.and_then(Party::index).and_then(|index| episode.of_member(index));
    let suspect = at_fault.filter(|signals| signals.overlapping >= MEASURABLE).unwrap_or(busiest);
    let (timing, is_clear) = timing(suspect);
    let is_clear = is_clear && cluster.missing_logs() == 0 && culprit.is_some();
    // Had the leader's disk or CPU held everyone up, it would have sent its heartbeats late.
    let leader_kept_time = is_widespread && at_fault.is_some();
    let network = |is_clear| Diagnosis::weighed(Cause::Network, Basis::DelayTiming, culprit, Cause::Disk, is_clear);
    match timing {
        Timing::Delayed => Some(network(is_clear)),
        Timing::Blocked if leader_kept_time => Some(network(false)),
        Timing::Blocked => Some(Diagnosis::weighed(Cause::Disk, Basis::DiskTiming, culprit, Cause::Network, is_clear)),
        Timing::Stopped => Some(Diagnosis::weighed(Cause::Cpu, Basis::PauseTiming, culprit, Cause::Disk, is_clear)),
        // Too few to measure, but it took no request during any of its stalls.
        Timing::Unclear if culprit.is_some() && suspect.mid_stall_starts == 0 && suspect.crowded_stalls > 1 => {
            Some(Diagnosis::possible(Cause::Cpu, Basis::PauseTiming, culprit, Cause::Disk))
        }
        Timing::Unclear => None,
    }
}
