//! One row for each slow request.

use super::Chapter;
use crate::base::time::rfc3339;
use crate::base::units::millis;
use crate::sources::etcd::step::Phase;

const HEADER: [&str; 20] = [
    "cluster",
    "member",
    "start",
    "duration_ms",
    "operation",
    "resource",
    "namespace",
    "key",
    "range_end",
    "keys",
    "bytes",
    "client",
    "user",
    "error",
    "apply_only",
    "raft_ms",
    "backend_ms",
    "work_ms",
    "paused_ms",
    "line",
];

/// A spreadsheet runs a cell that begins like a formula, unless an apostrophe comes first.
fn inert(text: String) -> String {
    if text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) {
        format!("'{text}")
    } else {
        text
    }
}

pub(super) fn write(chapters: &[Chapter]) -> String {
    const IN_MEMORY: &str = "writing to memory cannot fail";
    // Where the list separator is a semicolon, an unquoted one in a key would start a new cell.
    let mut writer = csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(Vec::new());
    writer.write_record(HEADER).expect(IN_MEMORY);
    for Chapter { scope, selection } in chapters {
        let (store, names) = (scope.store, scope.names);
        let members: Vec<String> = (0..scope.cluster.members.len()).map(|index| scope.member_name(index)).collect();
        let mut requests: Vec<_> = selection.iter(scope).collect();
        requests.sort_by_key(|request| request.start);
        for request in requests {
            let [raft, backend, work, paused] = Phase::ALL.map(|phase| millis(request.time_in(phase)).to_string());
            let record = request.best_record();
            let row: [String; HEADER.len()] = [
                scope.cluster.id.map(|id| id.to_string()).unwrap_or_default(),
                members[usize::from(request.member)].clone(),
                rfc3339(request.start),
                millis(request.duration).to_string(),
                request.verb.name().into(),
                scope.resource(request.resource),
                scope.namespace(request.namespace),
                scope.key(request.key),
                names.range_end(&store.strings[request.range_end(store)]),
                request.keys.to_string(),
                request.bytes.to_string(),
                scope.client(request.client),
                names.user(&store.strings[request.user(store)]),
                request.outcome.error().into(),
                request.is_apply_only().to_string(),
                raft,
                backend,
                work,
                paused,
                format!(
                    "{}:{}",
                    names.file(&store.files[store.source_of(record).file].path),
                    store.records[record].line + 1
                ),
            ];
            writer.write_record(row.map(inert)).expect(IN_MEMORY);
        }
    }
    String::from_utf8(writer.into_inner().expect(IN_MEMORY)).expect("every cell is a string")
}
