use serde_json::{Value, json};

use crate::lines::*;
use crate::reading::*;

fn member_names(cluster: &Value) -> Vec<&str> {
    cluster["members"].as_array().unwrap().iter().map(|member| member["label"].as_str().unwrap()).collect()
}

#[test]
fn clusters_stay_apart() {
    let report = report_of(&[
        ("a.log", fixture_text("samples/slow-disk/m1.log")),
        ("b.log", fixture_text("samples/quiet/m1.log")),
    ]);
    assert_eq!(report["clusters"].as_array().unwrap().len(), 2);
}

#[test]
fn members_in_one_file_are_told_apart_by_content_or_by_prefix() {
    let logs = logs_in("samples/showcase");
    let joined: String = logs.iter().map(|(_, log)| log.as_str()).collect();
    let mut prefixed: Vec<_> = logs
        .iter()
        .flat_map(|(name, log)| log.lines().enumerate().map(move |(at, line)| (at, format!("[pod/{name}] {line}\n"))))
        .collect();
    prefixed.sort();
    for text in [joined, prefixed.into_iter().map(|(_, line)| line).collect()] {
        let report = report(text);
        assert_eq!(member_names(&report["clusters"][0]), ["m1", "m2", "m3"]);
        assert!(essence(&report) == essence(&report_of(&logs)));
    }
}

#[test]
fn rotations_join_in_any_order_and_their_overlap_counts_once() {
    let log = fixture_text("samples/slow-disk/m1.log");
    let lines: Vec<_> = log.split_inclusive('\n').collect();
    let part = |from: usize, to: usize| lines[from..to].concat();
    let rotated =
        report_of(&[("etcd.log", part(150, lines.len())), ("etcd.log.2", part(0, 100)), ("etcd.log.1", part(90, 150))]);
    assert_eq!(line_counts(&rotated), [lines.len() as u64, 0, 0, 10]);
    assert!(essence(&rotated) == essence(&report(&log)));
}

#[test]
fn a_log_dropped_twice_counts_once_but_a_line_that_etcd_repeated_counts_twice() {
    let log = read_apply(0, 200, "/a").repeat(2) + &read_apply(900, 200, "/b");
    let report = report_of(&[("one.log", log.clone()), ("other.txt", log.replace("{\"level", "db-a: {\"level"))]);
    assert_eq!((line_counts(&report), &report["clusters"][0]["requests"]["count"]), ([3, 0, 0, 3], &json!(3)));
}

#[test]
fn a_log_that_runs_backwards_gives_the_same_result() {
    let log = fixture_text("samples/slow-disk/m1.log");
    let backwards = cluster(log.lines().rev().collect::<Vec<_>>().join("\n"));
    let forwards = cluster(log);
    assert_eq!([&backwards["stalls"], &backwards["incidents"]], [&forwards["stalls"], &forwards["incidents"]]);
}

#[test]
fn nameless_logs_of_the_same_time_are_different_members() {
    let log = |took| read_apply(0, took, "/a") + &read_apply(60_000, took, "/a");
    assert_eq!(
        member_names(&report_of(&[("1.log", log(200)), ("2.log", log(300))])["clusters"][0]),
        ["1.log", "2.log"]
    );
}

#[test]
fn a_path_names_the_member_of_a_log_with_no_start_up() {
    let files = [
        ("a.log", start(0, 1, 3)),
        ("b.log", start(0, 2, 3)),
        ("pods/etcd-m2/current.log", read_apply(9000, 200, "/a")),
    ];
    let cluster = &report_of(&files)["clusters"][0];
    assert_eq!((member_names(cluster), &cluster["requests"]["slowest"][0]["member"]), (vec!["m1", "m2"], &json!("m2")));
    assert!(mentions(&cluster["verdict"]["caveats"], "Logs of 2 of 3 members"));
}

#[test]
fn only_terms_in_which_a_member_led_are_leader_changes() {
    let hearsay = info(9000, "1 [term: 2] received a MsgAppResp message with higher term from 2 [term: 3]")
        + &info(9000, "raft.node: 1 changed leader from 1 to 2 at term 3");
    assert_eq!(cluster(start(0, 1, 3) + &hearsay)["leader_changes"], 0);
    assert_eq!(
        cluster(start(0, 1, 3) + &hearsay + &info(9900, "raft.node: 1 changed leader from 2 to 3 at term 4"))["leader_changes"],
        1
    );
}

#[test]
fn input_with_no_record_leaves_what_was_loaded() {
    let mut investigation = investigate(&logs_in("samples/slow-disk"));
    let before = json(&investigation);
    investigation.read("notes.txt", "hello\n".as_ref());
    assert!(investigation.analyse(TODAY).unwrap_err().contains("No etcd record was found in 1 line"));
    assert_eq!(json(&investigation), before);
}
