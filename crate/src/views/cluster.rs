//! The Cluster view: members, leadership, database size, write rate and configuration.

use super::block::Block;
use super::disk_writes;
use super::plotting::time_scale;
use super::question::Chart;
use super::settings::{Showing, settings_table};
use crate::base::ids::{Party, RequestId, RowId};
use crate::base::printable::printable;
use crate::base::span::Span;
use crate::base::time::Instant;
use crate::base::units::{bytes, count, duration, number, percent, share};
use crate::chart::figure::{Figure, Mark};
use crate::chart::ink::Ink;
use crate::chart::scale::{Scale, Unit};
use crate::model::member::Member;
use crate::model::member_log::MemberLog;
use crate::select::scope::Scope;
use crate::select::selection::Selection;
use crate::select::write_rate::write_rates;
use crate::sources::etcd::event::DatabaseSize;
use crate::tables::requests::member_cell;
use crate::tables::table::{Action, Cell, Content, Room, Table};

const TERMS_SHOWN: usize = 200;
const NO_SIZE: &str = "The database's size was not logged here. etcd logs it after each defragmentation and, from 3.4.31 and 3.5.12, each compaction.";
const NO_RATE: &str =
    "The write rate cannot be worked out here: that takes two traces, or two compactions, at least a second apart.";

/// The view's blocks.
pub fn view(scope: &Scope, selection: &Selection, room: Room) -> Vec<Block> {
    let has_sizes = selection.members(scope).any(|(_, member)| !sizes_in(&member.log, selection.span).is_empty());
    let logs: Vec<_> = selection.members(scope).map(|(id, member)| (scope.member_name(id), &member.log)).collect();
    let mut blocks = vec![member_table(scope, selection).into()];
    blocks.extend(disk_writes::gallery(scope, selection).filter(|_| scope.cluster().has_logs()));
    blocks.extend([
        term_table(scope, selection, room.for_list(TERMS_SHOWN)).into(),
        if has_sizes { Block::chart(Chart::DatabaseSize) } else { Block::prose(NO_SIZE) },
        if write_rates(scope, selection).is_empty() { Block::prose(NO_RATE) } else { Block::chart(Chart::WriteRate) },
        settings_table(&logs, Showing::Everything).into(),
    ]);
    blocks
}

fn member_table(scope: &Scope, selection: &Selection) -> Table {
    use Content::{Name, Number, Time};
    let columns = [
        ("Member", Name),
        ("Id", Name),
        ("Version", Name),
        ("CPUs", Number),
        ("Log from", Time),
        ("To", Time),
        ("Starts", Number),
        ("Slow requests", Number),
        ("Threshold", Number),
    ];
    let mut table = Table::new("Members", &columns);
    for (id, Member { log, span, requests, .. }) in selection.members(scope) {
        let before = |end: RequestId| selection.requests.partition_point(|&request| request < end);
        let cells = [
            member_cell(scope, id),
            Cell::or_not_logged(log.id.map(|id| id.to_string())),
            Cell::or_not_logged(log.version().map(printable)),
            Cell::or_not_logged(log.setting("max-cpu-available").map(printable)),
            scope.clock.seconds(span.start).into(),
            scope.clock.seconds(span.end).into(),
            count(log.starts.len()).into(),
            count(before(requests.end) - before(requests.start)).into(),
            duration(log.logging_threshold()).into(),
        ];
        table.push(cells, None);
    }
    let membership = &scope.cluster().membership;
    let missing: Vec<_> = membership
        .voters
        .iter()
        .filter(|&&id| membership.party(id).member().is_none())
        .map(ToString::to_string)
        .collect();
    let note = (membership.missing_logs() > 0 && !missing.is_empty())
        .then(|| format!("No log is known to be that of {}.", missing.join(", ")));
    table.noting(note.unwrap_or_default(), "No member matches the filter.")
}

