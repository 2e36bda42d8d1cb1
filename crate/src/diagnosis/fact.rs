//! What can be observed about a pattern. A fact holds every figure that its sentence needs.
//!
//! The facts of one family are correlated, so a family is one witness: only its strongest fact counts each way.

use super::chance::Odds;
use crate::base::ids::{MemberId, Party, RecordId};
use crate::base::time::Duration;
use crate::base::units::share;
use crate::model::outages::Departure;
use crate::sources::etcd::call::Verb;
use crate::sources::etcd::event::{Alarm, SnapshotJob};

/// Something that was observed, and the record that shows it.
#[derive(Clone)]
pub struct Fact {
    /// What was observed.
    pub observation: Observation,
    /// A fact about many records, or about their absence, cites one of them.
    pub record: RecordId,
}

/// The families of facts.
#[derive(Clone)]
pub enum Observation {
    /// What a line says outright.
    Stated(Stated),
    /// The loop that syncs the WAL and sends heartbeats.
    RaftLoop(RaftLoop),
    /// Members that could not hear each other.
    Peers(Peers),
    /// What large requests did.
    Work(Work),
    /// How much was written.
    Rate(Rate),
    /// Background work at the time.
    Maintenance(Maintenance),
    /// Time that requests lost inside one member.
    Inside(Inside),
    /// When requests began.
    Arrivals(Arrivals),
    /// When requests ended.
    Release(Released),
    /// Which members suffered.
    Reach(Reach),
    /// Waits that any cause would give.
    Waiting(Waiting),
}

/// How often something took long, and its longest.
#[derive(Clone, Copy)]
pub struct Occurrences {
    /// The member that logged them.
    pub member: MemberId,
    /// How many.
    pub count: u32,
    /// The longest.
    pub longest: Duration,
}

/// Some requests on one member that lost time in the same way.
#[derive(Clone)]
pub struct Waiters {
    /// They, with the most that one of them lost.
    pub lost: Occurrences,
    /// All of that member's slow requests in the pattern.
    pub among: u32,
    /// The one that lost most.
    pub example: RequestSketch,
}

/// Enough of a request to name it.
#[derive(Clone)]
pub struct RequestSketch {
    /// What it did.
    pub verb: Verb,
    /// Empty if its key was not logged.
    pub resource: String,
}

/// Large requests for one resource.
#[derive(Clone)]
pub struct Heavy {
    /// The member that served most of them, if one did.
    pub member: Option<MemberId>,
    /// How many.
    pub count: u32,
    /// What they moved in all.
    pub bytes: u64,
    /// The largest.
    pub example: RequestSketch,
    /// Its size.
    pub example_bytes: u32,
    /// The keys that it returned or deleted.
    pub example_keys: u32,
    /// Its duration.
    pub example_took: Duration,
    /// Their addresses, the heaviest first.
    pub clients: Vec<String>,
    /// Large requests for other resources.
    pub others: u32,
}

/// What a line says outright.
#[derive(Clone)]
pub enum Stated {
    /// An alarm was raised, or requests were refused for one.
    Alarm { member: MemberId, kind: Alarm },
    /// The prober found a clock ahead of a peer's.
    Drift { member: MemberId, odd_one: Option<Party>, drift: Duration, rounds: u32 },
    /// A member was not running.
    Outage { party: Party, departure: Departure, length: Duration, is_witnessed: bool },
    /// A member defragmented.
    Defrag { member: MemberId, took: Duration },
}

/// The loop that syncs the WAL and sends heartbeats.
#[derive(Clone)]
pub enum RaftLoop {
    /// etcd timed syncs at over a second.
    SlowSyncs { syncs: Occurrences, share_of_stalls: f64 },
    /// The leader sent its heartbeats late.
    LateHeartbeats(Occurrences),
    /// The leader kept time through stalls that would have made it late, had they been its own.
    HeartbeatsOnTime { leader: MemberId, stalls: u32 },
}

