//! The timeline: latency over time with the incidents behind it, and a lane for each member.

use std::collections::BTreeMap;

use serde::Serialize;
use tsify::Tsify;

use super::distribution::{Bins, latency_scale, threshold};
use super::filter::Selection;
use super::lanes::Activity;
use super::table::Action;
use super::{Pointer, incidents, lanes};
use crate::analysis::cause::Cause;
use crate::analysis::requests::Request;
use crate::base::time::{Micros, Span};
use crate::base::turns::InTurns;
use crate::base::units::{counted, duration};
use crate::chart::draw::Surface;
use crate::chart::ink::Ink;
use crate::chart::scale::{Scale, Unit};
use crate::chart::{Figure, Mark, Panel, draw};
use crate::explain::{Scope, capitalised, code, guidance};
use crate::store::strings::Symbol;

/// More requests than this cover each other, so their density is drawn.
const MOST_POINTS: usize = 3000;
/// Lengths in CSS pixels.
const CELL: f64 = 4.0;
const LANE: f64 = 20.0;
const SHORTEST_BAR: f64 = 3.0;
const REACH: f64 = 12.0;
const MOST_LANES: usize = 7;

#[derive(Serialize, Tsify)]
pub struct Tip {
    /// Prose.
    pub lines: Vec<String>,
    pub action: Option<Action>,
}

fn ink_of(request: &Request) -> Ink {
    match request {
        failed if failed.outcome.is_failure() => Ink::Failed,
        read if read.verb.is_read() => Ink::Read,
        _ => Ink::Write,
    }
}

fn laned(scope: &Scope, selection: &Selection) -> Vec<usize> {
    scope.cluster.most_troubled(selection.members.iter().copied(), MOST_LANES)
}

pub fn figure(scope: &Scope, selection: &Selection, surface: &Surface) -> Figure {
    let letters = if surface.width < 600.0 { 8 } else { 18 };
    let laned = laned(scope, selection);
    let names: Vec<String> = laned.iter().map(|&index| shortened(&scope.member_name(index), letters)).collect();
    let gutter =
        Figure::GUTTER.max(14.0 + 6.4 * names.iter().map(|name| name.chars().count()).max().unwrap_or(0) as f64);
    let lanes_height = LANE * names.len().max(1) as f64;
    let (width, height) = draw::plot_area(surface, gutter, lanes_height);
    let (span, threshold) = (selection.plotted_span(), threshold(scope, selection));
    let (x, y) = (Scale::time(span, scope.clock), latency_scale(scope, selection));
    let per_pixel = (span.length() as f64 / width) as Micros;

    let (mut marks, causes) = incident_bands(scope, selection, &y, per_pixel);
    marks.push(Mark::Rule { y: threshold as f64, ink: Ink::Muted });
    let is_dense = selection.requests.len() > MOST_POINTS;
    if is_dense {
        marks.extend(density(
            scope,
            selection,
            &x,
            Bins::new(y.clone(), (height / CELL) as usize),
            (width / CELL).max(1.0) as usize,
        ));
    } else {
        for request in selection.iter(scope).filter(|request| request.span().touches(span)) {
            let (at, ink) = ((request.end() as f64, request.duration as f64), ink_of(request));
            let has_bar = request.duration as f64 >= SHORTEST_BAR * per_pixel as f64
                && threshold as f64 >= SHORTEST_BAR * per_pixel as f64 / 2.0;
            marks.extend(has_bar.then(|| Mark::Line { points: vec![(request.start as f64, at.1), at], ink }));
            marks.push(Mark::Dot { at, radius: 2.5, ink });
        }
    }
    let slowest = selection.slowest(scope);
    if let Some(slowest) = slowest.filter(|request| request.span().touches(span)) {
        let at = (slowest.end() as f64, slowest.duration as f64);
        marks.extend([Mark::Dot { at, radius: 2.5, ink: ink_of(slowest) }, Mark::Ring { at, ink: Ink::Text }]);
        marks.push(Mark::Label {
            at: (at.0, y.value(y.fraction(at.1) + 7.0 / height)),
            text: duration(slowest.duration),
            ink: Ink::Text,
        });
    } else if slowest.is_none() {
        marks.push(Mark::Label {
            at: (x.from, y.value(0.6)),
            text: "No slow request was logged here.".into(),
            ink: Ink::Muted,
        });
    }

    let (lane_marks, lane_legend) = lanes::marks(scope, &laned, &x, per_pixel);
    let mut legend = vec![("read".into(), Ink::Read), ("write".into(), Ink::Write)];
    legend.extend((selection.figures.failed > 0).then(|| ("failed".into(), Ink::Failed)));
    legend.push((format!("╌ logged from {}", duration(threshold)), Ink::Muted));
    legend
        .extend(causes.into_iter().map(|cause| (format!("{} incident", guidance::of(cause).label), Ink::Cause(cause))));
    legend.extend(lane_legend);
    if selection.members.len() > laned.len() {
        let rest = counted(selection.members.len() - laned.len(), "calmer member");
        legend.push((format!("╌ no lane for {rest}: filter by member"), Ink::Muted));
    }
    let summary = format!(
        "{} from {} {}{}.",
        counted(selection.requests.len(), "slow request"),
        scope.clock.span(selection.span),
        scope.clock.zone(),
        slowest.map_or(String::new(), |it| format!(
            "; the slowest took {} from {}",
            duration(it.duration),
            scope.clock.millis(it.start)
        ))
    );
    let title = format!(
        "Latency{}, {} {}",
        if is_dense { " (stronger colour is denser)" } else { "" },
        scope.clock.span(selection.span),
        scope.clock.zone()
    );
    let panels = vec![
        Panel { y, height: None, marks },
        Panel { y: Scale::rows(names), height: Some(lanes_height), marks: lane_marks },
    ];
    Figure { title, summary, legend, x, panels, gutter }
}

