//! A member that the others could not hear. An election is only the symptom: these rules ask what that member did.

use crate::analysis::cause::{Basis, Cause, Diagnosis, Party};
use crate::analysis::signals::Episode;
use crate::analysis::stated::common_end;
use crate::analysis::symptoms::{Sign, Symptom};
use crate::base::time::{Micros, Span};
use crate::sources::etcd::event::{Event, PeerState};
use crate::sources::etcd::step::Phase;
use crate::store::tables::Store;

/// A split vote can cost a member two campaigns. More, and it cannot reach a quorum.
const FUTILE_CAMPAIGNS: usize = 3;
/// A full send queue for a moment is ordinary when a peer restarts.
const CONGESTED_REPORTS: u32 = 3;

/// The leader that was lost first, if a new term followed. If none did, it led on and only a follower lost it.
fn deposed(episode: &Episode) -> Option<Party> {
    let cluster = episode.cluster;
    let lost = episode.symptoms.iter().filter_map(|symptom| {
        let Sign::Leaderless(index) = symptom.sign else { return None };
        Some((symptom.span.start, cluster.witness(symptom).leaderless[index as usize].lost?))
    });
    let (_, leader) = lost.min()?;
    let new_terms = episode.span.widened(cluster.election_timeout).among(&cluster.terms, |term| Span::at(term.start));
    new_terms.iter().any(|term| term.number.is_some()).then(|| cluster.party(leader))
}

fn lost_links(episode: &Episode) -> impl Iterator<Item = (Party, Party)> {
    let link = |symptom: &Symptom| Some((Party::Member(symptom.member), episode.cluster.unreachable_peer(symptom)?));
    episode.symptoms.iter().filter_map(link)
}

/// The leader was voted out and wrote nothing meanwhile. One that is running notices within two election timeouts,
/// even when cut off, and one that waits for its disk still logs its raft messages and retries.
pub fn silent_member(store: &Store, episode: &Episode) -> Option<Diagnosis> {
    let leader = deposed(episode)?;
    let (index, timeout) = (leader.index()?, episode.cluster.election_timeout);
    let member = &episode.cluster.members[index];
    let others =
        episode.symptoms.iter().filter(|it| matches!(it.sign, Sign::Leaderless(_)) && usize::from(it.member) != index);
    let missed_at = others.map(|symptom| symptom.span.start).min()?;
    // Raft's own lines in 3.4 are cut to the second, so one written on waking can seem up to a second early.
    let next = member.records_in(store, Span::new(missed_at - timeout / 2, Micros::MAX)).first()?;
    let silent_for = store.records[*next].time - missed_at;
    let has_restarted = member.starts.iter().any(|&start| Span::new(missed_at, missed_at + silent_for).contains(start));
    let is_clear = !member.lacks_zone && silent_for >= timeout;
    (silent_for >= timeout / 2
        && !has_restarted
        && !quit_for_lack_of_quorum(episode, index, store.records[*next].time, timeout))
    .then(|| Diagnosis::weighed(Cause::Cpu, Basis::SilentMember, Some(leader), Cause::Disk, is_clear))
}

/// A leader that is cut off steps down by itself, and goes on campaigning.
fn quit_for_lack_of_quorum(episode: &Episode, member: usize, from: Micros, timeout: Micros) -> bool {
    let events = episode.cluster.members[member].events_in(Span::new(from, from + 5 * timeout));
    events.iter().any(|it| it.event == Event::QuorumLost) && events.iter().any(|it| it.event == Event::Campaign)
}

/// A member kept campaigning in vain: it was running, and no quorum heard it.
pub fn isolated_member(_: &Store, episode: &Episode) -> Option<Diagnosis> {
    let cluster = episode.cluster;
    let campaigns = |symptom: &&Symptom| {
        let events = cluster.witness(symptom).events_in(symptom.span);
        matches!(symptom.sign, Sign::Leaderless(_))
            && events.iter().filter(|it| it.event == Event::Campaign).count() >= FUTILE_CAMPAIGNS
    };
    let mut isolated: Vec<u16> = episode.symptoms.iter().filter(campaigns).map(|symptom| symptom.member).collect();
    isolated.sort_unstable();
    isolated.dedup();
    let culprit = match isolated[..] {
        [] => return None,
        [only] => Some(Party::Member(only)),
        _ => common_end(lost_links(episode)),
    };
    // From its log alone, its peers might as well have been down.
    let others_ran =
        cluster.members.iter().filter(|member| member.span.contains(episode.span.start)).count() > cluster.size() / 2;
    (!cluster.is_single_member())
        .then(|| Diagnosis::weighed(Cause::Network, Basis::Isolation, culprit, Cause::MemberDown, others_ran))
}

pub fn unreachable_peer(store: &Store, episode: &Episode) -> Option<Diagnosis> {
    let (_, first_peer) = lost_links(episode).next()?;
    let culprit = common_end(lost_links(episode)).unwrap_or(first_peer);
    let log = culprit.index().map(|index| &episode.cluster.members[index]);
    let Some(member) = log.filter(|member| member.span.end > episode.span.start) else {
        return Some(Diagnosis::possible(Cause::MemberDown, Basis::Unreachable, Some(culprit), Cause::Network));
    };
    let about_it = episode.symptoms.iter().filter(|symptom| episode.cluster.unreachable_peer(symptom) == Some(culprit));
    let missing = about_it.map(|symptom| symptom.span).reduce(Span::hull).unwrap_or(episode.span);
    let while_missing =
        Span::new(missing.start - episode.cluster.election_timeout, missing.start + missing.length() / 2);
    Some(if member.records_in(store, while_missing).is_empty() {
        Diagnosis::possible(Cause::Cpu, Basis::SilentMember, Some(culprit), Cause::Network)
    } else {
        let is_mutual = lost_links(episode).any(|(witness, _)| witness == culprit) && episode.cluster.members.len() > 1;
        Diagnosis::weighed(Cause::Network, Basis::Unreachable, Some(culprit), Cause::Cpu, is_mutual)
    })
}

/// Whatever made the leader fall silent is in its log, and that is missing.
pub fn unexplained_election(_: &Store, episode: &Episode) -> Option<Diagnosis> {
    let leader = deposed(episode)?;
    let has_other_signs = episode.total(|signals| signals.in_phase(Phase::Backend)) > 0;
    let is_brief = episode.span.length() < 10 * episode.cluster.election_timeout;
    (!has_other_signs && is_brief)
        .then(|| Diagnosis { culprit: Some(leader), ..Diagnosis::unknown(Basis::UnexplainedElection) })
}

pub fn congestion(_: &Store, episode: &Episode) -> Option<Diagnosis> {
    let peer = episode.symptoms.iter().find_map(|symptom| match episode.cluster.happening(symptom)?.event {
        Event::Peer { peer, state: PeerState::Congested } => Some(episode.cluster.party(peer)),
        _ => None,
    });
    (episode.total(|signals| signals.congested) >= CONGESTED_REPORTS)
        .then(|| Diagnosis::possible(Cause::Network, Basis::Congestion, peer, Cause::Cpu))
}
