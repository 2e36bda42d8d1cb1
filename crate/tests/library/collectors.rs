//! A log service's export gives the answer of the plain files.

use serde_json::{Map, Value, json};

use crate::reading::*;

const SAMPLE: &str = "samples/showcase";

struct Row {
    pod: String,
    line: String,
    fields: Map<String, Value>,
}

/// All members' lines, newest first.
fn rows() -> Vec<Row> {
    let mut rows = Vec::new();
    for (number, (_, log)) in logs_in(SAMPLE).iter().enumerate() {
        let row = |line: &str| Row {
            pod: format!("etcd-{number}"),
            line: line.into(),
            fields: serde_json::from_str(line).unwrap(),
        };
        rows.extend(log.lines().map(row));
    }
    rows.sort_by_key(|row| row.fields["ts"].as_str().unwrap().to_owned());
    rows.reverse();
    rows
}

pub fn answer(report: &Value) -> Value {
    let of_cluster = |it: &Value| {
        let verdict = ["severity", "cause", "member", "confidence", "complete"].map(|name| &it["verdict"][name]);
        json!([it["members"].as_array().unwrap().len(), it["requests"]["count"], verdict])
    };
    report["clusters"].as_array().unwrap().iter().map(of_cluster).collect()
}

fn json_lines(rows: impl IntoIterator<Item = Value>) -> String {
    rows.into_iter().map(|row| format!("{row}\n")).collect()
}

fn table(delimiter: u8, header: [&str; 3], rows: &[Row]) -> String {
    let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
    writer.write_record(header).unwrap();
    for (number, row) in rows.iter().enumerate() {
        writer.write_record([&format!("id{number}"), &row.line, &row.pod]).unwrap();
    }
    String::from_utf8(writer.into_inner().unwrap()).unwrap()
}

fn loki(rows: &[Row]) -> Value {
    let stream = |(pod, level): (&str, &str)| {
        let own = rows.iter().filter(|row| row.pod == pod && (row.fields["level"] == "info") == (level == "info"));
        json!({ "stream": { "pod": pod, "level": level }, "values": own.map(|row| json!(["1767225600000000000", row.line])).collect::<Value>() })
    };
    let streams = ["etcd-0", "etcd-1", "etcd-2"].into_iter().flat_map(|pod| [(pod, "info"), (pod, "other")]);
    json!({ "status": "success", "data": { "result": streams.map(stream).collect::<Value>() } })
}

fn exports(rows: &[Row]) -> Vec<(&'static str, String)> {
    let each = |wrap: &dyn Fn(&Row) -> Value| rows.iter().map(wrap).collect::<Vec<_>>();
    let renamed = |row: &Row| {
        let mut fields = row.fields.clone();
        let (message, time) = (fields.remove("msg"), fields.remove("ts"));
        fields.sort_keys();
        json!({ "attributes": { "message": message, "timestamp": time, "attributes": fields, "tags": [format!("pod_name:{}", row.pod)] } })
    };
    let typed = |text: &str| json!({ "stringValue": text });
    let telemetry = |row: &Row| {
        let resource = json!({ "attributes": [{ "key": "k8s.pod.name", "value": typed(&row.pod) }] });
        json!({ "resourceLogs": [{ "resource": resource, "scopeLogs": [{ "logRecords": [{ "body": typed(&row.line) }] }] }] })
    };
    let logstash =
        each(&|row| json!({ "message": row.line, "event": { "original": row.line }, "host": { "name": row.pod } }));
    let columns = json!([{ "name": "LogMessage" }, { "name": "PodName" }]);
    let insights =
        each(&|row| json!([{ "field": "@message", "value": row.line }, { "field": "@logStream", "value": row.pod }]));
    vec![
        ("Loki", loki(rows).to_string()),
        ("Loki, pretty", format!("{:#}", loki(rows))),
        (
            "Elasticsearch",
            format!(
                "{:#}",
                json!({ "hits": { "hits": each(&|row| json!({ "_source": { "log": row.line, "kubernetes.pod.name": row.pod } })) } })
            ),
        ),
        ("Kibana", table(b',', ["_id", "message", "kubernetes.pod.name"], rows)),
        (
            "Splunk, saved by a spreadsheet",
            format!("Search results\n{}", table(b';', ["splunk_server", "_raw", "host"], rows)),
        ),
        ("Logstash, in pages that overlap", json_lines([&logstash[..600], &logstash[300..]].concat())),
        ("Logs Insights", format!("{:#}", json!({ "results": insights }))),
        (
            "Google",
            format!(
                "{:#}",
                json!(each(
                    &|row| json!({ "jsonPayload": row.fields, "resource": { "labels": { "pod_name": row.pod } } })
                ))
            ),
        ),
        ("Datadog", json!({ "data": each(&renamed) }).to_string()),
        (
            "Azure",
            json!({ "tables": [{ "columns": columns, "rows": each(&|row| json!([row.line, row.pod])) }] }).to_string(),
        ),
        ("OpenTelemetry", json_lines(each(&telemetry))),
    ]
}

