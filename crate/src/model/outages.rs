//! When a member was not running, from its own log and from its peers' lost connections.

use std::collections::BTreeMap;

use super::member::Member;
use super::member_log::{LoggedEvent, MemberLog, START_UP_GRACE};
use super::membership::Membership;
use super::runs::PREAMBLE;
use crate::base::id_vec::IdVec;
use crate::base::ids::{EtcdId, MemberId, Party, RecordId};
use crate::base::span::Span;
use crate::base::time::{Duration, SECOND};
use crate::sources::etcd::event::{Event, PeerState};
use crate::store::tables::Store;

/// Peers notice a stop or a return within their 5 s read timeout, and clocks differ a little.
const NOTICE: Duration = Duration::seconds(6);

/// How a member's absence is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Departure {
    /// It was told to stop, and shut down in order.
    Planned,
    /// It logged a panic or a fatal error.
    Crash,
    /// Its log jumps to a new start.
    SuddenRestart,
    /// Its peers' connections to it were closed or refused.
    ConnectionsClosed,
}

/// A time in which a member was not running.
pub struct Outage {
    /// Who was away.
    pub party: Party,
    /// From its stop until it was back, as far as any log shows.
    pub span: Span,
    /// How that is known.
    pub departure: Departure,
    /// The line that shows it.
    pub record: RecordId,
    /// What its peers saw.
    pub losses: Vec<PeerLoss>,
}

/// One member's loss of one peer.
#[derive(Clone, Copy)]
pub struct PeerLoss {
    /// The member that logged it.
    pub witness: MemberId,
    /// The member that it could not reach.
    pub peer: Party,
    /// From the first report to the last, or to the peer's return.
    pub span: Span,
    /// The first report.
    pub record: RecordId,
    /// The connection was closed or refused, rather than timing out.
    is_closed: bool,
}

/// Each list is in order of time.
#[derive(Default)]
pub struct Absences {
    /// Members that were not running.
    pub outages: Vec<Outage>,
    /// Peers that were lost although no outage explains it.
    pub unexplained: Vec<PeerLoss>,
}

impl Absences {
    /// Holds each member's own stops against what its peers saw.
    pub fn find(store: &Store, members: &IdVec<MemberId, Member>, membership: &Membership) -> Self {
        let mut losses: BTreeMap<Party, Vec<PeerLoss>> =
            members.ids().map(|id| (Party::Member(id), Vec::new())).collect();
        for loss in members.entries().flat_map(|(id, member)| losses_seen_by(id, &member.log, membership)) {
            losses.entry(loss.peer).or_default().push(loss);
        }
        let mut found = Self::default();
        for (party, mut losses) in losses {
            losses.sort_by_key(|loss| loss.span);
            let member = party.member().map(|id| &members[id]);
            let own = member.map(|member| restarts(store, party, &member.log)).unwrap_or_default();
            found.account_for(member, own, losses);
        }
        found.outages.sort_by_key(|outage| outage.span);
        found.unexplained.sort_by_key(|loss| loss.span);
        found
    }

    /// `own` and `losses` are about one member, whose log may be missing.
    fn account_for(&mut self, member: Option<&Member>, mut own: Vec<Outage>, losses: Vec<PeerLoss>) {
        let mut inferred: Vec<Outage> = Vec::new();
        for loss in losses {
            let near = loss.span.widened(NOTICE);
            let first_near = own.partition_point(|outage| outage.span.end < near.start);
            let explains = |outage: &&mut Outage| outage.span.touches(near);
            if let Some(outage) = own.get_mut(first_near).filter(explains).or(inferred.last_mut().filter(explains)) {
                outage.span = outage.span.hull(loss.span);
                outage.losses.push(loss);
            } else if member.is_some_and(|member| was_joining(member, loss.span)) {
                continue;
            } else if loss.is_closed && !member.is_some_and(|member| ran_through(member, loss.span)) {
                let PeerLoss { peer: party, span, record, .. } = loss;
                inferred.push(Outage {
                    party,
                    span,
                    departure: Departure::ConnectionsClosed,
                    record,
                    losses: vec![loss],
                });
            } else {
                self.unexplained.push(loss);
            }
        }
        self.outages.extend(own.into_iter().chain(inferred));
    }
}