/// What a member's own log shows of a time in which its peers could not reach it.
#[derive(Clone, Copy, PartialEq)]
pub enum OwnLog {
    /// It was not given, or ends before.
    Missing,
    /// It wrote nothing.
    Silent,
    /// It went on writing.
    Running,
    /// It went on, and lost its peers too.
    LostThemToo,
}

/// Members that could not hear each other.
#[derive(Clone)]
pub enum Peers {
    /// The leader was voted out, and wrote nothing meanwhile.
    SilentLeader { leader: MemberId, silent_for: Duration, is_conclusive: bool },
    /// A member campaigned again and again, and no quorum answered.
    FutileCampaigns { member: MemberId, cut_off: Option<Party>, campaigns: u32, others_ran: bool },
    /// A member lost its connection to a peer.
    Unreachable { witness: MemberId, peer: Party, length: Duration, own_log: OwnLog },
    /// Messages for a connected peer were dropped.
    Congestion { witness: MemberId, peer: Party, reports: u32 },
}

/// What large requests did.
#[derive(Clone)]
pub enum Work {
    /// Reads spent most of their time on their own data.
    ExpensiveReads { reads: Heavy, is_traced: bool, page_size: Option<u32> },
    /// Deletes of many keys did.
    MassDeletes(Heavy),
    /// Many of the slow requests wrote large values.
    LargeWrites(Heavy),
    /// No traced read did much work.
    NoExpensiveRead,
    /// No write whose size was logged was large.
    NoLargeWrite,
}

/// How much was written.
#[derive(Clone)]
pub enum Rate {
    /// WAL segments filled up quickly.
    WalSegments { member: MemberId, segments: u32, within: Duration },
    /// The revision rose far faster than usual.
    Surge { per_second: f64, usual: f64 },
    /// Writes were refused because apply was too far behind.
    Refusals { count: u32 },
    /// Stall after stall began with a burst of writes.
    Bursts { stalls: u32, writes: u32 },
}

/// Why stalls within compactions may be more than coincidence.
#[derive(Clone, Copy, PartialEq)]
pub enum Link {
    /// Several members waited for their own backend at once, and all compact at the same revision.
    Everywhere,
    /// They fall within compactions again and again, far more often than chance.
    Recurring,
    /// Most trouble in the log fell within one or two.
    MostOfTheTrouble,
    /// There is no such reason.
    Coincidence,
}

/// Background work at the time.
#[derive(Clone)]
pub enum Maintenance {
    /// The stalls lay within compactions.
    Compaction { longest: Duration, inside: u32, of_all: u32, share_of_time: f64, link: Link },
    /// The stalls lay within a snapshot's job.
    Snapshot { member: MemberId, job: SnapshotJob, took: Duration },
    /// No defragmentation ran, in logs that would have shown one.
    NoDefrag,
}

/// Time that requests lost inside one member.
#[derive(Clone)]
pub enum Inside {
    /// Small requests waited for the lock that a backend commit holds.
    LockWaits(Waiters),
    /// Requests lost time where there is nothing to wait for.
    Pauses(Waiters),
    /// Requests lost time fetching a few values from the mapped file.
    PageReads(Waiters),
}

/// When requests began.
#[derive(Clone)]
pub enum Arrivals {
    /// They began one by one in the middle of stalls.
    Free { member: MemberId, starts: u32, odds: Odds },
    /// They began in bunches.
    Bunched { member: MemberId, bunches: u32, free_starts: u32, odds: Odds },
    /// The leader logged far fewer slow requests than those that it held up.
    MissedByLeader { leader: MemberId, own: u32, on_follower: u32 },
}

/// When requests ended.
#[derive(Clone)]
pub enum Released {
    /// Far more ended together than began together.
    Together { ends: Endings, odds: Odds },
    /// Hardly more did.
    Apart { ends: Endings, odds: Odds },
}

