//! Pairs the slow apply, the trace and the request stats of one request, one to one.
//!
//! Start times tell requests apart. End times do not, because a stall releases its waiters together.

use crate::base::time::{MILLISECOND, Micros};
use crate::sources::etcd::call::Method;
use crate::sources::etcd::step::LAST_RAFT_WAIT;
use crate::store::rows::{Call, Kind, RecordId};
use crate::store::strings::Symbol;
use crate::store::tables::Store;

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

/// For each part, the parts of its request by [`Kind`]: slow apply, trace and stats.
type Links = [u32; 3];
const NO_PART: u32 = u32::MAX;

/// Holds its buffers from one burst of records to the next.
#[derive(Default)]
pub struct Joiner {
    links: Vec<Links>,
    /// How many parts of the first kind have no partner of the second.
    lacking: [[u32; 3]; 3],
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
    pub fn join<'a>(&mut self, store: &Store, parts: &[Part<'a>], mut each: impl FnMut([Option<&Part<'a>>; 3])) {
        use Kind::{SlowApply, Stats, Trace};
        self.links.clear();
        let mut counts = [0; 3];
        for (index, part) in (0..).zip(parts) {
            self.links.push([SlowApply, Trace, Stats].map(|kind| if kind == part.kind { index } else { NO_PART }));
            counts[part.kind as usize] += 1;
        }
        self.lacking = counts.map(|count| [count; 3]);
        let (start, end) = (|part: &Part| part.start, |part: &Part| part.end());
        let within =
            |slack| move |inner: &Part, outer: &Part| inner.lies_within(outer, slack) && inner.may_share_key(outer);
        let ends_with =
            |trace: &Part, stats: &Part| within(ROUNDING)(trace, stats) && stats.end() - trace.end() <= END_SLACK;
        let execution = |part: &Part| if part.kind == Trace { part.execution_start(store) } else { part.start };

        self.pair(parts, Pairing { inner: Trace, outer: Stats, anchor: start, slack: START_SLACK, fits: ends_with });
        // A pause can fall between the two timers, at the start or at the end.
        let (slack, fits) = (STARVED_SLACK, within(ROUNDING));
        self.pair(parts, Pairing { inner: Trace, outer: Stats, anchor: start, slack, fits });
        self.pair(parts, Pairing { inner: Trace, outer: Stats, anchor: end, slack, fits });
        // The second round also covers a raft wait that was too short for the trace to print.
        for slack in [START_SLACK, STARVED_SLACK] {
            self.pair(parts, Pairing { inner: SlowApply, outer: Trace, anchor: execution, slack, fits: within(slack) });
        }
        // A read's slow apply takes its time when it is written, which a pause can delay.
        let fits = |apply: &Part, trace: &Part| {
            apply.call.method == Method::Range && (apply.call.duration - trace.call.duration).abs() <= START_SLACK
        };
        self.pair(parts, Pairing { inner: SlowApply, outer: Trace, anchor: end, slack: 50 * slack, fits });
        if self.lacking[SlowApply as usize][Trace as usize] > 0 {
            let fits =
                |apply: &Part, stats: &Part| apply.lies_within(stats, START_SLACK) && apply.call.key == stats.call.key;
            self.pair(parts, Pairing { inner: SlowApply, outer: Stats, anchor: end, slack, fits });
        }
        for (index, &[apply, trace, stats]) in (0..).zip(&self.links) {
            if apply.min(trace).min(stats) == index {
                each([parts.get(apply as usize), parts.get(trace as usize), parts.get(stats as usize)]);
            }
        }
    }

    fn link(&mut self, inner: u32, outer: u32) {
        let (a, b) = (self.links[inner as usize], self.links[outer as usize]);
        let joined = [0, 1, 2].map(|kind| a[kind].min(b[kind]));
        for (kind, part) in joined.into_iter().enumerate() {
            let Some(links) = self.links.get_mut(part as usize) else { continue };
            (0..3).for_each(|other| self.lacking[kind][other] -= u32::from(links[other] != joined[other]));
            *links = joined;
        }
    }

    /// Whether the two requests so far have no kind of record in common.
    fn are_free(&self, inner: u32, outer: u32) -> bool {
        let (a, b) = (self.links[inner as usize], self.links[outer as usize]);
        (0..3).all(|kind| a[kind].max(b[kind]) == NO_PART)
    }

    fn has_candidates(&self, inner: Kind, outer: Kind) -> bool {
        self.lacking[inner as usize][outer as usize] > 0 && self.lacking[outer as usize][inner as usize] > 0
    }

    fn gather(&mut self, parts: &[Part], kinds: [Kind; 2], anchor: impl Fn(&Part) -> Micros) {
        self.inner.clear();
        self.outer.clear();
        for ((index, part), links) in (0..).zip(parts).zip(&self.links) {
            let (side, wanted) = match part.kind {
                kind if kind == kinds[0] => (&mut self.inner, kinds[1]),
                kind if kind == kinds[1] => (&mut self.outer, kinds[0]),
                _ => continue,
            };
            if links[wanted as usize] == NO_PART {
                let Call { method, key, range_end, duration, .. } = *part.call;
                let class = if method == Method::Range {
                    (method, key, range_end)
                } else {
                    (method, Symbol::EMPTY, Symbol::EMPTY)
                };
                side.push(Candidate { class, anchor: anchor(part), duration, part: index });
            }
        }
    }

    fn pair(&mut self, parts: &[Part], rule: Pairing<impl Fn(&Part) -> Micros, impl Fn(&Part, &Part) -> bool>) {
        let matches = |inner: &Candidate, outer: &Candidate| {
            inner.class == outer.class
                && (inner.anchor - outer.anchor).abs() <= rule.slack
                && (rule.fits)(&parts[inner.part as usize], &parts[outer.part as usize])
        };
        if !self.has_candidates(rule.inner, rule.outer) {
            return;
        }
        self.gather(parts, [rule.inner, rule.outer], &rule.anchor);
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
                let (apart, unlike) = ((inner.anchor - outer.anchor).abs(), (outer.duration - inner.duration).abs());
                // Only a write's apply is much shorter than its partner. Others that began together differ in length.
                let is_as_long = rule.inner != Kind::SlowApply || inner.class.0 == Method::Range;
                (if is_as_long { apart + unlike } else { apart }, unlike, inner.part, outer.part)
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
        if is_crowded && self.has_candidates(rule.inner, rule.outer) {
            self.gather(parts, [rule.inner, rule.outer], &rule.anchor);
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
