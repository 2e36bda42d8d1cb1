//! What trouble cost, whatever its cause. Every severity comes from here.

use std::collections::BTreeSet;
use std::collections::VecDeque;

use serde::Serialize;
use tsify::Tsify;

use super::symptom::{Sign, Symptom};
use crate::base::ids::MemberId;
use crate::base::span::Span;
use crate::base::time::{Duration, Instant};
use crate::model::cluster::Cluster;
use crate::model::outages::{Departure, Outage};
use crate::model::stalls::Stall;
use crate::sources::etcd::call::Outcome;
use crate::sources::etcd::event::Event;
use crate::sources::etcd::keys::is_election_lease;
use crate::store::tables::Store;

/// A single member holds no elections, so its limit is the timeout of the API server's health check.
const SINGLE_MEMBER_PATIENCE: Duration = Duration::seconds(2);
/// Stalls that fill a tenth of this time are serious, however short each.
pub const BUSY_WINDOW: Duration = Duration::minutes(5);
/// The default `--leader-elect-renew-deadline` of Kubernetes' controllers.
pub const RENEW_DEADLINE: Duration = Duration::seconds(10);
/// A peer whose log is missing and that is back within this time may just have been restarted on purpose.
const RESTART_TIME: Duration = Duration::minutes(10);
/// Elections take one or two election timeouts. A majority without a leader for this many has no quorum.
const QUORUM_LOST_TIMEOUTS: i64 = 5;

/// How much an operator should worry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Nothing of the kind was logged.
    #[default]
    None,
    /// Short stalls, clock drift or a planned stop.
    Mild,
    /// Clients or the cluster's leadership suffered.
    Serious,
    /// The cluster could not take writes.
    Critical,
}

impl Severity {
    /// As the report spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Mild => "mild",
            Self::Serious => "serious",
            Self::Critical => "critical",
        }
    }
}

/// How long one wait may be before it is serious.
#[derive(Clone, Copy)]
pub enum Patience {
    /// That of a cluster.
    ElectionTimeout(Duration),
    /// That of a single member.
    HealthCheck,
}

impl Patience {
    /// That of this cluster.
    pub fn in_cluster(cluster: &Cluster) -> Self {
        if cluster.membership.is_single() { Self::HealthCheck } else { Self::ElectionTimeout(cluster.election_timeout) }
    }

    /// As a duration.
    pub fn limit(self) -> Duration {
        if let Self::ElectionTimeout(timeout) = self { timeout } else { SINGLE_MEMBER_PATIENCE }
    }
}

/// One reason why harm is more than mild.
#[derive(Clone, Copy, PartialEq)]
pub enum Injury {
    /// An alarm stopped writes.
    Alarm,
    /// A majority had no leader.
    NoQuorum,
    /// A member crashed, vanished or was out of reach.
    LostMember,
    /// Requests failed, other than in a planned stop.
    Failures,
    /// A member lost its leader, other than in a planned stop.
    Election,
    /// One request, sync or heartbeat waited past the cluster's patience.
    LongWait,
    /// Stalls filled a tenth of some five minutes.
    Busy,
}

/// The harm of one incident, or the sum of many.
#[derive(Clone, Copy, Default)]
pub struct Harm {
    /// Those logged as slow.
    pub requests: u32,
    /// Requests that failed, slow or not.
    pub failed: u32,
    /// The time in which any member was stalled.
    pub stalled: Duration,
    /// The longest that one request, sync or heartbeat waited.
    pub longest_wait: Duration,
    /// For each incident, the longest that one member had no leader.
    pub leaderless: Duration,
    /// The most that stalls filled of any [`BUSY_WINDOW`].
    pub busiest_window: Duration,
    /// The longest call for a controller's lease, if any took half of [`RENEW_DEADLINE`].
    pub slowest_lease: Duration,
    /// One bit for each [`Injury`].
    injuries: u8,
}

impl Harm {
    /// `symptoms` are those of one incident, in order of start, and `outages` those that it is about.
    pub fn assess(store: &Store, cluster: &Cluster, symptoms: &[Symptom], outages: &[&Outage]) -> Self {
        let stalls = symptoms.iter().filter(|symptom| matches!(symptom.sign, Sign::Stall(_)));
        let mut harm = Self { stalled: Span::covered(stalls.map(|stall| stall.span)), ..Self::default() };
        let mut without_leader: Vec<&Symptom> = Vec::new();
        for symptom in symptoms {
            match (symptom.sign, symptom.stall(cluster), symptom.event(cluster)) {
                (_, Some(stall), _) => harm.add_stall(store, cluster, stall),
                (_, _, Some(Event::Alarm { .. })) => harm.suffer(Injury::Alarm),
                (Sign::Event(_), ..) => harm.longest_wait = harm.longest_wait.max(symptom.span.length()),
                (Sign::Failure(_), ..) => harm.failed += 1,
                (Sign::LostPeer(_), ..) => {
                    harm.suffer_if(Injury::LostMember, symptom.span.length() >= cluster.election_timeout)
                }
                (Sign::Leaderless(_), ..) => without_leader.push(symptom),
                _ => {}
            }
        }
        if harm.failed > 0 {
            let is_refusal =
                |it: &Symptom| it.has_failure(cluster, Outcome::NoSpace) || it.has_failure(cluster, Outcome::Corrupt);
            harm.suffer_if(Injury::Alarm, symptoms.iter().any(is_refusal));
        }
        // Requests in flight are cancelled by any stop, and a leader that stops is replaced.
        let is_planned = !outages.is_empty() && outages.iter().all(|outage| outage.departure == Departure::Planned);
        harm.suffer_if(Injury::Failures, harm.failed > 0 && !is_planned);
        harm.suffer_if(Injury::LongWait, harm.longest_wait >= Patience::in_cluster(cluster).limit());
        harm.suffer_if(Injury::LostMember, outages.iter().any(|outage| is_unplanned(outage)));
        if !without_leader.is_empty() {
            let own_total =
                |member| without_leader.iter().filter(|it| it.member == member).map(|it| it.span.length()).sum();
            let members: BTreeSet<MemberId> = without_leader.iter().map(|it| it.member).collect();
            harm.leaderless = members.into_iter().map(own_total).max().unwrap_or_default();
            harm.suffer_if(Injury::Election, !is_planned);
            harm.suffer_if(Injury::NoQuorum, lacks_quorum(cluster, &without_leader, outages));
        }
        harm
    }

