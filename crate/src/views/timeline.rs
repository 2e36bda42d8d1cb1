//! The timeline: latency over time with the incidents behind it, and a lane for each member.

use std::collections::BTreeSet;

use super::lanes::{LANE_HEIGHT, lane_marks, laned, visibly};
use super::plotting::{cause_ink, latency_scale};
use crate::base::span::Span;
use crate::base::time::Duration;
use crate::base::turns::InTurns;
use crate::base::units::{counted, duration};
use crate::chart::bins::Bins;
use crate::chart::draw;
use crate::chart::draw::Surface;
use crate::chart::figure::{Figure, Mark, Panel};
use crate::chart::ink::Ink;
use crate::chart::scale::Scale;
use crate::diagnosis::causes::Cause;
use crate::model::request::Request;
use crate::select::scope::Scope;
use crate::select::selection::Selection;

/// More requests than this cover each other, so their density is drawn.
const MOST_POINTS: usize = 3000;
/// Lengths in CSS pixels.
const CELL: f64 = 4.0;
const SHORTEST_BAR: f64 = 3.0;

/// How a request is coloured.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Dye {
    Write,
    Read,
    Failed,
}

impl Dye {
    fn for_request(request: &Request) -> Self {
        if request.outcome.is_failure() {
            Self::Failed
        } else if request.verb.is_read() {
            Self::Read
        } else {
            Self::Write
        }
    }

    fn ink(self) -> Ink {
        match self {
            Self::Write => Ink::Write,
            Self::Read => Ink::Read,
            Self::Failed => Ink::Failed,
        }
    }
}

/// The latency panel above the lanes.
pub fn figure(scope: &Scope, selection: &Selection, surface: &Surface) -> Figure {
    let letters = if surface.width < 600.0 { 8 } else { 18 };
    let laned = laned(scope, selection);
    let names: Vec<String> = laned.iter().map(|&member| shortened(&member.name(scope), letters)).collect();
    let gutter =
        Figure::GUTTER.max(14.0 + 6.4 * names.iter().map(|name| name.chars().count()).max().unwrap_or(0) as f64);
    let lanes_height = LANE_HEIGHT * names.len().max(1) as f64;
    let (width, height) = draw::plot_area(surface, gutter, lanes_height);
    let (span, threshold) = (selection.plotted_span(), selection.threshold(scope));
    let (x, y) = (Scale::time(span, scope.clock), latency_scale(scope, selection));
    let per_pixel = Duration::from_axis(span.length().on_axis() / width);

    let (mut marks, causes) = incident_bands(scope, selection, &y, per_pixel);
    marks.push(Mark::Rule { y: threshold.on_axis(), ink: Ink::Muted });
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
            let (at, ink) = ((request.end().on_axis(), request.duration.on_axis()), Dye::for_request(request).ink());
            let has_bar = request.duration.on_axis() >= SHORTEST_BAR * per_pixel.on_axis()
                && threshold.on_axis() >= SHORTEST_BAR * per_pixel.on_axis() / 2.0;
            marks.extend(has_bar.then(|| Mark::Line { points: vec![(request.start.on_axis(), at.1), at], ink }));
            marks.push(Mark::Dot { at, radius: 2.5, ink });
        }
    }
    let slowest = selection.slowest(scope);
    if let Some(slowest) = slowest.filter(|request| request.span().touches(span)) {
        let at = (slowest.end().on_axis(), slowest.duration.on_axis());
        marks.extend([
            Mark::Dot { at, radius: 2.5, ink: Dye::for_request(slowest).ink() },
            Mark::Ring { at, ink: Ink::Text },
        ]);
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

    let (in_lanes, lane_legend) = lane_marks(scope.cluster(), &laned, span, per_pixel);
    let mut legend = vec![("read".into(), Ink::Read), ("write".into(), Ink::Write)];
    legend.extend((selection.figures.slow_failures > 0).then(|| ("failed".into(), Ink::Failed)));
    legend.push((format!("╌ logged from {}", duration(threshold)), Ink::Muted));
    legend.extend(causes.into_iter().map(|cause| (format!("{} incident", cause.definition().label), cause_ink(cause))));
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
        Panel { y: Scale::rows(names), height: Some(lanes_height), marks: in_lanes },
    ];
    Figure { title, summary, legend, x, panels, gutter }
}

/// Members' names tend to differ at the end.
fn shortened(name: &str, letters: usize) -> String {
    let excess = name.chars().count().saturating_sub(letters);
    if excess == 0 { name.into() } else { ['…'].into_iter().chain(name.chars().skip(excess + 1)).collect() }
}

fn incident_bands(
    scope: &Scope,
    selection: &Selection,
    y: &Scale,
    per_pixel: Duration,
) -> (Vec<Mark>, BTreeSet<Cause>) {
    let (window, mut marks, mut causes) = (selection.plotted_span(), Vec::new(), BTreeSet::new());
    // The gravest comes last, and so lies on top.
    for finding in scope.verdict().findings.iter().rev() {
        let (spans, ink) = (
            window.among(&finding.incidents, |it| it.span).iter().map(|it| it.span),
            cause_ink(finding.weighing.cause),
        );
        for x in Span::merge(spans, per_pixel).into_iter().map(|span| visibly(span, per_pixel)) {
            marks.push(Mark::Area { x, y: (y.from, y.to), ink, opacity: 0.09 });
            marks.push(Mark::Area { x, y: (y.value(0.975), y.to), ink, opacity: 1.0 });
            causes.insert(finding.weighing.cause);
        }
    }
    (marks, causes)
}

/// Cells of one colour sort together, because a change of colour costs more than a rectangle.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ShadedCell {
    dye: Dye,
    shade: u8,
    column: usize,
    row: usize,
}

/// A cell with one request is still plain to see, and a failure is never outvoted.
fn density(scope: &Scope, selection: &Selection, x: &Scale, rows: Bins, columns: usize) -> Vec<Mark> {
    const SHADES: f64 = 6.0;
    let (per_micro, window) = (columns as f64 / (x.to - x.from), selection.plotted_span());
    let mut cells = vec![[0u32; 3]; columns * rows.count];
    selection.iter(scope).filter(|request| request.span().touches(window)).for_each_in_turns(|request| {
        let column = (((request.end() - window.start).on_axis() * per_micro) as usize).min(columns - 1);
        cells[column * rows.count + rows.containing(request.duration)][Dye::for_request(request) as usize] += 1;
    });
    let fullest = f64::from(cells.iter().map(|cell| cell.iter().sum::<u32>()).max().unwrap_or(0).max(2));
    let filled = cells.iter().enumerate().filter(|(_, cell)| **cell != [0; 3]);
    let shaded = filled.map(|(position, &[writes, reads, failed])| ShadedCell {
        dye: if failed > 0 {
            Dye::Failed
        } else if reads > writes {
            Dye::Read
        } else {
            Dye::Write
        },
        shade: (f64::from(writes + reads + failed).ln() / fullest.ln() * SHADES).round() as u8,
        column: position / rows.count,
        row: position % rows.count,
    });
    let mut shaded: Vec<ShadedCell> = shaded.collect();
    shaded.sort_unstable();
    let row_edges: Vec<_> = (0..rows.count).map(|row| rows.edges(row)).collect();
    let edge = |column: usize| x.value(column as f64 / columns as f64);
    let mark = |ShadedCell { dye, shade, column, row }| Mark::Area {
        x: (edge(column), edge(column + 1)),
        y: row_edges[row],
        ink: dye.ink(),
        opacity: 0.35 + 0.65 * f64::from(shade) / SHADES,
    };
    shaded.into_iter().map(mark).collect()
}
