//! The reasoning behind one incident's diagnosis, with the records that show it.

use crate::analysis::signals::is_expensive_read;
use crate::base::units::count;
use std::collections::BTreeMap;

use super::finding::Evidence;
use super::{Scope, code};
use crate::analysis::cause::{Basis, Cause, Diagnosis};
use crate::analysis::requests::{NOTABLE_WAIT, Request};
use crate::analysis::rules;
use crate::analysis::signals::{Episode, Signals};
use crate::analysis::symptoms::{Sign, Symptom};
use crate::analysis::tally::duration_of;
use crate::base::units::{bytes, counted, duration, number, percent};
use crate::sources::etcd::event::{Event, SnapshotJob};
use crate::sources::etcd::step::{Phase, STEPS};
use crate::store::rows::RecordId;
use crate::store::strings::Symbol;

/// Clients and resources that are named for one load.
const TOP_LOADS: usize = 3;

pub struct Reasoning<'a> {
    pub scope: Scope<'a>,
    pub episode: &'a Episode<'a>,
    pub diagnosis: Diagnosis,
}

fn shown(text: String, record: RecordId) -> Evidence {
    Evidence { text, record: Some(record) }
}

impl Reasoning<'_> {
    fn name(&self, member: u16) -> String {
        code(&self.scope.member_name(member.into()))
    }

    /// The culprit's measurements if it has any, else the busiest member's.
    fn suspect(&self) -> Option<&Signals> {
        let culprit = self.diagnosis.culprit.and_then(|party| self.episode.of_member(party.index()?));
        culprit.or(self.episode.most(|signals| signals.requests))
    }

    /// The longest of the events that are wanted, as its member's name, its length and its record, and how many there are.
    fn events(&self, is_wanted: impl Fn(&Event) -> bool) -> Option<(String, String, RecordId, usize)> {
        let happenings =
            self.episode.symptoms.iter().filter_map(|symptom| Some((symptom, self.scope.cluster.happening(symptom)?)));
        let wanted: Vec<_> = happenings.filter(|(_, happening)| is_wanted(&happening.event)).collect();
        let length = |symptom: &Symptom, event| duration_of(event).unwrap_or(symptom.span.length());
        let (symptom, longest) =
            wanted.iter().rev().max_by_key(|(symptom, happening)| length(symptom, &happening.event))?;
        Some((self.name(symptom.member), duration(length(symptom, &longest.event)), longest.record, wanted.len()))
    }

    pub fn evidence(&self) -> Vec<Evidence> {
        let mut evidence: Vec<Evidence> = self.stated().into_iter().flatten().collect();
        evidence.extend(self.maintenance());
        evidence.extend(self.loads());
        if matches!(
            self.diagnosis.cause,
            Cause::Disk | Cause::Cpu | Cause::Network | Cause::Compaction | Cause::Defrag | Cause::Unknown
        ) {
            evidence.extend(self.waits().into_iter().flatten());
        }
        evidence.extend(self.timing());
        evidence.extend(self.election());
        evidence.extend(self.spread());
        evidence
    }

    /// What etcd itself reported.
    fn stated(&self) -> [Option<Evidence>; 9] {
        let of = |is_wanted: fn(&Event) -> bool, say: fn(String, String, usize) -> String| {
            self.events(is_wanted).map(|(who, length, record, times)| shown(say(who, length, times), record))
        };
        [
            of(
                |it| matches!(it, Event::SlowSync { .. }),
                |who, took, times| {
                    format!(
                        "{who} logged {} of over 1 s, the longest {took}. A healthy one takes under 10 ms.",
                        counted(times, "WAL sync")
                    )
                },
            ),
            of(
                |it| matches!(it, Event::LateHeartbeat { .. }),
                |who, gap, times| {
                    format!(
                        "{who}, as leader, logged {}, up to {gap} apart. That is measured before sending, so the delay was inside it. The line's \"likely from slow disk\" is fixed text that a starved CPU prints too.",
                        counted(times, "late heartbeat")
                    )
                },
            ),
            of(
                |it| matches!(it, Event::DefragFinished { .. }),
                |who, took, _| format!("{who} defragmented for {took}, holding the locks that every request needs."),
            ),
            of(|it| *it == Event::Stopping, |who, _, _| format!("{who} was told to stop, and shut down in order.")),
            of(|it| *it == Event::Crashed, |who, _, _| format!("{who} ended with a panic or a fatal error.")),
            of(|it| matches!(it, Event::Started(_)), |who, _, _| format!("{who} started as a new process.")),
            of(
                |it| matches!(it, Event::Alarm { is_raised: true, .. }),
                |who, _, _| format!("{who} reported the alarm. Writes fail until it is disarmed."),
            ),
            of(
                |it| matches!(it, Event::ClockDrift { .. }),
                |who, drift, times| {
                    format!("{who} found its clock up to {drift} ahead of a peer's, in {}.", counted(times, "probe"))
                },
            ),
            self.lost_peer(),
        ]
    }

    fn lost_peer(&self) -> Option<Evidence> {
        let cluster = self.scope.cluster;
        let (symptom, peer) =
            self.episode.symptoms.iter().find_map(|symptom| match cluster.happening(symptom)?.event {
                Event::Peer { peer, .. } => Some((symptom, code(&self.scope.party_name(cluster.party(peer))))),
                _ => None,
            })?;
        let text = match self.diagnosis.basis {
            Basis::Congestion => {
                format!("{} dropped raft messages for {peer}, whose queue was full.", self.name(symptom.member))
            }
            _ => format!(
                "{} lost its connection to {peer} for {}.",
                self.name(symptom.member),
                duration(symptom.span.length())
            ),
        };
        Some(shown(text, cluster.record_of(symptom)))
    }

    fn maintenance(&self) -> Option<Evidence> {
        match self.diagnosis.basis {
            Basis::DuringCompaction => rules::covering_compaction(self.episode).map(|(member, index)| {
                let job = member.compactions[index];
                shown(
                    format!(
                        "Every stall lay within a compaction that took {}, more than chance explains.",
                        duration(job.span.length())
                    ),
                    job.record,
                )
            }),
            Basis::DuringSnapshot => rules::covering_snapshot(self.episode).map(|(member, kind, job)| {
                let doing = match kind {
                    SnapshotJob::SendToPeer => "sent its database to a peer",
                    SnapshotJob::Receive => "received a database from the leader",
                    SnapshotJob::Apply => "applied a snapshot, and so nothing else",
                    SnapshotJob::Backup => "sent a backup to a client",
                };
                shown(
                    format!(
                        "Every stall lay within the {} in which {} {doing}.",
                        duration(job.span.length()),
                        self.name(member)
                    ),
                    job.record,
                )
            }),
            _ => None,
        }
    }

    /// The resources and clients behind large requests, the most bytes first.
    fn loads(&self) -> Vec<Evidence> {
        let (is_load, noun): (fn(&Request) -> bool, _) = match self.diagnosis.basis {
            Basis::LargeReads => (is_expensive_read, "read"),
            Basis::LargeWrites => (|request| request.is_large() && !request.verb.is_read(), "write"),
            Basis::WriteRate => {
                let rate = rules::revision_rate(self.scope.store, self.episode.requests());
                let text = rate
                    .map_or("etcd refused writes because apply was over 5,000 entries behind.".into(), |rate| {
                        format!("The revision rose by {} a second.", number(rate))
                    });
                return vec![Evidence { text, record: self.episode.requests().next().map(Request::best_record) }];
            }
            _ => return Vec::new(),
        };
        let mut by_resource: BTreeMap<Symbol, Vec<&Request>> = BTreeMap::new();
        self.episode
            .requests()
            .filter(|it| is_load(it))
            .for_each(|it| by_resource.entry(it.resource).or_default().push(it));
        let total = |requests: &[&Request]| requests.iter().map(|request| u64::from(request.bytes)).sum::<u64>();
        let mut loads: Vec<_> = by_resource.into_values().collect();
        loads.sort_by_key(|requests| (std::cmp::Reverse(total(requests)), requests[0].start));
        let described = loads.iter().take(TOP_LOADS).filter_map(|requests| {
            let largest = requests.iter().max_by_key(|request| (request.bytes, request.duration))?;
            let mut clients: Vec<String> = requests
                .iter()
                .filter(|it| it.client != Symbol::EMPTY)
                .map(|it| code(&self.scope.client(it.client)))
                .collect();
            clients.sort_unstable();
            clients.dedup();
            let from = if clients.is_empty() {
                "The client was not logged".into()
            } else {
                let rest = clients.split_off(clients.len().min(TOP_LOADS)).len();
                format!(
                    "They came from {}{}",
                    clients.join(", "),
                    if rest > 0 { format!(" and {rest} more") } else { String::new() }
                )
            };
            let keys = if largest.keys > 1 { format!(" and {} keys", count(largest.keys)) } else { String::new() };
            let text = format!(
                "{} on {} moved {}. The largest, {}, had {}{keys} and took {}. {from}.",
                counted(requests.len(), &format!("large {noun}")),
                self.name(largest.member),
                bytes(total(requests)),
                self.scope.describe(largest),
                bytes(largest.bytes.into()),
                duration(largest.duration)
            );
            Some(shown(text, largest.best_record()))
        });
        let mut evidence: Vec<_> = described.collect();
        let member =
            self.episode.members.iter().map(|signals| &self.scope.cluster.members[usize::from(signals.member)]);
        let segments = member.map(|it| {
            it.events_in(rules::flood_window(self.episode))
                .iter()
                .filter(|it| it.event == Event::WalSegment)
                .collect::<Vec<_>>()
        });
        if let Some(segments) = segments.max_by_key(Vec::len).filter(|segments| noun == "write" && !segments.is_empty())
        {
            evidence.push(shown(
                format!("{} of 64 MB filled up meanwhile.", counted(segments.len(), "WAL segment")),
                segments[0].record,
            ));
        }
        evidence
    }

    fn waits(&self) -> [Option<Evidence>; 4] {
        let suspect = self.suspect().map(|signals| signals.member);
        let requests = || self.episode.requests().filter(|request| Some(request.member) == suspect);
        let wait = |phase: Phase, meaning: &str| {
            let waiters = || requests().filter(|request| request.time_in(phase) >= NOTABLE_WAIT);
            let longest = waiters().max_by_key(|request| request.time_in(phase))?;
            let steps = self.scope.store.steps_from(longest.first_step, longest.step_count);
            let step = steps.filter(|step| STEPS[step.kind as usize].if_small == phase).max_by_key(|step| step.micros);
            let place = step.map_or(String::new(), |step| format!(" in {}", code(STEPS[step.kind as usize].name)));
            let count = waiters().count();
            let text = format!(
                "{} on {} {meaning}. {}, {}, lost {}{place}.",
                counted(count, "request"),
                self.name(longest.member),
                if count == 1 { "That one" } else { "The longest" },
                self.scope.describe(longest),
                duration(longest.time_in(phase))
            );
            Some(shown(text, longest.best_record()))
        };
        let raft = if self.scope.cluster.is_single_member() {
            "waited for raft, which on a single member means its WAL sync or earlier writes"
        } else {
            "waited for raft"
        };
        let untraced =
            requests().filter(|request| request.waiting() == 0).max_by_key(|request| request.duration).map(|longest| {
                let text = format!(
                    "The slowest request with no steps to show why, {}, took {}.",
                    self.scope.describe(longest),
                    duration(longest.duration)
                );
                shown(text, longest.best_record())
            });
        [
            wait(Phase::Paused, "lost time where there is nothing to wait for"),
            wait(Phase::Backend, "waited for a lock that backend commits hold while they sync"),
            wait(Phase::Raft, raft),
            untraced.filter(|_| requests().all(|request| request.trace().is_none())),
        ]
    }

    fn timing(&self) -> Option<Evidence> {
        let suspect = self.suspect()?;
        let (who, running, released) =
            (self.name(suspect.member), percent(suspect.mid_stall_share()), percent(suspect.shared_end_share()));
        let text = match self.diagnosis.basis {
            Basis::DiskTiming => format!(
                "On {who}, {running} of the overlapping requests began in mid-stall and {released} ended together: it kept running, waiting for something that released them at once."
            ),
            Basis::DelayTiming => format!(
                "On {who}, {running} of the overlapping requests began while another waited, but only {released} ended together: each was delayed by itself, as on a slow link."
            ),
            Basis::PauseTiming => format!(
                "On {who}, {running} of the {} began in mid-stall and {released} ended together. A process that waits for its disk keeps taking requests and releases them at once; this one did not.",
                counted(suspect.overlapping, "overlapping request")
            ),
            _ => return None,
        };
        Some(Evidence { text, record: None })
    }

    fn election(&self) -> Option<Evidence> {
        let leaderless = self.episode.symptoms.iter().filter(|symptom| matches!(symptom.sign, Sign::Leaderless(_)));
        let longest = leaderless.max_by_key(|symptom| symptom.span.length())?;
        let culprit =
            self.diagnosis.culprit.map_or("the old leader".into(), |party| code(&self.scope.party_name(party)));
        let reading = match self.diagnosis.basis {
            Basis::Isolation => "It kept campaigning in vain, so it was running and no quorum heard it.".into(),
            Basis::SilentMember => format!(
                "{culprit} wrote nothing meanwhile and did not restart. A running member notices within seconds, even when cut off."
            ),
            Basis::UnexplainedElection => {
                format!("An election is a symptom, and nothing that {culprit} logged before it is here to explain it.")
            }
            _ => "The election is a symptom, not the cause.".into(),
        };
        let text = format!(
            "{} lost its leader and had none for {}. {reading}",
            self.name(longest.member),
            duration(longest.span.length())
        );
        Some(shown(text, self.scope.cluster.record_of(longest)))
    }

    fn spread(&self) -> Option<Evidence> {
        let slow: Vec<_> = self.episode.members.iter().filter(|signals| signals.requests > 0).collect();
        let text = match slow[..] {
            _ if self.scope.cluster.members.len() == 1 => return None,
            [] => return None,
            [only] => format!("Only {} logged slow requests. A slow follower suffers alone.", self.name(only.member)),
            _ => {
                let counts: Vec<_> =
                    slow.iter().map(|it| format!("{} on {}", count(it.requests), self.name(it.member))).collect();
                format!("Several members were slow at once ({}), as they are when the leader is.", counts.join(", "))
            }
        };
        let is_telling = matches!(self.diagnosis.cause, Cause::Disk | Cause::Cpu | Cause::Network | Cause::Unknown);
        let leader_is_alone = slow.len() == 1
            && self.scope.cluster.leader_at(self.episode.span.start).and_then(|it| it.index())
                == Some(slow[0].member.into());
        (is_telling && !leader_is_alone).then_some(Evidence { text, record: None })
    }

    pub fn ruled_out(&self) -> Vec<String> {
        let (cause, cluster) = (self.diagnosis.cause, self.scope.cluster);
        let none = |count: fn(&Signals) -> u32| self.episode.total(count) == 0;
        let is_local = !none(|it| it.in_phase(Phase::Backend) + it.late_heartbeats + it.slow_syncs);
        let is_settled = self.diagnosis.alternative.is_none();
        let is_traced = self.episode.requests().any(|request| request.trace().is_some());
        let is_sized = self.episode.requests().any(|request| request.bytes > 0);
        let mut jobs =
            cluster.members.iter().flat_map(|member| self.episode.span.among(&member.defrags, |job| job.span));
        // An excerpt that begins or ends with the episode shows nothing of what ran around it.
        let (logged, span) = (cluster.span(), self.episode.span);
        let would_show_jobs = cluster.members.iter().all(|member| member.has_info_lines)
            && logged.start < span.start
            && span.end < logged.end;
        let candidates = [
            (Cause::Network, cluster.is_single_member(), "The network: a single member has no peers to wait for."),
            (
                Cause::Network,
                !cluster.is_single_member() && is_local && matches!(cause, Cause::Disk | Cause::Cpu),
                "The network: time was lost inside one member, where no message is sent.",
            ),
            (
                Cause::Cpu,
                is_settled && matches!(self.diagnosis.basis, Basis::DiskTiming | Basis::DelayTiming),
                "A stopped process: new requests kept arriving in mid-stall.",
            ),
            (
                Cause::Disk,
                is_settled && cause == Cause::Network && !is_local,
                "The disk: no write was slow to apply, and no lock wait, late heartbeat or slow sync was logged.",
            ),
            (
                Cause::Disk,
                is_settled && cause == Cause::Cpu,
                "The disk: a process that waits for a sync goes on running and taking requests.",
            ),
            (
                Cause::Disk,
                is_traced && cause == Cause::ExpensiveRead,
                "The disk: the time went into the reads' own steps, not into waiting.",
            ),
            (
                Cause::ExpensiveRead,
                is_traced && none(|it| it.expensive_reads),
                "Expensive reads: no read spent its time on a large result. The keys that are named are victims.",
            ),
            (
                Cause::WriteLoad,
                is_sized && none(|it| it.large_writes + it.refused_writes),
                "Large writes: none of the slow ones whose size was logged reached 100 kB.",
            ),
            (Cause::Defrag, would_show_jobs && jobs.next().is_none(), "Defragmentation: none was logged at the time."),
        ];
        let is_about_latency = !none(|it| it.requests)
            && !matches!(cause, Cause::MemberDown | Cause::Quota | Cause::Corruption | Cause::Defrag);
        let holding = candidates.into_iter().filter(|(other, holds, _)| {
            is_about_latency && *holds && *other != cause && Some(*other) != self.diagnosis.alternative
        });
        holding.map(|(.., reason)| reason.into()).collect()
    }
}
