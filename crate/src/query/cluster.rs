//! The Cluster view: members, configuration, leadership, database size and write rate.

use std::collections::BTreeSet;

use super::Chart;
use super::filter::Selection;
use super::requests::member_cell;
use super::table::{Action, Block, Cell, Content, Room, Table, Tone};
use crate::analysis::cause::Party;
use crate::analysis::member::Member;
use crate::base::printable::printable;
use crate::base::time::{Micros, SECOND, Span};
use crate::base::units::{bytes, count, duration, number, percent, share};
use crate::chart::ink::Ink;
use crate::chart::scale::{Scale, Unit};
use crate::chart::{Figure, Mark};
use crate::explain::Scope;
use crate::sources::etcd::event::Event;

const TERMS_SHOWN: usize = 200;
const RATE_POINTS: usize = 200;

pub fn view(scope: &Scope, selection: &Selection, room: Room) -> Vec<Block> {
    let has_sizes = selection
        .members(scope)
        .any(|(_, member)| member.database_sizes().any(|(time, ..)| selection.span.contains(time)));
    let sizes = if has_sizes {
        Block::chart(Chart::DatabaseSize)
    } else {
        Block::prose(
            "The database's size was not logged here. etcd logs it after each defragmentation and, from 3.4.31 and 3.5.12, each compaction.",
        )
    };
    let rate = if write_rates(scope, selection).is_empty() {
        Block::prose(
            "The write rate cannot be worked out here: that takes two traces, or two compactions, at least a second apart.",
        )
    } else {
        Block::chart(Chart::WriteRate)
    };
    let columns = selection.members(scope).map(|(index, member)| (scope.member_name(index), member)).collect();
    vec![
        members(scope, selection).into(),
        leadership(scope, selection, room.for_list(TERMS_SHOWN)).into(),
        sizes,
        rate,
        settings("Configuration", columns, false).into(),
    ]
}

fn members(scope: &Scope, selection: &Selection) -> Table {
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
    for (index, member) in selection.members(scope) {
        let before = |end: u32| selection.requests.partition_point(|&request| request < end);
        let cells = [
            member_cell(scope, index),
            Cell::or_not_logged(member.id.map(|id| id.to_string())),
            Cell::or_not_logged(member.version().map(printable)),
            Cell::or_not_logged(member.setting("max-cpu-available").map(printable)),
            scope.clock.seconds(member.span.start).into(),
            scope.clock.seconds(member.span.end).into(),
            count(member.starts.len()).into(),
            count(before(member.requests.end) - before(member.requests.start)).into(),
            duration(member.logging_threshold()).into(),
        ];
        table.push(cells, None);
    }
    let missing = scope.cluster.voters.iter().filter(|&&id| scope.cluster.party(id) == Party::Peer(id));
    let missing: Vec<_> = missing.map(ToString::to_string).collect();
    let note = if scope.cluster.missing_logs() > 0 && !missing.is_empty() {
        format!("No log is known to be that of {}.", missing.join(", "))
    } else {
        String::new()
    };
    table.noting(note, "No member matches the filter.")
}

fn leadership(scope: &Scope, selection: &Selection, most: usize) -> Table {
    let (terms, end) = (&scope.cluster.terms, scope.cluster.span().end);
    let mut table = Table::new(
        "Leadership",
        &[("From", Content::Time), ("Term", Content::Number), ("Leader", Content::Name), ("For", Content::Number)],
    );
    let spans = terms
        .iter()
        .enumerate()
        .map(|(at, term)| (term, Span::new(term.start, terms.get(at + 1).map_or(end, |next| next.start))));
    let selected: Vec<_> = spans.filter(|(_, span)| span.touches(selection.span)).collect();
    let earlier = selected.len().saturating_sub(most);
    for (term, span) in &selected[earlier..] {
        let leader = match scope.cluster.party(term.leader) {
            Party::Member(index) => member_cell(scope, index.into()),
            peer => scope.party_name(peer).into(),
        };
        let from = term.number.map_or("before the log".into(), |_| scope.clock.millis(term.start));
        let cells = [from.into(), Cell::or_not_logged(term.number.map(count)), leader, duration(span.length()).into()];
        table.push(cells, Some(Action::OpenRecord { id: term.record }));
    }
    table
        .leaving_out(earlier, "earlier term")
        .noting("An election at start-up is routine.", "No election was logged, so the log does not say who led.")
}

/// Settings side by side. Those that differ come first and are marked, but for those that always do.
pub fn settings(title: &str, members: Vec<(String, &Member)>, only_differences: bool) -> Table {
    let columns: Vec<_> = [("Setting", Content::Name)]
        .into_iter()
        .chain(members.iter().map(|(name, _)| (name.as_str(), Content::Code)))
        .collect();
    let mut table = Table::new(title, &columns);
    let members: Vec<&Member> = members.iter().map(|(_, member)| *member).collect();
    let is_own = |name: &str| {
        ["-urls", "name", "-dir", "-file", "initial-cluster", "initialized", "-state"]
            .iter()
            .any(|ending| name.ends_with(ending))
    };
    let differs = |name: &str| {
        let values: BTreeSet<_> =
            members.iter().filter(|member| !member.settings.is_empty()).map(|member| member.setting(name)).collect();
        values.len() > 1 && !is_own(name)
    };
    let names: BTreeSet<&str> = members.iter().flat_map(|member| member.settings.keys()).map(String::as_str).collect();
    let mut names: Vec<_> = names.into_iter().map(|name| (!differs(name), name.starts_with('-'), name)).collect();
    names.sort_unstable();
    for (is_same, _, name) in names.into_iter().filter(|(is_same, ..)| !(only_differences && *is_same)) {
        let values = members
            .iter()
            .map(|member| Cell::from(member.setting(name).map_or("–".into(), printable)).toned(Tone::Marked, !is_same));
        table.push([printable(name).into()].into_iter().chain(values).collect::<Vec<Cell>>(), None);
    }
    let is_logged = members.iter().any(|member| !member.settings.is_empty());
    table.noting(
        "Differences are marked and come first. Flags have dashes; the rest is what etcd worked out. Values that could be secrets are withheld.",
        if is_logged { "The logged settings are the same, apart from names, paths and addresses." } else { "The logs have no start-up lines, which is where etcd gives its configuration." },
    )
}

