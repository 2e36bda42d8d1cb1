//! Merges a member's runs into one list in order of time, in which a line that two runs hold appears once.

use super::runs::Run;
use crate::base::time::Micros;
use crate::base::turns::InTurns;
use crate::store::rows::{Record, RecordId};
use crate::store::tables::Store;

/// The records that count, and the duplicates.
pub fn merge(store: &Store, mut runs: Vec<Run>) -> (Vec<RecordId>, Vec<RecordId>) {
    runs.sort_by_key(|run| run.span.start);
    runs.iter_mut().for_each(|run| sort_by_time(store, &mut run.records));
    let time = |id: &RecordId| store.records[*id].time;
    let bounds = |run: &Run| (run.records.first().map(time), run.records.last().map(time));
    if runs.windows(2).all(|pair| bounds(&pair[0]).1 < bounds(&pair[1]).0) {
        let all = runs.into_iter().map(|run| run.records).reduce(|mut all, more| {
            all.extend(more);
            all
        });
        return (all.unwrap_or_default(), Vec::new());
    }
    let tagged = (0..).zip(&runs).flat_map(|(index, run)| run.records.iter().map(move |id| (time(id), index, *id)));
    let mut all: Vec<(Micros, u32, RecordId)> = tagged.collect();
    all.sort_by_key(|(time, ..)| *time);
    let (mut kept, mut duplicates) = (Vec::with_capacity(all.len()), Vec::new());
    for instant in all.chunk_by(|a, b| a.0 == b.0) {
        let first_duplicate = duplicates.len();
        if instant[0].1 != instant[instant.len() - 1].1 {
            find_among_simultaneous(store, instant, &mut duplicates);
        }
        let found = &mut duplicates[first_duplicate..];
        found.sort_unstable();
        kept.extend(instant.iter().map(|(.., id)| *id).filter(|id| found.binary_search(id).is_err()));
    }
    (kept, duplicates)
}

/// A line that etcd repeated is repeated in every copy, so the run with most repeats of it is right.
fn find_among_simultaneous(store: &Store, instant: &[(Micros, u32, RecordId)], duplicates: &mut Vec<RecordId>) {
    let content = |record: &Record| {
        let key = record.kind.has_call().then(|| store.calls[record.detail].key);
        (record.kind as u8, record.fingerprint, key)
    };
    let mut lines: Vec<_> = instant.iter().map(|&(_, run, id)| (content(&store.records[id]), run, id)).collect();
    lines.sort_unstable();
    for alike in lines.chunk_by(|a, b| a.0 == b.0) {
        let mut most = 0;
        for in_one_run in alike.chunk_by(|a, b| a.1 == b.1) {
            duplicates.extend(in_one_run.iter().take(most).map(|(.., id)| *id));
            most = most.max(in_one_run.len());
        }
    }
}

/// A stable insertion sort, as a log is almost in order. Falls back on the library's if it is not.
fn sort_by_time(store: &Store, ids: &mut [RecordId]) {
    let time = |id: RecordId| store.records[id].time;
    let (mut moves_left, mut latest) = (ids.len() * 8, Micros::MIN);
    let mut is_almost_in_order = true;
    (0..ids.len()).for_each_in_turns(|next| {
        let own = time(ids[next]);
        if own < latest && is_almost_in_order {
            let later = ids[..next].iter().rev().take_while(|&&id| time(id) > own).count();
            ids[next - later..=next].rotate_right(1);
            (is_almost_in_order, moves_left) = (later <= moves_left, moves_left.saturating_sub(later));
        }
        latest = latest.max(own);
    });
    if !is_almost_in_order {
        ids.sort_by_cached_key(|&id| time(id));
    }
}
