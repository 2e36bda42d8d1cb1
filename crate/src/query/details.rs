//! One request or one record in full: its steps, its stall, and its raw lines among their neighbours.

use super::filter::Facet;
use super::requests::{facet_cell, member_cell};
use super::table::{Action, Block, Cell, Content, RawLine, Room, Table, Tone};
use super::time_spent::UNACCOUNTED;
use super::{Chart, incidents};
use crate::analysis::requests::Request;
use crate::base::printable::printable;
use crate::base::time::{Micros, SECOND, Span};
use crate::base::units::{bytes, count, counted, duration};
use crate::chart::ink::{Ink, Theme};
use crate::chart::scale::{Scale, Unit};
use crate::chart::{Figure, Mark};
use crate::explain::{Scope, capitalised, code};
use crate::sources::etcd::step::{Phase, STEPS};
use crate::store::rows::RecordId;
use crate::store::strings::Symbol;
use crate::store::text::{TextReader, UNAVAILABLE};

pub const REST_MEANING: &str = "Steps too short for etcd to print, and what follows the last one: for a write, notifying watchers and any inline commit.";
const STALL_MATES_SHOWN: usize = 30;
const CONTEXT_LINES: usize = 2;
/// Looked through on each side of a record for its neighbours.
const CONTEXT_BYTES: usize = 8 << 10;
const SHOWN_BYTES: usize = 64 << 10;

struct Stretch {
    name: &'static str,
    phase: Option<Phase>,
    length: Micros,
    meaning: &'static str,
}

fn stretches(scope: &Scope, request: &Request) -> Vec<Stretch> {
    let steps = scope.store.steps_from(request.first_step, request.step_count).map(|step| {
        let kind = &STEPS[step.kind as usize];
        let phase = Some(if request.is_large() { kind.if_large } else { kind.if_small });
        Stretch { name: kind.name, phase, length: step.micros.into(), meaning: kind.meaning }
    });
    let mut stretches: Vec<Stretch> = steps.collect();
    let length = (request.duration - stretches.iter().map(|stretch| stretch.length).sum::<Micros>()).max(0);
    let meaning = match request.trace() {
        Some(_) => REST_MEANING,
        None if request.is_apply_only() => {
            "Only the apply of this write was logged. Its wait for raft came on top, so the client waited longer."
        }
        None => "No trace was logged for this request, so its steps are unknown.",
    };
    stretches.push(Stretch { name: UNACCOUNTED, phase: None, length, meaning });
    stretches
}

pub fn waterfall(scope: &Scope, request: &Request) -> Figure {
    let stretches = stretches(scope, request);
    let (mut marks, mut legend, mut start) = (Vec::new(), Vec::new(), 0.0);
    for (row, stretch) in stretches.iter().enumerate() {
        let (ink, top) = (Ink::Phase(stretch.phase), row as f64);
        marks.push(Mark::Area {
            x: (start, start + stretch.length as f64),
            y: (top + 0.2, top + 0.8),
            ink,
            opacity: 0.9,
        });
        start += stretch.length as f64;
        let entry = (stretch.phase.map_or(UNACCOUNTED, Phase::name).to_owned(), ink);
        if !legend.contains(&entry) {
            legend.push(entry);
        }
    }
    let rows = Scale::rows(
        (1..)
            .zip(&stretches)
            .map(|(number, it)| if it.phase.is_some() { format!("step {number}") } else { "rest".into() })
            .collect(),
    );
    let summary: Vec<_> =
        stretches.iter().map(|stretch| format!("{}: {}", stretch.name, duration(stretch.length))).collect();
    Figure::single("Steps", summary.join("; "), Scale::from_zero(Unit::Duration, start), rows, marks)
        .with_legend(legend)
}

