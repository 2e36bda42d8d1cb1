//! Background work that slowed requests. It runs often, so overlapping a stall is not enough.

use crate::analysis::cause::{Basis, Cause, Diagnosis, Party};
use crate::analysis::member::{Job, Member};
use crate::analysis::signals::Episode;
use crate::base::time::{MILLISECOND, Micros, Span};
use crate::base::units::share;
use crate::sources::etcd::event::SnapshotJob;
use crate::sources::etcd::step::Phase;
use crate::store::tables::Store;

/// The request that starts a job is slow before the job is logged, and waiters end just after it.
const EDGE: Micros = 500 * MILLISECOND;
/// Ten batches or more. A shorter compaction that coincides with a stall is as likely its victim.
const SUBSTANTIAL: Micros = 500 * MILLISECOND;
/// If compaction runs for more of the log than this, stalls fall inside it by chance.
const MOST_COVERAGE: f64 = 0.5;
/// Compactions with stalls in them, to show that the two recur together.
const RECURRENCES: usize = 3;
/// Compactions looked at on each side of an episode.
const NEIGHBOURS: usize = 10;

fn covers(job: &Job, episode: &Episode) -> bool {
    let window = job.span.widened(EDGE);
    job.span.length() >= SUBSTANTIAL && window.contains(episode.span.start) && window.contains(episode.span.end)
}

fn witnesses<'a>(episode: &Episode<'a>) -> impl Iterator<Item = (u16, &'a Member)> {
    let cluster = episode.cluster;
    episode.members.iter().map(move |signals| (signals.member, &cluster.members[usize::from(signals.member)]))
}

/// The member, and the index of its compaction, inside which the whole episode lies.
pub fn covering_compaction<'a>(episode: &Episode<'a>) -> Option<(&'a Member, usize)> {
    witnesses(episode).find_map(|(_, member)| {
        let next = member.compactions.partition_point(|job| job.span.end + EDGE < episode.span.end);
        member.compactions.get(next).filter(|job| covers(job, episode)).map(|_| (member, next))
    })
}

pub fn compaction(_: &Store, episode: &Episode) -> Option<Diagnosis> {
    let (member, index) = covering_compaction(episode)?;
    let job = member.compactions[index];
    // A compaction that took no longer than one stall was waiting in that stall.
    let longest_stall = episode.members.iter().map(|signals| signals.longest_stall).max()?;
    let waiting_members = episode.members.iter().filter(|signals| signals.in_phase(Phase::Backend) > 0).count();
    let is_everywhere = waiting_members >= 2;
    if episode.total(|signals| signals.requests) == 0 || (!is_everywhere && job.span.length() < longest_stall * 3 / 2) {
        return None;
    }
    let nearby =
        &member.compactions[index.saturating_sub(NEIGHBOURS)..member.compactions.len().min(index + NEIGHBOURS)];
    let period = if nearby.len() == member.compactions.len() {
        member.span
    } else {
        nearby[0].span.hull(nearby[nearby.len() - 1].span)
    };
    let stalls_in = |span: Span| span.among(&member.stalls, |stall| stall.span).len();
    let coverage = share(nearby.iter().map(|job| job.span.length()).sum::<Micros>(), period.length());
    let inside = share(nearby.iter().map(|job| stalls_in(job.span.widened(EDGE))).sum::<usize>(), stalls_in(period));
    let recurs = nearby.iter().filter(|job| stalls_in(job.span) > 0).count() >= RECURRENCES;
    let is_beyond_chance = coverage <= MOST_COVERAGE && inside >= MOST_COVERAGE.max(2.0 * coverage);
    let is_only_sight = nearby.len() < RECURRENCES && (waiting_members > 0 || !member.uses_zap);
    (is_everywhere || (is_beyond_chance && (recurs || is_only_sight))).then(|| {
        Diagnosis::weighed(Cause::Compaction, Basis::DuringCompaction, None, Cause::Disk, is_everywhere || recurs)
    })
}

pub fn covering_snapshot(episode: &Episode) -> Option<(u16, SnapshotJob, Job)> {
    witnesses(episode).find_map(|(index, member)| {
        let next = member.snapshots.partition_point(|(_, job)| job.span.end + EDGE < episode.span.end);
        let mut ending_later = member.snapshots[next..].iter().take(4);
        ending_later.find(|(_, job)| covers(job, episode)).map(|&(kind, job)| (index, kind, job))
    })
}

/// Nothing else is applied while a snapshot is. A transfer or a backup only competes for the disk and the network.
pub fn snapshot(_: &Store, episode: &Episode) -> Option<Diagnosis> {
    let (member, kind, _) = covering_snapshot(episode)?;
    let blocks_apply = kind == SnapshotJob::Apply;
    Some(Diagnosis::weighed(
        Cause::Snapshot,
        Basis::DuringSnapshot,
        Some(Party::Member(member)),
        Cause::Disk,
        blocks_apply,
    ))
}
