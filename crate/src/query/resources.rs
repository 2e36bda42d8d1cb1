//! The Resources view: requests in groups, with working time apart from waiting time.

use serde::Deserialize;
use tsify::Tsify;

use super::Order;
use super::distribution::{Bins, latency_scale, quantile};
use super::filter::{Facet, Selection};
use super::requests::facet_cell;
use super::table::{Cell, Content, Table, Tone};
use crate::analysis::requests::Request;
use crate::base::time::Micros;
use crate::base::turns::InTurns;
use crate::base::units::{bytes, count, duration};
use crate::chart::draw::Surface;
use crate::chart::ink::{Ink, Theme};
use crate::chart::scale::{Scale, Unit};
use crate::chart::{Figure, Mark, draw};
use crate::explain::Scope;
use crate::sources::etcd::call::Verb;
use crate::sources::etcd::step::Phase;
use crate::store::strings::Symbol;

pub const SHOWN: usize = 100;
/// The group that worked longest comes first, since that is the one to blame.
pub const CULPRITS_FIRST: Order = Order { column: 0, descending: true };
const MEASURES: [&str; 7] = ["Working", "Waiting", "Count", "Median", "p99", "Max", "Bytes"];

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum Grouping {
    Resource,
    Namespace,
    Key,
    Client,
}

impl Grouping {
    fn facets(self) -> &'static [(&'static str, Content, Facet)] {
        match self {
            Self::Resource => {
                &[("Resource", Content::Name, Facet::Resource), ("Operation", Content::Name, Facet::Operation)]
            }
            Self::Namespace => &[("Namespace", Content::Name, Facet::Namespace)],
            Self::Key => &[("Key", Content::Code, Facet::Key)],
            Self::Client => &[("Client", Content::Name, Facet::Client)],
        }
    }

    /// A small number that the requests of one group share. With no key, a namespace is unknown rather than absent.
    #[inline]
    fn slot(self, request: &Request) -> usize {
        match self {
            Self::Resource => request.resource.0 as usize * Verb::NAMES.len() + request.verb as usize,
            Self::Namespace if request.key == Symbol::EMPTY => 0,
            Self::Namespace => request.namespace.0 as usize + 1,
            Self::Key => request.key.0 as usize,
            Self::Client => request.client.0 as usize,
        }
    }
}

#[derive(Default)]
pub struct Group {
    /// An index in the cluster's requests.
    pub example: u32,
    pub count: u32,
    pub working: Micros,
    pub waiting: Micros,
    pub longest: Micros,
    pub bytes: u64,
}

pub struct Measured {
    pub group: Group,
    pub median: Micros,
    pub p99: Micros,
    /// Counts in [`small_bins`].
    histogram: Vec<usize>,
}

fn small_bins(scope: &Scope, selection: &Selection) -> Bins {
    Bins::new(latency_scale(scope, selection), 16)
}

/// The first `most` groups, and how many there are. `order` counts its columns among the measures.
pub fn groups(
    scope: &Scope,
    selection: &Selection,
    grouping: Grouping,
    order: Order,
    most: usize,
) -> (Vec<Measured>, usize) {
    const NONE: u32 = u32::MAX;
    let (mut groups, mut group_of_slot, mut memberships) =
        (Vec::new(), Vec::new(), Vec::with_capacity(selection.requests.len()));
    selection.iter(scope).zip(&selection.requests).for_each_in_turns(|(request, &example)| {
        let slot = grouping.slot(request);
        if slot >= group_of_slot.len() {
            group_of_slot.resize(2 * slot + 1, NONE);
        }
        if group_of_slot[slot] == NONE {
            group_of_slot[slot] = groups.len() as u32;
            groups.push(Group { example, ..Group::default() });
        }
        let group = &mut groups[group_of_slot[slot] as usize];
        group.count += 1;
        group.working += request.time_in(Phase::Work);
        group.waiting += request.waiting();
        group.longest = group.longest.max(request.duration);
        group.bytes += u64::from(request.bytes);
        memberships.push(group_of_slot[slot]);
    });
    // Each group's durations, one run after another.
    let mut ends: Vec<u32> =
        groups.iter().scan(0, |next, group| Some(std::mem::replace(next, *next + group.count))).collect();
    let mut durations = vec![0; memberships.len()];
    selection.iter(scope).zip(&memberships).for_each_in_turns(|(request, &group)| {
        durations[ends[group as usize] as usize] = request.duration;
        ends[group as usize] += 1;
    });
    let run = |index: usize| (ends[index] - groups[index].count) as usize..ends[index] as usize;
    let keys = groups.iter().enumerate().map(|(index, group)| {
        let measure = match order.column {
            0 => group.working,
            1 => group.waiting,
            2 => group.count.into(),
            3 => quantile(&mut durations[run(index)], 0.5).unwrap_or(0),
            4 => quantile(&mut durations[run(index)], 0.99).unwrap_or(0),
            5 => group.longest,
            _ => group.bytes as i64,
        };
        (if order.descending { -measure } else { measure }, -group.waiting, index)
    });
    let mut keys: Vec<_> = keys.collect();
    if keys.len() > most {
        keys.select_nth_unstable(most);
        keys.truncate(most);
    }
    keys.sort_unstable();
    let bins = small_bins(scope, selection);
    let measured = keys.into_iter().map(|(.., index)| {
        let durations = &mut durations[run(index)];
        let [median, p99] = [0.5, 0.99].map(|share| quantile(durations, share).unwrap_or(0));
        let histogram = bins.counts(durations.iter().copied());
        Measured { group: Group { ..groups[index] }, median, p99, histogram }
    });
    (measured.collect(), groups.len())
}

