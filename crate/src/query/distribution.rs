//! Distributions of durations. The log holds only the tail, so each is of the requests logged as slow.

use super::filter::Selection;
use crate::analysis::member::USUAL_THRESHOLD;
use crate::base::time::Micros;
use crate::base::turns::InTurns;
use crate::base::units::{counted, duration};
use crate::chart::ink::Ink;
use crate::chart::scale::{Scale, Unit};
use crate::chart::{Figure, Mark};
use crate::explain::Scope;

/// Puts durations into equal parts of a log axis, without taking a logarithm of each.
pub struct Bins {
    pub scale: Scale,
    pub count: usize,
    /// The bin for each value of the top bits of a float: its exponent and seven bits more.
    by_top_bits: Vec<u16>,
    first_top_bits: usize,
}

const DROPPED_BITS: u32 = 16;

fn top_bits(value: f32) -> usize {
    (value.to_bits() >> DROPPED_BITS) as usize
}

impl Bins {
    pub fn new(scale: Scale, count: usize) -> Self {
        let (first_top_bits, count) = (top_bits(scale.from as f32), count.max(1));
        let middle = |bits: usize| f64::from(f32::from_bits((bits as u32) << DROPPED_BITS | 1 << (DROPPED_BITS - 1)));
        let bin = |bits| ((scale.fraction(middle(bits)) * count as f64) as usize).min(count - 1) as u16;
        Self {
            by_top_bits: (first_top_bits..=top_bits(scale.to as f32)).map(bin).collect(),
            first_top_bits,
            scale,
            count,
        }
    }

    #[inline]
    pub fn of(&self, duration: Micros) -> usize {
        let index = top_bits(duration as f32).saturating_sub(self.first_top_bits);
        self.by_top_bits[index.min(self.by_top_bits.len() - 1)].into()
    }

    /// The durations at both edges of a bin.
    pub fn edges(&self, bin: usize) -> (f64, f64) {
        (self.scale.value(bin as f64 / self.count as f64), self.scale.value((bin + 1) as f64 / self.count as f64))
    }

    pub fn counts(&self, durations: impl Iterator<Item = Micros>) -> Vec<usize> {
        let mut counts = vec![0; self.count];
        durations.for_each_in_turns(|duration| counts[self.of(duration)] += 1);
        counts
    }
}

/// The duration that this share of the others does not exceed, by nearest rank. Reorders them.
pub fn quantile(durations: &mut [Micros], share: f64) -> Option<Micros> {
    let rank = ((durations.len() as f64 * share).ceil() as usize).max(1) - 1;
    (rank < durations.len()).then(|| *durations.select_nth_unstable(rank).1)
}

pub fn threshold(scope: &Scope, selection: &Selection) -> Micros {
    let thresholds = selection.members(scope).map(|(_, member)| member.logging_threshold());
    thresholds.min().unwrap_or(USUAL_THRESHOLD)
}

/// A log axis that holds the logging threshold and every selected request.
pub fn latency_scale(scope: &Scope, selection: &Selection) -> Scale {
    let threshold = threshold(scope, selection);
    let longest = selection.slowest(scope).map_or(0, |request| request.duration);
    Scale::durations(threshold.min(selection.figures.shortest.unwrap_or(threshold)), longest.max(threshold))
}

pub fn histogram(scope: &Scope, selection: &Selection) -> Figure {
    let bins = Bins::new(latency_scale(scope, selection), 28);
    let mut counts = vec![[0usize; 2]; bins.count];
    selection
        .iter(scope)
        .for_each_in_turns(|request| counts[bins.of(request.duration)][usize::from(request.verb.is_read())] += 1);
    let mut marks = Vec::new();
    for (bin, &[writes, reads]) in counts.iter().enumerate() {
        let (left, right) = bins.edges(bin);
        let x = (left, left * (right / left).powf(0.88));
        let stacked =
            [(0, reads, Ink::Read), (reads, writes, Ink::Write)].into_iter().filter(|(_, count, _)| *count > 0);
        marks.extend(stacked.map(|(base, count, ink)| Mark::Area {
            x,
            y: (base as f64, (base + count) as f64),
            ink,
            opacity: 0.9,
        }));
    }
    let totals = counts.iter().map(|[writes, reads]| writes + reads);
    let (tallest, fullest) = totals.zip(0..).max().unwrap_or_default();
    let (from, to) = bins.edges(fullest);
    let summary = match selection.slowest(scope) {
        None => "No slow request matches the filter.".into(),
        Some(slowest) => format!(
            "Of the {}, most took {} to {}, and the slowest {}.",
            counted(selection.requests.len(), "logged slow request"),
            duration(from as Micros),
            duration(to as Micros),
            duration(slowest.duration)
        ),
    };
    Figure::single(
        "Logged slow requests by duration",
        summary,
        bins.scale,
        Scale::from_zero(Unit::Count, tallest as f64),
        marks,
    )
    .with_legend(vec![("read".into(), Ink::Read), ("write".into(), Ink::Write)])
}
