//! More was written than the cluster could take.

use crate::analysis::cause::{Basis, Cause, Diagnosis, Party};
use crate::analysis::requests::Request;
use crate::analysis::signals::Episode;
use crate::base::time::{Micros, SECOND, Span};
use crate::base::units::share;
use crate::sources::etcd::event::Event;
use crate::store::tables::Store;

/// One large object is ordinary. This many, and this share of the slow requests, are a flood.
const FLOOD_WRITES: u32 = 8;
const FLOOD_SHARE: f64 = 0.25;
/// A WAL segment holds 64 MB. One in this time is over 4 MB/s; a busy Kubernetes writes a tenth of that.
const FLOOD_SEGMENT_INTERVAL: Micros = 15 * SECOND;
/// Stalls at fewer writes a second than this are not load, on any hardware that etcd supports.
const FLOOD_WRITES_PER_SECOND: f64 = 1000.0;
/// And the rate must stand out from that of the whole log.
const FLOOD_RISE: f64 = 5.0;
const RATE_SAMPLES: u32 = 10;

/// A flood can be under way for a while before it slows anything.
pub fn flood_window(episode: &Episode) -> Span {
    episode.span.widened(FLOOD_SEGMENT_INTERVAL / 2)
}

pub fn write_flood(store: &Store, episode: &Episode) -> Option<Diagnosis> {
    let large_writes = episode.total(|signals| signals.large_writes);
    let has_large_writes =
        large_writes >= FLOOD_WRITES && share(large_writes, episode.total(|it| it.requests)) >= FLOOD_SHARE;
    let around = flood_window(episode);
    let segments = episode.members.iter().map(|signals| {
        let events = episode.cluster.members[usize::from(signals.member)].events_in(around);
        events.iter().filter(|happening| happening.event == Event::WalSegment).count() as Micros
    });
    let segments = segments.max().unwrap_or(0);
    let fills_wal = segments >= 2 && around.length() <= segments * FLOOD_SEGMENT_INTERVAL;
    let receiver = episode.most(|signals| signals.requests).map(|signals| Party::Member(signals.member));
    let flood = |basis, is_clear| {
        Diagnosis::weighed(
            Cause::WriteLoad,
            basis,
            receiver.filter(|_| episode.members.len() == 1),
            Cause::Disk,
            is_clear,
        )
    };
    if has_large_writes || fills_wal || (segments == 1 && large_writes >= 2) {
        return Some(flood(Basis::LargeWrites, fills_wal || (has_large_writes && segments > 0)));
    }
    let is_refusing = episode.total(|signals| signals.refused_writes) > 0;
    let rate =
        (episode.total(|it| it.requests) >= RATE_SAMPLES).then(|| revision_rate(store, episode.requests())).flatten();
    let is_surge = rate.filter(|&rate| rate >= FLOOD_WRITES_PER_SECOND).is_some_and(|rate| {
        let all = &episode.cluster.requests;
        let ends = all.iter().take(RATE_SAMPLES as usize).chain(all.iter().rev().take(RATE_SAMPLES as usize));
        revision_rate(store, ends).is_some_and(|usual| rate >= FLOOD_RISE * usual)
    });
    (is_surge || is_refusing).then(|| flood(Basis::WriteRate, is_surge))
}

/// Writes a second, from the revisions in these requests' traces. `None` if they span under a second.
pub fn revision_rate<'a>(store: &Store, requests: impl Iterator<Item = &'a Request>) -> Option<f64> {
    let samples = requests.filter_map(|request| Some((request.end(), store.call(request.trace()?).revision)));
    let samples =
        samples.filter(|(_, revision)| *revision > 0).map(|(time, revision)| (Span::at(time), revision, revision));
    let (span, least, most) = samples.reduce(|a, b| (a.0.hull(b.0), a.1.min(b.1), a.2.max(b.2)))?;
    (span.length() >= SECOND).then(|| (most - least) as f64 * SECOND as f64 / span.length() as f64)
}
