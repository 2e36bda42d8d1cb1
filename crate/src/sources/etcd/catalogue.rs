//! Every message that etcdscope understands, other than those in [`super::latency`], in all its wordings.
//!
//! A wording matches the start of a message, and the first match wins. Files are etcd's, as of 3.5.

use std::sync::LazyLock;

use super::call::Outcome;
use super::event::{Alarm, DatabaseSize, Event, PeerState, SnapshotJob};
use super::pattern::{Pattern, Values};
use super::settings;
use crate::base::ids::EtcdId;
use crate::base::time::MILLISECOND;
use crate::syntax::digits::leading_number;
use crate::syntax::entry::{Encoding, Entry, Level};
use crate::syntax::substring::split_at_first;

use Event::*;
use SnapshotJob::*;

/// One message, in all its wordings.
pub struct Message {
    /// Its key in the report's `messages`.
    pub name: &'static str,
    wordings: &'static [&'static str],
    /// `None` means that the record is damaged.
    read: fn(&Values) -> Option<Event>,
}

const fn message(name: &'static str, wordings: &'static [&'static str], read: fn(&Values) -> Option<Event>) -> Message {
    Message { name, wordings, read }
}

const CRASH: usize = 0;

/// Every message that is known.
pub const MESSAGES: &[Message] = &[
    message("crash", &[], |_| Some(Crashed)),
    // wal/wal.go
    message("slow_fdatasync", &["slow fdatasync", "sync duration of {took},", "sync duration of"], |it| {
        Some(SlowSync { took: it.duration("took")? })
    }),
    message("wal_segment", &["created a new WAL segment", "segmented wal file"], |_| Some(WalSegment)),
    // etcdserver/raft.go
    message(
        "late_heartbeat",
        &[
            "leader failed to send out heartbeat on time",
            "failed to send out heartbeat on time (exceeded the {heartbeat-interval} timeout for {exceeded-duration}, to",
            "failed to send out heartbeat on time (exceeded the {heartbeat-interval} timeout for {exceeded-duration})",
            "failed to send out heartbeat on time (deadline exceeded for {exceeded-duration})",
            "failed to send out heartbeat on time",
        ],
        |it| {
            let allowed =
                it.duration("expected-duration").or(it.duration("heartbeat-interval").map(|interval| 2 * interval));
            Some(LateHeartbeat { gap: allowed.unwrap_or(200 * MILLISECOND) + it.duration("exceeded-duration")? })
        },
    ),
    message("read_state_timeout", &["timed out sending read state"], |_| Some(RaftBlocked)),
    // etcdserver/v3_server.go
    message("read_index_retry", &["waiting for ReadIndex response took too long"], |_| Some(RaftBlocked)),
    message("read_index_timeout", &["timed out waiting for read index response"], |_| Some(RaftBlocked)),
    message("read_index_out_of_date", &["ignored out-of-date read index response"], |_| Some(Noted)),
    message("read_index_resent", &["first commit in current term"], |_| Some(Noted)),
    // etcdserver/apply.go, server.go
    message("failed_apply", &["failed to apply request"], request_failed),
    message("failed_lease_revoke", &["failed to revoke"], request_failed),
    message(
        "raft_snapshot",
        &["triggering snapshot", "start to snapshot", "saved snapshot", "compacted Raft logs", "compacted raft log"],
        |_| Some(Noted),
    ),
    // mvcc/index.go, kvstore_compaction.go, hash.go; etcdserver/api/v3compactor
    message("compaction_started", &["compact tree index", "store.index: compact {revision}"], |it| {
        Some(CompactionStarted { revision: it.number("revision")? })
    }),
    message(
        "compaction_finished",
        &["finished scheduled compaction at {revision} (took {took})", "finished scheduled compaction"],
        |it| Some(CompactionFinished { took: it.duration("took")?, size: database_size(it) }),
    ),
    message("compaction_hash", &["storing new hash"], |_| Some(Noted)),
    message(
        "auto_compaction",
        &["starting auto ", "completed auto ", "Starting auto-compaction", "Finished auto-compaction"],
        |_| Some(Noted),
    ),
    // etcdserver/api/v3rpc/maintenance.go; mvcc/backend/backend.go
    message("defrag_started", &["starting defragment", "starting to defragment", "defragmenting"], |_| {
        Some(DefragStarted)
    }),
    message("defrag_finished", &["finished defragment", "defragmented", "failed to defragment"], |it| {
        Some(DefragFinished { took: it.duration("took"), size: database_size(it) })
    }),
    message("backup_started", &["sending database snapshot to client"], |_| Some(SnapshotStarted(Backup))),
    message("backup_finished", &["successfully sent database snapshot to client"], |_| Some(SnapshotFinished(Backup))),
    message("snapshot_slow", &["snapshotting taking too long", "snapshotting is taking more than"], |_| Some(Noted)),
    // etcdserver/server.go; etcdserver/api/rafthttp/snapshot_sender.go, http.go
    message(
        "snapshot_sending",
        &["sending merged snapshot", "sending database snapshot", "start to send database snapshot"],
        |_| Some(SnapshotStarted(SendToPeer)),
    ),
    message(
        "snapshot_sent",
        &[
            "sent merged snapshot",
            "sent database snapshot",
            "failed to send database snapshot",
            "database snapshot [index",
        ],
        |_| Some(SnapshotFinished(SendToPeer)),
    ),
    message("snapshot_receiving", &["receiving database snapshot"], |_| Some(SnapshotStarted(Receive))),
    message("snapshot_received", &["received and saved database snapshot"], |_| Some(SnapshotFinished(Receive))),
    message("snapshot_applying", &["applying snapshot"], |_| Some(SnapshotStarted(Apply))),
    message("snapshot_applied", &["applied snapshot", "finished applying incoming snapshot"], |_| {
        Some(SnapshotFinished(Apply))
    }),
    // etcdserver/api/rafthttp: peer.go, remote.go, probing_status.go, peer_status.go, stream.go
    message(
        "dropped_raft_message",
        &[
            "dropped internal raft message to {remote-peer-id} ",
            "dropped internal raft message from {remote-peer-id} ",
            "dropped internal Raft message",
            "dropped Raft message",
            "dropped {kind} to {remote-peer-id} since",
            "dropped {kind} from {remote-peer-id} since",
        ],
        |it| {
            let is_connected = it.text("remote-peer-active").is_some_and(|active| active == "true");
            match it.id("remote-peer-id") {
                Some(peer) if !it.message.contains("receiving") => {
                    Some(Peer { peer, state: if is_connected { PeerState::Congested } else { PeerState::Silent } })
                }
                _ => Some(RaftBlocked),
            }
        },
    ),
    message(
        "peer_unhealthy",
        &["prober detected unhealthy status", "health check for peer {remote-peer-id} "],
        peer_lost,
    ),
    message(
        "clock_drift",
        &[
            "prober found high clock drift",
            "the clock difference against peer {remote-peer-id} is too high [{clock-drift} ",
        ],
        |it| Some(ClockDrift { peer: it.id("remote-peer-id")?, drift: it.duration("clock-drift")? }),
    ),
    message("peer_inactive", &["peer became inactive", "peer {peer-id} became inactive"], peer_lost),
    message("peer_active", &["peer became active", "peer {peer-id} became active"], |it| {
        Some(Peer { peer: it.id("peer-id")?, state: PeerState::Active })
    }),
    message(
        "peer_stream_failed",
        &["failed to read {peer-id} on ", "failed to dial {peer-id} on ", "failed to write {peer-id} on "],
        peer_lost,
    ),
    message("peer_stream_lost", &["lost TCP streaming connection", "lost the TCP streaming connection"], |_| {
        Some(Noted)
    }),
    message(
        "peer_stream_established",
        &["established TCP streaming connection", "established a TCP streaming connection"],
        |_| Some(Noted),
    ),
    // raft/raft.go, node.go
    message("election_started", &["{local-member-id} is starting a new election"], |_| Some(Campaign)),
    message("became_leader", &["{local-member-id} became leader at term {term}"], |it| {
        Some(BecameLeader { term: it.number("term")? })
    }),
    message("role_changed", &["{local-member-id} became "], |_| Some(Noted)),
    message(
        "leader_elected",
        &[
            "raft.node: {local-member-id} elected leader {leader-id} at term {term}",
            "raft.node: {local-member-id} changed leader from {old-id} to {leader-id} at term {term}",
        ],
        |it| Some(LeaderKnown { leader: it.id("leader-id")?, term: it.number("term")?, replaces: it.id("old-id") }),
    ),
    message("leader_lost", &["raft.node: {local-member-id} lost leader {leader-id} at term"], |it| {
        Some(LeaderLost { leader: it.id("leader-id")? })
    }),
    message("quorum_lost", &["{local-member-id} stepped down to follower since quorum is not active"], |_| {
        Some(QuorumLost)
    }),
    message(
        "higher_term",
        &["{local-member-id} [term: {old}] received a {kind} message with higher term from {from-id} [term: {term}]"],
        |it| {
            let is_reply = it.text("kind")?.ends_with("Resp");
            Some(if is_reply { LaterTermInReply { from: it.id("from-id")?, term: it.number("term")? } } else { Noted })
        },
    ),
    message("vote_ignored", &["{local-member-id} [logterm: {state}] ignored {kind} from {from-id} "], |it| {
        Some(VoteIgnored { from: it.id("from-id")? })
    }),
    message("no_leader", &["{local-member-id} no leader at term"], |_| Some(RaftBlocked)),
    message(
        "leadership_transfer",
        &[
            "{local-member-id} [term {term}] starts to transfer leadership",
            "{local-member-id} [term {term}] received MsgTimeoutNow",
            "{local-member-id} starts leadership transfer",
            "{local-member-id} finished leadership transfer",
            "leadership transfer ",
        ],
        |_| Some(LeadershipTransfer),
    ),
    message(
        "tick_missed",
        &[
            "A tick missed to fire",
            "{local-member-id} A tick missed to fire",
            "{local-member-id} (leader {is}) A tick missed to fire",
        ],
        |_| Some(RaftBlocked),
    ),
    message("voters", &["{local-member-id} switched to configuration voters=({voters})"], voters),
    message("voters", &["newRaft {local-member-id} [peers: [{voters}]"], |it| {
        Some(Voters(it.text("voters")?.split(',').filter_map(EtcdId::parse).collect()))
    }),
    message(
        "vote",
        &["{local-member-id} [logterm: ", "{local-member-id} received Msg", "{local-member-id} has received "],
        |_| Some(Noted),
    ),
    // etcdserver/server.go, apply.go, corrupt.go
    message("alarm", &["message exceeded backend quota", "applying raft message exceeded backend quota"], |_| {
        Some(Event::Alarm { kind: Alarm::NoSpace, is_raised: true })
    }),
    message(
        "alarm",
        &[
            "alarm raised",
            "alarm {alarm} raised",
            "serving /health false due to an alarm",
            "/health error due to {alarm}",
        ],
        |it| Some(alarm(it).map_or(Noted, |kind| Event::Alarm { kind, is_raised: true })),
    ),
    message("alarm_disarmed", &["alarm disarmed {alarm}", "alarm disarmed"], |it| {
        Some(alarm(it).map_or(Noted, |kind| Event::Alarm { kind, is_raised: false }))
    }),
    message(
        "hash_mismatch",
        &[
            "found different hash values",
            "found hash mismatch",
            "same compact revision then hashes must match",
            "failed compaction hash check",
            "Detected compaction hash mismatch",
            "checkInitialHashKV failed",
            "mismatched hashes",
            "hash {hash} at revision {revision}, expected hash",
        ],
        |_| Some(Event::Alarm { kind: Alarm::Corrupt, is_raised: true }),
    ),
    // etcdserver/api/etcdhttp/health.go; embed/config_logging.go; etcdserver/api/v3rpc/watch.go, lease.go
    message("health_check_failed", &["serving /health false", "/health error", "Health check error"], |it| {
        let names_alarm =
            ["output", "reason"].iter().filter_map(|name| it.text(name)).any(|text| text.contains("NOSPACE"));
        Some(if names_alarm { Event::Alarm { kind: Alarm::NoSpace, is_raised: true } } else { HealthCheckFailed })
    }),
    message("rejected_connection", &["rejected connection"], |_| Some(Noted)),
    message(
        "client_stream_broken",
        &[
            "failed to send watch ",
            "failed to receive watch ",
            "failed to send lease keepalive",
            "failed to receive lease keepalive",
        ],
        |_| Some(Noted),
    ),
    // etcdmain/etcd.go; pkg/flags/flag.go; embed/etcd.go; etcdserver/quota.go
    message("started", &["starting an etcd server", "etcd Version: {etcd-version}"], |it| {
        Some(Started(settings::in_message(it)))
    }),
    message("settings", &["Running:"], |it| Some(Settings(settings::in_arguments(it.fields.get("args"))))),
    message(
        "settings",
        &[
            "recognized and used environment variable {variable-name}={variable-value}",
            "recognized and used environment variable",
        ],
        |it| Some(Settings([settings::in_variable(&it.text("variable-name")?, &it.text("variable-value")?)].into())),
    ),
    message(
        "settings",
        &[
            "enabled backend quota",
            "starting etcd server",
            "starting server... [version: {etcd-version},",
            "starting with peer TLS",
            "starting with client TLS",
            "peerTLS: {peer-tls}",
            "ClientTLS: {client-tls}",
            "name = {name}",
            "data dir = {data-dir}",
            "dedicated WAL dir = {wal-dir-dedicated}",
            "heartbeat = {heartbeat-interval}",
            "election = {election-timeout}",
            "snapshot count = {snapshot-count}",
            "advertise client URLs = {advertise-client-urls}",
            "listening for peers on {listen-peer-urls}",
            "setting maximum number of CPUs to {max-cpu-set}, total number of available CPUs is {max-cpu-available}",
        ],
        |it| Some(Settings(settings::in_message(it))),
    ),
    // etcdserver/raft.go, server.go, backend.go; embed/serve.go; pkg/osutil/interrupt_unix.go
    message(
        "member_started",
        &["starting local member", "starting member {local-member-id} in cluster {cluster-id}"],
        |_| Some(Founded),
    ),
    message(
        "member_started",
        &[
            "restarting local member",
            "restarting member {local-member-id} in cluster {cluster-id}",
            "opened backend db",
        ],
        |_| Some(Noted),
    ),
    message(
        "ready",
        &["ready to serve client requests", "published local member", "published {attributes} to cluster {cluster-id}"],
        |_| Some(Ready),
    ),
    message("publish_failed", &["failed to publish local member", "publish error"], |_| Some(RaftBlocked)),
    message(
        "stopping",
        &[
            "received signal; shutting down",
            "received {signal} signal, shutting down",
            "closing etcd server",
            "closed etcd server",
        ],
        |_| Some(Stopping),
    ),
    // etcdserver/api/membership/cluster.go
    message(
        "member_added",
        &["added member {added-peer-id} [{urls}] to cluster {cluster-id}", "added member", "recovered/added member"],
        |it| {
            Some(
                it.id("added-peer-id")
                    .or(it.id("recovered-remote-peer-id"))
                    .map_or(Noted, |member| Membership { member, is_added: true }),
            )
        },
    ),
    message(
        "member_removed",
        &["removed member {removed-remote-peer-id} from cluster {cluster-id}", "removed member"],
        |it| Some(it.id("removed-remote-peer-id").map_or(Noted, |member| Membership { member, is_added: false })),
    ),
    message("member_updated", &["updated member", "promote member"], |_| Some(Noted)),
];

/// raft prints these ids in decimal up to 3.6, and in hexadecimal from 3.7 (quorum/majority.go).
fn voters(values: &Values) -> Option<Event> {
    let (listed, own_id) = (values.text("voters")?, values.text("local-member-id")?);
    let is_hex = listed.split_whitespace().any(|id| id == own_id || id.contains(char::is_alphabetic));
    let read = |id: &str| if is_hex { EtcdId::parse(id) } else { id.parse().ok().map(EtcdId) };
    listed.split_whitespace().map(read).collect::<Option<_>>().map(Voters)
}

fn request_failed(values: &Values) -> Option<Event> {
    let error = values.error();
    // The request's own text comes before the error, and a key can say anything.
    let outcome = Outcome::from_error(error.rsplit("err is ").next()?);
    Some(if outcome.is_failure() { RequestFailed(outcome) } else { Noted })
}

fn database_size(values: &Values) -> Option<DatabaseSize> {
    Some(DatabaseSize {
        bytes: values.number("current-db-size-bytes")?,
        bytes_in_use: values.number("current-db-size-in-use-bytes")?,
    })
}

fn peer_lost(values: &Values) -> Option<Event> {
    let error = values.error();
    let is_gone =
        ["EOF", "connection refused", "connection reset", "broken pipe"].iter().any(|sign| error.contains(sign));
    let peer = values.id("remote-peer-id").or(values.id("peer-id"))?;
    Some(Peer { peer, state: if is_gone { PeerState::Gone } else { PeerState::Silent } })
}

fn alarm(values: &Values) -> Option<Alarm> {
    let text = values.text("alarm")?;
    [("NOSPACE", Alarm::NoSpace), ("CORRUPT", Alarm::Corrupt)]
        .into_iter()
        .find(|(name, _)| text.contains(name))
        .map(|(_, kind)| kind)
}

/// A message that the catalogue knows.
pub struct Known {
    /// An index in [`MESSAGES`].
    pub message: u8,
    /// `None` if its values are missing or malformed.
    pub event: Option<Event>,
    /// capnslog folds repeats of some warnings into one line.
    pub repeats: u32,
    /// The member id that the line gives as its own.
    pub member: Option<EtcdId>,
    /// The cluster id that it gives as its own.
    pub cluster: Option<EtcdId>,
}

fn find<'a>(entry: &Entry<'a>) -> Option<(usize, Values<'a>)> {
    static PATTERNS: LazyLock<Vec<(usize, Pattern)>> = LazyLock::new(|| {
        let patterns =
            |(index, message): (usize, &Message)| message.wordings.iter().map(move |it| (index, Pattern::new(it)));
        MESSAGES.iter().enumerate().flat_map(patterns).collect()
    });
    static BY_FIRST_BYTE: LazyLock<[Vec<&(usize, Pattern)>; 256]> = LazyLock::new(|| {
        std::array::from_fn(|byte| PATTERNS.iter().filter(|(_, pattern)| pattern.may_begin_with(byte as u8)).collect())
    });
    let mut candidates = BY_FIRST_BYTE[usize::from(entry.message.bytes().next()?)].iter();
    let found = candidates.find_map(|(index, pattern)| Some((*index, pattern.matches(entry.message, entry.fields)?)));
    found.filter(|_| entry.encoding != Encoding::GoPanic)
}