fn term_table(scope: &Scope, selection: &Selection, most: usize) -> Table {
    let cluster = scope.cluster();
    let columns =
        [("From", Content::Time), ("Term", Content::Number), ("Leader", Content::Name), ("For", Content::Number)];
    let mut table = Table::new("Leadership", &columns);
    let selected = selection.span.among(&cluster.terms, |term| term.span);
    let earlier = selected.len().saturating_sub(most);
    for term in &selected[earlier..] {
        let leader = match cluster.membership.party(term.leader) {
            Party::Member(member) => member_cell(scope, member),
            peer => scope.speaker().name(peer).into(),
        };
        let from = term.number.map_or("before the log".into(), |_| scope.clock.millis(term.span.start));
        let cells =
            [from.into(), Cell::or_not_logged(term.number.map(count)), leader, duration(term.span.length()).into()];
        table.push(cells, Some(Action::OpenRecord { id: term.record }));
    }
    table
        .leaving_out(earlier, "earlier term")
        .noting("An election at start-up is routine.", "No election was logged, so the log does not say who led.")
}

fn sizes_in(log: &MemberLog, span: Span) -> Vec<(Instant, DatabaseSize)> {
    log.database_sizes().map(|(logged, size)| (logged.time, size)).filter(|(time, _)| span.contains(*time)).collect()
}

/// Each member's database over time, with its quota.
pub fn database_size(scope: &Scope, selection: &Selection) -> Figure {
    let (mut marks, mut legend, mut summary, mut largest) = (Vec::new(), Vec::new(), Vec::new(), 0);
    for (id, member) in selection.members(scope) {
        let sizes = sizes_in(&member.log, selection.span);
        let Some(&(last_time, last)) = sizes.last() else { continue };
        let ink = Ink::Series(id.position());
        let line = |value: fn(&DatabaseSize) -> u64, ink| Mark::Line {
            points: sizes.iter().map(|(time, size)| (time.on_axis(), value(size) as f64)).collect(),
            ink,
        };
        marks.extend([line(|size| size.bytes_in_use, Ink::Muted), line(|size| size.bytes, ink)]);
        marks.push(Mark::Dot { at: (last_time.on_axis(), last.bytes as f64), radius: 3.0, ink });
        largest = sizes.iter().map(|(_, size)| size.bytes).fold(largest, u64::max);
        legend.push((scope.member_name(id), ink));
        let of_quota = member
            .log
            .quota()
            .map_or(String::new(), |quota| format!(", {} of its quota", percent(share(last.bytes, quota))));
        summary.push(format!("{} ends at {}{of_quota}", scope.member_name(id), bytes(last.bytes)));
    }
    legend.push(("in use".into(), Ink::Muted));
    if let Some(quota) = selection.members(scope).filter_map(|(_, member)| member.log.quota()).min() {
        // A quota far above the data would flatten it.
        let is_near = largest.saturating_mul(10) >= quota;
        marks.extend(is_near.then_some(Mark::Rule { y: quota as f64, ink: Ink::Failed }));
        legend.push((format!("quota {}{}", bytes(quota), if is_near { "" } else { ", far above" }), Ink::Failed));
        largest = if is_near { largest.max(quota) } else { largest };
    }
    let (x, y) = (time_scale(scope, selection), Scale::from_zero(Unit::Bytes, largest as f64));
    Figure::single("Database size", summary.join("; "), x, y, marks).with_legend(legend)
}

/// Writes a second over time.
pub fn write_rate(scope: &Scope, selection: &Selection) -> Figure {
    let rates = write_rates(scope, selection);
    let highest = rates.iter().map(|rate| rate.per_second).fold(0.0, f64::max);
    let points = rates
        .iter()
        .flat_map(|rate| [rate.span.start, rate.span.end].map(|time| (time.on_axis(), rate.per_second)))
        .collect();
    let summary = format!(
        "At most {} writes a second, as an average between two records that give the revision.",
        number(highest)
    );
    let (x, y) = (time_scale(scope, selection), Scale::from_zero(Unit::Count, highest.max(1.0)));
    Figure::single("Writes a second, from revisions", summary, x, y, vec![Mark::Line { points, ink: Ink::Write }])
        .with_legend(vec![("all writes to the cluster, slow or not".into(), Ink::Write)])
}