/// Its log begins with a start that falls in the span, and the wait for it was no longer than a start-up takes.
fn was_joining(member: &Member, span: Span) -> bool {
    let first_start = member.log.starts.first().filter(|&&start| start <= member.full_span.start);
    first_start.is_some_and(|&start| span.widened(NOTICE).contains(start)) && span.length() < START_UP_GRACE
}

fn ran_through(member: &Member, span: Span) -> bool {
    member.span.start < span.start && member.span.end > span.start + SECOND
}

fn losses_seen_by(witness: MemberId, log: &MemberLog, membership: &Membership) -> Vec<PeerLoss> {
    let (mut open, mut done): (BTreeMap<EtcdId, PeerLoss>, Vec<_>) = Default::default();
    for &LoggedEvent { time, record, ref event } in &log.events {
        match *event {
            Event::Peer { peer, state: PeerState::Active } => {
                done.extend(
                    open.remove(&peer).map(|loss| (peer, PeerLoss { span: Span::new(loss.span.start, time), ..loss })),
                );
            }
            // Taking a member out of the cluster closes its connections on purpose.
            Event::Membership { member: peer, is_added: false } => {
                done.extend(open.remove_entry(&peer).filter(|(_, loss)| loss.span.length() > NOTICE));
            }
            Event::Peer { peer, state: state @ (PeerState::Gone | PeerState::Silent) }
                if open.contains_key(&peer) || !log.is_in_transition(time) =>
            {
                let first =
                    PeerLoss { witness, peer: membership.party(peer), span: Span::at(time), record, is_closed: false };
                let loss = open.entry(peer).or_insert(first);
                loss.span.end = time;
                // A broken link also ends in resets, when it heals. Only the first reports tell.
                loss.is_closed |= state == PeerState::Gone && loss.span.length() < SECOND;
            }
            Event::Stopping | Event::Started(_) => done.extend(std::mem::take(&mut open)),
            _ => {}
        }
    }
    let losses = done.into_iter().chain(open);
    losses.filter(|&(peer, loss)| !is_start_up_wait(log, peer, loss.span)).map(|(_, loss)| loss).collect()
}

/// A member can be ready, with a quorum, while the last of its peers is still starting.
fn is_start_up_wait(log: &MemberLog, peer: EtcdId, span: Span) -> bool {
    let connected = Event::Peer { peer, state: PeerState::Active };
    log.last_start_before(span.start).is_some_and(|start| {
        span.end - start < START_UP_GRACE
            && !log.events_in(Span::new(start, span.start)).iter().any(|it| it.event == connected)
    })
}

/// Stops and restarts that the member's own log shows.
fn restarts(store: &Store, party: Party, log: &MemberLog) -> Vec<Outage> {
    /// A log that was filtered with grep has starts, but not this many of the lines that follow one.
    const START_UP_LINES: usize = 5;
    let mut outages: Vec<Outage> = Vec::new();
    let (mut open, mut has_started): (Option<Outage>, bool) = (None, false);
    for &LoggedEvent { time, record, ref event } in &log.events {
        let begin = |departure| Some(Outage { party, span: Span::at(time), departure, record, losses: Vec::new() });
        match (event, &mut open) {
            (Event::Stopping, None) => (open, has_started) = (begin(Departure::Planned), false),
            (Event::Crashed, None) => (open, has_started) = (begin(Departure::Crash), false),
            (Event::Crashed, Some(outage)) => {
                (outage.departure, outage.record, outage.span.end) = (Departure::Crash, record, time)
            }
            (Event::Started(_), None) => {
                let ran_before = log
                    .starts
                    .first()
                    .is_some_and(|&first| first > log.coverage.full_span.start || time > first + PREAMBLE);
                if ran_before && log.records_in(store, Span::new(time, time + START_UP_GRACE)).len() > START_UP_LINES {
                    (open, has_started) = (begin(Departure::SuddenRestart), true);
                }
            }
            (Event::Started(_), Some(outage)) => (outage.span.end, has_started) = (time, true),
            (Event::Ready, Some(outage)) if has_started => {
                outage.span.end = time;
                outages.extend(open.take());
            }
            _ => {}
        }
    }
    outages.extend(open);
    outages
}
