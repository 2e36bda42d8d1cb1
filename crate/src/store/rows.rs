//! The rows of the store's tables. The large ones have a fixed width, so a table crosses between workers as bytes.

use std::ops::{Index, IndexMut};

use bytemuck::{CheckedBitPattern, NoUninit, Pod, Zeroable};
use serde::{Deserialize, Serialize};

use super::strings::Symbol;
use crate::base::ids::{EtcdId, RecordId, SourceId};
use crate::base::time::{Duration, Instant};
use crate::sources::etcd::call::{Method, Outcome, Verb};
use crate::sources::etcd::event::Event;
use crate::sources::etcd::step::{STEPS, StepKind};
use crate::syntax::entry::{Encoding, Level};

/// Says what a record is, and so which table its `detail` indexes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit, CheckedBitPattern)]
#[repr(u8)]
pub enum Kind {
    SlowApply,
    Trace,
    Stats,
    ReadLoop,
    Event,
    /// `detail` is the symbol of its template.
    Plain,
}

/// One value for each [`Kind`].
#[derive(Clone, Copy, Default)]
pub struct ByKind<T>([T; 6]);

impl<T> Index<Kind> for ByKind<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, kind: Kind) -> &T {
        &self.0[kind as usize]
    }
}

impl<T> IndexMut<Kind> for ByKind<T> {
    #[inline(always)]
    fn index_mut(&mut self, kind: Kind) -> &mut T {
        &mut self.0[kind as usize]
    }
}

impl Kind {
    pub fn has_call(self) -> bool {
        !matches!(self, Self::Event | Self::Plain)
    }
}

#[derive(Clone, Copy, Debug, NoUninit, CheckedBitPattern)]
#[repr(C)]
pub struct Record {
    pub time: Instant,
    /// Where its text lies in the decoded file.
    pub offset: u64,
    pub length: u32,
    /// Its first line, counted from 0.
    pub line: u32,
    pub detail: u32,
    /// The same for one record in two files, however each was wrapped.
    pub fingerprint: u32,
    pub source: SourceId,
    /// The input lines that it accounts for: 0 if it shares its line with an earlier record.
    pub lines: u16,
    pub kind: Kind,
    pub level: Level,
    pub encoding: Encoding,
    pub flags: u8,
}

impl Record {
    pub const NO_ZONE: u8 = 1;
    pub const NO_YEAR: u8 = 2;
    pub const WHOLE_SECOND: u8 = 4;
    pub const NO_TIME: u8 = 8;
    /// Another program could have written it.
    pub const UNSURE: u8 = 16;
    /// Its message holds a number, so zap's sampler never sees it repeat.
    pub const VARYING_MESSAGE: u8 = 32;

    pub fn has(&self, flag: u8) -> bool {
        self.flags & flag != 0
    }
}

/// What one record says about one call. See [`crate::sources::etcd::timing::Timing`].
#[derive(Clone, Copy, Debug, NoUninit, CheckedBitPattern)]
#[repr(C)]
pub struct Call {
    /// From the start to the record's own time, so that it holds when the record's year is settled.
    pub began_before: Duration,
    pub duration: Duration,
    pub revision: u64,
    pub key: Symbol,
    pub range_end: Symbol,
    pub caller: Symbol,
    pub bytes: u32,
    pub keys: u32,
    pub limit: u32,
    pub first_step: u32,
    pub step_count: u8,
    pub method: Method,
    pub verb: Verb,
    pub outcome: Outcome,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Step {
    /// An index in [`crate::sources::etcd::step::STEPS`].
    pub kind: u32,
    /// Saturates at 71 minutes.
    pub micros: u32,
}

impl Step {
    /// What time in it can be.
    pub fn meaning(self) -> &'static StepKind {
        &STEPS[self.kind as usize]
    }

    /// From the end of the step before.
    pub fn length(self) -> Duration {
        Duration::micros(self.micros.into())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EventRow {
    /// An index in [`crate::sources::etcd::catalogue::MESSAGES`].
    pub message: u8,
    pub repeats: u32,
    pub event: Event,
}

/// A record that says whose log it is in.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Claim {
    pub record: RecordId,
    pub member: Option<EtcdId>,
    pub cluster: Option<EtcdId>,
}

/// Where a damaged line is.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Damage {
    pub line: u32,
    pub offset: u64,
    pub length: u32,
}
