//! Durations and timestamps stay within the range in which sums of them cannot overflow.
#![no_main]

use etcdscope::base::clock::rfc3339;
use etcdscope::base::time::YEAR;
use etcdscope::syntax::{duration, timestamp};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for length in [duration::parse(text), duration::parse_seconds(text)].into_iter().flatten() {
        assert!(length.abs() <= YEAR);
    }
    if let Some(stamp) = timestamp::parse(text) {
        assert_eq!(timestamp::parse(&rfc3339(stamp.instant)).map(|again| again.instant), Some(stamp.instant));
    }
});
