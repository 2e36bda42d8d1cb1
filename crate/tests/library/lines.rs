//! Writes records as etcd 3.5 does. Times are milliseconds after 2026-01-01.

use etcdscope::base::clock::rfc3339;
use etcdscope::base::time::Instant;
use serde_json::{Value, json};

pub const AGREEMENT: &str = "agreement among raft nodes before linearized reading";
pub const RAFT: &str = "process raft request";

pub fn at(millis: i64) -> String {
    rfc3339(Instant::from_micros(1_767_225_600_000_000 + millis * 1000))
}

pub fn record(millis: i64, level: &str, message: &str, fields: Value) -> String {
    let mut record = json!({ "level": level, "ts": at(millis), "caller": "etcdserver/server.go:1", "msg": message });
    record.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    format!("{record}\n")
}

pub fn info(millis: i64, message: &str) -> String {
    record(millis, "info", message, json!({}))
}

/// The start of member `id` in a cluster whose members have the ids 1 to `size`, and in which 1 leads.
pub fn start(millis: i64, id: u64, size: u64) -> String {
    let settings = json!({ "etcd-version": "3.5.16", "name": format!("m{id}"), "election-timeout": "1s", "quota-backend-bytes": 2_000_000_000 });
    let voters: Vec<_> = (1..=size).map(|voter| voter.to_string()).collect();
    [
        record(millis, "info", "starting an etcd server", settings),
        record(
            millis + 1,
            "info",
            "starting local member",
            json!({ "local-member-id": id.to_string(), "cluster-id": "c1" }),
        ),
        info(millis + 2, &format!("{id} switched to configuration voters=({})", voters.join(" "))),
        info(millis + 3, &format!("{id} became follower at term 1")),
        info(millis + 4, &format!("raft.node: {id} elected leader 1 at term 2")),
        info(millis + 5, "ready to serve client requests"),
    ]
    .concat()
}

pub fn slow_apply(start: i64, took: i64, prefix: &str, request: &str, response: &str) -> String {
    let fields = json!({ "took": format!("{took}ms"), "expected-duration": "100ms", "prefix": prefix, "request": request, "response": response });
    record(start + took, "warn", "apply request took too long", fields)
}

pub fn read_apply(start: i64, took: i64, key: &str) -> String {
    slow_apply(start, took, "read-only range ", &format!("key:{key:?} "), "range_response_count:1 size:512")
}

pub fn trace(start: i64, operation: &str, detail: &str, steps: &[(&str, i64)]) -> String {
    let took: i64 = steps.iter().map(|(_, took)| took).sum();
    let steps: Vec<_> = steps.iter().map(|(name, took)| format!("trace[7] '{name}'  (duration: {took}ms)")).collect();
    let fields = json!({ "detail": detail, "duration": format!("{took}ms"), "start": at(start), "end": at(start + took), "steps": steps });
    record(start + took, "info", &format!("trace[7] {operation}"), fields)
}

pub fn write_trace(start: i64, steps: &[(&str, i64)]) -> String {
    trace(start, "transaction", "{read_only:false; response_revision:9; number_of_response:1; }", steps)
}

pub fn stats(start: i64, took: i64, method: &str, content: &str) -> String {
    let fields = json!({
        "start time": at(start), "time spent": format!("{took}ms"), "remote": "192.0.2.7:4000",
        "response type": format!("/etcdserverpb.KV/{method}"), "request size": 40, "response size": 535, "request content": content,
    });
    record(start + took, "warn", "request stats", fields)
}

/// Every record of a read of one key that spent its time in `step`.
pub fn read(start: i64, took: i64, key: &str, step: &str) -> String {
    let detail = format!("{{range_begin:{key}; range_end:; response_count:1; response_revision:9; }}");
    let stats = if took > 300 { stats(start, took, "Range", &format!("key:{key:?} ")) } else { String::new() };
    read_apply(start, took, key) + &trace(start, "range", &detail, &[(step, took)]) + &stats
}

pub fn update(key: &str) -> String {
    format!(
        "compare:<target:MOD key:{key:?} mod_revision:5 > success:<request_put:<key:{key:?} value_size:9 >> failure:<>"
    )
}

pub fn slow_sync(end: i64, took: i64) -> String {
    record(end, "warn", "slow fdatasync", json!({ "took": format!("{took}ms"), "expected-duration": "1s" }))
}

pub fn compaction(start: i64, took: i64, bytes: u64, bytes_in_use: u64) -> String {
    let fields = json!({ "took": format!("{took}ms"), "current-db-size-bytes": bytes, "current-db-size-in-use-bytes": bytes_in_use });
    record(start, "info", "compact tree index", json!({ "revision": start }))
        + &record(start + took, "info", "finished scheduled compaction", fields)
}
