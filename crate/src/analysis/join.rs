//! Pairs the slow apply, the trace and the request stats of one request, one to one.
//!
//! Start times tell requests apart. End times do not, because a stall releases its waiters together.

use crate::etcd::call::Method;
use crate::etcd::step::LAST_RAFT_WAIT;
use crate::store::rows::{Call, Kind, RecordId};
use crate::store::{Store, Symbol};
use crate::time::{MILLISECOND, Micros};

/// Between the starts of two records of one request: 2 ms, and 1 ms for timestamps in whole milliseconds.
const START_SLACK: Micros = 3 * MILLISECOND;
const END_SLACK: Micros = 6 * MILLISECOND;
/// On a starved host, for records that found no partner within the bounds above.
const STARVED_SLACK: Micros = 20 * MILLISECOND;
/// Timestamps are cut, and durations are rounded.
const ROUNDING: Micros = MILLISECOND + 2;
/// Candidates looked at on each side of a record. It keeps a burst of n requests at n log n.
const NEIGHBOURS: usize = 8;

/// One record of a request.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub record: RecordId,
    pub kind: Kind,
    pub start: Micros,
    pub call: &'a Call,
}

impl Part<'_> {
    pub fn end(&self) -> Micros {
        self.start + self.call.duration
    }

    fn lies_within(&self, outer: &Self, slack: Micros) -> bool {
        self.start + slack >= outer.start
            && self.end() <= outer.end() + slack
            && self.call.duration <= outer.call.duration + slack
    }

    /// A write's trace names a key only by chance, and a failed write's stats name none.
    fn may_share_key(&self, other: &Self) -> bool {
        self.call.key == other.call.key || self.call.key == Symbol::EMPTY || other.call.key == Symbol::EMPTY
    }

    /// When the execution that a slow apply times would have begun in this trace.
    fn execution_start(&self, store: &Store) -> Micros {
        let first_step = store.steps_from(self.call.first_step, self.call.step_count).next();
        let raft_wait =
            first_step.filter(|step| step.kind <= LAST_RAFT_WAIT.into() && self.call.method != Method::Range);
        self.start + raft_wait.map_or(0, |step| Micros::from(step.micros))
    }
}

/// A part as one side of a search for pairs. Only parts of one class can pair.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    class: (Method, Symbol, Symbol),
    anchor: Micros,
    duration: Micros,
    part: u32,
}

/// For each part, the other parts of its request.
#[derive(Clone, Copy, Default)]
struct Links {
    apply: Option<u32>,
    trace: Option<u32>,
    stats: Option<u32>,
}

impl Links {
    fn of_kind(&mut self, kind: Kind) -> &mut Option<u32> {
        match kind {
            Kind::SlowApply => &mut self.apply,
            Kind::Stats => &mut self.stats,
            _ => &mut self.trace,
        }
    }
}

/// Holds its buffers from one burst of records to the next.
#[derive(Default)]
pub struct Joiner {
    links: Vec<Links>,
    inner: Vec<Candidate>,
    outer: Vec<Candidate>,
    pairs: Vec<(Micros, Micros, u32, u32)>,
}

/// How one kind of record pairs with the kind that encloses it.
struct Pairing<Anchor, Fits> {
    inner: Kind,
    outer: Kind,
    /// The instant that two records of one request share.
    anchor: Anchor,
    slack: Micros,
    fits: Fits,
}

