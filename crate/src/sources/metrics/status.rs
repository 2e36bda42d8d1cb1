//! `etcdctl endpoint status` (etcdctl/ctlv3/command/printer.go).

use super::sample::{Sizes, Status};
use crate::base::ids::EtcdId;
use crate::sources::clue::{Clue, Recognised, SourceKind};
use crate::syntax::json::member;
use crate::syntax::json_value::Fields;
use crate::syntax::substring::holds;

/// As go-humanize writes it, such as `25 kB`.
fn size(cell: &str) -> Option<u64> {
    let (number, unit) = cell.split_once(' ')?;
    let power = ["B", "kB", "MB", "GB", "TB"].iter().position(|known| *known == unit)?;
    Some((number.parse::<f64>().ok()? * 1000f64.powi(power as i32)) as u64)
}

/// Reads a row of the table, or of the plain form. 3.6 adds columns, so cells are known by their shape.
pub fn read_row(line: &str) -> Option<(usize, Recognised<'_>)> {
    let separator = [("B |", '|'), ("B, ", ',')].into_iter().find(|(after_size, _)| holds(line, after_size))?.1;
    let cells: Vec<&str> = line.split(separator).map(str::trim).filter(|cell| !cell.is_empty()).collect();
    let [endpoint, id, version, rest @ ..] = &cells[..] else { return None };
    if !endpoint.contains(':')
        || !version.starts_with("3.")
        || !rest.iter().any(|cell| matches!(*cell, "true" | "false"))
    {
        return None;
    }
    let mut sizes = rest.iter().filter_map(|cell| size(cell));
    let sizes =
        Sizes { total: Some(sizes.next()?), in_use: sizes.next(), quota: sizes.next().filter(|&quota| quota > 0) };
    let status =
        Status { id: EtcdId::parse(id)?, version: (*version).into(), sizes, is_out_of_space: holds(line, "NOSPACE") };
    Some((0, Recognised::new(SourceKind::Metrics, None, Some(Clue::Status(status)))))
}

/// Reads one element of the JSON form, whose ids are decimal.
pub fn read_object(fields: Fields<'_>) -> Option<Recognised<'_>> {
    let status = fields.get("Endpoint").and(fields.get("Status"))?;
    let bytes = |name| member(status, name)?.number().filter(|&bytes| bytes > 0);
    let status = Status {
        id: EtcdId(member(member(status, "header")?, "member_id")?.raw.parse().ok()?),
        version: member(status, "version")?.text(),
        sizes: Sizes { total: bytes("dbSize"), in_use: bytes("dbSizeInUse"), quota: bytes("dbSizeQuota") },
        is_out_of_space: member(status, "errors").is_some_and(|errors| holds(errors.raw, "NOSPACE")),
    };
    Some(Recognised::new(SourceKind::Metrics, None, Some(Clue::Status(status))))
}
