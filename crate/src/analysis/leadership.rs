//! Who led, and when a member had no leader.

use std::collections::BTreeMap;

use super::member::{Happening, Member};
use super::runs::PREAMBLE;
use crate::base::ids::EtcdId;
use crate::base::time::{MILLISECOND, MINUTE, Micros, SECOND, Span};
use crate::sources::etcd::event::Event;
use crate::store::rows::RecordId;
use crate::store::tables::Store;

/// Members of a new or restarted cluster come up within this time of each other.
pub const START_UP_GRACE: Micros = MINUTE;

/// A term in which a member really led.
#[derive(Clone, Copy)]
pub struct Term {
    /// `None` for the term that was under way when the log begins.
    pub number: Option<u64>,
    pub leader: EtcdId,
    pub start: Micros,
    pub record: RecordId,
}

/// From losing a leader to knowing the next. A direct change of leader has no length.
#[derive(Clone, Copy)]
pub struct Leaderless {
    pub span: Span,
    pub lost: Option<EtcdId>,
    pub record: RecordId,
}

/// 3.1 takes the sender of any reply with a later term for the leader, although it may never have led.
fn is_hearsay(previous: Option<&Happening>, happening: &Happening) -> bool {
    let (Event::LeaderKnown { leader, term, .. }, Some(previous)) = (&happening.event, previous) else { return false };
    previous.event == Event::LaterTermInReply { from: *leader, term: *term }
        && happening.time - previous.time < 20 * MILLISECOND
}

fn trusted_events(member: &Member) -> impl Iterator<Item = &Happening> {
    let previous = std::iter::once(None).chain(member.events.iter().map(Some));
    previous.zip(&member.events).filter(|(previous, happening)| !is_hearsay(*previous, happening)).map(|(_, it)| it)
}

/// In order of term, with starts that never go back even if the members' clocks differ.
pub fn terms(members: &[Member]) -> Vec<Term> {
    let mut terms: BTreeMap<Option<u64>, Term> = BTreeMap::new();
    let mut deposed: Option<(Micros, Term)> = None;
    for member in members {
        for &Happening { time, record, ref event } in trusted_events(member) {
            let (elected, former) = match *event {
                Event::BecameLeader { term } => (member.id.map(|leader| (term, leader)), None),
                Event::LeaderKnown { leader, term, replaces } => (Some((term, leader)), replaces),
                Event::LeaderLost { leader } => (None, Some(leader)),
                _ => continue,
            };
            if let Some((number, leader)) = elected {
                let term = Term { number: Some(number), leader, start: time, record };
                let known = terms.entry(term.number).or_insert(term);
                *known = if time < known.start { term } else { *known };
            }
            if let Some(leader) = former.filter(|_| deposed.is_none_or(|(earliest, _)| time < earliest)) {
                deposed =
                    Some((time, Term { number: None, leader, start: member.span.start.min(time - MINUTE), record }));
            }
        }
    }
    if let Some((time, term)) = deposed.filter(|(time, _)| terms.values().all(|known| known.start >= *time)) {
        terms.insert(None, Term { start: term.start.min(time), ..term });
    }
    let mut latest = Micros::MIN;
    let ordered = terms.into_values().map(|term| {
        latest = latest.max(term.start);
        Term { start: latest, ..term }
    });
    ordered.collect()
}

/// The wait for the first leader after a start is routine, unless it drags on.
pub fn leaderless(store: &Store, member: &Member) -> Vec<Leaderless> {
    let mut found = Vec::new();
    let (mut open, mut started): (Option<Leaderless>, Option<Micros>) = (None, None);
    let mut close = |open: &mut Option<Leaderless>, end| {
        found.extend(open.take().map(|it| Leaderless { span: Span::new(it.span.start, end), ..it }));
    };
    let mut last_campaign = 0;
    for &Happening { time, record, ref event } in trusted_events(member) {
        let from_now = |lost| Some(Leaderless { span: Span::at(time), lost, record });
        match *event {
            Event::LeaderLost { leader } => {
                open = open.map(|it| Leaderless { lost: it.lost.or(Some(leader)), ..it }).or(from_now(Some(leader)));
            }
            Event::Campaign | Event::QuorumLost if started.is_none_or(|start| time - start > START_UP_GRACE) => {
                open = open.or(from_now(None));
                last_campaign = time;
            }
            Event::LeaderKnown { replaces, .. } => {
                open = open.or(replaces.and(from_now(replaces)));
                // A log that begins in mid start-up shows a campaign but no leader being lost.
                open = open.filter(|it| {
                    it.lost.is_some() || time - it.span.start > 2 * member.election_timeout().unwrap_or(SECOND)
                });
                close(&mut open, time);
                started = None;
            }
            Event::Stopping | Event::Crashed => close(&mut open, time),
            Event::Started(_) => {
                close(&mut open, member.last_heard_before(store, time - PREAMBLE).unwrap_or(time));
                started = Some(time);
            }
            _ => {}
        }
    }
    // A member without a leader keeps campaigning, so if it stopped, the line that ended this is missing.
    close(&mut open, last_campaign);
    found
}
