//! Durations and timestamps stay within the range in which sums of them cannot overflow.
#![no_main]

use etcdscope::base::clock::rfc3339;
use etcdscope::base::time::YEAR;
use etcdscope::syntax::{duration, timestamp};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for micros in [duration::parse(text), duration::parse_seconds(text)].into_iter().flatten() {
        assert!(micros.abs() <= YEAR);
    }
    if let Some(stamp) = timestamp::parse(text) {
        assert_eq!(timestamp::parse(&rfc3339(stamp.micros)).map(|again| again.micros), Some(stamp.micros));
    }
});
