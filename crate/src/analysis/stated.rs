//! Faults that the log states outright and that slow nothing by themselves: alarms and clock drift.

use std::collections::BTreeMap;

use super::Cluster;
use super::cause::{Basis, Cause, Diagnosis, Party};
use super::symptoms::{Sign, Symptom};
use crate::base::time::{HOUR, MINUTE, Micros, SECOND, Span};
use crate::sources::etcd::call::Outcome;
use crate::sources::etcd::event::{Alarm, Event};

/// Drift is probed every 30 s, so a longer silence means that it ended.
const DRIFT_GAP: Micros = 2 * MINUTE;
/// One report can be a delayed probe. Real drift is steady.
const STEADY_DRIFT_REPORTS: usize = 3;
/// From 3.6 nothing is logged when an alarm is cleared.
const ALARM_GAP: Micros = HOUR;

pub fn find(cluster: &Cluster) -> Vec<(Diagnosis, Vec<Symptom>)> {
    let mut found = Vec::new();
    for (alarm, outcome, cause) in
        [(Alarm::NoSpace, Outcome::NoSpace, Cause::Quota), (Alarm::Corrupt, Outcome::Corrupt, Cause::Corruption)]
    {
        let mut signs = events(cluster, |event| {
            matches!(event, Event::Alarm { kind, .. } if *kind == alarm) || *event == Event::RequestFailed(outcome)
        });
        signs.extend(failed_requests(cluster, outcome));
        signs.sort_by_key(|symptom| symptom.span);
        let is_cleared = |symptom: &Symptom| {
            cluster.happening(symptom).is_some_and(|it| matches!(it.event, Event::Alarm { is_raised: false, .. }))
        };
        let continues = |before: &Symptom, next: &Symptom| {
            let gap = next.span.start - before.span.end;
            is_cleared(next) || gap <= if is_cleared(before) { SECOND } else { ALARM_GAP }
        };
        found.extend(
            signs.chunk_by(continues).map(|signs| (Diagnosis::certain(cause, Basis::Alarm, None), signs.to_vec())),
        );
    }
    let reports = events(cluster, |event| matches!(event, Event::ClockDrift { .. }));
    for reports in reports.chunk_by(|before, next| next.span.start - before.span.end <= DRIFT_GAP) {
        let links = reports.iter().filter_map(|symptom| match cluster.happening(symptom)?.event {
            Event::ClockDrift { peer, .. } => Some((Party::Member(symptom.member), cluster.party(peer))),
            _ => None,
        });
        let culprit = common_end(links);
        let diagnosis = if reports.len() >= STEADY_DRIFT_REPORTS {
            Diagnosis::certain(Cause::ClockDrift, Basis::Drift, culprit)
        } else {
            Diagnosis::possible(Cause::ClockDrift, Basis::Drift, culprit, Cause::Network)
        };
        found.push((diagnosis, reports.to_vec()));
    }
    found
}

fn events(cluster: &Cluster, is_wanted: impl Fn(&Event) -> bool) -> Vec<Symptom> {
    let mut found = Vec::new();
    for (index, member) in cluster.members.iter().enumerate() {
        let wanted = member.events.iter().enumerate().filter(|(_, happening)| is_wanted(&happening.event));
        found.extend(wanted.map(|(at, happening)| Symptom::event(index, at, Span::at(happening.time))));
    }
    found.sort_by_key(|symptom| symptom.span);
    found
}

fn failed_requests(cluster: &Cluster, outcome: Outcome) -> Vec<Symptom> {
    let indexes = cluster.members.iter().filter(|member| member.has_failed_requests).flat_map(|it| it.requests.clone());
    let failed =
        indexes.map(|index| (index, &cluster.requests[index as usize])).filter(|(_, it)| it.outcome == outcome);
    let mut stalls: Vec<Symptom> = failed
        .map(|(index, request)| {
            let stalls = &cluster.members[usize::from(request.member)].stalls;
            let at = stalls.partition_point(|stall| stall.requests.end <= index);
            Symptom { span: stalls[at].span, sign: Sign::Stall(at as u32), member: request.member }
        })
        .collect();
    stalls.dedup_by_key(|symptom| (symptom.member, symptom.sign));
    stalls
}

/// The member that more of these troubled links end at than any other. A single link has no such end.
pub fn common_end(links: impl Iterator<Item = (Party, Party)>) -> Option<Party> {
    let mut links: Vec<_> = links.map(|(one, other)| (one.min(other), one.max(other))).collect();
    links.sort_unstable();
    links.dedup();
    let mut ends: BTreeMap<Party, usize> = BTreeMap::new();
    links.iter().flat_map(|(one, other)| [one, other]).for_each(|end| *ends.entry(*end).or_default() += 1);
    let most = *ends.values().max()?;
    let mut leading = ends.into_iter().filter(|(_, count)| *count == most);
    leading.next().filter(|_| leading.next().is_none()).map(|(party, _)| party)
}
