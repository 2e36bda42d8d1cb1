//! The Compare view: clusters, members or two ranges of time, side by side.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::distribution::{Bins, latency_scale, quantile};
use super::filter::{Filter, Selection};
use super::requests::member_cell;
use super::table::{Action, Block, Cell, Content, Room, Table, Tone};
use super::{Chart, Comparison, cluster};
use crate::analysis::cause::{Cause, Severity};
use crate::base::time::{HOUR, MINUTE, Micros, Span};
use crate::base::turns::InTurns;
use crate::base::units::{count, duration, number, percent, share};
use crate::chart::ink::{Ink, Theme};
use crate::chart::scale::{Scale, Unit};
use crate::chart::{Figure, Mark};
use crate::explain::{Scope, code, guidance};

const MOST_SIDES: usize = 24;

struct Side<'a> {
    name: Cell,
    scope: Scope<'a>,
    selection: Selection,
    /// How much of the selected time the logs cover.
    observed: Micros,
}

impl Side<'_> {
    fn stalled_share(&self) -> f64 {
        share(self.selection.figures.stalled, self.observed).min(1.0)
    }

    fn slowest(&self) -> Micros {
        self.selection.slowest(&self.scope).map_or(0, |request| request.duration)
    }

    /// The worst severity, and the causes with the most stalled time first.
    fn diagnosis(&self) -> (Severity, Vec<Cause>) {
        let is_selected = self.selection.incident_test(&self.scope);
        let (mut severity, mut stalled) = (Severity::None, BTreeMap::<Cause, Micros>::new());
        for incident in self.scope.cluster.incidents.iter().filter(|incident| is_selected(incident)) {
            severity = severity.max(incident.severity);
            *stalled.entry(incident.diagnosis.cause).or_default() += incident.stalled;
        }
        let mut causes: Vec<Cause> = stalled.keys().copied().collect();
        causes.sort_by_key(|cause| Reverse(stalled[cause]));
        (severity, causes)
    }
}

/// The gravest `most` of the clusters or members, or the two ranges.
fn sides<'a>(scope: &Scope<'a>, base: &Selection, comparison: Comparison, most: usize) -> Vec<Side<'a>> {
    let side = |name: Cell, scope: Scope<'a>, filter: Filter| {
        let selection = Selection::new(&scope, &filter, base.hits.clone());
        let logged = selection.members(&scope).map(|(_, member)| member.span).reduce(Span::hull).unwrap_or_default();
        Side { name, scope, observed: logged.overlap(selection.span), selection }
    };
    let filter = || base.filter.clone();
    match comparison {
        Comparison::Clusters => scope
            .analysis
            .gravest_first
            .iter()
            .take(most)
            .map(|&index| {
                let scope = scope.of_cluster(index);
                side(
                    Cell::from(scope.cluster_name()).doing(Action::OpenCluster { index }),
                    scope,
                    Filter { time: None, member: None, ..filter() },
                )
            })
            .collect(),
        Comparison::Members => scope
            .cluster
            .most_troubled(0..scope.cluster.members.len(), most)
            .into_iter()
            .map(|index| {
                side(member_cell(scope, index), *scope, Filter { member: Some(scope.member_name(index)), ..filter() })
            })
            .collect(),
        Comparison::Ranges { before, after } => [("A", before), ("B", after)]
            .into_iter()
            .map(|(name, span)| {
                let name = Cell::from(format!("{name}: {}", scope.clock.span(span))).doing(Action::Zoom { span });
                side(name, *scope, Filter { time: Some(span), ..filter() })
            })
            .collect(),
    }
}

pub fn view(scope: &Scope, base: &Selection, comparison: Comparison, theme: Theme, room: Room) -> Vec<Block> {
    let lone = match comparison {
        Comparison::Clusters if scope.analysis.clusters.len() < 2 => Some(
            "There is only one cluster. Add the logs of another cluster or run, or compare members or time ranges.",
        ),
        Comparison::Members if scope.cluster.members.len() < 2 => {
            Some("There is only one member's log. Add the others', or compare time ranges.")
        }
        _ => None,
    };
    if let Some(reason) = lone {
        return vec![Block::prose(reason)];
    }
    let sides = sides(scope, base, comparison, room.for_list(MOST_SIDES));
    let (all, noun) = match comparison {
        Comparison::Clusters => (scope.analysis.clusters.len(), "milder cluster"),
        Comparison::Members => (scope.cluster.members.len(), "calmer member"),
        Comparison::Ranges { .. } => (sides.len(), ""),
    };
    let diagnoses: Vec<_> = sides.iter().map(Side::diagnosis).collect();
    let mut blocks = vec![
        Block::prose(conclusion(&sides, &diagnoses)),
        table(&sides, &diagnoses, theme).leaving_out(all - sides.len(), noun).into(),
        Block::Chart { chart: Chart::Compared { sides: comparison }, height: 240 },
    ];
    if !matches!(comparison, Comparison::Ranges { .. }) {
        let first_members = sides
            .iter()
            .filter_map(|side| Some((side.name.text.clone(), side.selection.members(&side.scope).next()?.1)));
        blocks.push(cluster::settings("Differences in configuration", first_members.collect(), true).into());
    }
    blocks
}

