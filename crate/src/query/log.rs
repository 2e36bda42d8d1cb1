//! The Log view: all members' records, merged in time.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::filter::{Bits, Selection};
use super::requests::member_cell;
use super::table::{Action, Cell, Content, Room, Table, Tone};
use super::{LogFilter, Window};
use crate::analysis::tally::{message_slot, message_slots, slot_name};
use crate::base::printable::printable;
use crate::base::time::{Micros, Span};
use crate::base::turns::InTurns;
use crate::base::units::count;
use crate::explain::Scope;
use crate::store::rows::RecordId;
use crate::store::strings::Symbol;
use crate::store::text::TextReader;
use crate::syntax::entry::Level;
use crate::syntax::json::Object;

const MESSAGES_SHOWN: usize = 200;
const SHOWN_BYTES: usize = 600;

pub struct LogList {
    filter: LogFilter,
    /// Each member's matching records, in order of time.
    members: Vec<(usize, Vec<RecordId>)>,
    /// Without regard to the filter's own message, so that another can be chosen.
    counts: BTreeMap<String, usize>,
}

impl LogList {
    pub fn cached<'a>(
        cache: &'a mut Option<Self>,
        scope: &Scope,
        selection: &Selection,
        filter: &LogFilter,
    ) -> &'a Self {
        cache.take_if(|list| list.filter != *filter);
        cache.get_or_insert_with(|| Self::new(scope, selection, filter))
    }

    fn new(scope: &Scope, selection: &Selection, filter: &LogFilter) -> Self {
        let store = scope.store;
        let of_requests = selection.filter.is_about_requests().then(|| {
            let mut records = Bits::default();
            selection.iter(scope).flat_map(|request| request.records()).for_each_in_turns(|record| records.set(record));
            records
        });
        // Catalogued messages come first, then the template of each other one.
        let name = |slot: usize| match slot.checked_sub(message_slots()) {
            None => Cow::from(slot_name(slot).replace('_', " ")),
            Some(symbol) => Cow::from(&store.strings[Symbol(symbol as u32)]),
        };
        let mut slots: Vec<(usize, bool)> = Vec::new();
        let window = selection.filter.time.unwrap_or(Span::new(Micros::MIN, Micros::MAX));
        let members = selection.members(scope).map(|(index, member)| {
            let candidates = member.records_in(store, window);
            let mut records = Vec::with_capacity(candidates.len());
            let is_selected =
                |id: &&RecordId| selection.holds_text(**id) && of_requests.as_ref().is_none_or(|it| it.has(**id));
            candidates.iter().filter(is_selected).for_each_in_turns(|&id| {
                let record = &store.records[id];
                if record.level < filter.least_level {
                    return;
                }
                let slot = message_slot(store, record).unwrap_or(message_slots() + record.detail as usize);
                if slot >= slots.len() {
                    slots.resize(slot + 1, (0, false));
                }
                let (seen, is_wanted) = &mut slots[slot];
                if *seen == 0 {
                    *is_wanted = filter.message.as_deref().is_none_or(|wanted| wanted == name(slot));
                }
                *seen += 1;
                if *is_wanted {
                    records.push(id);
                }
            });
            (index, records)
        });
        let (members, mut counts) = (members.collect(), BTreeMap::new());
        for (slot, (seen, _)) in slots.into_iter().enumerate().filter(|(_, (seen, _))| *seen > 0) {
            *counts.entry(name(slot).into_owned()).or_default() += seen;
        }
        Self { filter: filter.clone(), members, counts }
    }

    pub fn messages(&self, room: Room) -> Table {
        let mut counts: Vec<_> = self.counts.iter().collect();
        counts.sort_by_key(|(_, seen)| std::cmp::Reverse(**seen));
        let mut table = Table::new("Messages", &[("Count", Content::Number), ("Message", Content::Name)]);
        for (name, seen) in counts.into_iter().take(room.for_list(MESSAGES_SHOWN)) {
            let shown = Cell::from(printable(name)).toned(Tone::Marked, self.filter.message.as_ref() == Some(name));
            table.push([count(*seen).into(), shown], Some(Action::ShowMessage { name: name.clone() }));
        }
        let rest = self.counts.len() - table.rows.len();
        table.leaving_out(rest, "rarer message").noting("", "None.")
    }

    /// The members' lists are never merged whole: a search over time finds where the window begins in each.
    pub fn window(&self, scope: &Scope, offset: usize, rows: usize, reader: &mut TextReader) -> Window {
        let time = |id: &RecordId| scope.store.records[*id].time;
        let before =
            |instant: Micros| self.members.iter().map(move |(_, ids)| ids.partition_point(|id| time(id) < instant));
        let Span { start: mut low, end: mut high } = scope.cluster.full_span().widened(1);
        while low + 1 < high {
            let middle = low.midpoint(high);
            *if before(middle).sum::<usize>() <= offset { &mut low } else { &mut high } = middle;
        }
        let mut next: Vec<usize> = before(low).collect();
        let simultaneous = offset - next.iter().sum::<usize>().min(offset);
        let merged =
            std::iter::from_fn(|| {
                let heads =
                    self.members.iter().zip(&next).enumerate().filter_map(|(at, ((member, ids), &next))| {
                        Some((time(ids.get(next)?), at, *member, ids[next]))
                    });
                heads.min().inspect(|(_, at, ..)| next[*at] += 1)
            });
        let columns =
            [("Time", Content::Time), ("Member", Content::Name), ("Level", Content::Name), ("Line", Content::Code)];
        let mut table = Table::new("Log", &columns);
        for (time, _, member, id) in merged.skip(simultaneous).take(rows) {
            let level = scope.store.records[id].level;
            let level = Cell::from(level.name())
                .toned(Tone::Muted, level <= Level::Info)
                .toned(Tone::Bad, level >= Level::Error);
            let cells =
                [scope.clock.millis(time).into(), member_cell(scope, member), level, gist(&reader.record(id)).into()];
            table.push(cells, Some(Action::OpenRecord { id }));
        }
        let total = self.members.iter().map(|(_, ids)| ids.len()).sum();
        Window { table: table.noting("", "No record matches the filter."), offset, total }
    }
}

/// A line from its message on, since its time and level have columns of their own.
fn gist(line: &str) -> String {
    let mut object = Object::default();
    let is_zap = line.find("{\"level\"").and_then(|start| object.read(&line[start..])).is_some();
    let fields = object.fields().0.iter().skip_while(|(name, _)| *name != "msg");
    let words: Vec<_> = fields
        .map(|&(name, value)| if name == "msg" { value.text().into() } else { format!("{name}={}", value.text()) })
        .collect();
    let rest = if is_zap && !words.is_empty() {
        &words.join("  ")
    } else {
        line.split_once(" | ").map_or(line, |(_, rest)| rest)
    };
    printable(&rest[..rest.floor_char_boundary(SHOWN_BYTES)].replace(['\t', '\n'], " "))
}
