//! Makes requests out of records, and stalls out of requests.

use super::Cluster;
use super::join::{Joiner, Part};
use super::member::{Member, Stall, USUAL_THRESHOLD};
use crate::base::time::{MILLISECOND, Micros, Span};
use crate::base::turns::InTurns;
use crate::sources::etcd::call::{Method, Outcome, Verb};
use crate::sources::etcd::keys;
use crate::sources::etcd::step::{Phase, STEPS};
use crate::store::rows::{Kind, RecordId};
use crate::store::strings::{Strings, Symbol};
use crate::store::tables::Store;
use crate::syntax::entry::Level;

/// From either size on, a read's own work can reach the logging threshold. etcd advises a few hundred keys at most.
const LARGE_READ_BYTES: u32 = 1_000_000;
const LARGE_READ_KEYS: u32 = 1000;
/// Ten times a large Kubernetes object.
pub const LARGE_WRITE_BYTES: u32 = 100_000;
/// Even a slow host scans and decodes 10 MB or 10,000 keys a second, so time beyond that was a wait.
const SLOWEST_BYTES_PER_MICRO: Micros = 10;
const SLOWEST_MICROS_PER_KEY: Micros = 100;
/// Steps that a trace omits add up to less than this.
pub const NOTABLE_WAIT: Micros = 50 * MILLISECOND;

const NO_RECORD: RecordId = RecordId::MAX;

/// One client call that was logged as slow. It holds all that filters and groups need, so they scan one table.
#[derive(Clone, Copy)]
pub struct Request {
    pub start: Micros,
    /// From its request stats, else its trace, else its slow apply.
    pub duration: Micros,
    records: [RecordId; 3],
    /// Microseconds in each [`Phase`]. The rest of the duration is unaccounted for.
    phases: [u32; 4],
    pub first_step: u32,
    pub key: Symbol,
    pub client: Symbol,
    /// These two are in [`super::Analysis::subjects`].
    pub resource: Symbol,
    pub namespace: Symbol,
    pub bytes: u32,
    pub keys: u32,
    pub member: u16,
    pub step_count: u8,
    pub verb: Verb,
    pub outcome: Outcome,
}

impl Request {
    pub fn end(&self) -> Micros {
        self.start + self.duration
    }

    pub fn span(&self) -> Span {
        Span { start: self.start, end: self.end() }
    }

    fn record_at(&self, slot: usize) -> Option<RecordId> {
        Some(self.records[slot]).filter(|&record| record != NO_RECORD)
    }

    pub fn apply(&self) -> Option<RecordId> {
        self.record_at(0)
    }

    pub fn trace(&self) -> Option<RecordId> {
        self.record_at(1)
    }

    /// In the order in which etcd writes them.
    pub fn records(&self) -> impl Iterator<Item = RecordId> + use<> {
        self.records.into_iter().filter(|&record| record != NO_RECORD)
    }

    /// The record that says most about where its time went.
    pub fn best_record(&self) -> RecordId {
        self.trace().or(self.apply()).unwrap_or(self.records[2])
    }

    /// A write known only by its slow apply: its wait for raft, and so its full latency, is unknown.
    pub fn is_apply_only(&self) -> bool {
        !self.verb.is_read() && self.records[1..] == [NO_RECORD; 2]
    }

    pub fn time_in(&self, phase: Phase) -> Micros {
        self.phases[phase as usize].into()
    }

    pub fn waiting(&self) -> Micros {
        self.time_in(Phase::Raft) + self.time_in(Phase::Backend) + self.time_in(Phase::Paused)
    }

    pub fn is_large(&self) -> bool {
        if self.verb.is_read() {
            self.bytes >= LARGE_READ_BYTES || self.keys >= LARGE_READ_KEYS
        } else {
            self.bytes >= LARGE_WRITE_BYTES
        }
    }

    pub fn range_end(&self, store: &Store) -> Symbol {
        self.records().map(|record| store.call(record).range_end).fold(Symbol::EMPTY, Symbol::or)
    }

