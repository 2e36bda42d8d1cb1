//! When a member was not running, from its own log and from its peers' lost connections.

use std::collections::BTreeMap;

use super::Cluster;
use super::cause::{Basis, Cause, Diagnosis, Party};
use super::leadership::START_UP_GRACE;
use super::member::Member;
use super::runs::PREAMBLE;
use super::symptoms::{Sign, Symptom};
use crate::base::ids::EtcdId;
use crate::base::time::{Micros, SECOND, Span};
use crate::sources::etcd::event::{Event, PeerState};
use crate::store::tables::Store;

/// Peers notice a stop or a return within their 5 s read timeout, and clocks differ a little.
const NOTICE: Micros = 6 * SECOND;

pub struct Outage {
    pub span: Span,
    pub diagnosis: Diagnosis,
    pub symptoms: Vec<Symptom>,
}

/// One member's loss of one peer.
struct Loss {
    symptom: Symptom,
    /// The connection was closed or refused, rather than timing out.
    is_gone: bool,
}

/// The outages, and the losses of peers that no outage explains.
pub fn find(store: &Store, cluster: &Cluster) -> (Vec<Outage>, Vec<Symptom>) {
    let mut losses: BTreeMap<Party, Vec<Loss>> = BTreeMap::new();
    for (index, member) in cluster.members.iter().enumerate() {
        losses.entry(Party::member(index)).or_default();
        for (peer, loss) in losses_seen_by(index, member) {
            losses.entry(cluster.party(peer)).or_default().push(loss);
        }
    }
    let (mut outages, mut unexplained) = (Vec::new(), Vec::new());
    for (party, mut losses) in losses {
        losses.sort_by_key(|loss| loss.symptom.span);
        let log = party.index().map(|index| (index, &cluster.members[index]));
        let mut own = log.map(|(index, member)| restarts(store, index, member)).unwrap_or_default();
        let mut inferred: Vec<Outage> = Vec::new();
        for Loss { symptom, is_gone } in losses {
            let near = symptom.span.widened(NOTICE);
            let first_near = own.partition_point(|outage| outage.span.end < near.start);
            let explains = |outage: &&mut Outage| outage.span.touches(near);
            if let Some(outage) = own.get_mut(first_near).filter(explains).or(inferred.last_mut().filter(explains)) {
                outage.span = outage.span.hull(symptom.span);
                outage.symptoms.push(symptom);
            } else if log.is_some_and(|(_, member)| is_joining(member, symptom.span)) {
                continue;
            } else if is_gone && !log.is_some_and(|(_, member)| ran_through(member, symptom.span)) {
                let is_lasting = symptom.span.length() >= SECOND;
                let diagnosis = Diagnosis::weighed(
                    Cause::MemberDown,
                    Basis::ConnectionsClosed,
                    Some(party),
                    Cause::Network,
                    is_lasting,
                );
                inferred.push(Outage { span: symptom.span, diagnosis, symptoms: vec![symptom] });
            } else {
                unexplained.push(symptom);
            }
        }
        for outage in own.iter_mut().filter(|outage| outage.diagnosis.basis == Basis::SuddenRestart) {
            let is_witnessed = outage.symptoms.iter().any(|symptom| matches!(symptom.sign, Sign::Unreachable(_)));
            outage.diagnosis =
                Diagnosis::weighed(Cause::MemberDown, Basis::SuddenRestart, Some(party), Cause::Unknown, is_witnessed);
        }
        outages.extend(own.into_iter().chain(inferred));
    }
    outages.sort_by_key(|outage| outage.span);
    (outages, unexplained)
}

/// Its log begins with a start that falls in the span, and the wait for it was no longer than a start-up takes.
fn is_joining(member: &Member, span: Span) -> bool {
    let first_start = member.starts.first().filter(|&&start| start <= member.full_span.start);
    first_start.is_some_and(|&start| span.widened(NOTICE).contains(start)) && span.length() < START_UP_GRACE
}

fn ran_through(member: &Member, span: Span) -> bool {
    member.span.start < span.start && member.span.end > span.start + SECOND
}