pub fn database_size(scope: &Scope, selection: &Selection) -> Figure {
    let (mut marks, mut legend, mut summary, mut largest) = (Vec::new(), Vec::new(), Vec::new(), 0);
    for (index, member) in selection.members(scope) {
        let sizes: Vec<_> = member.database_sizes().filter(|(time, ..)| selection.span.contains(*time)).collect();
        let Some(&(last_time, last, _)) = sizes.last() else { continue };
        let ink = Ink::Series(index);
        marks.push(Mark::Line {
            points: sizes.iter().map(|(time, size, _)| (*time as f64, size.bytes_in_use as f64)).collect(),
            ink: Ink::Muted,
        });
        marks.push(Mark::Line {
            points: sizes.iter().map(|(time, size, _)| (*time as f64, size.bytes as f64)).collect(),
            ink,
        });
        marks.push(Mark::Dot { at: (last_time as f64, last.bytes as f64), radius: 3.0, ink });
        largest = sizes.iter().map(|(_, size, _)| size.bytes).fold(largest, u64::max);
        legend.push((scope.member_name(index), ink));
        let of_quota = member
            .quota()
            .map_or(String::new(), |quota| format!(", {} of its quota", percent(share(last.bytes, quota))));
        summary.push(format!("{} ends at {}{of_quota}", scope.member_name(index), bytes(last.bytes)));
    }
    legend.push(("in use".into(), Ink::Muted));
    if let Some(quota) = selection.members(scope).filter_map(|(_, member)| member.quota()).min() {
        // A quota far above the data would flatten it.
        let is_near = largest.saturating_mul(10) >= quota;
        marks.extend(is_near.then_some(Mark::Rule { y: quota as f64, ink: Ink::Failed }));
        legend.push((format!("quota {}{}", bytes(quota), if is_near { "" } else { ", far above" }), Ink::Failed));
        largest = if is_near { largest.max(quota) } else { largest };
    }
    let (x, y) = (Scale::time(selection.plotted_span(), scope.clock), Scale::from_zero(Unit::Bytes, largest as f64));
    Figure::single("Database size", summary.join("; "), x, y, marks).with_legend(legend)
}

/// Writes a second between successive sightings of the revision. Every member sees the same revisions.
fn write_rates(scope: &Scope, selection: &Selection) -> Vec<(Span, f64)> {
    let step = (selection.span.length() / RATE_POINTS as Micros).max(SECOND);
    let rates = |sightings: &mut dyn Iterator<Item = (Micros, u64)>| {
        let mut rates = Vec::new();
        let mut last: Option<(Micros, u64)> = None;
        for (time, revision) in sightings.filter(|(_, revision)| *revision > 0) {
            match last {
                Some((since, _)) if time - since < step => continue,
                // A revision that fell means a restore.
                Some((since, before)) if revision >= before => rates
                    .push((Span::new(since, time), (revision - before) as f64 * SECOND as f64 / (time - since) as f64)),
                _ => {}
            }
            last = Some((time, revision));
        }
        rates
    };
    let of_member = |member: &Member| {
        let stalls = selection.span.among(&member.stalls, |stall| stall.span);
        let sampled = stalls
            .iter()
            .step_by((stalls.len() / (20 * RATE_POINTS)).max(1))
            .flat_map(|stall| scope.cluster.requests_of(stall).iter().take(200));
        let traced = rates(
            &mut sampled.filter_map(|request| Some((request.end(), scope.store.call(request.trace()?).revision))),
        );
        // A compaction's revision lags by the retention period, so it is never mixed with a trace's.
        let compacted =
            rates(&mut member.events_in(selection.span).iter().filter_map(|happening| match happening.event {
                Event::CompactionStarted { revision } => Some((happening.time, revision)),
                _ => None,
            }));
        if traced.len() >= compacted.len() { traced } else { compacted }
    };
    selection.members(scope).map(|(_, member)| of_member(member)).max_by_key(Vec::len).unwrap_or_default()
}

pub fn write_rate(scope: &Scope, selection: &Selection) -> Figure {
    let rates = write_rates(scope, selection);
    let highest = rates.iter().map(|(_, rate)| *rate).fold(0.0, f64::max);
    let points = rates.iter().flat_map(|(span, rate)| [(span.start as f64, *rate), (span.end as f64, *rate)]).collect();
    let summary = format!(
        "At most {} writes a second, as an average between two records that give the revision.",
        number(highest)
    );
    let (x, y) = (Scale::time(selection.plotted_span(), scope.clock), Scale::from_zero(Unit::Count, highest.max(1.0)));
    Figure::single("Writes a second, from revisions", summary, x, y, vec![Mark::Line { points, ink: Ink::Write }])
        .with_legend(vec![("all writes to the cluster, slow or not".into(), Ink::Write)])
}
