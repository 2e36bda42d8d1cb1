//! Whatever a fast path accepts, serde_json and the general reader read alike.
#![no_main]

use etcdscope::sources::etcd::timing::Timing;
use etcdscope::sources::etcd::{latency, layout};
use etcdscope::syntax::entry::{Encoding, Entry};
use etcdscope::syntax::json::Object;
use etcdscope::syntax::scan;

libfuzzer_sys::fuzz_target!(|line: &str| {
    let (mut scanned, mut parsed) = (Object::default(), Object::default());
    let length = parsed.read_with_serde(line);
    if let Some(scanned_length) = scan::flat_object(line, &mut scanned.0) {
        assert_eq!(length, Some(scanned_length));
        assert_eq!(scanned, parsed);
    }
    let mut fast = Timing::default();
    if let Some(heading) = layout::read(line, &mut Default::default(), &mut fast) {
        assert_eq!(length, Some(line.len()));
        let fields = parsed.fields();
        let (time, message) = (fields.get("ts").unwrap().stamp(), fields.get("msg").unwrap().text());
        let entry = Entry { encoding: Encoding::ZapJson, time, level: None, origin: "", message: &message, fields };
        assert_eq!((time.unwrap().instant, latency::timer_of(&entry)), (heading.time, Some(heading.timer)));
        let (mut scratch, mut general) = (String::new(), Timing::default());
        latency::read(heading.timer, &entry, &mut scratch, &mut general).unwrap();
        assert_eq!(format!("{fast:?}"), format!("{general:?}"));
    }
});
