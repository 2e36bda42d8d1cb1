//! A request's text, and the key in it down to its resource.
#![no_main]

use etcdscope::sources::etcd::call::Method;
use etcdscope::sources::etcd::{keys, request_text};
use etcdscope::syntax::quoting;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(request) = request_text::parse(text, Method::Range) {
        assert!(text.contains(request.key) && text.contains(request.range_end));
        let key = quoting::unescape(request.key);
        assert!(key.contains(keys::subject(&key).namespace));
        keys::scope(&quoting::unescape(request.range_end));
    }
});