/// A known message without anything that a client, an operator or the network put into it.
pub fn harmless_text(entry: &Entry) -> Option<String> {
    find(entry).map(|(_, values)| values.harmless_text())
}

/// `None` if the entry is not in the catalogue.
pub fn look_up(entry: &Entry) -> Option<Known> {
    let Some((index, values)) = find(entry) else {
        let crash = Known { message: CRASH as u8, event: Some(Crashed), repeats: 1, member: None, cluster: None };
        return (entry.level == Some(Level::Fatal)).then_some(crash);
    };
    let merged = split_at_first(entry.message, "[merged ").and_then(|(_, count)| leading_number(count));
    Some(Known {
        message: index as u8,
        event: (MESSAGES[index].read)(&values),
        repeats: merged.and_then(|(count, _)| count.try_into().ok()).unwrap_or(1),
        member: values.id("local-member-id"),
        cluster: values.id("cluster-id"),
    })
}

/// The message with its numbers and ids blanked, so that uncatalogued records can be counted by kind.
pub fn template(message: &str) -> String {
    const WORDS: usize = 9;
    let mut template = String::with_capacity(100);
    for word in message.split_ascii_whitespace().take(WORDS) {
        let is_blanked = word.len() > 40 || word.bytes().any(|byte| byte.is_ascii_digit());
        template.extend([if template.is_empty() { "" } else { " " }, if is_blanked { "…" } else { word }]);
    }
    template
}
