//! The words of a diagnosis.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::base::ids::EtcdId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    Disk,
    Cpu,
    Network,
    ExpensiveRead,
    WriteLoad,
    Defrag,
    Compaction,
    Snapshot,
    MemberDown,
    Quota,
    Corruption,
    ClockDrift,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Confidence {
    Possible,
    /// The evidence excludes the alternatives.
    Likely,
    /// The log states it.
    Certain,
}

impl Confidence {
    pub fn name(self) -> &'static str {
        ["possible", "likely", "certain"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    #[default]
    None,
    Mild,
    Serious,
    Critical,
}

impl Severity {
    pub fn name(self) -> &'static str {
        ["none", "mild", "serious", "critical"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Party {
    /// An index in the cluster's members.
    Member(u16),
    /// A member whose log was not given.
    Peer(EtcdId),
}

impl Party {
    pub fn member(index: usize) -> Self {
        Self::Member(index as u16)
    }

    pub fn index(self) -> Option<usize> {
        if let Self::Member(index) = self { Some(index.into()) } else { None }
    }
}

/// The observation on which a diagnosis rests. Each has its own explanation for the user.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Basis {
    SlowSync,
    /// Stalls that let new requests in and release them together.
    DiskTiming,
    BackendWaits,
    /// A single member waited for raft, where only its WAL can be slow.
    LoneRaftWaits,
    LateHeartbeats,
    PausedSteps,
    PauseTiming,
    SilentMember,
    DelayTiming,
    Isolation,
    Congestion,
    Unreachable,
    LargeReads,
    LargeWrites,
    WriteRate,
    Defragmentation,
    DuringCompaction,
    DuringSnapshot,
    PlannedStop,
    Crash,
    SuddenRestart,
    ConnectionsClosed,
    Alarm,
    Drift,
    UnexplainedElection,
    TooLittle,
}

#[derive(Clone, Copy, Debug)]
pub struct Diagnosis {
    pub cause: Cause,
    pub confidence: Confidence,
    pub basis: Basis,
    /// The member at fault, which need not be one that suffered.
    pub culprit: Option<Party>,
    /// The cause that the log cannot tell from this one.
    pub alternative: Option<Cause>,
}

impl Diagnosis {
    pub fn certain(cause: Cause, basis: Basis, culprit: Option<Party>) -> Self {
        Self { cause, confidence: Confidence::Certain, basis, culprit, alternative: None }
    }

    /// Likely if the alternative is excluded, else possible.
    pub fn weighed(cause: Cause, basis: Basis, culprit: Option<Party>, alternative: Cause, is_excluded: bool) -> Self {
        let confidence = if is_excluded { Confidence::Likely } else { Confidence::Possible };
        Self { cause, confidence, basis, culprit, alternative: (!is_excluded).then_some(alternative) }
    }

    pub fn possible(cause: Cause, basis: Basis, culprit: Option<Party>, alternative: Cause) -> Self {
        Self::weighed(cause, basis, culprit, alternative, false)
    }

    pub fn unknown(basis: Basis) -> Self {
        Self { cause: Cause::Unknown, confidence: Confidence::Possible, basis, culprit: None, alternative: None }
    }
}
