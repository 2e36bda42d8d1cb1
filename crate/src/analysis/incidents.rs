//! Sorts symptoms into incidents, so that one fault reads as one incident on however many members it showed.
//!
//! Explicit events take their symptoms first. What is left falls into episodes by time, and the rules name those.

use std::ops::Range;

use super::cause::{Basis, Cause, Diagnosis, Party, Severity};
use super::member::USUAL_THRESHOLD;
use super::requests::Request;
use super::signals::{Episode, is_expensive_read};
use super::symptoms::{Sign, Symptom};
use super::{Cluster, outages, rules, stated, symptoms};
use crate::base::time::{MILLISECOND, MINUTE, Micros, SECOND, Span};
use crate::base::turns::InTurns;
use crate::sources::etcd::event::Event;
use crate::store::tables::Store;

/// A calm of this length ends an incident. Under Kubernetes' steady traffic a lasting fault shows more often.
const CALM: Micros = 5 * SECOND;
/// Around a stop or a start: the election, the requests caught in it, and catching up.
const AFTERMATH: Micros = 8 * SECOND;
/// A peer that is unreachable for longer is a state in which other faults can happen.
const LASTING_LOSS: Micros = 2 * MINUTE;
/// A peer whose log is missing and that is back within this time may just have been restarted on purpose.
const RESTART_TIME: Micros = 10 * MINUTE;
/// Elections take one or two election timeouts. A majority without a leader for this many has no quorum.
const QUORUM_LOST_TIMEOUTS: Micros = 5;

pub struct Incident {
    pub span: Span,
    pub diagnosis: Diagnosis,
    pub severity: Severity,
    /// The time in which any member was stalled.
    pub stalled: Micros,
    pub longest_stall: Micros,
    /// The longest that one member had no leader.
    pub leaderless: Micros,
    pub requests: u32,
    pub failed: u32,
    /// Indexes in the cluster's symptoms.
    pub symptoms: Range<u32>,
}

impl Cluster {
    pub fn episode(&self, incident: &Incident) -> Episode<'_> {
        Episode::measure(self, self.symptoms_of(incident))
    }

    pub fn symptoms_of(&self, incident: &Incident) -> &[Symptom] {
        &self.symptoms[incident.symptoms.start as usize..incident.symptoms.end as usize]
    }

    pub fn requests_in(&self, incident: &Incident) -> impl Iterator<Item = &Request> {
        self.symptoms_of(incident)
            .iter()
            .filter_map(|symptom| self.stall(symptom))
            .flat_map(|stall| self.requests_of(stall))
    }
}

struct Sorter<'a> {
    store: &'a Store,
    cluster: &'a Cluster,
    /// Symptoms in order of start, and whether an incident has taken each.
    pool: Vec<Symptom>,
    is_taken: Vec<bool>,
    incidents: Vec<Incident>,
    sorted: Vec<Symptom>,
}

pub(super) fn find(store: &Store, cluster: &mut Cluster) {
    let (outages, unreachable) = outages::find(store, cluster);
    let (mut lasting, brief): (Vec<_>, Vec<_>) =
        unreachable.into_iter().partition(|it| it.span.length() > LASTING_LOSS);
    let mut pool = symptoms::of(cluster);
    pool.extend(brief);
    pool.sort_by_key(|symptom| symptom.span.start);
    let (is_taken, sorted) = (vec![false; pool.len()], Vec::with_capacity(pool.len()));
    let mut sorter = Sorter { store, cluster, pool, is_taken, incidents: Vec::new(), sorted };

    for (diagnosis, mut symptoms) in stated::find(cluster) {
        symptoms.retain(|symptom| !matches!(symptom.sign, Sign::Stall(_)) || sorter.take_one(symptom));
        sorter.record(&symptoms, Some(diagnosis), None);
    }
    outages.into_iter().for_each(|outage| sorter.outage(outage));
    lasting.sort_by_key(|symptom| symptom.span);
    for losses in close_in_time(&lasting) {
        let onset = Span::at(losses[0].span.start).widened(AFTERMATH);
        let symptoms = [losses, &sorter.take(onset, |_| true)].concat();
        sorter.record(&symptoms, None, None);
    }
    for member in 0..cluster.members.len() {
        sorter.defrags(member);
        if cluster.members[member].has_large_requests {
            sorter.expensive_reads(member);
        }
    }
    let mut rest = std::mem::take(&mut sorter.pool);
    let mut is_taken = sorter.is_taken.iter();
    rest.retain(|_| is_taken.next() == Some(&false));
    close_in_time(&rest).for_each_in_turns(|symptoms| sorter.record(symptoms, None, None));

    let Sorter { mut incidents, sorted, .. } = sorter;
    incidents.sort_by_key(|incident| incident.span.start);
    (cluster.incidents, cluster.symptoms) = (incidents, sorted);
}

