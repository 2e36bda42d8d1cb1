//! Instants, spans of time, and how both are written for people.

use jiff::{Timestamp, civil::DateTime, tz::Offset};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::turns::InTurns;

/// An instant (since the Unix epoch) or a duration, in microseconds.
pub type Micros = i64;

pub const MILLISECOND: Micros = 1_000;
pub const SECOND: Micros = 1_000_000;
pub const MINUTE: Micros = 60 * SECOND;
pub const HOUR: Micros = 60 * MINUTE;
pub const DAY: Micros = 24 * HOUR;
pub const YEAR: Micros = 365 * DAY;

/// A closed interval of time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Tsify)]
pub struct Span {
    #[tsify(type = "number")]
    pub start: Micros,
    #[tsify(type = "number")]
    pub end: Micros,
}

impl Span {
    pub fn new(start: Micros, end: Micros) -> Self {
        Self { start, end: end.max(start) }
    }

    pub fn at(instant: Micros) -> Self {
        Self::new(instant, instant)
    }

    pub fn length(self) -> Micros {
        self.end - self.start
    }

    pub fn contains(self, instant: Micros) -> bool {
        (self.start..=self.end).contains(&instant)
    }

    pub fn touches(self, other: Self) -> bool {
        self.start <= other.end && other.start <= self.end
    }

    pub fn overlap(self, other: Self) -> Micros {
        (self.end.min(other.end) - self.start.max(other.start)).max(0)
    }

    pub fn hull(self, other: Self) -> Self {
        Self::new(self.start.min(other.start), self.end.max(other.end))
    }

    pub fn widened(self, margin: Micros) -> Self {
        Self::new(self.start - margin, self.end + margin)
    }

    /// Merges spans that are at most `gap` apart. They must come ordered by start.
    pub fn merge(spans: impl IntoIterator<Item = Self>, gap: Micros) -> Vec<Self> {
        let mut merged: Vec<Self> = Vec::new();
        spans.into_iter().for_each_in_turns(|span| match merged.last_mut() {
            Some(last) if span.start <= last.end + gap => *last = last.hull(span),
            _ => merged.push(span),
        });
        merged
    }

    /// Those of `items` that touch this span. Their spans must be ordered and must not nest.
    pub fn among<T>(self, items: &[T], span_of: impl Fn(&T) -> Self) -> &[T] {
        let rest = &items[items.partition_point(|item| span_of(item).end < self.start)..];
        &rest[..rest.partition_point(|item| span_of(item).start <= self.end)]
    }
}

/// The calendar date and time of an instant, in UTC.
pub fn civil(instant: Micros) -> DateTime {
    Offset::UTC.to_datetime(Timestamp::from_microsecond(instant).unwrap_or_default())
}

/// The inverse of [`civil`].
pub fn instant(civil: DateTime) -> Option<Micros> {
    Offset::UTC.to_timestamp(civil).ok().map(|timestamp| timestamp.as_microsecond())
}

pub fn rfc3339(instant: Micros) -> String {
    format!("{:.6}Z", civil(instant))
}

/// Writes instants at a fixed offset from UTC.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Clock {
    pub offset_minutes: i32,
}

impl Clock {
    pub fn offset(self) -> Micros {
        Micros::from(self.offset_minutes) * MINUTE
    }

    pub fn format(self, instant: Micros, pattern: &str) -> String {
        civil(instant + self.offset()).strftime(pattern).to_string()
    }

    pub fn seconds(self, instant: Micros) -> String {
        self.format(instant, "%Y-%m-%d %H:%M:%S")
    }

    pub fn millis(self, instant: Micros) -> String {
        self.format(instant, "%Y-%m-%d %H:%M:%S%.3f")
    }

    pub fn span(self, span: Span) -> String {
        let time = if span.length() < 10 * SECOND { "%H:%M:%S%.3f" } else { "%H:%M:%S" };
        let [first_day, last_day] = [span.start, span.end].map(|at| self.format(at, "%Y-%m-%d "));
        let last_day = if first_day == last_day { "" } else { &last_day };
        format!("{first_day}{} to {last_day}{}", self.format(span.start, time), self.format(span.end, time))
    }

    pub fn zone(self) -> String {
        let (sign, minutes) = (if self.offset_minutes < 0 { '-' } else { '+' }, self.offset_minutes.unsigned_abs());
        if minutes == 0 { "UTC".into() } else { format!("UTC{sign}{:02}:{:02}", minutes / 60, minutes % 60) }
    }
}