impl Joiner {
    /// Gives each request in `parts` as its slow apply, trace and stats.
    pub fn join<'a>(&mut self, store: &Store, parts: &[Part<'a>], mut each: impl FnMut([Option<Part<'a>>; 3])) {
        use Kind::{SlowApply, Stats, Trace};
        self.links.clear();
        self.links.extend((0..).zip(parts).map(|(index, part)| {
            let mut links = Links::default();
            *links.of_kind(part.kind) = Some(index);
            links
        }));
        let (start, end) = (|part: &Part| part.start, |part: &Part| part.end());
        let within =
            |slack| move |inner: &Part, outer: &Part| inner.lies_within(outer, slack) && inner.may_share_key(outer);
        let ends_with =
            |trace: &Part, stats: &Part| within(ROUNDING)(trace, stats) && stats.end() - trace.end() <= END_SLACK;
        let execution = |part: &Part| if part.kind == Trace { part.execution_start(store) } else { part.start };
        let is_unpaired =
            |links: &[Links], kind| parts.iter().zip(links).any(|(part, it)| part.kind == kind && it.trace.is_none());

        if is_unpaired(&self.links, Stats) {
            self.pair(
                parts,
                Pairing { inner: Trace, outer: Stats, anchor: start, slack: START_SLACK, fits: ends_with },
            );
        }
        if is_unpaired(&self.links, Stats) {
            // A pause can fall between the two timers, at the start or at the end.
            self.pair(
                parts,
                Pairing { inner: Trace, outer: Stats, anchor: start, slack: STARVED_SLACK, fits: within(ROUNDING) },
            );
            self.pair(
                parts,
                Pairing { inner: Trace, outer: Stats, anchor: end, slack: STARVED_SLACK, fits: within(ROUNDING) },
            );
        }
        // The second round also covers a raft wait that was too short for the trace to print.
        for slack in [START_SLACK, STARVED_SLACK] {
            if is_unpaired(&self.links, SlowApply) {
                self.pair(
                    parts,
                    Pairing { inner: SlowApply, outer: Trace, anchor: execution, slack, fits: within(slack) },
                );
            }
        }
        if is_unpaired(&self.links, SlowApply) {
            // A read's slow apply takes its time when it is written, which a pause can delay.
            let same_read = |apply: &Part, trace: &Part| {
                apply.call.method == Method::Range && (apply.call.duration - trace.call.duration).abs() <= START_SLACK
            };
            self.pair(
                parts,
                Pairing { inner: SlowApply, outer: Trace, anchor: end, slack: 50 * STARVED_SLACK, fits: same_read },
            );
            let same_key =
                |apply: &Part, stats: &Part| apply.lies_within(stats, START_SLACK) && apply.call.key == stats.call.key;
            self.pair(
                parts,
                Pairing { inner: SlowApply, outer: Stats, anchor: end, slack: STARVED_SLACK, fits: same_key },
            );
        }
        for (index, links) in (0..).zip(&self.links) {
            if links.trace.or(links.stats).or(links.apply) == Some(index) {
                each([links.apply, links.trace, links.stats].map(|part| part.map(|part| parts[part as usize])));
            }
        }
    }

    fn link(&mut self, inner: u32, outer: u32) {
        let [a, b] = [inner, outer].map(|part| self.links[part as usize]);
        let joined = Links { apply: a.apply.or(b.apply), trace: a.trace.or(b.trace), stats: a.stats.or(b.stats) };
        for part in [joined.apply, joined.trace, joined.stats].into_iter().flatten() {
            self.links[part as usize] = joined;
        }
    }

    /// Whether the two requests so far have no kind of record in common.
    fn are_free(&self, inner: u32, outer: u32) -> bool {
        let [a, b] = [inner, outer].map(|part| self.links[part as usize]);
        a.apply.and(b.apply).or(a.trace.and(b.trace)).or(a.stats.and(b.stats)).is_none()
    }

    fn gather(&mut self, parts: &[Part], kinds: [Kind; 2], anchor: impl Fn(&Part) -> Micros) -> bool {
        self.inner.clear();
        self.outer.clear();
        for ((index, part), links) in (0..).zip(parts).zip(&mut self.links) {
            let (side, wanted) = match part.kind {
                kind if kind == kinds[0] => (&mut self.inner, kinds[1]),
                kind if kind == kinds[1] => (&mut self.outer, kinds[0]),
                _ => continue,
            };
            if links.of_kind(wanted).is_none() {
                let Call { method, key, range_end, duration, .. } = *part.call;
                let class = if method == Method::Range {
                    (method, key, range_end)
                } else {
                    (method, Symbol::EMPTY, Symbol::EMPTY)
                };
                side.push(Candidate { class, anchor: anchor(part), duration, part: index });
            }
        }
        !self.inner.is_empty() && !self.outer.is_empty()
    }

    fn pair(&mut self, parts: &[Part], rule: Pairing<impl Fn(&Part) -> Micros, impl Fn(&Part, &Part) -> bool>) {
        let matches = |inner: &Candidate, outer: &Candidate| {
            inner.class == outer.class
                && (inner.anchor - outer.anchor).abs() <= rule.slack
                && (rule.fits)(&parts[inner.part as usize], &parts[outer.part as usize])
        };
        if !self.gather(parts, [rule.inner, rule.outer], &rule.anchor) {
            return;
        }
        let is_crowded = self.outer.len() > NEIGHBOURS;
        if is_crowded {
            self.outer.sort_unstable();
        }
        let mut pairs = std::mem::take(&mut self.pairs);
        for inner in &self.inner {
            let nearest = if is_crowded { self.outer.partition_point(|outer| outer < inner) } else { 0 };
            let neighbours =
                &self.outer[nearest.saturating_sub(NEIGHBOURS)..self.outer.len().min(nearest + NEIGHBOURS)];
            pairs.extend(neighbours.iter().filter(|outer| matches(inner, outer)).map(|outer| {
                ((inner.anchor - outer.anchor).abs(), (outer.duration - inner.duration).abs(), inner.part, outer.part)
            }));
        }
        pairs.sort_unstable();
        for (_, _, inner, outer) in pairs.drain(..) {
            if self.are_free(inner, outer) {
                self.link(inner, outer);
            }
        }
        self.pairs = pairs;

        // Records that are alike all have the same neighbours, so the rest of a crowd pairs off in order.
        if is_crowded && self.gather(parts, [rule.inner, rule.outer], &rule.anchor) {
            self.inner.sort_unstable();
            self.outer.sort_unstable();
            let mut next = 0;
            for at in 0..self.inner.len() {
                let inner = self.inner[at];
                next += self.outer[next..]
                    .partition_point(|it| (it.class, it.anchor) < (inner.class, inner.anchor - rule.slack));
                let mut ahead = self.outer[next..].iter().take(4 * NEIGHBOURS);
                if let Some(found) =
                    ahead.position(|outer| matches(&inner, outer) && self.are_free(inner.part, outer.part))
                {
                    self.link(inner.part, self.outer[next + found].part);
                    self.outer[next..=next + found].rotate_right(1);
                    next += 1;
                }
            }
        }
    }
}
