//! The Resources view: requests in groups, each with a small histogram.

use super::block::Block;
use super::plotting::latency_scale;
use super::question::ViewOptions;
use crate::base::time::Duration;
use crate::base::units::duration;
use crate::chart::bins::Bins;
use crate::chart::draw;
use crate::chart::draw::Surface;
use crate::chart::figure::{Figure, Mark};
use crate::chart::ink::{Ink, Theme};
use crate::chart::scale::{Scale, Unit};
use crate::select::groups::{GroupMeasure, Grouping, Groups};
use crate::select::scope::Scope;
use crate::select::selection::Selection;
use crate::select::sorting::Order;
use crate::tables::resources::group_table;
use crate::tables::table::{Cell, Column, Content};

const GROUPS_SHOWN: usize = 100;

/// The view's blocks.
pub fn view(
    scope: &Scope,
    selection: &Selection,
    grouping: Grouping,
    order: Order<GroupMeasure>,
    options: &ViewOptions,
) -> Vec<Block> {
    let mut groups = Groups::new(scope, selection, grouping);
    let shown = groups.first(order, options.room.for_list(GROUPS_SHOWN));
    let mut table = group_table(scope, grouping, &mut groups, &shown);
    let bins = Bins::new(latency_scale(scope, selection), 16);
    let pictures = shown
        .iter()
        .map(|group| small_histogram(&bins, &bins.counts(groups.durations(group).iter().copied()), options.theme));
    table.add_column_after("Bytes", Column::new("Durations", Content::Prose), pictures);
    vec![table.into()]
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
        ..format!("most from {} to {}", duration(Duration::from_axis(from)), duration(Duration::from_axis(to))).into()
    }
}
