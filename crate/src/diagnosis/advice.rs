//! Risks that the log shows even though they have caused no incident.

use std::collections::BTreeSet;

use super::releases::{KnownFault, known_faults};
use crate::base::ids::{MemberId, Party, RecordId};
use crate::base::time::{Duration, HOUR, Instant};
use crate::base::units::share;
use crate::model::cluster::Cluster;
use crate::model::member::Member;
use crate::model::member_log::{LoggedEvent, Release};
use crate::sources::etcd::event::{DatabaseSize, Event};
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
const OLDEST_MAINTAINED: Release = Release(3, 5, 0);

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
    /// Automatic compaction has failed, and none has finished since.
    CompactionFailing {
        /// Whose log shows it.
        member: MemberId,
        /// The last failure.
        record: RecordId,
    },
    /// Four fifths of the file descriptors are used.
    DescriptorsScarce {
        /// Whose they are.
        member: MemberId,
        /// The last warning.
        record: RecordId,
    },
    /// Some member runs a release with a known fault.
    FaultyRelease(Release, KnownFault),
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
            Self::CompactionFailing { .. } => "compaction-failing",
            Self::DescriptorsScarce { .. } => "file-descriptors",
            Self::FaultyRelease(..) => "faulty-release",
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
            | Self::CompactionStopped { record, .. }
            | Self::CompactionFailing { record, .. }
            | Self::DescriptorsScarce { record, .. } => Some(record),
            Self::EvenMembers(_) | Self::Differs { .. } | Self::EndOfLife(_) | Self::FaultyRelease(..) => None,
        }
    }
}

/// All that the logs of one cluster support.
pub fn advise(cluster: &Cluster) -> Vec<Advice> {
    let current =
        || cluster.members.entries().filter(|(id, _)| cluster.membership.removal_of(Party::Member(*id)).is_none());
    let mut advice = Vec::new();
    for (member, it) in current() {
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
        let last = |event: Event| it.log.events.iter().rfind(|logged| logged.event == event);
        let failing = last(Event::AutoCompactionFailed)
            .filter(|failure| it.jobs.compactions.last().is_none_or(|job| job.span.end < failure.time));
        advice.extend(
            failing
                .map(|it| Advice::CompactionFailing { member, record: it.record })
                .or_else(|| compaction_stopped(member, it)),
        );
        advice.extend(last(Event::DescriptorsScarce).map(|it| Advice::DescriptorsScarce { member, record: it.record }));
    }
    if cluster.membership.is_whole && cluster.membership.size().is_multiple_of(2) {
        advice.push(Advice::EvenMembers(cluster.membership.size()));
    }
    for setting in [settings::VERSION, settings::HEARTBEAT, settings::ELECTION_TIMEOUT] {
        let values: Vec<(MemberId, String)> =
            current().filter_map(|(member, it)| Some((member, it.log.setting(setting)?.into()))).collect();
        // capnslog writes `1000ms` where zap writes `1s`.
        let distinct: BTreeSet<_> = values.iter().map(|(_, value)| duration::parse(value).ok_or(value)).collect();
        if distinct.len() > 1 {
            advice.push(Advice::Differs { setting, values });
        }
    }
    let releases: BTreeSet<Release> = current().filter_map(|(_, member)| member.log.release()).collect();
    for &release in &releases {
        let matters = |fault: &KnownFault| may_matter(*fault, cluster);
        advice.extend(known_faults(release).filter(matters).map(|fault| Advice::FaultyRelease(release, fault)));
    }
    let oldest = releases.first().copied();
    advice.extend(oldest.filter(|&release| release < OLDEST_MAINTAINED).map(Advice::EndOfLife));
    advice
}

fn compaction_stopped(id: MemberId, member: &Member) -> Option<Advice> {
    let compactions = &member.jobs.compactions;
    let mut intervals: Vec<Duration> = compactions.windows(2).map(|pair| pair[1].span.end - pair[0].span.end).collect();
    intervals.sort_unstable();
    let (interval, last) = (*intervals.get(intervals.len() / 2).filter(|_| intervals.len() >= 2)?, compactions.last()?);
    // Only the latest process counts: one that was down could not compact.
    let life = member.lives.last()?;
    let last_ready =
        member.log.events.iter().rfind(|it| it.event == Event::Ready).map_or(life.span.start, |it| it.time);
    let running_since = last.span.end.max(life.span.start).max(last_ready);
    let stopped = Advice::CompactionStopped { member: id, last: last.span.end, interval, record: last.record };
    (life.span.end - running_since > (MISSED_COMPACTIONS * interval).max(HOUR)).then_some(stopped)
}

/// A loss of data always matters. A slow release matters only where the logs show what it slows.
fn may_matter(fault: KnownFault, cluster: &Cluster) -> bool {
    let stalls_in_compaction =
        |member: &Member| member.jobs.compactions.iter().any(|job| !member.stalls_in(job.span).is_empty());
    match fault {
        KnownFault::LosesWrites | KnownFault::DefragCrash => true,
        KnownFault::SlowLeaseRenewal => cluster.requests.count() > 0,
        KnownFault::HastyCompaction => cluster.members.iter().any(stalls_in_compaction),
    }
}