/// With a theme, each row gets a small histogram.
pub fn table(
    scope: &Scope,
    selection: &Selection,
    grouping: Grouping,
    order: Order,
    most: usize,
    theme: Option<Theme>,
) -> Table {
    let facets = grouping.facets();
    let names = facets.iter().map(|&(label, content, _)| (label, content));
    let columns: Vec<_> = names
        .chain(MEASURES.map(|label| (label, Content::Number)))
        .chain(theme.map(|_| ("Durations", Content::Prose)))
        .collect();
    let mut table = Table::new(format!("Slow requests by {}", facets[0].0.to_lowercase()), &columns);
    let (measured, all) = groups(scope, selection, grouping, order, most);
    let bins = small_bins(scope, selection);
    for Measured { group, median, p99, histogram } in measured {
        let example = &scope.cluster.requests[group.example as usize];
        let has_no_key = grouping == Grouping::Namespace && example.key == Symbol::EMPTY;
        let mut cells: Vec<Cell> = facets
            .iter()
            .map(|&(.., facet)| facet_cell(scope, if has_no_key { Facet::Key } else { facet }, example))
            .collect();
        cells.push(
            Cell::from(duration(group.working))
                .toned(Tone::Muted, group.working == 0)
                .toned(Tone::Marked, group.working > group.waiting),
        );
        cells.extend(
            [
                duration(group.waiting),
                count(group.count),
                duration(median),
                duration(p99),
                duration(group.longest),
                bytes(group.bytes),
            ]
            .map(Cell::from),
        );
        cells.extend(theme.map(|theme| small_histogram(&bins, &histogram, theme)));
        table.push(cells, None);
    }
    let note = "A group that only waited is a victim, however high its count. Median and p99 are of the logged slow requests, not of all requests.";
    table
        .leaving_out(all.saturating_sub(most), "more group")
        .noting(note, "No slow request was logged that matches the filter.")
}

fn small_histogram(bins: &Bins, counts: &[usize], theme: Theme) -> Cell {
    let filled = counts.iter().enumerate().filter(|(_, count)| **count > 0);
    let marks = filled
        .map(|(bin, &count)| Mark::Area { x: bins.edges(bin), y: (0.0, count as f64), ink: Ink::Read, opacity: 0.9 })
        .collect();
    let tallest = counts.iter().copied().max().unwrap_or(0) as f64;
    let figure = Figure {
        gutter: 0.0,
        ..Figure::single("", String::new(), bins.scale.clone(), Scale::from_zero(Unit::Count, tallest), marks)
    };
    let picture =
        draw::svg(&figure, Surface { width: 96.0, height: 18.0, pixel_ratio: 1.0, theme, stands_alone: false });
    let (from, to) = bins.edges(counts.iter().zip(0..).max().map_or(0, |(_, fullest)| fullest));
    Cell {
        picture: Some(picture),
        ..format!("most from {} to {}", duration(from as Micros), duration(to as Micros)).into()
    }
}
