//! Any message under capnslog's header is one line, of one kind.
#![no_main]

use etcdscope::base::time::Instant;
use etcdscope::ingest::batch::Batch;
use etcdscope::input::sink::Ending;
use etcdscope::session::investigation::Investigation;

libfuzzer_sys::fuzz_target!(|message: &str| {
    let line = format!("2020-01-01 00:00:00.000000 W | etcdserver: {}", message.replace('\n', " "));
    let mut investigation = Investigation::default();
    let file = investigation.merger.open(Default::default(), "etcd.log");
    investigation.merger.add(file, 0, Batch::parse(line.as_bytes()));
    investigation.merger.close(file, Ending::Whole);
    let _ = investigation.analyse(Instant::EPOCH);
    let lines = investigation.model.tally.lines(&investigation.merger.store);
    assert_eq!(lines.etcd + lines.other + lines.damaged + lines.duplicate, 1);
});
