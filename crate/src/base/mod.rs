//! Instants, durations, ids, units and limits, as types that the compiler tells apart.

pub mod best;
pub mod clock;
pub mod id_vec;
pub mod ids;
pub mod limits;
pub mod parallel;
pub mod printable;
pub mod span;
pub mod time;
pub mod turns;
pub mod units;
