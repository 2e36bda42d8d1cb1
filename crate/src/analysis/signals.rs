//! Measures an episode, member by member. The rules read these figures, and the explanations quote them.

use smallvec::SmallVec;

use super::Cluster;
use super::requests::{NOTABLE_WAIT, Request};
use super::symptoms::{Sign, Symptom};
use crate::base::time::{MILLISECOND, Micros, Span};
use crate::base::units::share;
use crate::sources::etcd::call::{Outcome, Verb};
use crate::sources::etcd::event::{Event, PeerState};
use crate::sources::etcd::step::Phase;

/// A stopped process picks up its backlog within this time of running again.
const WAKE_UP: Micros = 20 * MILLISECOND;
/// Waiters that one release lets go finish within this time of each other.
const RELEASE: Micros = 10 * MILLISECOND;

/// What one member logged in an episode.
#[derive(Clone, Default)]
pub struct Signals {
    pub member: u16,
    pub requests: u32,
    pub failed: u32,
    pub stalled: Micros,
    pub longest_stall: Micros,
    /// Requests whose start and end are both known: all but those known by their apply alone.
    pub timed: u32,
    /// Timed requests that share their stall with another. One that is alone has no timing to compare.
    pub overlapping: u32,
    /// The stalls that those are in. One burst of requests is one observation, however many it holds.
    pub crowded_stalls: u32,
    /// Timed requests that began well into another's wait, and not as one ended. A stopped process has none.
    pub mid_stall_starts: u32,
    /// Timed requests that ended together with another. A slow link delays each by itself.
    pub shared_ends: u32,
    /// Requests with a notable time in each [`Phase`].
    in_phase: [u32; 4],
    /// Reads that spent most of their time on their own large result.
    pub expensive_reads: u32,
    pub large_writes: u32,
    /// Writes refused because apply was too far behind.
    pub refused_writes: u32,
    pub slow_syncs: u32,
    pub late_heartbeats: u32,
    pub congested: u32,
    pub leaderless: Micros,
    pub lost_leader: bool,
}

impl Signals {
    pub fn in_phase(&self, phase: Phase) -> u32 {
        self.in_phase[phase as usize]
    }

    pub fn mid_stall_share(&self) -> f64 {
        share(self.mid_stall_starts, self.overlapping)
    }

    pub fn shared_end_share(&self) -> f64 {
        share(self.shared_ends, self.overlapping)
    }

    fn add_stall(&mut self, span: Span, requests: &[Request], has_timing: bool) {
        self.stalled += span.length();
        self.longest_stall = self.longest_stall.max(span.length());
        for request in requests {
            self.requests += 1;
            self.failed += u32::from(request.outcome.is_failure());
            self.refused_writes += u32::from(request.outcome == Outcome::TooManyRequests);
            self.expensive_reads += u32::from(is_expensive_read(request));
            self.large_writes += u32::from(!request.verb.is_read() && request.is_large());
            for phase in Phase::ALL {
                self.in_phase[phase as usize] += u32::from(request.time_in(phase) >= NOTABLE_WAIT);
            }
        }
        if has_timing {
            self.add_timing(requests);
        }
    }

    fn add_timing(&mut self, requests: &[Request]) {
        let timed = || requests.iter().filter(|request| !request.is_apply_only() && request.verb != Verb::Defragment);
        let mut ends: SmallVec<[Micros; 16]> = timed().map(Request::end).collect();
        self.timed += ends.len() as u32;
        if ends.len() < 2 {
            return;
        }
        self.overlapping += ends.len() as u32;
        self.crowded_stalls += 1;
        ends.sort_unstable();
        let is_close = |at: usize| at > 0 && ends.get(at).is_some_and(|end| end - ends[at - 1] < RELEASE);
        self.shared_ends += (0..ends.len()).filter(|&at| is_close(at) || is_close(at + 1)).count() as u32;
        let (mut earlier, mut waiting_until, mut next_end) = (timed().peekable(), Micros::MIN, 0);
        for request in timed() {
            while let Some(waiter) = earlier.next_if(|waiter| waiter.start + WAKE_UP < request.start) {
                waiting_until = waiting_until.max(waiter.end());
            }
            next_end += ends[next_end..].iter().take_while(|&&end| end < request.start - WAKE_UP).count();
            let is_near_an_end = ends.get(next_end).is_some_and(|&end| end <= request.start + WAKE_UP);
            self.mid_stall_starts += u32::from(request.start < waiting_until && !is_near_an_end);
        }
    }

