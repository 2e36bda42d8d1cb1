//! Each stated limit gives a message that names it, and keeps what was read before it.

use std::io::{Cursor, Read};

use etcdscope::base::limits;
use etcdscope::input::unpack::Input;
use etcdscope::session::investigation::Investigation;
use etcdscope::store::tables::Store;
use serde_json::Value;

use crate::archives::{gzip, tar, xz};
use crate::lines::*;
use crate::reading::*;

fn good() -> String {
    read(0, 200, "/a", AGREEMENT)
}

fn assert_refused(report: &Value, limit: &str) {
    let cluster = &report["clusters"][0];
    assert!(mentions(&cluster["verdict"]["caveats"], &format!("past the limit of {limit}")), "{}", cluster["verdict"]);
    assert!(cluster["requests"]["count"].as_u64().unwrap() > 0 && cluster["verdict"]["complete"] == false);
}

fn piped(mut investigation: Investigation, mut pipe: impl Read) -> Value {
    etcdscope::ingest::feed::feed(&mut investigation.merger, |feed| {
        feed.read::<Cursor<&[u8]>>("pipe", Input::Pipe(&mut pipe), etcdscope::ingest::feed::Text::Dropped)
    });
    investigation.analyse(TODAY).unwrap();
    json(&investigation)
}

#[test]
fn line_length() {
    let (before, after) = (good(), format!("\n{}", read(9000, 200, "/b", AGREEMENT)));
    let line = std::io::repeat(b'x').take(limits::LINE_BYTES as u64 + 1);
    let report = piped(Investigation::default(), before.as_bytes().chain(line).chain(after.as_bytes()));
    assert_refused(&report, "64 MiB");
    assert_eq!(line_counts(&report), [4, 0, 1, 0]);
}

#[test]
fn json_nesting() {
    for depth in [limits::JSON_DEPTH + 2, 100_000] {
        assert_refused(&report(good() + &"{\"a\":".repeat(depth) + "1" + &"}".repeat(depth)), "32 levels of JSON");
    }
}

#[test]
fn request_nesting() {
    assert_refused(&report(good() + &slow_apply(0, 200, "", &"txn:<".repeat(100_000), "")), "64 levels in a request");
}

#[test]
fn archive_depth() {
    let nested = |depth| (0..depth).fold(good().into_bytes(), |inner, _| gzip(inner));
    assert_refused(
        &report_of(&[("deep", nested(limits::ARCHIVE_DEPTH + 1)), ("shallow", nested(limits::ARCHIVE_DEPTH))]),
        "8 nested archives",
    );
}

#[test]
fn archive_entries() {
    let thousand = gzip(tar(&[("empty", &b""[..]); 1000]));
    let archive =
        [gzip(tar(&[("etcd.log", good().as_bytes())])), thousand.repeat(limits::ARCHIVE_ENTRIES / 1000)].concat();
    assert_refused(&report(archive), "500,000 archive entries");
}

#[test]
fn unpacked_size() {
    let bomb = [gzip(good()), gzip(vec![0; 1 << 20]).repeat(5000)].concat();
    assert_refused(&report(bomb), "400 times the packed size");
}

#[test]
fn size_of_a_zip_in_a_pipe() {
    let endless_zip = b"PK\x03\x04".chain(std::io::repeat(0));
    let mut investigation = Investigation::default();
    investigation.read("etcd.log", good().as_ref());
    assert_refused(&piped(investigation, endless_zip), "512 MiB for a zip");
}

#[test]
fn xz_dictionary() {
    // The first block's header follows the stream's, and ends in its dictionary size, padding and checksum.
    let mut greedy = xz(good());
    assert_eq!(greedy[12..16], [2, 0, 0x21, 1]);
    greedy[16] = 36;
    let mut checksum = flate2::Crc::new();
    checksum.update(&greedy[12..20]);
    greedy[20..24].copy_from_slice(&checksum.sum().to_le_bytes());
    assert_refused(&report_of(&[("greedy.xz", greedy), ("etcd.xz", xz(good()))]), "256 MiB for an xz dictionary");
}

#[test]
fn sources() {
    let section = |index| format!("==> etcd [{index}] <==\n{}", read_apply(index * 1000, 200, "/a"));
    let file = |first: i64| (format!("{first}.log"), (first..first + 500).map(section).collect::<String>());
    let files: Vec<_> = (0..=limits::SOURCES as i64).step_by(500).map(file).collect();
    assert_refused(&report_of(&files), "26,000,000 records from 60,000 sources");
}

#[test]
fn total_records() {
    let mut investigation = Investigation::default();
    investigation.merger.store = Store::holding(10_000);
    let log: String = (0..20_000).map(|index| read_apply(index * 1000, 200, "/a")).collect();
    assert_refused(&piped(investigation, log.as_bytes()), "10,000 records");
}

#[test]
fn a_stray_timestamp_does_not_stretch_the_span() {
    let stray = info(0, "ready to serve client requests").replace("2026", "1970");
    let cluster = cluster(stray + &good());
    assert_eq!(cluster["start"], at(0));
    assert!(mentions(&cluster["verdict"]["caveats"], "over a year from the rest"));
}
