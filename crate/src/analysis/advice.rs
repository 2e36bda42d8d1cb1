//! Risks that the log shows even though they have caused no incident.

use std::collections::BTreeSet;

use super::Cluster;
use super::member::Member;
use crate::base::time::{HOUR, Micros};
use crate::base::units::share;
use crate::sources::etcd::event::{DatabaseSize, Event};
use crate::sources::etcd::settings;
use crate::store::rows::RecordId;
use crate::syntax::duration;

/// etcd's own alert fires at 95%, which leaves little time to act.
const NEAR_QUOTA: f64 = 0.8;
/// etcd's alert etcdDatabaseHighFragmentationRatio: under half in use. Less than 100 MiB is not worth a pause.
const FRAGMENTED_BELOW: f64 = 0.5;
const WORTH_RECLAIMING_BYTES: u64 = 100 << 20;
/// Compaction has stopped when this many of its usual intervals, and at least an hour, pass without one.
const MISSED_COMPACTIONS: Micros = 6;
/// etcd.io marks 3.4 and everything before it as no longer supported.
const OLDEST_MAINTAINED: (u64, u64) = (3, 5);

pub enum Advice {
    NearQuota {
        member: usize,
        bytes: u64,
        quota: u64,
        record: RecordId,
    },
    Fragmented {
        member: usize,
        size: DatabaseSize,
        record: RecordId,
    },
    CompactionStopped {
        member: usize,
        last: Micros,
        interval: Micros,
        record: RecordId,
    },
    EvenMembers(usize),
    /// The setting's name.
    Differs(&'static str),
    EndOfLife {
        major: u64,
        minor: u64,
    },
}

impl Member {
    pub fn database_sizes(&self) -> impl DoubleEndedIterator<Item = (Micros, DatabaseSize, RecordId)> {
        self.events.iter().filter_map(|happening| match happening.event {
            Event::CompactionFinished { size, .. } | Event::DefragFinished { size, .. } => {
                Some((happening.time, size?, happening.record))
            }
            _ => None,
        })
    }

    pub fn release(&self) -> Option<(u64, u64)> {
        let mut parts = self.version()?.split('.').map(str::parse);
        Some((parts.next()?.ok()?, parts.next()?.ok()?))
    }
}

pub fn for_cluster(cluster: &Cluster) -> Vec<Advice> {
    let mut advice = Vec::new();
    for (member, log) in cluster.members.iter().enumerate() {
        if let Some((_, size, record)) = log.database_sizes().next_back() {
            if let Some(quota) = log.quota().filter(|&quota| share(size.bytes, quota) >= NEAR_QUOTA) {
                advice.push(Advice::NearQuota { member, bytes: size.bytes, quota, record });
            }
            if share(size.bytes_in_use, size.bytes) < FRAGMENTED_BELOW
                && size.bytes.saturating_sub(size.bytes_in_use) > WORTH_RECLAIMING_BYTES
            {
                advice.push(Advice::Fragmented { member, size, record });
            }
        }
        advice.extend(compaction_stopped(member, log));
    }
    if cluster.knows_its_size && cluster.size().is_multiple_of(2) {
        advice.push(Advice::EvenMembers(cluster.size()));
    }
    for name in [settings::VERSION, settings::HEARTBEAT, settings::ELECTION_TIMEOUT] {
        // capnslog writes `1000ms` where zap writes `1s`.
        let values = cluster.members.iter().filter_map(|member| member.setting(name));
        let distinct: BTreeSet<_> = values.map(|value| duration::parse(value).ok_or(value)).collect();
        advice.extend((distinct.len() > 1).then_some(Advice::Differs(name)));
    }
    let oldest = cluster.members.iter().filter_map(Member::release).min();
    advice.extend(
        oldest.filter(|&release| release < OLDEST_MAINTAINED).map(|(major, minor)| Advice::EndOfLife { major, minor }),
    );
    advice
}

fn compaction_stopped(member: usize, log: &Member) -> Option<Advice> {
    let mut intervals: Vec<Micros> =
        log.compactions.windows(2).map(|pair| pair[1].span.end - pair[0].span.end).collect();
    intervals.sort_unstable();
    let (interval, last) =
        (*intervals.get(intervals.len() / 2).filter(|_| intervals.len() >= 2)?, log.compactions.last()?);
    // Only the latest process counts: one that was down could not compact.
    let running_since = log.starts.last().map_or(last.span.end, |&start| start.max(last.span.end));
    (log.span.end - running_since > (MISSED_COMPACTIONS * interval).max(HOUR)).then_some(Advice::CompactionStopped {
        member,
        last: last.span.end,
        interval,
        record: last.record,
    })
}
