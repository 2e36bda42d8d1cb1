//! The Sources view: what was read, and what became of every line.

use super::details;
use super::table::{Action, Block, Cell, Column, Content, RawLine, Room, Table, Tone};
use crate::analysis::Analysis;
use crate::analysis::tally::{Lines, SourceTally};
use crate::base::printable::printable;
use crate::base::units::{count, counted};
use crate::explain::{Scope, caveats};
use crate::input::sink::Ending;
use crate::session::investigation::Investigation;
use crate::store::tables::{File, FileId, Store};
use crate::store::text::{TextReader, UNAVAILABLE};

const SOURCES_SHOWN: usize = 300;
const DAMAGED_FILES_SHOWN: usize = 10;
const DAMAGED_LINES_SHOWN: usize = 5;
const DAMAGED_BYTES_SHOWN: usize = 2000;

/// One source or, in a file that has several or none, the lines that belong to no source.
pub struct SourceRow<'a> {
    pub id: FileId,
    pub file: &'a File,
    pub label: &'a str,
    pub tally: Option<&'a SourceTally>,
    pub lines: Lines,
    /// It stands for the file's other and damaged lines, and for how its reading ended.
    pub is_remainder: bool,
}

impl SourceRow<'_> {
    /// What went unread comes first, then etcd's logs, then what was skipped, so that a cut takes only other programs' files.
    fn rank(&self) -> u8 {
        match &self.file.ending {
            _ if self.lines.damaged > 0 => 0,
            Ending::Partial(_) => 0,
            _ if self.tally.is_some() => 1,
            Ending::Skipped(_) => 2,
            Ending::Whole => 3,
        }
    }

    pub fn format(&self) -> Option<String> {
        self.tally.map(|tally| tally.encodings().map(|encoding| encoding.name()).collect::<Vec<_>>().join(", "))
    }

    pub fn notes(&self) -> Vec<String> {
        let ending = match &self.file.ending {
            _ if !self.is_remainder => None,
            Ending::Partial(reason) => Some(format!("Not read whole: {reason}.")),
            Ending::Skipped(reason) => Some(format!("Skipped: {reason}.")),
            Ending::Whole if self.tally.is_some() => None,
            Ending::Whole => Some(
                if self.lines.total == u64::from(self.file.lines) {
                    "No etcd record."
                } else {
                    "The rest of this file."
                }
                .into(),
            ),
        };
        ending.into_iter().chain(self.tally.into_iter().flat_map(caveats::assumptions)).collect()
    }
}

/// In order of path.
pub fn rows(investigation: &Investigation) -> Vec<SourceRow<'_>> {
    rows_of(&investigation.merger.store, &investigation.analysis)
}

fn rows_of<'a>(store: &'a Store, analysis: &'a Analysis) -> Vec<SourceRow<'a>> {
    let mut rows = Vec::new();
    for (id, file) in store.files.iter().enumerate().filter(|(_, file)| !file.is_withdrawn) {
        let sources = file.sources.values().filter_map(|&index| {
            let tally = analysis.tally.sources.get(usize::from(index)).filter(|tally| tally.span.is_some())?;
            let (etcd, duplicate) = (tally.etcd_lines, tally.duplicate_lines);
            let lines = Lines { total: etcd + duplicate, etcd, duplicate, ..Lines::default() };
            Some(SourceRow {
                id,
                file,
                label: &store.sources[usize::from(index)].label,
                tally: Some(tally),
                lines,
                is_remainder: false,
            })
        });
        let (mut sources, all): (Vec<_>, _) = (sources.collect(), analysis.tally.lines_of(store, [id]));
        if let [only] = &mut sources[..] {
            (only.lines, only.is_remainder) = (all, true);
        } else if sources.is_empty() || all.other + all.damaged > 0 || file.ending != Ending::Whole {
            let lines = Lines { total: all.other + all.damaged, etcd: 0, duplicate: 0, ..all };
            sources.push(SourceRow { id, file, label: "", tally: None, lines, is_remainder: true });
        }
        rows.append(&mut sources);
    }
    rows.sort_by_key(|row| &row.file.path);
    rows
}