    pub fn user(&self, store: &Store) -> Symbol {
        self.apply().map_or(Symbol::EMPTY, |record| store.call(record).caller)
    }
}

/// Works out the resource and namespace of each key once.
pub struct Subjects {
    pub names: Strings,
    /// By symbol: as a key, and as the end of a range.
    known: Vec<[Option<(Symbol, Symbol)>; 2]>,
}

impl Subjects {
    pub fn for_store(store: &Store) -> Self {
        Self { names: Strings::default(), known: vec![[None; 2]; store.strings.count()] }
    }

    fn of(&mut self, store: &Store, key: Symbol, range_end: Symbol) -> (Symbol, Symbol) {
        let is_range = range_end != Symbol::EMPTY && store.strings[range_end].len() > 1;
        let symbol = if is_range { range_end } else { key };
        if symbol == Symbol::EMPTY {
            return Default::default();
        }
        *self.known[symbol.0 as usize][usize::from(is_range)].get_or_insert_with(|| {
            let scope = keys::scope(&store.strings[symbol]).filter(|_| is_range);
            let subject = keys::subject(scope.as_deref().unwrap_or(&store.strings[symbol]));
            (self.names.intern(&subject.resource), self.names.intern(subject.namespace))
        })
    }
}

pub(super) fn find(store: &Store, cluster: &mut Cluster, subjects: &mut Subjects) {
    let expected = |member: &Member| member.counts[..Kind::ReadLoop as usize].iter().copied().max().unwrap_or(0);
    cluster.requests.reserve_exact(cluster.members.iter().map(expected).sum::<usize>() * 9 / 8);
    let requests = &mut cluster.requests;
    for (index, member) in (0..).zip(&mut cluster.members) {
        let first = requests.len();
        let (mut joiner, mut is_in_order, mut has_failed, mut has_large) = (Joiner::default(), true, false, false);
        bursts_backwards(store, member, |parts| {
            let burst = requests.len();
            joiner.join(store, parts, |parts| {
                let request = request(store, parts, index, subjects);
                (has_failed, has_large) = (has_failed | request.outcome.is_failure(), has_large | request.is_large());
                requests.push(request);
            });
            requests[burst..].sort_by_key(|request| std::cmp::Reverse(request.span()));
            is_in_order &= burst == first || requests.get(burst).is_none_or(|it| it.start <= requests[burst - 1].start);
        });
        requests[first..].reverse();
        if !is_in_order {
            requests[first..].sort_by_key(|request| request.start);
        }
        (member.has_failed_requests, member.has_large_requests) = (has_failed, has_large);
        member.requests = first as u32..requests.len() as u32;
        member.stalls = stalls(&requests[first..], first as u32);
        if let Some(earliest) = member.stalls.first().map(|stall| stall.span.start) {
            member.full_span.start = member.full_span.start.min(earliest);
        }
        if let Some(stall) = member.span.among(&member.stalls, |stall| stall.span).first() {
            member.span.start = member.span.start.min(stall.span.start);
        }
    }
}