/// Members' names tend to differ at the end.
fn shortened(name: &str, letters: usize) -> String {
    let excess = name.chars().count().saturating_sub(letters);
    if excess == 0 { name.into() } else { ['…'].into_iter().chain(name.chars().skip(excess + 1)).collect() }
}

fn incident_bands(scope: &Scope, selection: &Selection, y: &Scale, per_pixel: Micros) -> (Vec<Mark>, Vec<Cause>) {
    let (window, mut bands) = (selection.plotted_span(), BTreeMap::<Cause, Vec<Span>>::new());
    scope.cluster.incidents.iter().filter(|incident| incident.span.touches(window)).for_each_in_turns(|incident| {
        let spans = bands.entry(incident.diagnosis.cause).or_default();
        match spans.last_mut() {
            Some(last) if incident.span.start <= last.end + per_pixel => *last = last.hull(incident.span),
            _ => spans.push(incident.span),
        }
    });
    let marks = bands.iter().flat_map(|(&cause, spans)| {
        spans.iter().flat_map(move |span| {
            let (x, ink) = ((span.start as f64, span.end.max(span.start + 2 * per_pixel) as f64), Ink::Cause(cause));
            [
                Mark::Area { x, y: (y.from, y.to), ink, opacity: 0.09 },
                Mark::Area { x, y: (y.value(0.975), y.to), ink, opacity: 1.0 },
            ]
        })
    });
    (marks.collect(), bands.into_keys().collect())
}

/// A cell with one request is still plain to see, and a failure is never outvoted.
fn density(scope: &Scope, selection: &Selection, x: &Scale, rows: Bins, columns: usize) -> Vec<Mark> {
    const SHADES: f64 = 6.0;
    let (from, per_micro, window) = (x.from as Micros, columns as f64 / (x.to - x.from), selection.plotted_span());
    let mut cells = vec![[0u32; 3]; columns * rows.count];
    selection.iter(scope).filter(|request| request.span().touches(window)).for_each_in_turns(|request| {
        let column = (((request.end() - from) as f64 * per_micro) as usize).min(columns - 1);
        cells[column * rows.count + rows.of(request.duration)]
            [if request.outcome.is_failure() { 2 } else { usize::from(request.verb.is_read()) }] += 1;
    });
    let fullest = f64::from(cells.iter().map(|cell| cell.iter().sum::<u32>()).max().unwrap_or(0).max(2));
    let mut shaded: Vec<(u8, u8, usize)> = (cells.iter().enumerate().filter(|(_, cell)| **cell != [0; 3]))
        .map(|(index, &[writes, reads, failed])| {
            let shade = (f64::from(writes + reads + failed).ln() / fullest.ln() * SHADES).round() as u8;
            (if failed > 0 { 2 } else { u8::from(reads > writes) }, shade, index)
        })
        .collect();
    // Cells of one colour follow each other, because a change of colour costs more than a rectangle.
    shaded.sort_unstable();
    let edges: Vec<_> = (0..rows.count).map(|row| rows.edges(row)).collect();
    let marks = shaded.into_iter().map(|(kind, shade, index)| {
        let edge = |column: usize| x.value(column as f64 / columns as f64);
        let (column, ink) = (index / rows.count, [Ink::Write, Ink::Read, Ink::Failed][usize::from(kind)]);
        Mark::Area {
            x: (edge(column), edge(column + 1)),
            y: edges[index % rows.count],
            ink,
            opacity: 0.35 + 0.65 * f64::from(shade) / SHADES,
        }
    });
    marks.collect()
}