pub fn summary(lines: Lines) -> String {
    let [etcd, other, damaged, duplicate] = [lines.etcd, lines.other, lines.damaged, lines.duplicate].map(count);
    format!("{}: {etcd} etcd, {other} other, {damaged} damaged, {duplicate} duplicate.", counted(lines.total, "line"))
}

pub fn table(scope: &Scope, most: usize) -> Table {
    table_of(scope, &ranked_rows(scope), most)
}

fn ranked_rows<'a>(scope: &Scope<'a>) -> Vec<SourceRow<'a>> {
    let mut rows = rows_of(scope.store, scope.analysis);
    rows.sort_by_key(SourceRow::rank);
    rows
}

fn removal(store: &Store, file: &File) -> Cell {
    let given = &store.origins[&file.origin];
    let text = if *given == file.path { "Remove".into() } else { format!("Remove all of {}", printable(given)) };
    Cell::from(text).doing(Action::Remove { origin: file.origin })
}

fn table_of(scope: &Scope, rows: &[SourceRow], most: usize) -> Table {
    use Content::{Code, Name, Number, Prose, Time};
    let columns = [
        ("Source", Code),
        ("Format", Name),
        ("Member", Name),
        ("From", Time),
        ("To", Time),
        ("etcd", Number),
        ("Other", Number),
        ("Damaged", Number),
        ("Duplicate", Number),
        ("Notes", Prose),
    ];
    let mut table = Table::new("Sources", &columns);
    for row in rows.iter().take(most) {
        let members = row
            .tally
            .iter()
            .flat_map(|tally| &tally.members)
            .map(|&(cluster, member)| scope.of_cluster(cluster).member_name(member));
        let span = row.tally.and_then(|tally| tally.span);
        let amount = |lines: u64| Cell::from(count(lines)).toned(Tone::Muted, lines == 0);
        let cells = [
            printable(&if row.label.is_empty() {
                row.file.path.clone()
            } else {
                format!("{} › {}", row.file.path, row.label)
            })
            .into(),
            row.format().unwrap_or_default().into(),
            members.collect::<Vec<_>>().join(", ").into(),
            span.map(|span| scope.clock.seconds(span.start)).unwrap_or_default().into(),
            span.map(|span| scope.clock.seconds(span.end)).unwrap_or_default().into(),
            amount(row.lines.etcd),
            amount(row.lines.other),
            amount(row.lines.damaged).toned(Tone::Bad, row.lines.damaged > 0),
            amount(row.lines.duplicate),
            row.notes().join(" ").into(),
        ];
        table.push(cells, None);
    }
    table
        .leaving_out(rows.len().saturating_sub(most), "more source")
        .noting(summary(scope.analysis.tally.lines(scope.store)), "")
}

pub fn view(scope: &Scope, room: Room, reader: &mut TextReader) -> Vec<Block> {
    let rows = ranked_rows(scope);
    let mut table = table_of(scope, &rows, room.for_list(SOURCES_SHOWN));
    table.columns.insert(1, Column { label: "Unload".into(), content: Content::Name });
    table.rows.iter_mut().zip(&rows).for_each(|(shown, row)| shown.cells.insert(1, removal(scope.store, row.file)));
    let mut blocks = vec![table.into()];
    let mut damaged = rows;
    damaged.retain(|row| row.lines.damaged > 0);
    damaged.sort_by_key(|row| std::cmp::Reverse(row.lines.damaged));
    let (most_files, most_lines) = (room.for_list(DAMAGED_FILES_SHOWN), room.for_list(DAMAGED_LINES_SHOWN));
    for &SourceRow { id, file, .. } in damaged.iter().take(most_files) {
        let examples = file.damage.iter().take(most_lines).map(|damage| {
            let text = reader.bytes(id, damage.offset, DAMAGED_BYTES_SHOWN.min(damage.length as usize));
            RawLine { number: damage.line + 1, text: text.map_or(UNAVAILABLE.into(), details::shown), is_subject: true }
        });
        blocks.push(Block::Lines {
            title: format!("{} in {}", counted(file.damaged_lines, "damaged line"), printable(&file.path)),
            lines: examples.collect(),
        });
        blocks.extend(Block::rest(file.damage.len().saturating_sub(most_lines), "more example"));
    }
    blocks.extend(Block::rest(damaged.len().saturating_sub(most_files), "less damaged file"));
    blocks
}