/// Splits symptoms that are in order of start wherever there is a calm.
fn close_in_time(symptoms: &[Symptom]) -> impl Iterator<Item = &[Symptom]> {
    let mut busy_until = Micros::MIN;
    symptoms.chunk_by(move |before, next| {
        busy_until = busy_until.max(before.span.end);
        next.span.start <= busy_until + CALM
    })
}

impl Sorter<'_> {
    /// Takes the free symptoms that start in `window` and are wanted.
    fn take(&mut self, window: Span, is_wanted: impl Fn(&Symptom) -> bool) -> Vec<Symptom> {
        let first = self.pool.partition_point(|symptom| symptom.span.start < window.start);
        let inside = self.pool[first..]
            .iter()
            .zip(&mut self.is_taken[first..])
            .take_while(|(it, _)| it.span.start <= window.end);
        inside
            .filter_map(|(symptom, is_taken)| {
                (is_wanted(symptom) && !std::mem::replace(is_taken, true)).then_some(*symptom)
            })
            .collect_in_turns()
    }

    fn take_one(&mut self, symptom: &Symptom) -> bool {
        !self.take(Span::at(symptom.span.start), |it| (it.member, it.sign) == (symptom.member, symptom.sign)).is_empty()
    }

    fn outage(&mut self, outage: outages::Outage) {
        let outages::Outage { span, diagnosis, mut symptoms } = outage;
        // A slow sync names its own cause, and may be why the member was stopped.
        let cluster = self.cluster;
        let is_effect = |symptom: &Symptom| {
            !cluster.happening(symptom).is_some_and(|it| matches!(it.event, Event::SlowSync { .. }))
        };
        for edge in [span.start, span.end] {
            symptoms.extend(self.take(Span::new(edge - 2 * SECOND, edge + AFTERMATH), is_effect));
        }
        // With no quorum left, all that the others suffer is due to it.
        let leaderless =
            self.take(span, |symptom| matches!(symptom.sign, Sign::Leaderless(_)) && symptom.span.length() > AFTERMATH);
        symptoms.extend(leaderless);
        let without_leader: Vec<Symptom> =
            symptoms.iter().filter(|it| matches!(it.sign, Sign::Leaderless(_))).copied().collect();
        for leaderless in without_leader {
            symptoms.extend(self.take(leaderless.span, |symptom| symptom.member == leaderless.member));
        }
        self.record(&symptoms, Some(diagnosis), Some(span));
    }

    /// Defragmentation holds the backend's locks throughout, so it explains the stalls that mostly lie within it.
    fn defrags(&mut self, index: usize) {
        let member = &self.cluster.members[index];
        for job in member.defrags.iter().filter(|job| job.span.length() >= USUAL_THRESHOLD) {
            let window = job.span.widened(100 * MILLISECOND);
            let is_inside = |it: &Symptom| {
                usize::from(it.member) == index
                    && it.span.overlap(window) * 2 >= it.span.length()
                    && it.span.touches(window)
            };
            let mut symptoms = self.take(Span::new(window.start - job.span.length(), window.end), is_inside);
            let finish = member.events.partition_point(|happening| happening.time < job.span.end);
            let finish = finish + member.events[finish..].iter().position(|it| it.record == job.record).unwrap_or(0);
            symptoms.insert(0, Symptom::event(index, finish, job.span));
            self.record(
                &symptoms,
                Some(Diagnosis::certain(Cause::Defrag, Basis::Defragmentation, Some(Party::member(index)))),
                None,
            );
        }
    }

    /// Stalls in which a large read was working for most of the time, with the few victims between them.
    fn expensive_reads(&mut self, index: usize) {
        let cluster = self.cluster;
        let is_led_by_reads = |symptom: &Symptom| {
            let Some(stall) = cluster.stall(symptom).filter(|_| usize::from(symptom.member) == index) else {
                return false;
            };
            let requests = cluster.requests_of(stall);
            if !requests.iter().any(is_expensive_read) {
                return false;
            }
            // Without a trace, small reads that waited as long and ended with it show that it was waiting too.
            let waited_with = |large: &Request| {
                large.trace().is_none()
                    && requests.iter().take(100).any(|it| {
                        !it.is_large() && it.start <= large.start && (it.end() - large.end()).abs() < 20 * MILLISECOND
                    })
            };
            let working = requests.iter().filter(|it| is_expensive_read(it) && !waited_with(it)).map(|it| it.span());
            Span::merge(working, 0).into_iter().map(Span::length).sum::<Micros>() * 2 >= stall.span.length()
        };
        let led = self.take(cluster.members[index].full_span, is_led_by_reads);
        for stalls in close_in_time(&led) {
            let span = stalls.iter().map(|symptom| symptom.span).reduce(Span::hull).unwrap_or_default();
            let longest = stalls.iter().map(|symptom| symptom.span.length()).max().unwrap_or(0);
            let is_victim = |it: &Symptom| {
                stalls.len() > 1 && it.span.length() <= longest.max(SECOND) && it.span.end <= span.end + SECOND
            };
            let first = self.pool.partition_point(|symptom| symptom.span.start < span.start);
            let free =
                self.pool[first..].iter().zip(&self.is_taken[first..]).take_while(|(it, _)| it.span.start <= span.end);
            let rest: Micros = free
                .filter(|(it, is_taken)| !**is_taken && usize::from(it.member) == index)
                .map(|(it, _)| it.span.length())
                .sum();
            let are_few = rest < stalls.iter().map(|symptom| symptom.span.length()).sum::<Micros>();
            let symptoms = [stalls, &self.take(span, |symptom| are_few && is_victim(symptom))].concat();
            let is_traced = stalls
                .iter()
                .filter_map(|it| cluster.stall(it))
                .flat_map(|it| cluster.requests_of(it))
                .any(|it| is_expensive_read(it) && it.trace().is_some());
            let is_clear = is_traced || stalls.len() > 1;
            self.record(
                &symptoms,
                Some(Diagnosis::weighed(
                    Cause::ExpensiveRead,
                    Basis::LargeReads,
                    Some(Party::member(index)),
                    Cause::Disk,
                    is_clear,
                )),
                None,
            );
        }
    }

    /// With no diagnosis given, the rules make one.
    fn record(&mut self, symptoms: &[Symptom], diagnosis: Option<Diagnosis>, known_span: Option<Span>) {
        if symptoms.is_empty() {
            return;
        }
        let episode = Episode::measure(self.cluster, symptoms);
        let diagnosis = diagnosis.unwrap_or_else(|| rules::diagnose(self.store, &episode));
        let first = self.sorted.len() as u32;
        self.sorted.extend_from_slice(symptoms);
        self.incidents.push(Incident {
            span: known_span.map_or(episode.span, |span| span.hull(episode.span)),
            diagnosis,
            severity: severity(&episode, &diagnosis),
            stalled: episode.stalled(),
            longest_stall: episode.longest_stall(),
            leaderless: episode.members.iter().map(|signals| signals.leaderless).max().unwrap_or(0),
            requests: episode.total(|signals| signals.requests),
            failed: episode.total(|signals| signals.failed),
            symptoms: first..self.sorted.len() as u32,
        });
    }
}

