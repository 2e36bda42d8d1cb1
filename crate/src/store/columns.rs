//! The large tables' rows as numbers, for [`super::packed`].

use bytemuck::checked::try_cast;

use super::packed::Columns;
use super::rows::{Call, Kind, Record, Step};
use super::strings::Symbol;
use crate::base::ids::{RowId, SourceId};
use crate::base::time::{Duration, Instant};
use crate::syntax::entry::Encoding;

/// Four small values in one column, with these many bits each. The last has the rest.
const SMALL_BITS: u32 = 5;

#[inline(always)]
fn joined([first, second, third, last]: [u8; 4]) -> i64 {
    [third, second, first].into_iter().fold(last.into(), |all, value| all << SMALL_BITS | i64::from(value))
}

#[inline(always)]
fn apart(all: i64) -> [u8; 4] {
    let small = |at: u32| (all >> (at * SMALL_BITS)) as u8 % (1 << SMALL_BITS);
    [small(0), small(1), small(2), (all >> (3 * SMALL_BITS)) as u8]
}

impl Columns<9> for Record {
    #[inline(always)]
    fn to_columns(&self) -> [i64; 9] {
        let Self { time, offset, length, line, detail, fingerprint, source, lines, kind, level, encoding, flags } =
            *self;
        let traits = joined([kind as u8, level as u8, encoding as u8, flags]);
        [
            time.as_micros(),
            offset as i64,
            length.into(),
            line.into(),
            detail.into(),
            fingerprint.into(),
            source.position() as i64,
            lines.into(),
            traits,
        ]
    }

    #[inline(always)]
    fn from_columns([time, offset, length, line, detail, fingerprint, source, lines, traits]: [i64; 9]) -> Self {
        let [kind, level, encoding, flags] = apart(traits);
        Self {
            time: Instant::from_micros(time),
            offset: offset as u64,
            length: length as u32,
            line: line as u32,
            detail: detail as u32,
            fingerprint: fingerprint as u32,
            source: SourceId::at(source as usize),
            lines: lines as u16,
            kind: try_cast(kind).unwrap_or(Kind::Clue),
            level: try_cast(level).unwrap_or_default(),
            encoding: try_cast(encoding).unwrap_or(Encoding::Foreign),
            flags,
        }
    }
}

impl Columns<11> for Call {
    #[inline(always)]
    fn to_columns(&self) -> [i64; 11] {
        let Self {
            began_before,
            duration,
            revision,
            key,
            range_end,
            caller,
            bytes,
            keys,
            limit,
            first_step,
            step_count,
            method,
            verb,
            outcome,
        } = *self;
        // A record is written as its call ends, so this is small.
        let delay = (began_before - duration).as_micros();
        let traits = joined([method as u8, verb as u8, outcome as u8, step_count]);
        [
            delay,
            duration.as_micros(),
            revision as i64,
            key.0.into(),
            range_end.0.into(),
            caller.0.into(),
            bytes.into(),
            keys.into(),
            limit.into(),
            first_step.into(),
            traits,
        ]
    }

    #[inline(always)]
    fn from_columns(
        [delay, duration, revision, key, range_end, caller, bytes, keys, limit, first_step, traits]: [i64; 11],
    ) -> Self {
        let [method, verb, outcome, step_count] = apart(traits);
        Self {
            began_before: Duration::micros(duration.wrapping_add(delay)),
            duration: Duration::micros(duration),
            revision: revision as u64,
            key: Symbol(key as u32),
            range_end: Symbol(range_end as u32),
            caller: Symbol(caller as u32),
            bytes: bytes as u32,
            keys: keys as u32,
            limit: limit as u32,
            first_step: first_step as u32,
            step_count,
            method: try_cast(method).unwrap_or_default(),
            verb: try_cast(verb).unwrap_or_default(),
            outcome: try_cast(outcome).unwrap_or_default(),
        }
    }
}

impl Columns<2> for Step {
    #[inline(always)]
    fn to_columns(&self) -> [i64; 2] {
        [self.kind.into(), self.micros.into()]
    }

    #[inline(always)]
    fn from_columns([kind, micros]: [i64; 2]) -> Self {
        Self { kind: kind as u32, micros: micros as u32 }
    }
}
