//! The signs of trouble in a cluster's logs, before any cause is named.

use super::Cluster;
use super::cause::Party;
use super::leadership::START_UP_GRACE;
use super::member::{Happening, Member, Stall};
use crate::base::time::{Micros, SECOND, Span};
use crate::sources::etcd::call::Outcome;
use crate::sources::etcd::event::{Event, PeerState};
use crate::store::rows::RecordId;

/// A deliberate handover of leadership is over within this time.
const HANDOVER: Micros = 2 * SECOND;

/// Each index is into the list of that name on the symptom's member.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sign {
    Stall(u32),
    Event(u32),
    Leaderless(u32),
    /// A peer did not answer. The index is that of the first event to say so.
    Unreachable(u32),
}

#[derive(Clone, Copy, Debug)]
pub struct Symptom {
    pub span: Span,
    pub sign: Sign,
    /// The member that logged it.
    pub member: u16,
}

impl Symptom {
    pub fn event(member: usize, index: usize, span: Span) -> Self {
        Self { span, sign: Sign::Event(index as u32), member: member as u16 }
    }
}

impl Cluster {
    pub fn witness(&self, symptom: &Symptom) -> &Member {
        &self.members[usize::from(symptom.member)]
    }

    pub fn stall(&self, symptom: &Symptom) -> Option<&Stall> {
        if let Sign::Stall(index) = symptom.sign { Some(&self.witness(symptom).stalls[index as usize]) } else { None }
    }

    pub fn happening(&self, symptom: &Symptom) -> Option<&Happening> {
        let (Sign::Event(index) | Sign::Unreachable(index)) = symptom.sign else { return None };
        Some(&self.witness(symptom).events[index as usize])
    }

    pub fn unreachable_peer(&self, symptom: &Symptom) -> Option<Party> {
        match (symptom.sign, &self.happening(symptom)?.event) {
            (Sign::Unreachable(_), Event::Peer { peer, .. }) => Some(self.party(*peer)),
            _ => None,
        }
    }

    /// The record that shows a symptom best.
    pub fn record_of(&self, symptom: &Symptom) -> RecordId {
        let member = self.witness(symptom);
        match symptom.sign {
            Sign::Event(index) | Sign::Unreachable(index) => member.events[index as usize].record,
            Sign::Leaderless(index) => member.leaderless[index as usize].record,
            Sign::Stall(index) => {
                let requests = self.requests_of(&member.stalls[index as usize]);
                requests.iter().max_by_key(|request| request.duration).unwrap_or(&requests[0]).best_record()
            }
        }
    }

    fn is_handover(&self, span: Span) -> bool {
        let mut nearby =
            self.members.iter().flat_map(|member| member.events_in(Span::at(span.start).widened(HANDOVER)));
        span.length() < HANDOVER && nearby.any(|happening| happening.event == Event::LeadershipTransfer)
    }
}

impl Member {
    /// Whether it was still finding its peers and its first leader, or was shutting down.
    pub fn is_in_transition(&self, instant: Micros) -> bool {
        let last_start = self.starts[..self.starts.partition_point(|&start| start <= instant)].last();
        let since = Span::new(last_start.copied().unwrap_or(Micros::MIN).max(instant - START_UP_GRACE), instant);
        let mut recent = self.events_in(since).iter().rev().take(1000);
        match recent.find(|happening| matches!(happening.event, Event::Ready | Event::Stopping)) {
            Some(happening) => happening.event == Event::Stopping,
            None => {
                last_start.is_some_and(|start| instant - start < START_UP_GRACE) && self.events_in(since).len() < 1000
            }
        }
    }
}

/// Stalls, and events that mean trouble whatever their cause.
pub fn of(cluster: &Cluster) -> Vec<Symptom> {
    let mut symptoms = Vec::with_capacity(cluster.members.iter().map(|member| member.stalls.len()).sum());
    for (index, member) in cluster.members.iter().enumerate() {
        let symptom = |span, sign| Symptom { span, sign, member: index as u16 };
        symptoms.extend((0..).zip(&member.stalls).map(|(at, stall)| symptom(stall.span, Sign::Stall(at))));
        let unplanned = (0..).zip(&member.leaderless).filter(|(_, it)| !cluster.is_handover(it.span));
        symptoms.extend(unplanned.map(|(at, leaderless)| symptom(leaderless.span, Sign::Leaderless(at))));
        for (at, happening) in member.events.iter().enumerate() {
            let lasted = match happening.event {
                Event::SlowSync { took } => took,
                Event::LateHeartbeat { gap } => gap,
                Event::RequestFailed(Outcome::NoSpace | Outcome::Corrupt) => continue,
                Event::RaftBlocked { lasted } if !member.is_in_transition(happening.time) => lasted,
                Event::RequestFailed(_)
                | Event::HealthCheckFailed
                | Event::Peer { state: PeerState::Congested, .. }
                    if !member.is_in_transition(happening.time) =>
                {
                    0
                }
                _ => continue,
            };
            symptoms.push(Symptom::event(index, at, Span::new(happening.time - lasted, happening.time)));
        }
    }
    symptoms
}
