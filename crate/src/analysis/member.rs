//! One member's log: its records in order of time, its settings, and what it was busy with.

use std::collections::BTreeMap;
use std::ops::Range;

use super::leadership::Leaderless;
use super::runs::{PREAMBLE, Run};
use super::tally::{Sampler, Tally};
use super::{duplicates, leadership};
use crate::base::ids::EtcdId;
use crate::base::printable::printable;
use crate::base::time::{MILLISECOND, Micros, SECOND, Span, YEAR};
use crate::base::turns::InTurns;
use crate::sources::etcd::event::{Event, SnapshotJob};
use crate::sources::etcd::settings;
use crate::store::rows::{Kind, Record, RecordId};
use crate::store::tables::Store;
use crate::syntax::duration;
use crate::syntax::entry::Level;

/// Records this far from the bulk of a log were written before the clock was set.
pub const STRAY_GAP: Micros = YEAR;
/// etcd's default for `--warning-apply-duration`, and the fixed threshold of traces.
pub const USUAL_THRESHOLD: Micros = 100 * MILLISECOND;

pub struct Happening {
    pub time: Micros,
    pub record: RecordId,
    pub event: Event,
}

/// A stretch in which slow requests overlap.
#[derive(Clone)]
pub struct Stall {
    pub span: Span,
    /// Indexes in the cluster's requests.
    pub requests: Range<u32>,
}

/// Maintenance, and the record that ended it.
#[derive(Clone, Copy)]
pub struct Job {
    pub span: Span,
    pub record: RecordId,
}

#[derive(Default)]
pub struct Member {
    pub id: Option<EtcdId>,
    pub name: Option<String>,
    /// Its name, or else what its source is called. Unique in its cluster.
    pub shown_name: String,
    /// The prefix or path of its first source.
    pub label: String,
    /// Those of the latest process that logged any.
    pub settings: BTreeMap<String, String>,
    pub records: Vec<RecordId>,
    /// Without [`Event::Noted`].
    pub events: Vec<Happening>,
    /// When each process wrote its first line.
    pub starts: Vec<Micros>,
    pub full_span: Span,
    /// Without stray timestamps.
    pub span: Span,
    /// Indexes in the cluster's requests.
    pub requests: Range<u32>,
    pub stalls: Vec<Stall>,
    /// Most logs have neither, which spares the search for them.
    pub has_failed_requests: bool,
    pub has_large_requests: bool,
    pub leaderless: Vec<Leaderless>,
    pub compactions: Vec<Job>,
    pub defrags: Vec<Job>,
    pub snapshots: Vec<(SnapshotJob, Job)>,
    /// Records of each [`Kind`].
    pub counts: [usize; 6],
    pub threshold: Option<Micros>,
    /// zap dropped some records of slow requests.
    pub is_sampled: bool,
    pub has_info_lines: bool,
    pub uses_zap: bool,
    /// Its slow requests are stamped in whole seconds, too coarse to compare their timing.
    pub is_coarse: bool,
    /// Its times name no zone.
    pub lacks_zone: bool,
}

impl Member {
    /// `place` holds the indexes of its cluster and of itself.
    pub(super) fn of(store: &Store, runs: Vec<Run>, place: (usize, usize), tally: &mut Tally) -> Self {
        let first = &store.sources[usize::from(runs[0].source)];
        let mut member = Self {
            id: runs.iter().find_map(|run| run.member),
            name: runs.iter().find_map(|run| run.name.clone()),
            label: if first.label.is_empty() { store.files[first.file].path.clone() } else { first.label.clone() },
            threshold: runs.iter().filter_map(|run| store.sources[usize::from(run.source)].threshold).min(),
            ..Self::default()
        };
        member.starts = runs.iter().filter(|run| run.is_start).map(|run| run.span.start).collect();
        member.starts.sort_unstable();
        member.starts.dedup_by(|later, earlier| *later - *earlier <= PREAMBLE);
        for run in &runs {
            let source = &mut tally.sources[usize::from(run.source)];
            source.members.insert(place);
            source.is_interleaved |= run.is_interleaved;
        }
        let (records, duplicates) = duplicates::merge(store, runs);
        duplicates.iter().for_each(|&id| tally.count_duplicate(&store.records[id]));
        member.records = records;
        member.read_records(store, tally);
        member.read_settings();
        member.read_jobs();
        member.leaderless = leadership::leaderless(store, &member);
        member
    }