    fn add_stall(&mut self, store: &Store, cluster: &Cluster, stall: &Stall) {
        self.requests += stall.requests.count() as u32;
        self.failed += stall.failed;
        self.longest_wait = self.longest_wait.max(stall.longest_wait);
        if 2 * stall.longest_wait >= RENEW_DEADLINE {
            let slow = cluster.requests[stall.requests].iter().filter(|request| 2 * request.duration >= RENEW_DEADLINE);
            let leases = slow.filter(|request| is_election_lease(&store.strings[request.key]));
            self.slowest_lease = leases.map(|request| request.duration).fold(self.slowest_lease, Duration::max);
        }
    }

    fn suffer(&mut self, injury: Injury) {
        self.injuries |= 1 << injury as u8;
    }

    fn suffer_if(&mut self, injury: Injury, condition: bool) {
        if condition {
            self.suffer(injury);
        }
    }

    /// Adds another incident's harm.
    pub fn add(&mut self, other: &Self) {
        self.requests += other.requests;
        self.failed += other.failed;
        self.stalled += other.stalled;
        self.leaderless += other.leaderless;
        self.longest_wait = self.longest_wait.max(other.longest_wait);
        self.busiest_window = self.busiest_window.max(other.busiest_window);
        self.slowest_lease = self.slowest_lease.max(other.slowest_lease);
        self.injuries |= other.injuries;
    }

    /// Whether it includes this injury.
    pub fn has(&self, injury: Injury) -> bool {
        self.injuries & 1 << injury as u8 != 0
    }

    /// At least mild, since there was an incident.
    pub fn severity(&self) -> Severity {
        if self.has(Injury::Alarm) || self.has(Injury::NoQuorum) {
            Severity::Critical
        } else if self.injuries != 0 {
            Severity::Serious
        } else {
            Severity::Mild
        }
    }

    /// The time that it cost, to rank harms of one severity.
    pub fn lost_time(&self) -> Duration {
        self.stalled.max(self.longest_wait) + self.leaderless
    }
}

fn is_unplanned(outage: &Outage) -> bool {
    match outage.departure {
        Departure::Planned => false,
        Departure::Crash | Departure::SuddenRestart => true,
        Departure::ConnectionsClosed => outage.span.length() > RESTART_TIME || outage.party.member().is_some(),
    }
}

fn lacks_quorum(cluster: &Cluster, without_leader: &[&Symptom], outages: &[&Outage]) -> bool {
    const COMPARED: usize = 100;
    let too_long = QUORUM_LOST_TIMEOUTS * cluster.election_timeout;
    let lasting = || without_leader.iter().filter(|it| it.span.length() >= too_long).take(COMPARED);
    let most_at_once = lasting()
        .map(|one| lasting().filter(|other| one.span.overlap(other.span) >= too_long).count())
        .max()
        .unwrap_or(0);
    // A member that is cut off proves nothing about the others, unless they are known to be down.
    2 * most_at_once > cluster.membership.size().max(2) || (most_at_once > 0 && !outages.is_empty())
}

/// Follows how much of the last [`BUSY_WINDOW`] was stalled. Quiet time before or after changes nothing.
#[derive(Default)]
pub struct BusyWindow {
    /// Apart from each other, and in order.
    stalls: VecDeque<Span>,
    total: Duration,
}

impl BusyWindow {
    /// Moves through the stalls of the next incident, and notes on its harm the most that the window held.
    pub fn pass(&mut self, symptoms: &[Symptom], harm: &mut Harm) {
        for stall in symptoms.iter().filter(|symptom| matches!(symptom.sign, Sign::Stall(_))) {
            let fresh = Span::new(
                stall.span.start.max(self.stalls.back().map_or(Instant::MIN, |last| last.end)),
                stall.span.end,
            );
            self.stalls.push_back(fresh);
            self.total += fresh.length();
            let opening = fresh.end - BUSY_WINDOW;
            while let Some(old) = self.stalls.pop_front_if(|old| old.end <= opening) {
                self.total -= old.length();
            }
            let before_opening =
                self.stalls.front().map_or(Duration::ZERO, |first| Span::new(first.start, opening).length());
            harm.busiest_window = harm.busiest_window.max(self.total - before_opening);
        }
        harm.suffer_if(Injury::Busy, 10 * harm.busiest_window >= BUSY_WINDOW);
    }
}