/// Of some overlapping requests, how many began and ended close to another.
#[derive(Clone, Copy)]
pub struct Endings {
    /// All of them.
    pub requests: u32,
    /// Those that began close to another.
    pub close_starts: u32,
    /// Those that ended close to another.
    pub close_ends: u32,
}

/// Which members suffered.
#[derive(Clone)]
pub enum Reach {
    /// The cluster has one member.
    SingleMember(MemberId),
    /// The log mentions no peer, and does not say whether there is one.
    NoPeerSeen,
    /// One member suffered, while the others' logs cover the time and show little or nothing.
    Confined { member: MemberId, requests: u32, on_others: u32 },
    /// One member suffered, and the others' logs are here but do not cover the time.
    Unwitnessed { member: MemberId, requests: u32 },
    /// Several suffered alike.
    Widespread { members: u32, leader: Option<Party> },
}

/// Waits that any cause would give.
#[derive(Clone)]
pub enum Waiting {
    /// Requests waited for raft.
    ForRaft(Waiters),
    /// Requests were slow, and left no steps.
    Unplaced(Waiters),
    /// Lines say that reads, writes or health checks were stuck.
    Complaints(Occurrences),
    /// A member lost its leader.
    Election { member: MemberId, leaderless: Duration, deposed: Option<Party> },
}

impl Observation {
    /// The member that it points to, which need not be the one that suffered.
    pub fn subject(&self) -> Option<Party> {
        let member = match self {
            Self::Stated(Stated::Drift { odd_one: party, .. })
            | Self::Peers(Peers::FutileCampaigns { cut_off: party, .. })
            | Self::Reach(Reach::Widespread { leader: party, .. })
            | Self::Waiting(Waiting::Election { deposed: party, .. }) => return *party,
            Self::Stated(Stated::Outage { party, .. })
            | Self::Peers(Peers::Unreachable { peer: party, .. } | Peers::Congestion { peer: party, .. }) => {
                return Some(*party);
            }
            Self::Work(Work::ExpensiveReads { reads, .. }) => reads.member?,
            Self::RaftLoop(RaftLoop::SlowSyncs { syncs: lines, .. } | RaftLoop::LateHeartbeats(lines)) => lines.member,
            Self::Inside(Inside::LockWaits(it) | Inside::Pauses(it) | Inside::PageReads(it)) => it.lost.member,
            Self::Stated(Stated::Defrag { member, .. })
            | Self::Peers(Peers::SilentLeader { leader: member, .. })
            | Self::Maintenance(Maintenance::Snapshot { member, .. })
            | Self::Arrivals(Arrivals::MissedByLeader { leader: member, .. })
            | Self::Reach(
                Reach::SingleMember(member) | Reach::Confined { member, .. } | Reach::Unwitnessed { member, .. },
            ) => *member,
            _ => return None,
        };
        Some(Party::Member(member))
    }

    /// Whether it holds by itself. Any other fact comes from comparing stalls, and another member's log would add to those.
    pub fn stands_alone(&self) -> bool {
        matches!(self, Self::Stated(_) | Self::Work(Work::ExpensiveReads { .. } | Work::MassDeletes(_)))
    }

    /// Whether it was seen where the fault lies, and not in a member that may only have waited.
    pub fn is_first_hand(&self) -> bool {
        match self {
            Self::RaftLoop(RaftLoop::HeartbeatsOnTime { .. }) => false,
            Self::Stated(_)
            | Self::RaftLoop(_)
            | Self::Peers(_)
            | Self::Work(_)
            | Self::Rate(_)
            | Self::Maintenance(_)
            | Self::Inside(_) => true,
            Self::Arrivals(_) | Self::Release(_) | Self::Reach(_) | Self::Waiting(_) => false,
        }
    }

    /// The fact that this record shows.
    pub fn shown_by(self, record: RecordId) -> Fact {
        Fact { observation: self, record }
    }
}

impl Waiters {
    /// Their share of the member's slow requests.
    pub fn share(&self) -> f64 {
        share(self.lost.count, self.among)
    }
}