    fn read_records(&mut self, store: &Store, tally: &mut Tally) {
        let mut sampler = Sampler::default();
        let first_time = store.records[self.records[0]].time;
        let (mut era, mut fullest_era) = ((0, Span::at(first_time)), (0, Span::default()));
        self.records.iter().for_each_in_turns(|&id| {
            let record = &store.records[id];
            self.counts[record.kind as usize] += 1;
            self.has_info_lines |= record.level <= Level::Info;
            self.uses_zap |= record.encoding.is_zap();
            self.lacks_zone |= record.has(Record::NO_ZONE) && record.kind.has_call();
            self.is_coarse |= record.has(Record::WHOLE_SECOND) && record.kind.has_call();
            let is_sampled = tally.count(store, record, &mut sampler);
            self.is_sampled |= is_sampled && record.kind.has_call();
            if record.kind == Kind::Event && store.events[record.detail].event != Event::Noted {
                self.events.push(Happening {
                    time: record.time,
                    record: id,
                    event: store.events[record.detail].event.clone(),
                });
            }
            era = if record.time - era.1.end > STRAY_GAP {
                (1, Span::at(record.time))
            } else {
                (era.0 + 1, Span::new(era.1.start, record.time))
            };
            if era.0 >= fullest_era.0 {
                fullest_era = era;
            }
        });
        (self.span, self.full_span) = (fullest_era.1, Span::new(first_time, era.1.end));
    }

    fn read_settings(&mut self) {
        let last_start = self.starts.last().copied().unwrap_or(Micros::MIN);
        for happening in self.events.iter().filter(|happening| happening.time >= last_start) {
            if let Event::Started(values) | Event::Settings(values) = &happening.event {
                self.settings.extend(values.iter().cloned());
            }
        }
    }

    fn read_jobs(&mut self) {
        let (mut compaction, mut defrag, mut snapshots) = (None, None, [None; 4]);
        for &Happening { time, record, ref event } in &self.events {
            let job = |start| Job { span: Span::new(start, time), record };
            match *event {
                Event::Started(_) => (compaction, defrag, snapshots) = (None, None, [None; 4]),
                Event::CompactionStarted { .. } => compaction = Some(time),
                Event::CompactionFinished { took, .. } => {
                    // `took` leaves out the pass over the index, which is short beside it.
                    let announced = compaction.take().filter(|start| time - start <= 2 * took + 5 * SECOND);
                    self.compactions.push(job(announced.unwrap_or(time).min(time - took)));
                }
                Event::DefragStarted => defrag = defrag.or(Some(time)),
                Event::DefragFinished { took, .. } => {
                    let announced = defrag.take();
                    self.defrags.extend(took.map(|took| time - took).or(announced).map(job));
                }
                Event::SnapshotStarted(kind) => snapshots[kind as usize] = Some(time),
                Event::SnapshotFinished(kind) => {
                    self.snapshots.extend(snapshots[kind as usize].take().map(|start| (kind, job(start))))
                }
                _ => {}
            }
        }
    }

    /// Whether this is its name as shown, or its id.
    pub fn answers_to(&self, name: &str) -> bool {
        name == self.shown_name
            || name == printable(&self.shown_name)
            || (self.id.is_some() && self.id == EtcdId::parse(name))
    }

    pub fn version(&self) -> Option<&str> {
        self.setting(settings::VERSION)
    }

    pub fn setting(&self, name: &str) -> Option<&str> {
        self.settings.get(name).map(String::as_str)
    }

    pub fn election_timeout(&self) -> Option<Micros> {
        duration::parse(self.setting(settings::ELECTION_TIMEOUT)?).filter(|&timeout| timeout > 0)
    }

    /// `None` if the log does not tell, or the quota is off.
    pub fn quota(&self) -> Option<u64> {
        const DEFAULT: u64 = 2 << 30;
        self.setting(settings::QUOTA)?.parse().ok().map(|bytes| if bytes == 0 { DEFAULT } else { bytes })
    }

    /// The lowest duration that this log would show.
    pub fn logging_threshold(&self) -> Micros {
        let applies = self.threshold.unwrap_or(USUAL_THRESHOLD);
        if self.counts[Kind::Trace as usize] > 0 { applies.min(USUAL_THRESHOLD) } else { applies }
    }

    pub fn events_in(&self, span: Span) -> &[Happening] {
        span.among(&self.events, |happening| Span::at(happening.time))
    }

    pub fn records_in(&self, store: &Store, span: Span) -> &[RecordId] {
        span.among(&self.records, |&id| Span::at(store.records[id].time))
    }

    /// The time of the last record before `instant`.
    pub fn last_heard_before(&self, store: &Store, instant: Micros) -> Option<Micros> {
        self.records_in(store, Span::new(Micros::MIN, instant - 1)).last().map(|&id| store.records[id].time)
    }
}