pub fn hover(scope: &Scope, selection: &Selection, Pointer { x, y, geometry }: &Pointer) -> Option<Tip> {
    let per_pixel = (geometry.x_to - geometry.x_from) / geometry.width;
    let time = (geometry.x_from + (x - geometry.left) * per_pixel) as Micros;
    let depth = y - geometry.top;
    if depth > geometry.height {
        let member = *laned(scope, selection).get(((depth - geometry.height) / LANE) as usize)?;
        return lane_tip(scope, member, Span::at(time).widened((4.0 * per_pixel) as Micros));
    }
    let scale = Scale { unit: Unit::LogDuration, from: geometry.y_from, to: geometry.y_to };
    let at_depth = |depth: f64| scale.value(1.0 - depth / geometry.height) as Micros;
    let (near, durations) =
        (Span::at(time).widened((REACH * per_pixel) as Micros), at_depth(depth + REACH)..=at_depth(depth - REACH));
    let stalls = selection.members(scope).flat_map(|(_, member)| near.among(&member.stalls, |stall| stall.span));
    let candidates =
        stalls.flat_map(|stall| stall.requests.clone()).map(|index| (index, &scope.cluster.requests[index as usize]));
    let within_reach = candidates.filter(|(index, it)| {
        durations.contains(&it.duration) && it.span().touches(near) && selection.requests.binary_search(index).is_ok()
    });
    let nearest = within_reach.min_by_key(|(_, request)| {
        let across = (time.clamp(request.start, request.end()) - time) as f64 / per_pixel;
        let down = (1.0 - scale.fraction(request.duration as f64)) * geometry.height - depth;
        (across.hypot(down) * 100.0) as i64
    });
    nearest.map(|(index, request)| request_tip(scope, index, request)).or_else(|| {
        let incident = scope
            .cluster
            .incidents
            .iter()
            .find(|incident| incident.span.widened(per_pixel as Micros).contains(time))?;
        let lines = vec![
            format!(
                "Incident: {} ({})",
                guidance::of(incident.diagnosis.cause).label,
                incident.diagnosis.confidence.name()
            ),
            scope.clock.span(incident.span),
        ];
        Some(Tip { lines, action: Some(Action::Zoom { span: incidents::framing(incident.span) }) })
    })
}

fn request_tip(scope: &Scope, index: u32, request: &Request) -> Tip {
    let lines = [
        Some(format!(
            "{}: {} on {}",
            duration(request.duration),
            scope.describe(request),
            code(&scope.member_name(request.member.into()))
        )),
        (request.key != Symbol::EMPTY).then(|| code(&scope.key(request.key))),
        request.outcome.is_failure().then(|| request.outcome.error().into()),
        Some(scope.clock.span(request.span())),
    ];
    Tip { lines: lines.into_iter().flatten().collect(), action: Some(Action::OpenRequest { index }) }
}

fn lane_tip(scope: &Scope, member: usize, near: Span) -> Option<Tip> {
    let mut present = Activity::ALL[1..]
        .iter()
        .rev()
        .filter_map(|activity| Some((activity, activity.spans(scope, member, near).next()?)));
    let (activity, (span, record)) = present.next()?;
    let what =
        format!("{} on {}", capitalised(activity.look().0.trim_start_matches("◆ ")), code(&scope.member_name(member)));
    let when = if span.length() == 0 {
        scope.clock.millis(span.start)
    } else {
        format!("{}, {}", duration(span.length()), scope.clock.span(span))
    };
    Some(Tip {
        lines: vec![what, when],
        action: Some(record.map_or(Action::Zoom { span: incidents::framing(span) }, |id| Action::OpenRecord { id })),
    })
}
