//! Risks that the log shows even though they have caused no incident.

use std::collections::BTreeSet;

use crate::base::ids::{MemberId, RecordId};
use crate::base::time::{Duration, HOUR, Instant};
use crate::base::units::share;
use crate::model::cluster::Cluster;
use crate::model::member::Member;
use crate::model::member_log::{LoggedEvent, Release};
use crate::sources::etcd::event::DatabaseSize;
use crate::sources::etcd::settings;
use crate::syntax::duration;

/// etcd's own alert fires at 95%, which leaves little time to act.
const NEAR_QUOTA: f64 = 0.8;
/// etcd's alert etcdDatabaseHighFragmentationRatio: under half in use. Less than 100 MiB is not worth a pause.
const FRAGMENTED_BELOW: f64 = 0.5;
const WORTH_RECLAIMING_BYTES: u64 = 100 << 20;
/// Compaction has stopped when this many of its usual intervals, and at least an hour, pass without one.
const MISSED_COMPACTIONS: i64 = 6;
/// etcd.io marks 3.4 and everything before it as no longer supported.
const OLDEST_MAINTAINED: Release = Release { major: 3, minor: 5 };

/// A risk.
pub enum Advice {
    /// The database is close to its quota.
    NearQuota {
        /// Whose database it is.
        member: MemberId,
        /// Its last logged size.
        bytes: u64,
        /// In bytes.
        quota: u64,
        /// The line that gives the size.
        record: RecordId,
    },
    /// Most of the database's file is free space.
    Fragmented {
        /// Whose database it is.
        member: MemberId,
        /// Its last logged size.
        size: DatabaseSize,
        /// The line that gives the size.
        record: RecordId,
    },
    /// Regular compactions have ceased.
    CompactionStopped {
        /// Whose log shows it.
        member: MemberId,
        /// When the last one ended.
        last: Instant,
        /// The median time between them.
        interval: Duration,
        /// The line of the last one.
        record: RecordId,
    },
    /// The number of voting members is even.
    EvenMembers(usize),
    /// A setting that should be the same on all members is not.
    Differs {
        /// Its name.
        setting: &'static str,
        /// Each member's value.
        values: Vec<(MemberId, String)>,
    },
    /// Some member runs a release that gets no fixes.
    EndOfLife(Release),
}

impl Advice {
    /// Its name in the JSON report.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::NearQuota { .. } => "near-quota",
            Self::Fragmented { .. } => "fragmented",
            Self::CompactionStopped { .. } => "compaction-stopped",
            Self::EvenMembers(_) => "even-members",
            Self::Differs { .. } => "settings-differ",
            Self::EndOfLife(_) => "end-of-life",
        }
    }

    /// The record that shows it, if one does.
    pub fn record(&self) -> Option<RecordId> {
        match *self {
            Self::NearQuota { record, .. }
            | Self::Fragmented { record, .. }
            | Self::CompactionStopped { record, .. } => Some(record),
            Self::EvenMembers(_) | Self::Differs { .. } | Self::EndOfLife(_) => None,
        }
    }
}

/// All that the logs of one cluster support.
pub fn advise(cluster: &Cluster) -> Vec<Advice> {
    let mut advice = Vec::new();
    for (member, it) in cluster.members.entries() {
        if let Some((&LoggedEvent { record, .. }, size)) = it.log.database_sizes().next_back() {
            if let Some(quota) = it.log.quota().filter(|&quota| share(size.bytes, quota) >= NEAR_QUOTA) {
                advice.push(Advice::NearQuota { member, bytes: size.bytes, quota, record });
            }
            if share(size.bytes_in_use, size.bytes) < FRAGMENTED_BELOW
                && size.bytes.saturating_sub(size.bytes_in_use) > WORTH_RECLAIMING_BYTES
            {
                advice.push(Advice::Fragmented { member, size, record });
            }
        }
        advice.extend(compaction_stopped(member, it));
    }
    if cluster.membership.is_whole && cluster.membership.size().is_multiple_of(2) {
        advice.push(Advice::EvenMembers(cluster.membership.size()));
    }
    for setting in [settings::VERSION, settings::HEARTBEAT, settings::ELECTION_TIMEOUT] {
        let values: Vec<(MemberId, String)> = cluster
            .members
            .entries()
            .filter_map(|(member, it)| Some((member, it.log.setting(setting)?.into())))
            .collect();
        // capnslog writes `1000ms` where zap writes `1s`.
        let distinct: BTreeSet<_> = values.iter().map(|(_, value)| duration::parse(value).ok_or(value)).collect();
        if distinct.len() > 1 {
            advice.push(Advice::Differs { setting, values });
        }
    }
    let oldest = cluster.members.iter().filter_map(|member| member.log.release()).min();
    advice.extend(oldest.filter(|&release| release < OLDEST_MAINTAINED).map(Advice::EndOfLife));
    advice
}

fn compaction_stopped(id: MemberId, member: &Member) -> Option<Advice> {
    let compactions = &member.jobs.compactions;
    let mut intervals: Vec<Duration> = compactions.windows(2).map(|pair| pair[1].span.end - pair[0].span.end).collect();
    intervals.sort_unstable();
    let (interval, last) = (*intervals.get(intervals.len() / 2).filter(|_| intervals.len() >= 2)?, compactions.last()?);
    // Only the latest process counts: one that was down could not compact.
    let running_since = member.log.starts.last().map_or(last.span.end, |&start| start.max(last.span.end));
    let stopped = Advice::CompactionStopped { member: id, last: last.span.end, interval, record: last.record };
    (member.span.end - running_since > (MISSED_COMPACTIONS * interval).max(HOUR)).then_some(stopped)
}