fn most<'s, 'a>(sides: &'s [Side<'a>], measure: impl Fn(&Side) -> f64) -> Option<&'s Side<'a>> {
    sides.iter().filter(|side| measure(side) > 0.0).max_by(|one, other| measure(one).total_cmp(&measure(other)))
}

fn conclusion(sides: &[Side], diagnoses: &[(Severity, Vec<Cause>)]) -> String {
    let gravest = diagnoses.iter().map(|(severity, _)| *severity).max().unwrap_or_default();
    let gravest_sides =
        sides.iter().zip(diagnoses).filter(|(_, (severity, _))| *severity == gravest).map(|(side, _)| side);
    let worst = gravest_sides.max_by(|one, other| one.stalled_share().total_cmp(&other.stalled_share()));
    let (Some(worst), Some(slowest)) = (worst, most(sides, |side| side.slowest() as f64)) else {
        return "No side has a slow request that matches the filter.".into();
    };
    let least = sides.iter().map(Side::stalled_share).fold(1.0, f64::min);
    format!(
        "{} was worst: {}, and stalled for {} of its time, against {} for the best shown. The slowest request, at {}, was in {}.",
        code(&worst.name.text),
        gravest.name(),
        percent(worst.stalled_share()),
        percent(least),
        duration(slowest.slowest()),
        code(&slowest.name.text)
    )
}

fn table(sides: &[Side], diagnoses: &[(Severity, Vec<Cause>)], theme: Theme) -> Table {
    use Content::{Name, Number, Prose};
    let (period, per) =
        if sides.iter().all(|side| side.observed >= HOUR) { (HOUR, "Per hour") } else { (MINUTE, "Per minute") };
    let columns = [
        ("Side", Name),
        ("Observed", Number),
        ("Stalled share", Number),
        ("Stalled", Number),
        ("Slow requests", Number),
        (per, Number),
        ("Median", Number),
        ("p99", Number),
        ("Slowest", Number),
        ("Severity", Prose),
        ("Causes", Prose),
    ];
    let mut table = Table::new("Side by side", &columns);
    let rate = |side: &Side| share(side.selection.requests.len(), side.observed) * period as f64;
    for (index, (side, (severity, causes))) in sides.iter().zip(diagnoses).enumerate() {
        let marked = |text: String, measure: &dyn Fn(&Side) -> f64| {
            Cell::from(text).toned(Tone::Marked, most(sides, measure).is_some_and(|it| std::ptr::eq(it, side)))
        };
        let mut durations: Vec<Micros> =
            side.selection.iter(&side.scope).map(|request| request.duration).collect_in_turns();
        let [median, p99] = [0.5, 0.99].map(|share| quantile(&mut durations, share).map_or("–".into(), duration));
        let cells = [
            side.name.clone().coloured(Ink::Series(index).css(theme)),
            duration(side.observed).into(),
            marked(percent(side.stalled_share()), &|side| side.stalled_share()),
            duration(side.selection.figures.stalled).into(),
            count(durations.len()).into(),
            marked(number(rate(side)), &rate),
            median.into(),
            p99.into(),
            marked(duration(side.slowest()), &|side| side.slowest() as f64),
            severity.name().into(),
            causes.iter().map(|&cause| guidance::of(cause).label).collect::<Vec<_>>().join(", ").into(),
        ];
        table.push(cells, None);
    }
    table.noting("The worst of each column is marked. Median and p99 are of the logged slow requests. Logs of different releases, thresholds or levels do not count alike.", "")
}

pub fn distributions(scope: &Scope, base: &Selection, comparison: Comparison, room: Room) -> Figure {
    let sides = sides(scope, base, comparison, room.for_list(MOST_SIDES));
    let scales = sides.iter().map(|side| latency_scale(&side.scope, &side.selection));
    let scale = scales.reduce(|all, one| Scale { from: all.from.min(one.from), to: all.to.max(one.to), ..all });
    let bins = Bins::new(scale.unwrap_or(Scale::durations(1, 1)), 200);
    let line = |(index, side): (usize, &Side)| {
        let counts = bins.counts(side.selection.iter(&side.scope).map(|request| request.duration));
        let (all, mut slower, mut points) = (side.selection.requests.len(), side.selection.requests.len(), Vec::new());
        for (bin, count) in counts.into_iter().enumerate().filter(|(bin, count)| *count > 0 || *bin == 0) {
            points.extend([slower, slower - count].map(|left| (bins.edges(bin).0, share(left, all))));
            slower -= count;
        }
        Mark::Line { points, ink: Ink::Series(index) }
    };
    let marks = sides.iter().enumerate().map(line).collect();
    let summary: Vec<_> =
        sides.iter().map(|side| format!("{} reaches {}", side.name.text, duration(side.slowest()))).collect();
    Figure::single(
        "Share of logged slow requests that took longer than",
        summary.join("; "),
        bins.scale.clone(),
        Scale::from_zero(Unit::Share, 1.0),
        marks,
    )
    .with_legend(sides.iter().enumerate().map(|(index, side)| (side.name.text.clone(), Ink::Series(index))).collect())
}