    fn add_event(&mut self, event: &Event) {
        match *event {
            Event::SlowSync { .. } => self.slow_syncs += 1,
            Event::LateHeartbeat { .. } => self.late_heartbeats += 1,
            Event::Peer { state: PeerState::Congested, .. } => self.congested += 1,
            Event::RequestFailed(outcome) => {
                self.failed += 1;
                self.refused_writes += u32::from(outcome == Outcome::TooManyRequests);
            }
            _ => {}
        }
    }
}

pub fn is_expensive_read(request: &Request) -> bool {
    request.verb.is_read() && request.is_large() && request.time_in(Phase::Work) * 2 >= request.duration
}

/// Symptoms that are close in time, with their measurements.
pub struct Episode<'a> {
    pub cluster: &'a Cluster,
    pub symptoms: &'a [Symptom],
    pub span: Span,
    /// One for each member that logged a symptom, in the cluster's order.
    pub members: SmallVec<[Signals; 3]>,
}

impl<'a> Episode<'a> {
    /// `symptoms` is not empty.
    pub fn measure(cluster: &'a Cluster, symptoms: &'a [Symptom]) -> Self {
        let mut episode = Self { cluster, symptoms, span: symptoms[0].span, members: SmallVec::new() };
        for symptom in symptoms {
            episode.span = episode.span.hull(symptom.span);
            let at = episode.members.partition_point(|signals| signals.member < symptom.member);
            if episode.members.get(at).is_none_or(|signals| signals.member != symptom.member) {
                episode.members.insert(at, Signals { member: symptom.member, ..Signals::default() });
            }
            let (signals, member) = (&mut episode.members[at], cluster.witness(symptom));
            match symptom.sign {
                Sign::Stall(index) => {
                    let stall = &member.stalls[index as usize];
                    signals.add_stall(stall.span, cluster.requests_of(stall), !member.is_coarse);
                }
                Sign::Event(index) => signals.add_event(&member.events[index as usize].event),
                Sign::Leaderless(_) => {
                    (signals.leaderless, signals.lost_leader) = (signals.leaderless + symptom.span.length(), true)
                }
                Sign::Unreachable(_) => {}
            }
        }
        episode
    }

    pub fn total(&self, count: impl Fn(&Signals) -> u32) -> u32 {
        self.members.iter().map(count).sum()
    }

    /// The member with the highest count, if any has one.
    pub fn most(&self, count: impl Fn(&Signals) -> u32) -> Option<&Signals> {
        self.members.iter().filter(|signals| count(signals) > 0).max_by_key(|signals| count(signals))
    }

    pub fn of_member(&self, index: usize) -> Option<&Signals> {
        self.members.iter().find(|signals| usize::from(signals.member) == index)
    }

    pub fn requests(&self) -> impl Iterator<Item = &'a Request> + use<'a> {
        let cluster = self.cluster;
        self.symptoms.iter().filter_map(|symptom| cluster.stall(symptom)).flat_map(|stall| cluster.requests_of(stall))
    }

    /// The longest that a member was held up: by requests, a sync, a late heartbeat or the lack of a leader.
    pub fn longest_stall(&self) -> Micros {
        let own = self.symptoms.iter().filter(|symptom| !matches!(symptom.sign, Sign::Unreachable(_)));
        own.map(|symptom| symptom.span.length()).max().unwrap_or(0)
    }

    /// The time in which any member was stalled.
    pub fn stalled(&self) -> Micros {
        if let [only] = &self.members[..] {
            return only.stalled;
        }
        let mut spans: Vec<Span> =
            self.symptoms.iter().filter(|it| matches!(it.sign, Sign::Stall(_))).map(|it| it.span).collect();
        spans.sort_unstable();
        Span::merge(spans, 0).into_iter().map(Span::length).sum()
    }
}
