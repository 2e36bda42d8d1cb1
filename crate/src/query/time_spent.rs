//! The Time spent view: where the time of slow requests went, and how long syncs, heartbeats and compactions took.

use super::Chart;
use super::details::REST_MEANING;
use super::distribution::quantile;
use super::filter::Selection;
use super::table::{Action, Block, Cell, Content, Table};
use crate::analysis::cause::Cause;
use crate::analysis::member::Happening;
use crate::analysis::tally::duration_of;
use crate::base::time::Micros;
use crate::base::turns::InTurns;
use crate::base::units::{count, counted, duration, percent, share};
use crate::chart::ink::{Ink, Theme};
use crate::chart::scale::{Scale, Unit};
use crate::chart::{Figure, Mark};
use crate::explain::{Scope, code};
use crate::sources::etcd::event::Event;
use crate::sources::etcd::step::{Phase, STEPS};

pub const UNACCOUNTED: &str = "unaccounted";
const COLUMNS_OVER_TIME: usize = 90;
/// More dots than this would only cover each other.
const MOST_DOTS: usize = 2000;

type TimedEvent = (&'static str, Cause, fn(&Event) -> bool);

const TIMED_EVENTS: [TimedEvent; 4] = [
    ("WAL sync over 1 s", Cause::Disk, |event| matches!(event, Event::SlowSync { .. })),
    ("gap between heartbeats", Cause::Cpu, |event| matches!(event, Event::LateHeartbeat { .. })),
    ("compaction", Cause::Compaction, |event| matches!(event, Event::CompactionFinished { .. })),
    ("defragmentation", Cause::Defrag, |event| matches!(event, Event::DefragFinished { .. })),
];

pub fn view(scope: &Scope, selection: &Selection, theme: Theme) -> Vec<Block> {
    let mut blocks = Vec::new();
    if selection.requests.is_empty() {
        blocks.push(Block::prose("No slow request was logged that matches the filter."));
    } else {
        blocks.extend([
            Block::chart(Chart::PhasesOverTime),
            Block::chart(Chart::Histogram),
            steps(scope, selection, theme).into(),
        ]);
    }
    let events = events(scope, selection);
    let has_events = !events.rows.is_empty();
    blocks.push(events.into());
    blocks.extend(has_events.then(|| Block::chart(Chart::EventTimes)));
    blocks
}

pub fn steps(scope: &Scope, selection: &Selection, theme: Theme) -> Table {
    // For each step, in small and in large requests: the count and the time.
    let mut sums = [[(0usize, 0); 2]; STEPS.len()];
    let (mut total, mut untraced) = (0, (0usize, 0));
    selection.iter(scope).for_each_in_turns(|request| {
        total += request.duration;
        if request.trace().is_none() {
            untraced = (untraced.0 + 1, untraced.1 + request.duration);
        }
        for step in scope.store.steps_from(request.first_step, request.step_count) {
            let kind = &STEPS[step.kind as usize];
            let sum = &mut sums[step.kind as usize][usize::from(kind.if_large != kind.if_small && request.is_large())];
            *sum = (sum.0 + 1, sum.1 + Micros::from(step.micros));
        }
    });
    let of_steps = STEPS.iter().zip(sums).flat_map(|(kind, sums)| {
        [kind.if_small, kind.if_large]
            .into_iter()
            .zip(sums)
            .map(|(phase, (times, time))| (time, times, code(kind.name), Some(phase), kind.meaning))
    });
    let mut rows: Vec<_> = of_steps.collect();
    let rest = total - untraced.1 - rows.iter().map(|row| row.0).sum::<Micros>();
    rows.push((untraced.1, untraced.0, "no trace".into(), None, "Requests that were logged without steps."));
    rows.push((rest, selection.requests.len() - untraced.0, "in no step".into(), None, REST_MEANING));
    rows.retain(|(time, ..)| *time > 0);
    rows.sort_by_key(|(time, ..)| -time);
    let columns = [
        ("Step", Content::Prose),
        ("Is", Content::Name),
        ("Time", Content::Number),
        ("Share", Content::Number),
        ("Times", Content::Number),
        ("Meaning", Content::Prose),
    ];
    let mut table = Table::new("Where the time went", &columns);
    for (time, times, name, phase, meaning) in rows {
        let phase = Cell::from(phase.map_or(UNACCOUNTED, Phase::name)).coloured(Ink::Phase(phase).css(theme));
        table.push(
            [
                name.into(),
                phase,
                duration(time).into(),
                percent(share(time, total)).into(),
                count(times).into(),
                meaning.into(),
            ],
            None,
        );
    }
    table.noting("Summed over requests. They overlap, so the sum exceeds the time stalled.", "")
}

pub fn phases_over_time(scope: &Scope, selection: &Selection) -> Figure {
    let x = Scale::time(selection.plotted_span(), scope.clock);
    let (from, per_micro) = (x.from, COLUMNS_OVER_TIME as f64 / (x.to - x.from));
    let mut columns = [[0; 5]; COLUMNS_OVER_TIME];
    selection.iter(scope).for_each_in_turns(|request| {
        let column = &mut columns[(((request.end() as f64 - from) * per_micro) as usize).min(COLUMNS_OVER_TIME - 1)];
        Phase::ALL.into_iter().for_each(|phase| column[phase as usize] += request.time_in(phase));
        column[4] += (request.duration - request.waiting() - request.time_in(Phase::Work)).max(0);
    });
    let phases = || Phase::ALL.map(Some).into_iter().chain([None]);
    let mut marks = Vec::new();
    for (index, column) in columns.iter().enumerate() {
        let (edge, mut base) = (|part: f64| x.value((index as f64 + part) / COLUMNS_OVER_TIME as f64), 0.0);
        for (phase, &time) in phases().zip(column).filter(|(_, time)| **time > 0) {
            marks.push(Mark::Area {
                x: (edge(0.0), edge(0.88)),
                y: (base, base + time as f64),
                ink: Ink::Phase(phase),
                opacity: 0.9,
            });
            base += time as f64;
        }
    }
    let totals: Vec<_> = phases()
        .enumerate()
        .map(|(at, phase)| (phase, columns.iter().map(|column| column[at]).sum::<Micros>()))
        .filter(|(_, time)| *time > 0)
        .collect();
    let name = |phase: Option<Phase>| phase.map_or(UNACCOUNTED, Phase::name);
    let summary: Vec<_> = totals.iter().map(|&(phase, time)| format!("{} {}", duration(time), name(phase))).collect();
    let y = Scale::from_zero(
        Unit::Duration,
        columns.iter().map(|column| column.iter().sum::<Micros>()).max().unwrap_or(0) as f64,
    );
    Figure::single("Time of slow requests, by when they ended", format!("In all: {}.", summary.join(", ")), x, y, marks)
        .with_legend(totals.iter().map(|&(phase, _)| (name(phase).into(), Ink::Phase(phase))).collect())
}

fn timed<'a>(
    scope: &Scope<'a>,
    selection: &'a Selection,
    is_wanted: fn(&Event) -> bool,
) -> Vec<(Micros, &'a Happening)> {
    let happenings = selection.members(scope).flat_map(|(_, member)| member.events_in(selection.span));
    let wanted = happenings.filter(|happening| is_wanted(&happening.event) && selection.holds_text(happening.record));
    wanted.filter_map(|happening| Some((duration_of(&happening.event)?, happening))).collect()
}

