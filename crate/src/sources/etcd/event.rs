//! What etcd reports besides the timing of requests, whichever release or encoding reported it.

use serde::{Deserialize, Serialize};

use super::call::Outcome;
use crate::base::ids::EtcdId;
use crate::base::time::Duration;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Event {
    /// Counted, but it says nothing about the cause of latency.
    Noted,
    SlowSync {
        took: Duration,
    },
    /// The time between two heartbeats for one peer.
    LateHeartbeat {
        gap: Duration,
    },
    /// Reads were stuck, or raft itself was. The line names a timeout, which is no measure of how long.
    RaftBlocked,
    RequestFailed(Outcome),
    WalSegment,
    CompactionStarted {
        revision: u64,
    },
    CompactionFinished {
        took: Duration,
        size: Option<DatabaseSize>,
    },
    DefragStarted,
    DefragFinished {
        took: Option<Duration>,
        size: Option<DatabaseSize>,
    },
    SnapshotStarted(SnapshotJob),
    SnapshotFinished(SnapshotJob),
    Peer {
        peer: EtcdId,
        state: PeerState,
    },
    ClockDrift {
        peer: EtcdId,
        drift: Duration,
    },
    /// The local member stopped hearing from a leader and asks for votes.
    Campaign,
    BecameLeader {
        term: u64,
    },
    LeaderKnown {
        leader: EtcdId,
        term: u64,
        replaces: Option<EtcdId>,
    },
    LeaderLost {
        leader: EtcdId,
    },
    /// A reply carried news of a later term. 3.1 then names its sender as leader, rightly or not.
    LaterTermInReply {
        from: EtcdId,
        term: u64,
    },
    QuorumLost,
    /// A peer campaigned while the local member still heard the leader.
    VoteIgnored {
        from: EtcdId,
    },
    LeadershipTransfer,
    Voters(Box<[EtcdId]>),
    Membership {
        member: EtcdId,
        is_added: bool,
    },
    Alarm {
        kind: Alarm,
        is_raised: bool,
    },
    HealthCheckFailed,
    Settings(Box<[(String, String)]>),
    /// A new process, with the settings that the same record gives.
    Started(Box<[(String, String)]>),
    /// It joined a new cluster, with an empty data directory.
    Founded,
    Ready,
    Stopping,
    Crashed,
}

impl Event {
    /// The duration that its line reports, if it reports one.
    pub fn duration(&self) -> Option<Duration> {
        match *self {
            Self::SlowSync { took } | Self::CompactionFinished { took, .. } => Some(took),
            Self::LateHeartbeat { gap } => Some(gap),
            Self::DefragFinished { took, .. } => took,
            Self::ClockDrift { drift, .. } => Some(drift),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct DatabaseSize {
    pub bytes: u64,
    pub bytes_in_use: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum SnapshotJob {
    SendToPeer,
    Receive,
    Apply,
    Backup,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum PeerState {
    Active,
    /// Its host closed or refused the connection, so the network works and the process is gone.
    Gone,
    /// No answer: a dead host, a frozen process or a broken link.
    Silent,
    /// Messages for a connected peer are queueing up.
    Congested,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Alarm {
    NoSpace,
    Corrupt,
}