#[test]
fn every_export_gives_the_answer_of_the_plain_files() {
    let plain = answer(&report_of(&logs_in(SAMPLE)));
    assert_eq!(plain[0][0], 3);
    for (service, export) in exports(&rows()) {
        assert_eq!(answer(&report(&export)), plain, "{service}");
        let beside_the_files = [logs_in(SAMPLE), vec![("export".into(), export)]].concat();
        assert_eq!(answer(&report_of(&beside_the_files)), plain, "{service}, beside the files");
    }
}

#[test]
fn an_export_that_is_cut_off_keeps_its_rows_and_is_partial() {
    let export = format!("{:#}", loki(&rows()));
    let report = report(&export[..export.floor_char_boundary(export.len() * 2 / 3)]);
    assert!(line_counts(&report)[0] > 100);
    assert_eq!(report["sources"][0]["partial"], true);
}

#[test]
fn an_export_without_names_blames_nobody() {
    let each = |job: Value| json_lines(rows().iter().map(|row| json!({ "message": row.line, "job": job })));
    for export in [each(Value::Null), each(json!("etcd")), rows().iter().map(|row| format!("{}\n", row.line)).collect()]
    {
        let verdict = &cluster(export)["verdict"];
        assert!(mentions(&verdict["caveats"], "does not name the pod or host"));
        assert_eq!([&verdict["member"], &verdict["complete"]], [&Value::Null, &json!(false)]);
        assert_ne!(verdict["cause"], "member-down");
    }
}

#[test]
fn a_round_number_of_rows_may_be_a_cut() {
    for (count, is_round) in [(500, true), (501, false)] {
        let export = table(b',', ["_id", "message", "pod"], &rows()[..count]);
        assert_eq!(mentions(&cluster(export)["verdict"]["caveats"], "may be cut"), is_round);
    }
}

#[test]
fn any_excerpt_of_a_log_counts_once() {
    let log = fixture_text("samples/slow-disk/m1.log");
    for pattern in ["took too long", "trace[", "leader"] {
        let excerpt: String = log.split_inclusive('\n').filter(|line| line.contains(pattern)).collect();
        assert_eq!(
            answer(&report_of(&[("etcd.log", &log), ("found.txt", &excerpt)])),
            answer(&report(&log)),
            "{pattern}"
        );
    }
}

#[test]
fn lines_that_the_journal_lost_are_reported() {
    let log = fixture_text("samples/slow-disk/m1.log");
    let notice =
        |unit| format!("{log}2026-01-01T00:00:00+0000 cp1 systemd-journald[4]: Suppressed 12 messages from {unit}\n");
    assert!(mentions(&cluster(notice("etcd.service"))["verdict"]["caveats"], "suppressed 12 lines"));
    assert_eq!(cluster(notice("nginx.service"))["verdict"]["complete"], true);
    let null = |tag| {
        format!(
            "{log}{}\n",
            json!({ "__REALTIME_TIMESTAMP": "1767225600000000", "SYSLOG_IDENTIFIER": tag, "MESSAGE": null })
        )
    };
    assert_eq!([line_counts(&report(null("etcd")))[2], line_counts(&report(null("nginx")))[2]], [1, 0]);
}

#[test]
fn runs_that_share_their_ids_stay_apart_when_they_overlap() {
    let run = |folder: &str, shift: i64| {
        let shifted = |row: &Row| {
            let mut fields = row.fields.clone();
            let time: jiff::Timestamp = fields["ts"].as_str().unwrap().parse().unwrap();
            fields["ts"] = (time + jiff::SignedDuration::from_secs(shift)).to_string().into();
            json!({ "pod": row.pod, "log": Value::from(fields).to_string() })
        };
        (format!("{folder}/export.json"), json_lines(rows().iter().map(shifted)))
    };
    let clusters = answer(&report_of(&[run("job-1", 0), run("job-2", 7)]));
    assert_eq!(clusters.as_array().unwrap().iter().map(|it| &it[0]).collect::<Vec<_>>(), [3, 3]);
}
