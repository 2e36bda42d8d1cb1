//! Times each reader that is written by hand against the library call that could replace it.

use std::hint::black_box;
use std::time::Instant;

use etcdscope::syntax::{duration, substring, timestamp};

const LINE: &str = r#"read-only range request "key:\"/registry/pods/shop/till-0\" " with result "range_response_count:1 size:512" took too long (301.55302ms) to execute"#;

fn nanoseconds<T>(text: &str, read: impl Fn(&str) -> T) -> f64 {
    const CALLS: u32 = 2_000_000;
    let once = |_| {
        let start = Instant::now();
        (0..CALLS).for_each(|_| drop(black_box(read(black_box(text)))));
        start.elapsed().as_secs_f64() * 1e9 / f64::from(CALLS)
    };
    (0..5).map(once).fold(f64::MAX, f64::min)
}

fn compare<A, B>(job: &str, text: &str, ours: impl Fn(&str) -> A, library: impl Fn(&str) -> B) {
    println!("{job}: {:.0} ns by hand, {:.0} ns by the library", nanoseconds(text, ours), nanoseconds(text, library));
}

fn main() {
    compare("duration", "301.55302ms", duration::parse, str::parse::<jiff::SignedDuration>);
    compare("timestamp", "2026-01-31T16:08:21.087123Z", timestamp::parse, str::parse::<jiff::Timestamp>);
    compare(
        "substring",
        LINE,
        |line| substring::position(line, black_box("took too long")),
        |line| memchr::memmem::find(line.as_bytes(), black_box(b"took too long")),
    );
}
