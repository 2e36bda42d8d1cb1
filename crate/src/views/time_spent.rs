//! The Time spent view: where the time of slow requests went. Its chart and its table sum the same stretches.

use std::cmp::Reverse;

use super::block::Block;
use super::plotting::{phase_ink, time_scale};
use super::question::Chart;
use super::timed_events::event_table;
use crate::base::time::Duration;
use crate::base::turns::InTurns;
use crate::base::units::{count, duration, percent};
use crate::chart::figure::{Figure, Mark};
use crate::chart::ink::Theme;
use crate::chart::scale::{Scale, Unit};
use crate::model::stretches::{Stretch, for_each_stretch};
use crate::select::scope::Scope;
use crate::select::selection::Selection;
use crate::sources::etcd::step::Phase;
use crate::tables::requests::NO_REQUEST;
use crate::tables::table::{Cell, Content, Table};
use crate::wording::stages::{StageWords, phase_name, stage_words};

const COLUMNS_OVER_TIME: usize = 90;
/// Each phase, then time that the log does not place.
const PHASES: [Option<Phase>; 5] =
    [Some(Phase::Raft), Some(Phase::Backend), Some(Phase::Work), Some(Phase::Paused), None];

/// The view's blocks.
pub fn view(scope: &Scope, selection: &Selection, theme: Theme) -> Vec<Block> {
    let mut blocks = if selection.requests.is_empty() {
        vec![Block::prose(NO_REQUEST)]
    } else {
        vec![
            Block::chart(Chart::PhasesOverTime),
            Block::chart(Chart::Histogram),
            stage_table(scope, selection, theme).into(),
        ]
    };
    let events = event_table(scope, selection);
    let has_events = !events.rows.is_empty();
    blocks.push(events.into());
    blocks.extend(has_events.then(|| Block::chart(Chart::EventTimes)));
    blocks
}

/// The sum of the stretches with one stage and phase.
struct Spent {
    sum: Stretch,
    times: usize,
}

fn stage_table(scope: &Scope, selection: &Selection, theme: Theme) -> Table {
    // There are few kinds, and the most common are met first.
    let mut rows: Vec<Spent> = Vec::new();
    selection.iter(scope).for_each_in_turns(|request| {
        for_each_stretch(scope.store, request, |stretch| {
            match rows.iter_mut().find(|row| row.sum.stage == stretch.stage && row.sum.phase == stretch.phase) {
                Some(row) => (row.sum.length, row.times) = (row.sum.length + stretch.length, row.times + 1),
                None => rows.push(Spent { sum: stretch, times: 1 }),
            }
        });
    });
    rows.sort_by_key(|row| Reverse(row.sum.length));
    let total: Duration = rows.iter().map(|row| row.sum.length).sum();

    use Content::{Name, Number, Prose};
    let columns =
        [("Step", Prose), ("Is", Name), ("Time", Number), ("Share", Number), ("Times", Number), ("Meaning", Prose)];
    let mut table = Table::new("Where the time went", &columns);
    for Spent { sum: Stretch { stage, phase, length }, times } in rows {
        let StageWords { name, meaning } = stage_words(stage, phase);
        let phase = Cell::from(phase_name(phase)).coloured(phase_ink(phase).css(theme));
        table.push(
            [
                name.into(),
                phase,
                duration(length).into(),
                percent(length.share_of(total)).into(),
                count(times).into(),
                meaning.into(),
            ],
            None,
        );
    }
    table.noting(
        format!("{} in all, summed over requests. They overlap, so that can exceed the time stalled.", duration(total)),
        "",
    )
}

/// The same time as stacked columns.
pub fn phases_over_time(scope: &Scope, selection: &Selection) -> Figure {
    let x = time_scale(scope, selection);
    let per_micro = COLUMNS_OVER_TIME as f64 / (x.to - x.from);
    let mut columns = [[Duration::ZERO; PHASES.len()]; COLUMNS_OVER_TIME];
    selection.iter(scope).for_each_in_turns(|request| {
        let column =
            &mut columns[(((request.end().on_axis() - x.from) * per_micro) as usize).min(COLUMNS_OVER_TIME - 1)];
        for (sum, phase) in column.iter_mut().zip(PHASES) {
            *sum += phase.map_or_else(|| request.unaccounted(), |phase| request.time_in(phase));
        }
    });
    let (mut marks, mut totals, mut tallest) = (Vec::new(), PHASES.map(|phase| (phase, Duration::ZERO)), 0.0);
    for (position, column) in columns.iter().enumerate() {
        let (edge, mut base) = (|part: f64| x.value((position as f64 + part) / COLUMNS_OVER_TIME as f64), 0.0);
        for ((phase, total), &time) in totals.iter_mut().zip(column).filter(|(_, time)| time.is_positive()) {
            marks.push(Mark::Area {
                x: (edge(0.0), edge(0.88)),
                y: (base, base + time.on_axis()),
                ink: phase_ink(*phase),
                opacity: 0.9,
            });
            (base, *total) = (base + time.on_axis(), *total + time);
        }
        tallest = f64::max(tallest, base);
    }
    let present = || totals.into_iter().filter(|(_, time)| time.is_positive());
    let summary: Vec<_> = present().map(|(phase, time)| format!("{} {}", duration(time), phase_name(phase))).collect();
    let y = Scale::from_zero(Unit::Duration, tallest);
    Figure::single("Time of slow requests, by when they ended", format!("In all: {}.", summary.join(", ")), x, y, marks)
        .with_legend(present().map(|(phase, _)| (phase_name(phase).into(), phase_ink(phase))).collect())
}
