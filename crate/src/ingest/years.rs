//! Gives a year to records whose only time is syslog's `Jan 10 07:55:33`.

use crate::base::time;
use crate::base::time::{DAY, Micros, YEAR};
use crate::store::rows::Record;
use crate::store::tables::Store;

/// Each takes the year that puts it nearest to the next record of its source, so a log may cross New Year.
/// The last one goes by a dated record of its source, else of any source, else it lies in the year before today.
pub fn settle(store: &mut Store, today: Micros) {
    if !store.sources.iter().any(|source| source.lacks_year) {
        return;
    }
    let mut last_dated = vec![None; store.sources.len()];
    for record in store.records.iter().filter(|record| !record.has(Record::NO_YEAR | Record::NO_TIME)) {
        let source = usize::from(record.source);
        last_dated[source] = Some(record.time).filter(|_| store.sources[source].is_etcd);
    }
    let fallback = last_dated.iter().flatten().max().copied().unwrap_or(today + DAY - YEAR / 2);
    let mut anchors: Vec<Micros> = last_dated.iter().map(|time| time.unwrap_or(fallback)).collect();
    for id in (0..store.records.rows()).rev() {
        let record = &mut store.records[id];
        let anchor = &mut anchors[usize::from(record.source)];
        if record.has(Record::NO_YEAR) {
            let (civil, year) = (time::civil(record.time), time::civil(*anchor).year());
            let candidates =
                (year - 4..=year + 1).filter_map(|year| time::instant(civil.with().year(year).build().ok()?));
            record.time = candidates.min_by_key(|time| (time - *anchor).abs()).unwrap_or(record.time);
        }
        if !record.has(Record::NO_TIME) {
            *anchor = record.time;
        }
    }
}