fn severity(episode: &Episode, diagnosis: &Diagnosis) -> Severity {
    let (cluster, timeout) = (episode.cluster, episode.cluster.election_timeout);
    let leaderless: Vec<&Symptom> = episode
        .symptoms
        .iter()
        .filter(|it| matches!(it.sign, Sign::Leaderless(_)) && it.span.length() >= QUORUM_LOST_TIMEOUTS * timeout)
        .take(100)
        .collect();
    let at_once = |one: &&Symptom| {
        leaderless.iter().filter(|other| one.span.overlap(other.span) >= QUORUM_LOST_TIMEOUTS * timeout).count()
    };
    let most_at_once = leaderless.iter().map(at_once).max().unwrap_or(0);
    // A member that is cut off proves nothing about the others, unless they are known to be down.
    let has_no_quorum = most_at_once * 2 > cluster.size().max(2)
        || (most_at_once > 0 && diagnosis.cause == Cause::MemberDown && diagnosis.basis != Basis::Unreachable);
    if diagnosis.basis == Basis::Alarm || has_no_quorum {
        return Severity::Critical;
    }
    let was_lost = match diagnosis.basis {
        Basis::Crash | Basis::SuddenRestart | Basis::Unreachable => true,
        Basis::ConnectionsClosed => {
            episode.span.length() > RESTART_TIME || diagnosis.culprit.is_some_and(|party| party.index().is_some())
        }
        _ => false,
    };
    let did_harm = episode.longest_stall() >= timeout
        || episode.members.iter().any(|signals| signals.failed > 0 || signals.lost_leader);
    // Requests in flight are cancelled by any stop.
    let is_routine =
        diagnosis.basis == Basis::PlannedStop && episode.members.iter().all(|signals| signals.longest_stall < timeout);
    if was_lost || (did_harm && !is_routine) { Severity::Serious } else { Severity::Mild }
}
