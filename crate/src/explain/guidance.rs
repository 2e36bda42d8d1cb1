//! For each cause: its name, how to confirm it, and the remedy. Limits are from etcd's documentation and alerts.
//!
//! Commands are fixed text. Nothing from a log is ever put into one.

use serde::Serialize;
use tsify::Tsify;

use crate::analysis::cause::Cause;

#[derive(Clone, Copy, Serialize, Tsify)]
pub struct Check {
    pub command: &'static str,
    /// What a healthy result is.
    pub limit: &'static str,
}

pub struct Guidance {
    /// For tables and legends.
    pub label: &'static str,
    /// For sentences.
    pub phrase: &'static str,
    pub checks: &'static [Check],
    pub remedy: &'static str,
}

const WAL_SYNC: Check = Check {
    command: "histogram_quantile(0.99, sum by (instance, le) (rate(etcd_disk_wal_fsync_duration_seconds_bucket[5m])))",
    limit: "WAL sync, in Prometheus: p99 should be under 10 ms.",
};
const BACKEND_COMMIT: Check = Check {
    command: "histogram_quantile(0.99, sum by (instance, le) (rate(etcd_disk_backend_commit_duration_seconds_bucket[5m])))",
    limit: "Backend commit, in Prometheus: p99 should be under 25 ms.",
};
const ROUND_TRIP: Check = Check {
    command: "histogram_quantile(0.99, sum by (instance, To, le) (rate(etcd_network_peer_round_trip_time_seconds_bucket[5m])))",
    limit: "Peer round trip, in Prometheus: p99 should be under 50 ms; etcd's alert fires at 150 ms.",
};
/// kube-prometheus drops `container_cpu_cfs_throttled_seconds_total` and keeps these two.
const THROTTLING: Check = Check {
    command: "rate(container_cpu_cfs_throttled_periods_total{container=\"etcd\"}[5m]) / rate(container_cpu_cfs_periods_total{container=\"etcd\"}[5m])",
    limit: "CPU throttling, in Prometheus: the share of throttled periods should be zero. With no CPU limit there is no result.",
};
const CPU_PRESSURE: Check = Check {
    command: "rate(node_pressure_cpu_waiting_seconds_total[5m])",
    limit: "CPU pressure on etcd's host, in Prometheus: the share of time in which some task waited for a CPU should stay under 0.1.",
};
/// The folder is that of the WAL file which the running etcd has open, as its own container sees it.
const FIO: Check = Check {
    command: r#"sudo sh -c 'fd=$(find /proc/[0-9]*/fd -lname "*/0*-0*.wal" 2>/dev/null | head -n 1); wal=$(readlink "$fd") && cd "${fd%/fd/*}/root${wal%/*}" && fio --name=sync-test --unlink=1 --rw=write --ioengine=sync --fdatasync=1 --size=22m --bs=2300'"#,
    limit: "On the member's host, off-peak. It writes 22 MB beside the running etcd's WAL, and removes them. Under “sync percentiles”, the 99th should be under 10 ms (10,000 usec).",
};
const STATUS: Check = Check {
    command: "etcdctl endpoint status --cluster --write-out=table",
    limit: "With your cluster's ETCDCTL_CACERT, ETCDCTL_CERT and ETCDCTL_KEY set. Every member should answer, with one leader, close raft indexes and a database under its quota.",
};
const ALARMS: Check = Check {
    command: "etcdctl alarm list",
    limit: "With your cluster's ETCDCTL_CACERT, ETCDCTL_CERT and ETCDCTL_KEY set. The list should be empty.",
};