/// Gives the records that overlap in time, latest burst first. A record is written as its interval ends, so going
/// backwards a burst is over as soon as a record is older than every start in it.
fn bursts_backwards<'a>(store: &'a Store, member: &Member, mut each: impl FnMut(&[Part<'a>])) {
    let mut parts: Vec<Part> = Vec::new();
    let mut earliest = Micros::MAX;
    member.records.iter().rev().for_each_in_turns(|&id| {
        let record = &store.records[id];
        if !matches!(record.kind, Kind::SlowApply | Kind::Trace | Kind::Stats) {
            return;
        }
        let call = &store.calls[record.detail];
        // At debug level every call has its stats, slow or not.
        if record.level == Level::Debug && call.duration < USUAL_THRESHOLD {
            return;
        }
        if record.time < earliest && !parts.is_empty() {
            each(&parts);
            parts.clear();
        }
        let start = record.time - call.began_before;
        earliest = if parts.is_empty() { start } else { earliest.min(start) };
        parts.push(Part { record: id, kind: record.kind, start, call });
    });
    each(&parts);
}

fn request(store: &Store, parts: [Option<&Part>; 3], member: u16, subjects: &mut Subjects) -> Request {
    let [apply, trace, stats] = parts;
    let outermost = stats.or(trace).or(apply).expect("a request has a record");
    let mut request = Request {
        start: outermost.start,
        duration: outermost.call.duration,
        records: parts.map(|part| part.map_or(NO_RECORD, |part| part.record)),
        phases: [0; 4],
        first_step: trace.map_or(0, |trace| trace.call.first_step),
        step_count: trace.map_or(0, |trace| trace.call.step_count),
        client: stats.map_or(Symbol::EMPTY, |stats| stats.call.caller),
        key: Symbol::EMPTY,
        resource: Symbol::EMPTY,
        namespace: Symbol::EMPTY,
        bytes: 0,
        keys: 0,
        member,
        verb: Verb::Txn,
        // Only a slow apply has the error's text.
        outcome: apply.map(|it| it.call.outcome).filter(|it| *it != Outcome::Done).unwrap_or(outermost.call.outcome),
    };
    let mut range_end = Symbol::EMPTY;
    for call in [apply, stats, trace].iter().flatten().map(|part| part.call) {
        (request.key, range_end) = (request.key.or(call.key), range_end.or(call.range_end));
        (request.bytes, request.keys) = (request.bytes.max(call.bytes), request.keys.max(call.keys));
        if request.verb == Verb::Txn {
            request.verb = call.verb;
        }
    }
    (request.resource, request.namespace) = subjects.of(store, request.key, range_end);
    request.phases = phases(store, &request, parts).map(|micros| micros.try_into().unwrap_or(u32::MAX));
    request
}

fn phases(store: &Store, request: &Request, [apply, trace, _]: [Option<&Part>; 3]) -> [Micros; 4] {
    let mut phases = [0; 4];
    let is_large = request.is_large();
    if let Some(trace) = trace {
        let mut in_no_step = trace.call.duration;
        for step in store.steps_from(request.first_step, request.step_count) {
            let kind = &STEPS[step.kind as usize];
            phases[if is_large { kind.if_large } else { kind.if_small } as usize] += Micros::from(step.micros);
            in_no_step -= Micros::from(step.micros);
        }
        // After a write's last step come watchers and inline commits. After a small read's there is nothing.
        let after_last_step = if trace.call.method == Method::Range && !is_large { in_no_step } else { 0 };
        let outside_trace = if is_large { 0 } else { request.duration - trace.call.duration };
        phases[Phase::Paused as usize] +=
            [after_last_step, outside_trace].iter().filter(|&&time| time >= NOTABLE_WAIT).sum::<Micros>();
    } else if let Some(apply) = apply {
        let most_work =
            Micros::from(request.bytes) / SLOWEST_BYTES_PER_MICRO + Micros::from(request.keys) * SLOWEST_MICROS_PER_KEY;
        if is_large && apply.call.duration <= most_work {
            phases[Phase::Work as usize] = apply.call.duration;
        } else if apply.call.method != Method::Range {
            phases[Phase::Backend as usize] = apply.call.duration;
        }
    }
    phases
}

fn stalls(requests: &[Request], first: u32) -> Vec<Stall> {
    let mut stalls: Vec<Stall> = Vec::new();
    (first..).zip(requests).for_each_in_turns(|(index, request)| match stalls.last_mut() {
        Some(stall) if request.start <= stall.span.end => {
            stall.span.end = stall.span.end.max(request.end());
            stall.requests.end = index + 1;
        }
        _ => stalls.push(Stall { span: request.span(), requests: index..index + 1 }),
    });
    stalls
}

impl Cluster {
    pub fn requests_of(&self, stall: &Stall) -> &[Request] {
        &self.requests[stall.requests.start as usize..stall.requests.end as usize]
    }
}
