//! Counts lines and messages, each duplicate once.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::base::time::{Micros, SECOND, Span};
use crate::input::sink::Ending;
use crate::sources::etcd::catalogue::MESSAGES;
use crate::sources::etcd::event::Event;
use crate::store::rows::{Kind, Record};
use crate::store::tables::{FileId, Store};
use crate::syntax::entry::Encoding;

/// zap writes the first 100 lines of a message in each second, then every hundredth (zapcore/sampler.go).
const SAMPLED_FROM: u32 = 100;
const CALL_MESSAGES: [&str; 4] = ["slow_apply", "trace", "request_stats", "trace"];

#[derive(Clone, Copy, Default, Serialize)]
pub struct Lines {
    pub total: u64,
    pub etcd: u64,
    pub other: u64,
    pub damaged: u64,
    pub duplicate: u64,
}

/// Input that may have been etcd's and could not be read.
#[derive(Default)]
pub struct Unread {
    /// Each path with the reason, in order of path.
    pub partial_files: Vec<(String, String)>,
    pub damaged_lines: u64,
}

impl Unread {
    pub fn in_store(store: &Store) -> Self {
        let mut unread = Self::default();
        for file in store.files.iter().filter(|file| !file.is_withdrawn) {
            unread.damaged_lines += u64::from(file.damaged_lines);
            if let Ending::Partial(reason) = &file.ending {
                unread.partial_files.push((file.path.clone(), reason.clone()));
            }
        }
        unread.partial_files.sort_unstable();
        unread
    }

    pub fn is_any(&self) -> bool {
        self.damaged_lines > 0 || !self.partial_files.is_empty()
    }
}

#[derive(Clone, Default)]
pub struct SourceTally {
    pub etcd_lines: u64,
    pub duplicate_lines: u64,
    pub span: Option<Span>,
    /// One bit for each [`Encoding`].
    encodings: u8,
    /// The union of its records' flags.
    pub flags: u8,
    /// Cluster and member indexes.
    pub members: BTreeSet<(usize, usize)>,
    pub is_interleaved: bool,
}

impl SourceTally {
    fn note(&mut self, record: &Record) {
        self.encodings |= 1 << record.encoding as u8;
        self.flags |= record.flags;
        self.span = Some(self.span.map_or(Span::at(record.time), |span| span.hull(Span::at(record.time))));
    }

    pub fn encodings(&self) -> impl Iterator<Item = Encoding> {
        let numbers = (0..8u8).filter(|bit| self.encodings & 1 << bit != 0);
        numbers.filter_map(|number| bytemuck::checked::try_cast(number).ok())
    }
}

#[derive(Clone, Copy, Default)]
pub struct MessageTally {
    pub count: u64,
    pub longest: Option<Micros>,
    /// zap dropped some, so `count` is a lower bound.
    pub is_sampled: bool,
}

#[derive(Default)]
pub struct Tally {
    pub sources: Vec<SourceTally>,
    /// The four kinds of call, then the catalogue.
    messages: Vec<MessageTally>,
}

pub fn message_slots() -> usize {
    CALL_MESSAGES.len() + MESSAGES.len()
}

/// A number below [`message_slots`] for a record's message, if it is a known one.
#[inline]
pub fn message_slot(store: &Store, record: &Record) -> Option<usize> {
    match record.kind {
        Kind::Plain => None,
        Kind::Event => Some(CALL_MESSAGES.len() + usize::from(store.events[record.detail].message)),
        call => Some(call as usize),
    }
}

/// The message's name in the report. Several slots can share one.
pub fn slot_name(slot: usize) -> &'static str {
    CALL_MESSAGES.get(slot).copied().unwrap_or_else(|| MESSAGES[slot - CALL_MESSAGES.len()].name)
}

/// Follows zap's sampler through one member's records: the start of each message's window, and its count.
pub struct Sampler(Vec<(Micros, u32)>);

impl Default for Sampler {
    fn default() -> Self {
        Self(vec![(Micros::MIN, 0); message_slots()])
    }
}

impl Tally {
    pub fn for_store(store: &Store) -> Self {
        Self {
            sources: vec![SourceTally::default(); store.sources.len()],
            messages: vec![MessageTally::default(); message_slots()],
        }
    }

    pub fn count_duplicate(&mut self, record: &Record) {
        let source = &mut self.sources[usize::from(record.source)];
        source.duplicate_lines += u64::from(record.lines);
        source.note(record);
    }

    /// Returns whether zap began to drop this message here.
    #[inline]
    pub fn count(&mut self, store: &Store, record: &Record, sampler: &mut Sampler) -> bool {
        let source = &mut self.sources[usize::from(record.source)];
        source.etcd_lines += u64::from(record.lines);
        source.note(record);
        let Some(slot) = message_slot(store, record) else { return false };
        let (repeats, duration) = match record.kind {
            Kind::Event => (store.events[record.detail].repeats, duration_of(&store.events[record.detail].event)),
            _ => (1, Some(store.calls[record.detail].duration)),
        };
        let message = &mut self.messages[slot];
        message.count += u64::from(repeats);
        message.longest = message.longest.max(duration);
        // From 3.7 the read loop's traces and the requests' have one message, and so one sampler.
        let (window_start, lines) =
            &mut sampler.0[if record.kind == Kind::ReadLoop { Kind::Trace as usize } else { slot }];
        if record.time >= *window_start + SECOND {
            (*window_start, *lines) = (record.time, 0);
        }
        *lines += 1;
        let is_sampled = *lines == SAMPLED_FROM && record.encoding.is_zap() && !record.has(Record::VARYING_MESSAGE);
        message.is_sampled |= is_sampled;
        is_sampled
    }

    /// Every name in the catalogue, with a count of 0 if it never occurred.
    pub fn messages(&self) -> BTreeMap<&'static str, MessageTally> {
        let mut named: BTreeMap<_, MessageTally> = BTreeMap::new();
        for (slot, tally) in self.messages.iter().enumerate() {
            let sum = named.entry(slot_name(slot)).or_default();
            sum.count += tally.count;
            sum.longest = sum.longest.max(tally.longest);
            sum.is_sampled |= tally.is_sampled;
        }
        named
    }

    pub fn lines_of(&self, store: &Store, files: impl IntoIterator<Item = FileId>) -> Lines {
        let mut lines = Lines::default();
        for file in files.into_iter().map(|file| &store.files[file]).filter(|file| !file.is_withdrawn) {
            lines.total += u64::from(file.lines);
            lines.damaged += u64::from(file.damaged_lines);
            for source in file.sources.values().filter_map(|&source| self.sources.get(usize::from(source))) {
                lines.etcd += source.etcd_lines;
                lines.duplicate += source.duplicate_lines;
            }
        }
        Lines { other: lines.total.saturating_sub(lines.etcd + lines.damaged + lines.duplicate), ..lines }
    }

    pub fn lines(&self, store: &Store) -> Lines {
        self.lines_of(store, 0..store.files.len())
    }
}

pub fn duration_of(event: &Event) -> Option<Micros> {
    match *event {
        Event::SlowSync { took } | Event::CompactionFinished { took, .. } => Some(took),
        Event::LateHeartbeat { gap } => Some(gap),
        Event::DefragFinished { took, .. } => took,
        Event::ClockDrift { drift, .. } => Some(drift),
        _ => None,
    }
}