fn events(scope: &Scope, selection: &Selection) -> Table {
    let columns = [
        ("What", Content::Name),
        ("Count", Content::Number),
        ("Median", Content::Number),
        ("Longest", Content::Number),
    ];
    let mut table = Table::new("Syncs, heartbeats and maintenance", &columns);
    for (name, _, is_wanted) in TIMED_EVENTS {
        let found = timed(scope, selection, is_wanted);
        let Some((longest, happening)) = found.iter().max_by_key(|(length, _)| *length) else { continue };
        let median = quantile(&mut found.iter().map(|(length, _)| *length).collect::<Vec<_>>(), 0.5).unwrap_or(0);
        table.push(
            [name.into(), count(found.len()), duration(median), duration(*longest)].map(Cell::from),
            Some(Action::OpenRecord { id: happening.record }),
        );
    }
    table.noting(
        "Choose a row to see its longest. A compaction runs in the background: a long one is not a pause.",
        "No slow sync, late heartbeat, compaction or defragmentation was logged here. etcd logs a sync only from 1 s, 100 times its recommended limit.",
    )
}

pub fn event_times(scope: &Scope, selection: &Selection) -> Figure {
    let (mut marks, mut legend, mut summary, mut range) = (Vec::new(), Vec::new(), Vec::new(), (Micros::MAX, 0));
    for (name, cause, is_wanted) in TIMED_EVENTS {
        let found = timed(scope, selection, is_wanted);
        let longest_nearby = found
            .chunks(found.len().div_ceil(MOST_DOTS).max(1))
            .filter_map(|near| near.iter().max_by_key(|(length, _)| *length));
        for &(length, happening) in longest_nearby {
            range = (range.0.min(length), range.1.max(length));
            marks.push(Mark::Dot { at: (happening.time as f64, length as f64), radius: 3.0, ink: Ink::Cause(cause) });
        }
        if !found.is_empty() {
            legend.push((name.into(), Ink::Cause(cause)));
            summary.push(format!("{name}: {}", counted(found.len(), "time")));
        }
    }
    let (x, y) = (Scale::time(selection.plotted_span(), scope.clock), Scale::durations(range.0.min(range.1), range.1));
    Figure::single("Syncs, heartbeats and maintenance over time", summary.join("; "), x, y, marks).with_legend(legend)
}