fn losses_seen_by(index: usize, member: &Member) -> Vec<(EtcdId, Loss)> {
    let mut open: BTreeMap<EtcdId, Loss> = BTreeMap::new();
    let mut done = Vec::new();
    for (at, happening) in member.events.iter().enumerate() {
        match happening.event {
            Event::Peer { peer, state: PeerState::Active } => done.extend(open.remove(&peer).map(|mut loss| {
                loss.symptom.span.end = happening.time;
                (peer, loss)
            })),
            // Taking a member out of the cluster closes its connections on purpose.
            Event::Membership { member: peer, is_added: false } => drop(open.remove(&peer).map(|loss| {
                done.extend((loss.symptom.span.length() > NOTICE).then_some((peer, loss)));
            })),
            Event::Peer { peer, state: state @ (PeerState::Gone | PeerState::Silent) } => {
                if !open.contains_key(&peer) && member.is_in_transition(happening.time) {
                    continue;
                }
                let symptom = Symptom {
                    span: Span::at(happening.time),
                    sign: Sign::Unreachable(at as u32),
                    member: index as u16,
                };
                let loss = open.entry(peer).or_insert(Loss { symptom, is_gone: false });
                loss.symptom.span.end = happening.time;
                // A broken link also ends in resets, when it heals. Only the first reports tell.
                loss.is_gone |= state == PeerState::Gone && loss.symptom.span.length() < SECOND;
            }
            Event::Stopping | Event::Started(_) => done.extend(std::mem::take(&mut open)),
            _ => {}
        }
    }
    done.extend(open);
    done.retain(|(_, loss)| !is_start_up_wait(member, loss.symptom.span));
    done
}

/// A member can be ready, with a quorum, while the last of its peers is still starting.
fn is_start_up_wait(member: &Member, span: Span) -> bool {
    let peer_of = |at: Micros| {
        member
            .events_in(Span::at(at))
            .iter()
            .find_map(|it| if let Event::Peer { peer, .. } = it.event { Some(peer) } else { None })
    };
    let last_start = member.starts[..member.starts.partition_point(|&start| start <= span.start)].last();
    last_start.zip(peer_of(span.start)).is_some_and(|(&start, peer)| {
        let was_connected = |event: &Event| *event == Event::Peer { peer, state: PeerState::Active };
        span.end - start < START_UP_GRACE
            && !member.events_in(Span::new(start, span.start)).iter().any(|it| was_connected(&it.event))
    })
}

/// Stops and restarts that the member's own log shows.
fn restarts(store: &Store, index: usize, member: &Member) -> Vec<Outage> {
    let party = Some(Party::member(index));
    let mut outages: Vec<Outage> = Vec::new();
    // The outage that has begun, and whether the next process has started.
    let mut open: Option<(Outage, bool)> = None;
    for (at, happening) in member.events.iter().enumerate() {
        let (span, time) = (Span::at(happening.time), happening.time);
        let begin = |basis| {
            let symptoms = vec![Symptom::event(index, at, span)];
            Outage { span, diagnosis: Diagnosis::certain(Cause::MemberDown, basis, party), symptoms }
        };
        match (&happening.event, &mut open) {
            (Event::Stopping, None) => open = Some((begin(Basis::PlannedStop), false)),
            (Event::Crashed, None) => open = Some((begin(Basis::Crash), false)),
            (Event::Crashed, Some((outage, _))) => {
                outage.diagnosis.basis = Basis::Crash;
                outage.span.end = time;
                outage.symptoms.push(Symptom::event(index, at, span));
            }
            (Event::Started(_), None)
                if member
                    .starts
                    .first()
                    .is_some_and(|&first| first > member.full_span.start || time > first + PREAMBLE) =>
            {
                // A log that was filtered with grep has starts but none of the lines around them.
                let is_whole = member.records_in(store, Span::new(time, time + START_UP_GRACE)).len() > 5;
                open = is_whole.then(|| (begin(Basis::SuddenRestart), true));
            }
            (Event::Started(_), Some((outage, has_started))) => {
                (outage.span.end, *has_started) = (time, true);
                outage.symptoms.push(Symptom::event(index, at, span));
            }
            (Event::Ready, Some((outage, true))) => {
                outage.span.end = time;
                outages.extend(open.take().map(|(outage, _)| outage));
            }
            _ => {}
        }
    }
    outages.extend(open.map(|(outage, _)| outage));
    outages
}