pub fn of_request(scope: &Scope, index: u32, theme: Theme, room: Room, reader: &mut TextReader) -> Option<Vec<Block>> {
    let request = scope.cluster.requests.get(index as usize)?;
    let mut steps = Table::new("What each step means", &[("Time", Content::Number), ("Step", Content::Prose)]);
    for (number, Stretch { name, phase, length, meaning }) in (1..).zip(stretches(scope, request)) {
        let text = if phase.is_some() {
            format!("{number}. {}. {meaning}", code(name))
        } else {
            format!("The rest. {meaning}")
        };
        steps.push([duration(length).into(), Cell::from(text).coloured(Ink::Phase(phase).css(theme))], None);
    }
    let mut blocks = vec![
        Block::Heading {
            text: format!("{} took {}", capitalised(&scope.describe(request)), duration(request.duration)),
        },
        Block::Facts { facts: facts(scope, request) },
        Block::Chart { chart: Chart::Waterfall { index }, height: 34 + 22 * steps.rows.len().min(12) as u32 },
        steps.into(),
    ];
    blocks.extend(raw_lines(scope, request.records().collect(), reader));
    blocks.push(stall_mates(scope, index, room.for_list(STALL_MATES_SHOWN)).into());
    Some(blocks)
}

fn facts(scope: &Scope, request: &Request) -> Vec<(String, Cell)> {
    let facet = |facet| Some(facet_cell(scope, facet, request));
    let text = |symbol: Symbol| (symbol != Symbol::EMPTY).then(|| Cell::from(printable(&scope.store.strings[symbol])));
    let limit = request.records().map(|record| scope.store.call(record).limit).max().unwrap_or(0);
    let facts = [
        (
            "Start",
            Some(
                Cell::from(scope.clock.millis(request.start))
                    .doing(Action::Zoom { span: incidents::framing(request.span()) }),
            ),
        ),
        ("Member", facet(Facet::Member)),
        ("Operation", facet(Facet::Operation)),
        ("Resource", facet(Facet::Resource).filter(|_| request.resource != Symbol::EMPTY)),
        ("Namespace", facet(Facet::Namespace).filter(|_| request.namespace != Symbol::EMPTY)),
        ("Key", facet(Facet::Key)),
        ("Range end", text(request.range_end(scope.store))),
        (
            "Limit",
            (request.verb.scans() && request.records().count() > usize::from(request.trace().is_some()))
                .then(|| if limit > 0 { count(limit) } else { "none".into() }.into()),
        ),
        ("Keys", (request.keys > 0).then(|| count(request.keys).into())),
        ("Size", (request.bytes > 0).then(|| bytes(request.bytes.into()).into())),
        ("Client", facet(Facet::Client)),
        ("User", text(request.user(scope.store))),
        (
            "Error",
            Some(request.outcome.error())
                .filter(|error| !error.is_empty())
                .map(|error| Cell::from(error).toned(Tone::Bad, true)),
        ),
    ];
    facts.into_iter().filter_map(|(label, cell)| Some((label.into(), cell?))).collect()
}

fn stall_mates(scope: &Scope, index: u32, most: usize) -> Table {
    let requests = &scope.cluster.requests;
    let stalls = &scope.cluster.members[usize::from(requests[index as usize].member)].stalls;
    let stall = &stalls[stalls.partition_point(|stall| stall.requests.end <= index)];
    let columns = [("Began", Content::Number), ("Took", Content::Number), ("Request", Content::Prose)];
    let mut table = Table::new(
        format!("Its stall: {} in {}", counted(stall.requests.len(), "request"), duration(stall.span.length())),
        &columns,
    );
    let first = index.saturating_sub(u32::try_from(most / 2).unwrap_or(u32::MAX)).max(stall.requests.start);
    for mate in (first..stall.requests.end).take(most).filter(|_| stall.requests.len() > 1) {
        let request = &requests[mate as usize];
        let cells = [
            format!("+{}", duration(request.start - stall.span.start)),
            duration(request.duration),
            scope.describe(request),
        ];
        table.push(
            cells.map(|text| Cell::from(text).toned(Tone::Marked, mate == index)),
            Some(Action::OpenRequest { index: mate }),
        );
    }
    let rest = stall.requests.len() - table.rows.len().max(1);
    table.leaving_out(rest, "more distant request").noting("", "No other slow request overlapped it.")
}

