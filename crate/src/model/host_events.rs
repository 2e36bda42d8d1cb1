//! What the kernel, the kubelet and fio say of the members' hosts.

use super::belonging::PlacedClue;
use super::roster::Roster;
use crate::base::ids::{MemberId, RecordId, SourceId};
use crate::base::span::Span;
use crate::base::time::Duration;
use crate::sources::clue::{Clue, SourceKind};
use crate::sources::host::host_event::{HostEvent, HostTrouble};
use crate::sources::metrics::sample::FioLine;
use crate::store::tables::Store;

/// dmesg works out its dates from the time since the boot, and one of its forms gives only the minute.
pub const DMESG_ERROR: Duration = Duration::seconds(60);
/// The journal and Kubernetes may cut a time to the second.
const CLOCK_ERROR: Duration = Duration::seconds(2);

/// Something that befell a host.
#[derive(Clone, Copy)]
pub struct Befallen {
    /// What it was.
    pub trouble: HostTrouble,
    /// Whose host it is, if a name or a folder shows that.
    pub member: Option<MemberId>,
    /// For how long it went on. `None` if its time counts from the boot.
    pub span: Option<Span>,
    /// How far off that may be.
    pub error: Duration,
    /// The line that says so.
    pub record: RecordId,
}

/// The 99th percentile of fio's syncs.
#[derive(Clone, Copy)]
pub struct SyncTest {
    /// etcd asks for under 10 ms.
    pub p99: Duration,
    /// The line that gives it.
    pub record: RecordId,
}

impl SyncTest {
    /// fio tests one folder at another time, so a pass clears nothing.
    pub fn has_failed(&self) -> bool {
        self.p99 > Duration::millis(10)
    }
}

/// The member that a source is about, where no name says so. Some other host's kernel is no evidence.
fn assumed_member(store: &Store, roster: &Roster, source: SourceId, is_named: bool) -> Option<MemberId> {
    let member = roster.member_nearest_to(store, source)?;
    let is_only_candidate =
        roster.members.count() == 1 && (roster.membership.size() == 1 || roster.members[member].log.name.is_none());
    (!is_named || is_only_candidate || roster.members.count() > 1).then_some(member)
}

/// In order of time, the undated first.
pub fn find(store: &Store, roster: &Roster, clues: &[PlacedClue], sources: &[SourceId]) -> Vec<Befallen> {
    let mentioned = |source: SourceId| {
        roster
            .member_mentioned_in(&store.sources[source].label)
            .or_else(|| roster.member_mentioned_in(&store.files[store.sources[source].file].path))
    };
    // If some kernel's log is known to be a member's, those that name another host are not.
    let knows_a_host =
        sources.iter().any(|&source| store.sources[source].holds(SourceKind::Kernel) && mentioned(source).is_some());
    let befallen = |&PlacedClue { record, clue, time }: &PlacedClue| {
        let Clue::Host(HostEvent { trouble, pod, lasted }) = clue else { return None };
        let (row, pod) = (&store.records.row(record), &store.strings[pod]);
        let has_host = store.sources[row.source].label.contains(' ');
        let named = if pod.is_empty() { mentioned(row.source) } else { roster.member_mentioned_in(pod) };
        let assumed = || {
            assumed_member(store, roster, row.source, has_host || !pod.is_empty())
                .filter(|_| !(has_host && knows_a_host))
        };
        let error = if pod.is_empty() && !has_host { DMESG_ERROR } else { CLOCK_ERROR };
        Some(Befallen {
            trouble,
            member: named.or_else(assumed),
            span: time.map(|time| Span::new(time - lasted, time)),
            error,
            record,
        })
    };
    let mut found: Vec<Befallen> = clues.iter().filter_map(befallen).collect();
    found.sort_unstable_by_key(|it| (it.span.map(|span| span.end), it.record));
    found
}

/// The worst of fio's results.
pub fn sync_test(clues: &[PlacedClue]) -> Option<SyncTest> {
    let mut unit = None;
    let tests = clues.iter().filter_map(|&PlacedClue { record, clue, .. }| {
        let Clue::Fio(line) = clue else { return None };
        match (line, unit.take()) {
            (FioLine::SyncHeading(nanos), _) => unit = Some(i64::from(nanos)),
            (FioLine::P99(count), Some(nanos)) => {
                return Some(SyncTest { p99: Duration::micros(i64::from(count) * nanos / 1000), record });
            }
            _ => {}
        }
        None
    });
    tests.max_by_key(|test| test.p99)
}
