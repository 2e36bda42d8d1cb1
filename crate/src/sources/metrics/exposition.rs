//! Prometheus' text format: `name{labels} value [time]`. The names are from each of etcd's packages' metrics.go.

use super::sample::{BOUNDS, DiskWrite, Sample, Series, bound};
use crate::base::ids::EtcdId;
use crate::base::time::SECOND;
use crate::sources::clue::{Clue, Recognised, SourceKind};
use crate::syntax::substring::position;
use crate::syntax::timestamp;

const BEGINNINGS: [&str; 3] = ["etcd_", "process_start_time_seconds", "go_memstats_last_gc_time_seconds"];
/// `etcd_request_duration_seconds` and its like are the API server's.
const ETCD_S_OWN: [&str; 5] = ["etcd_disk_", "etcd_server_", "etcd_mvcc_", "etcd_debugging_", "etcd_network_"];

fn label<'a>(labels: &'a str, name: &str) -> Option<&'a str> {
    let mut pairs = labels.split(',').filter_map(|pair| pair.split_once('='));
    pairs.find(|(own, _)| own.trim() == name).map(|(_, value)| value.trim_matches(['"', '\\']))
}

fn bucket(labels: &str) -> Option<u8> {
    let seconds: f64 = label(labels, "le")?.parse().ok()?;
    let finite = (0..BOUNDS).find(|&bucket| (bound(bucket).share_of(SECOND) - seconds).abs() < 1e-6);
    finite.or(seconds.is_infinite().then_some(BOUNDS)).map(|bucket| bucket as u8)
}

fn series(name: &str, labels: &str) -> Option<Series> {
    Some(match name {
        "etcd_disk_wal_fsync_duration_seconds_bucket" => Series::Bucket(DiskWrite::Sync, bucket(labels)?),
        "etcd_disk_wal_fsync_duration_seconds_count" => Series::Count(DiskWrite::Sync),
        "etcd_disk_backend_commit_duration_seconds_bucket" => Series::Bucket(DiskWrite::Commit, bucket(labels)?),
        "etcd_disk_backend_commit_duration_seconds_count" => Series::Count(DiskWrite::Commit),
        "etcd_server_id" => Series::Id(EtcdId::parse(label(labels, "server_id")?)?),
        "etcd_network_peer_sent_bytes_total" => Series::Peer(EtcdId::parse(label(labels, "To")?)?),
        "etcd_server_version" => Series::Version,
        "etcd_server_leader_changes_seen_total" => Series::Leaders,
        "etcd_server_has_leader" => Series::HasLeader,
        "etcd_mvcc_db_total_size_in_bytes" => Series::Size,
        "etcd_mvcc_db_total_size_in_use_in_bytes" => Series::SizeInUse,
        "etcd_server_quota_backend_bytes" => Series::Quota,
        "etcd_debugging_mvcc_current_revision" => Series::Revision,
        "process_start_time_seconds" => Series::Started,
        "go_memstats_last_gc_time_seconds" => Series::LastCollection,
        _ => return None,
    })
}

/// Reads a sample, behind any prefix.
pub fn read(line: &str) -> Option<(usize, Recognised<'_>)> {
    let start = BEGINNINGS.iter().find_map(|beginning| position(line, beginning))?;
    let (name, rest) = line[start..].split_at(line[start..].find(['{', ' ', '\t'])?);
    let (labels, rest) = rest.strip_prefix('{').map_or(Some(("", rest)), |rest| rest.rsplit_once('}'))?;
    let mut words = rest.split_whitespace();
    let value = words.next()?.parse::<f64>().ok().filter(|value| value.is_finite() && *value >= 0.0)?;
    let time = words.next().and_then(timestamp::epoch);

    let sample = |series| {
        let names: &[&str] = if series == Series::Version { &["server_version"] } else { &["pod", "instance"] };
        let label = names.iter().find_map(|name| label(labels, name)).unwrap_or_default().into();
        Clue::Sample(Sample { series, value, label, scraped: time.map(|time| time.instant) })
    };
    let kind = ETCD_S_OWN.iter().any(|family| name.starts_with(family)).then_some(SourceKind::Metrics);
    let clue = series(name, labels).map(sample);
    (kind.is_some() || clue.is_some()).then_some((start, Recognised { kind, time, clue }))
}