/// A record that is part of a request is shown as that request.
pub fn of_record(scope: &Scope, id: RecordId, theme: Theme, room: Room, reader: &mut TextReader) -> Option<Vec<Block>> {
    let record = (id < scope.store.records.rows()).then(|| scope.store.records[id])?;
    let at = Span::at(record.time);
    let member = scope.cluster.members.iter().position(|member| member.records_in(scope.store, at).contains(&id));
    if let Some(member) = member.filter(|_| record.kind.has_call()) {
        let began = Span::new(record.time - scope.store.call(id).began_before.max(0), record.time);
        let mut nearby = began
            .among(&scope.cluster.members[member].stalls, |stall| stall.span)
            .iter()
            .flat_map(|stall| stall.requests.clone());
        if let Some(index) = nearby.find(|&index| scope.cluster.requests[index as usize].records().any(|it| it == id)) {
            return of_request(scope, index, theme, room, reader);
        }
    }
    let facts = [
        Some((
            "Time",
            Cell::from(scope.clock.millis(record.time)).doing(Action::Zoom { span: at.widened(5 * SECOND) }),
        )),
        member.map(|member| ("Member", member_cell(scope, member))),
        Some(("Level", record.level.name().into())),
        Some(("Format", record.encoding.name().into())),
    ];
    let facts = facts.into_iter().flatten().map(|(label, cell)| (label.into(), cell)).collect();
    let mut blocks = vec![Block::Heading { text: "One record".into() }, Block::Facts { facts }];
    blocks.extend(raw_lines(scope, vec![id], reader));
    Some(blocks)
}

pub fn shown(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(SHOWN_BYTES)]);
    text.lines().map(|line| printable(&line.replace('\t', "    "))).collect::<Vec<_>>().join("\n")
}

/// One block for each file that the records are in.
fn raw_lines(scope: &Scope, mut records: Vec<RecordId>, reader: &mut TextReader) -> Vec<Block> {
    let file_of = |id: &RecordId| scope.store.source_of(*id).file;
    records.sort_by_key(file_of);
    let blocks = records.chunk_by(|one, other| file_of(one) == file_of(other)).map(|records| {
        let mut lines: Vec<RawLine> = records.iter().flat_map(|&id| in_context(scope, id, reader)).collect();
        lines.sort_by_key(|line| (line.number, !line.is_subject));
        lines.dedup_by(|later, earlier| later.number == earlier.number && !later.is_subject);
        Block::Lines {
            title: format!("Raw lines in {}", printable(&scope.store.files[file_of(&records[0])].path)),
            lines,
        }
    });
    blocks.collect()
}

fn in_context(scope: &Scope, id: RecordId, reader: &mut TextReader) -> Vec<RawLine> {
    let (record, file) = (scope.store.records[id], scope.store.source_of(id).file);
    let line = |number: u32, bytes: &[u8], is_subject| RawLine { number: number + 1, text: shown(bytes), is_subject };
    let Some(own) = reader.record_bytes(id) else { return vec![line(record.line, UNAVAILABLE.as_bytes(), true)] };
    let (mut lines, last_line) =
        (vec![line(record.line, own, true)], record.line + memchr::memchr_iter(b'\n', own).count() as u32);
    let from = record.offset.saturating_sub(CONTEXT_BYTES as u64);
    // The first piece on each side is the rest of the record's own line, and the last may be cut off.
    let before = reader.bytes(file, from, (record.offset - from) as usize).unwrap_or_default();
    let whole = memchr::memchr_iter(b'\n', before).count().saturating_sub(usize::from(from > 0));
    let earlier = before.rsplit(|&byte| byte == b'\n').skip(1).take(whole.min(CONTEXT_LINES));
    lines.extend((1..=record.line).zip(earlier).map(|(back, bytes)| line(record.line - back, bytes, false)));
    let after = reader.bytes(file, record.offset + u64::from(record.length), CONTEXT_BYTES).unwrap_or_default();
    let later = after
        .split_inclusive(|&byte| byte == b'\n')
        .skip(1)
        .filter(|piece| piece.ends_with(b"\n") || after.len() < CONTEXT_BYTES);
    lines.extend((1..).zip(later.take(CONTEXT_LINES)).map(|(ahead, bytes)| line(last_line + ahead, bytes, false)));
    lines
}