pub fn of(cause: Cause) -> Guidance {
    let guidance = |label, phrase, checks, remedy| Guidance { label, phrase, checks, remedy };
    match cause {
        Cause::Disk => guidance(
            "disk",
            "a slow disk",
            &[WAL_SYNC, BACKEND_COMMIT, FIO],
            "Give etcd an SSD of its own, with 500 sequential IOPS or more. Move other I/O, such as image pulls, logs and backups, off that disk, and check a cloud volume for exhausted burst credits.",
        ),
        Cause::Cpu => guidance(
            "CPU",
            "a starved or frozen process",
            &[
                THROTTLING,
                CPU_PRESSURE,
                Check {
                    command: "avg by (instance) (rate(node_cpu_seconds_total{mode=\"steal\"}[5m]))",
                    limit: "In Prometheus. Steal time should be near zero.",
                },
                WAL_SYNC,
            ],
            "Remove etcd's CPU limit and reserve two to four cores for it. Move busy neighbours away, turn swap off, and avoid snapshots or live migration of its virtual machine.",
        ),
        Cause::Network => guidance(
            "network",
            "a slow or broken network link",
            &[
                ROUND_TRIP,
                Check {
                    command: "sum by (instance, To) (rate(etcd_network_peer_sent_failures_total[5m]))",
                    limit: "In Prometheus. Failed sends should be zero. With none, there is no result.",
                },
            ],
            "Fix the link between the members, and give peer traffic priority over client traffic. If the distance is real, set the heartbeat interval near the round trip and the election timeout to ten times that, the same on every member.",
        ),
        Cause::ExpensiveRead => guidance(
            "expensive read",
            "expensive reads",
            &[Check {
                command: "rate(etcd_network_client_grpc_sent_bytes_total[1m])",
                limit: "In Prometheus. It peaks with these reads. One request should return a few hundred keys at most.",
            }],
            "Have the client page its lists, or watch instead of polling, and delete objects that are no longer needed. With Kubernetes the client is the API server, whose audit log names the controller or user behind it.",
        ),
        Cause::WriteLoad => guidance(
            "write load",
            "a flood of writes",
            &[
                Check {
                    command: "max_over_time(etcd_server_proposals_pending[5m])",
                    limit: "In Prometheus. Pending proposals should stay near zero. etcd refuses writes when apply is 5,000 entries behind.",
                },
                Check {
                    command: "rate(etcd_network_client_grpc_received_bytes_total[1m])",
                    limit: "In Prometheus. It should not rise far above its usual level.",
                },
            ],
            "Throttle the writer and keep large values out of etcd. Only then consider faster hardware.",
        ),
        Cause::Defrag => guidance(
            "defragmentation",
            "defragmentation",
            &[Check {
                command: "etcd_mvcc_db_total_size_in_use_in_bytes / etcd_mvcc_db_total_size_in_bytes",
                limit: "In Prometheus. Defragment only when under half of the database is in use.",
            }],
            "A member serves nothing while it defragments. Do one at a time, off-peak, with clients moved to the others.",
        ),
        Cause::Compaction => guidance(
            "compaction",
            "compaction",
            &[
                Check {
                    command: "histogram_quantile(0.99, sum by (instance, le) (rate(etcd_debugging_mvcc_db_compaction_pause_duration_milliseconds_bucket[15m])))",
                    limit: "In Prometheus. The pause for one batch should be a few milliseconds.",
                },
                BACKEND_COMMIT,
            ],
            "Compact more often, and in smaller batches (the default is 1,000 revisions). Each batch forces a commit, so a faster disk helps too.",
        ),
        Cause::Snapshot => guidance(
            "snapshot",
            "a snapshot",
            &[Check {
                command: "increase(etcd_network_snapshot_send_success[1h])",
                limit: "In Prometheus. Members should need a snapshot only when they join. With none sent, there is no result.",
            }],
            "Take backups from a follower, off-peak. A transfer between members follows from one that fell behind: find out why it did, and keep the database small.",
        ),
        Cause::MemberDown => guidance(
            "member down",
            "a stopped member",
            &[
                STATUS,
                Check {
                    command: "sudo journalctl _TRANSPORT=kernel --grep='Out of memory|oom-kill' --no-pager",
                    limit: "On that member's host, there should be no kill of etcd, in this boot or an earlier one.",
                },
            ],
            "If nobody stopped it, look for an out-of-memory kill, a failed liveness probe or a reboot. Bring it back, or remove it from the cluster, before another member fails.",
        ),
        Cause::Quota => guidance(
            "quota",
            "a full database",
            &[
                ALARMS,
                Check {
                    command: "etcd_mvcc_db_total_size_in_bytes / etcd_server_quota_backend_bytes",
                    limit: "In Prometheus. etcd's alert fires at 95%.",
                },
            ],
            "Compact, defragment each member, then run `etcdctl alarm disarm`. If the data is needed, raise `--quota-backend-bytes`, to 8 GiB at most.",
        ),
        Cause::Corruption => guidance(
            "corruption",
            "members whose data disagree",
            &[
                ALARMS,
                Check {
                    command: r#"etcdctl endpoint hashkv --cluster --rev="$(etcdctl endpoint status --cluster --write-out=fields | awk '/^"Revision"/ {print $3}' | sort -n | head -n 1)""#,
                    limit: "This hashes every member at a revision that all have reached. The hashes should be equal; if a compaction ran meanwhile, run it again.",
                },
            ],
            "Back up every member's data first. Then replace the member that differs, or restore the cluster from a snapshot.",
        ),
        Cause::ClockDrift => guidance(
            "clock drift",
            "clocks that differ",
            &[Check { command: "chronyc tracking", limit: "On each host, the offset should be well under 1 s." }],
            "Synchronise the hosts' clocks. Drift does not slow etcd, but it shifts the members' logs against each other.",
        ),
        Cause::Unknown => guidance(
            "unknown",
            "something that these logs do not show",
            &[WAL_SYNC, BACKEND_COMMIT, ROUND_TRIP, THROTTLING],
            "Add every member's log for the same period, at level info. Until then, these metrics tell disk, network and CPU apart.",
        ),
    }
}
