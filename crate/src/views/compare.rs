//! The Compare view: clusters, members or two ranges of time, side by side.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::block::Block;
use super::plotting::latency_scale;
use super::question::{Chart, Comparison};
use super::settings::{Showing, settings_table};
use crate::base::span::Span;
use crate::base::time::{Duration, HOUR, MINUTE, SECOND};
use crate::base::turns::InTurns;
use crate::base::units::{count, duration, number, percent, share};
use crate::chart::bins::Bins;
use crate::chart::figure::{Figure, Mark};
use crate::chart::ink::{Ink, Theme};
use crate::chart::scale::{Scale, Unit};
use crate::diagnosis::causes::Cause;
use crate::diagnosis::harm::Severity;
use crate::select::filter::Filter;
use crate::select::groups::quantile;
use crate::select::scope::Scope;
use crate::select::selection::Selection;
use crate::tables::requests::member_cell;
use crate::tables::table::{Action, Cell, Content, Room, Table, Tone};
use crate::wording::prose::code;

const MOST_SIDES: usize = 24;

struct Side<'a> {
    name: Cell,
    scope: Scope<'a>,
    selection: Selection,
    /// How much of the selected time the logs cover.
    observed: Duration,
}

/// What a side's incidents come to.
struct Trouble {
    severity: Severity,
    /// The one that cost most time first.
    causes: Vec<Cause>,
}

impl Side<'_> {
    fn stalled_share(&self) -> f64 {
        self.selection.figures.stalled.share_of(self.observed).min(1.0)
    }

    fn slowest(&self) -> Duration {
        self.selection.slowest(&self.scope).map_or(Duration::ZERO, |request| request.duration)
    }

    fn trouble(&self) -> Trouble {
        let is_selected = self.selection.incident_test(&self.scope);
        let (mut severity, mut lost) = (Severity::None, BTreeMap::<Cause, Duration>::new());
        for (finding, incident) in
            self.scope.verdict().incidents().filter(|(finding, incident)| is_selected(finding, incident))
        {
            severity = severity.max(incident.harm.severity());
            *lost.entry(finding.weighing.cause).or_default() += incident.harm.lost_time();
        }
        let mut causes: Vec<Cause> = lost.keys().copied().collect();
        causes.sort_by_key(|cause| Reverse(lost[cause]));
        Trouble { severity, causes }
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
        Comparison::Clusters => {
            let gravest = scope.diagnosis.gravest_first.iter().take(most).map(|&id| scope.moved_to(id));
            let name = |scope: &Scope| Cell::from(scope.cluster_name()).doing(Action::OpenCluster { id: scope.id });
            gravest.map(|scope| side(name(&scope), scope, Filter { time: None, member: None, ..filter() })).collect()
        }
        Comparison::Members => {
            let members = scope.most_troubled(scope.cluster().members.ids().collect(), most).into_iter();
            members
                .map(|id| {
                    side(member_cell(scope, id), *scope, Filter { member: Some(scope.member_name(id)), ..filter() })
                })
                .collect()
        }
        Comparison::Ranges { before, after } => [("A", before), ("B", after)]
            .into_iter()
            .map(|(name, span)| {
                let name = Cell::from(format!("{name}: {}", scope.clock.span(span))).doing(Action::Zoom { span });
                side(name, *scope, Filter { time: Some(span), ..filter() })
            })
            .collect(),
    }
}

/// The view's blocks.
pub fn view<'a>(scope: &Scope<'a>, base: &Selection, comparison: Comparison, theme: Theme, room: Room) -> Vec<Block> {
    let lone = match comparison {
        Comparison::Clusters if scope.model.clusters.count() < 2 => Some(
            "There is only one cluster. Add the logs of another cluster or run, or compare members or time ranges.",
        ),
        Comparison::Members if scope.cluster().members.count() < 2 => {
            Some("There is only one member's log. Add the others', or compare time ranges.")
        }
        _ => None,
    };
    if let Some(reason) = lone {
        return vec![Block::prose(reason)];
    }
    let sides = sides(scope, base, comparison, room.for_list(MOST_SIDES));
    let (all, noun) = match comparison {
        Comparison::Clusters => (scope.model.clusters.count(), "milder cluster"),
        Comparison::Members => (scope.cluster().members.count(), "calmer member"),
        Comparison::Ranges { .. } => (sides.len(), ""),
    };
    let troubles: Vec<_> = sides.iter().map(Side::trouble).collect();
    let mut blocks = vec![
        Block::prose(conclusion(&sides, &troubles)),
        table(&sides, &troubles, theme).leaving_out(all - sides.len(), noun).into(),
        Block::Chart { chart: Chart::Compared { sides: comparison }, height: 240 },
    ];
    if !matches!(comparison, Comparison::Ranges { .. }) {
        let first_log = |side: &Side<'a>| {
            Some((side.name.text.clone(), &side.scope.cluster().members[*side.selection.members.first()?].log))
        };
        blocks
            .push(settings_table(&sides.iter().filter_map(first_log).collect::<Vec<_>>(), Showing::Differences).into());
    }
    blocks
}

fn most<'s, 'a>(sides: &'s [Side<'a>], measure: impl Fn(&Side) -> f64) -> Option<&'s Side<'a>> {
    sides.iter().filter(|side| measure(side) > 0.0).max_by(|one, other| measure(one).total_cmp(&measure(other)))
}

fn conclusion(sides: &[Side], troubles: &[Trouble]) -> String {
    let gravest = troubles.iter().map(|trouble| trouble.severity).max().unwrap_or_default();
    let gravest_sides =
        sides.iter().zip(troubles).filter(|(_, trouble)| trouble.severity == gravest).map(|(side, _)| side);
    let worst = gravest_sides.max_by(|one, other| one.stalled_share().total_cmp(&other.stalled_share()));
    let (Some(worst), Some(slowest)) = (worst, most(sides, |side| side.slowest().on_axis())) else {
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

fn table(sides: &[Side], troubles: &[Trouble], theme: Theme) -> Table {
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
    let rate = |side: &Side| side.selection.requests.len() as f64 * period.share_of(side.observed);
    for (index, (side, Trouble { severity, causes })) in sides.iter().zip(troubles).enumerate() {
        let marked = |text: String, measure: &dyn Fn(&Side) -> f64| {
            Cell::from(text).toned_if(most(sides, measure).is_some_and(|it| std::ptr::eq(it, side)), Tone::Marked)
        };
        let mut durations: Vec<Duration> =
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
            marked(duration(side.slowest()), &|side| side.slowest().on_axis()),
            severity.name().into(),
            causes.iter().map(|&cause| cause.definition().label).collect::<Vec<_>>().join(", ").into(),
        ];
        table.push(cells, None);
    }
    table.noting("The worst of each column is marked. Median and p99 are of the logged slow requests. Logs of different releases, thresholds or levels do not count alike.", "")
}

/// For each side, the share of its requests that took longer than each duration.
pub fn distributions(scope: &Scope, base: &Selection, comparison: Comparison, room: Room) -> Figure {
    let sides = sides(scope, base, comparison, room.for_list(MOST_SIDES));
    let scales = sides.iter().map(|side| latency_scale(&side.scope, &side.selection));
    let scale = scales.reduce(|all, one| Scale { from: all.from.min(one.from), to: all.to.max(one.to), ..all });
    let bins = Bins::new(scale.unwrap_or(Scale::durations(SECOND, SECOND)), 200);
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
