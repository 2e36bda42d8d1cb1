//! Whatever the fast path accepts, serde_json reads alike.
#![no_main]

use etcdscope::format::json::Object;
use etcdscope::format::scan;

libfuzzer_sys::fuzz_target!(|line: &str| {
    let (mut scanned, mut parsed) = (Object::default(), Object::default());
    if let Some(length) = scan::flat_object(line, &mut scanned) {
        assert_eq!(parsed.read_with_serde(line), Some(length));
        assert_eq!(scanned, parsed);
    }
});
