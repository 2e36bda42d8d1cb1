//! From records to requests, stalls, leadership, incidents and a verdict. Never knows an output format.
//!
//! Invariant: the result depends on what the files hold and on their paths, not on their order.

pub mod advice;
pub mod cause;
pub mod duplicates;
pub mod findings;
pub mod identity;
pub mod incidents;
pub mod join;
pub mod leadership;
pub mod member;
pub mod naming;
pub mod outages;
pub mod requests;
pub mod rules;
pub mod runs;
pub mod signals;
pub mod stated;
pub mod symptoms;
pub mod tally;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::analysis::advice::Advice;
use crate::analysis::cause::Party;
use crate::analysis::findings::{Finding, Verdict};
use crate::analysis::incidents::Incident;
use crate::analysis::leadership::Term;
use crate::analysis::member::Member;
use crate::analysis::requests::{Request, Subjects};
use crate::analysis::symptoms::Symptom;
use crate::analysis::tally::{Tally, Unread};
use crate::base::ids::EtcdId;
use crate::base::time::{Micros, SECOND, Span};
use crate::ingest::years;
use crate::sources::etcd::event::Event;
use crate::store::strings::Strings;
use crate::store::tables::Store;

#[derive(Default)]
pub struct Analysis {
    /// In order of their first record.
    pub clusters: Vec<Cluster>,
    /// Indexes in `clusters`.
    pub gravest_first: Vec<usize>,
    pub tally: Tally,
    pub unread: Unread,
    /// The resources and namespaces of requests.
    pub subjects: Strings,
}

#[derive(Default)]
pub struct Cluster {
    pub id: Option<EtcdId>,
    /// Its file, folder or pod. Unique in the analysis.
    pub name: String,
    /// Indexes in the store's sources.
    pub sources: BTreeSet<u16>,
    members_by_id: BTreeMap<EtcdId, usize>,
    /// Those whose log was given.
    pub members: Vec<Member>,
    /// The latest known membership, with the members whose log is missing.
    pub voters: BTreeSet<EtcdId>,
    /// Whether `voters` is the whole membership and not only the members that were mentioned.
    pub knows_its_size: bool,
    pub election_timeout: Micros,
    /// Member by member, each in order of start.
    pub requests: Vec<Request>,
    pub terms: Vec<Term>,
    /// Incident by incident.
    pub symptoms: Vec<Symptom>,
    pub incidents: Vec<Incident>,
    /// The gravest first.
    pub findings: Vec<Finding>,
    pub advice: Vec<Advice>,
    pub verdict: Verdict,
}

impl Analysis {
    /// `today` settles the year of logs that give none.
    pub fn of(store: &mut Store, today: Micros) -> Self {
        years::settle(store, today);
        let store = &*store;
        let mut subjects = Subjects::for_store(store);
        let mut tally = Tally::for_store(store);
        let mut clusters = Vec::new();
        for identified in identity::clusters(store, runs::of(store)) {
            let mut cluster = Cluster { id: identified.id, ..Cluster::default() };
            for runs in identified.members {
                cluster.sources.extend(runs.iter().map(|run| run.source));
                let place = (clusters.len(), cluster.members.len());
                cluster.members.push(Member::of(store, runs, place, &mut tally));
            }
            naming::name_members(&mut cluster.members);
            cluster.members_by_id =
                cluster.members.iter().enumerate().filter_map(|(index, it)| Some((it.id?, index))).collect();
            requests::find(store, &mut cluster, &mut subjects);
            cluster.find_membership();
            cluster.election_timeout =
                cluster.members.iter().filter_map(Member::election_timeout).min().unwrap_or(SECOND);
            cluster.terms = leadership::terms(&cluster.members);
            incidents::find(store, &mut cluster);
            cluster.findings = findings::fold(&cluster);
            cluster.verdict = Verdict::of(&cluster.findings);
            cluster.advice = advice::for_cluster(&cluster);
            clusters.push(cluster);
        }
        naming::name_clusters(store, &mut clusters);
        let mut gravest_first: Vec<usize> = (0..clusters.len()).collect();
        gravest_first.sort_by_key(|&index| Reverse(clusters[index].gravity()));
        Self { clusters, gravest_first, tally, unread: Unread::in_store(store), subjects: subjects.names }
    }
}

impl Cluster {
    fn find_membership(&mut self) {
        let mut latest = None;
        let mut mentioned: BTreeSet<EtcdId> = self.members.iter().filter_map(|member| member.id).collect();
        for happening in self.members.iter().flat_map(|member| &member.events) {
            match &happening.event {
                Event::Voters(voters) if !voters.is_empty() => {
                    latest = latest.max(Some((happening.time, voters.len(), voters)))
                }
                Event::Membership { member, is_added: true } => drop(mentioned.insert(*member)),
                Event::Membership { member, is_added: false } => drop(mentioned.remove(member)),
                Event::Peer { peer: id, .. }
                | Event::ClockDrift { peer: id, .. }
                | Event::VoteIgnored { from: id }
                | Event::LeaderKnown { leader: id, .. } => drop(mentioned.insert(*id)),
                _ => {}
            }
        }
        let is_listed = |event: &Event| matches!(event, Event::Membership { is_added: true, .. });
        let lists_members =
            |member: &Member| !member.starts.is_empty() && member.events.iter().any(|it| is_listed(&it.event));
        self.knows_its_size = latest.is_some() || self.members.iter().any(lists_members);
        self.voters = latest.map_or(mentioned, |(_, _, voters)| voters.iter().copied().collect());
    }

    /// Orders clusters by severity, then by the time that they lost.
    pub fn gravity(&self) -> (cause::Severity, Micros) {
        (self.verdict.severity, self.findings.iter().map(|finding| finding.stalled + finding.leaderless).sum())
    }

    /// At most `most` of these members, in their own order. Those at fault are kept first, then those that stalled longest.
    pub fn most_troubled(&self, members: impl Iterator<Item = usize>, most: usize) -> Vec<usize> {
        let mut members: Vec<usize> = members.collect();
        if members.len() > most {
            let culprits =
                self.findings.iter().rev().filter_map(|it| Some((it.diagnosis.culprit?.index()?, it.severity)));
            let blame: BTreeMap<_, _> = culprits.collect();
            let stalled =
                |index: usize| self.members[index].stalls.iter().map(|stall| stall.span.length()).sum::<Micros>();
            members.sort_by_cached_key(|index| Reverse((blame.get(index), stalled(*index))));
            members.truncate(most);
            members.sort_unstable();
        }
        members
    }

    /// The least number of members that the logs show.
    pub fn size(&self) -> usize {
        if self.knows_its_size { self.voters.len() } else { self.voters.len().max(self.members.len()) }
    }

    pub fn is_single_member(&self) -> bool {
        self.knows_its_size && self.size() == 1
    }

    pub fn missing_logs(&self) -> usize {
        self.size().saturating_sub(self.members.len())
    }

    pub fn party(&self, id: EtcdId) -> Party {
        self.members_by_id.get(&id).map_or(Party::Peer(id), |&index| Party::member(index))
    }

    pub fn id_of(&self, party: Party) -> Option<EtcdId> {
        match party {
            Party::Member(index) => self.members[usize::from(index)].id,
            Party::Peer(id) => Some(id),
        }
    }

    pub fn leader_at(&self, instant: Micros) -> Option<Party> {
        let begun = self.terms.partition_point(|term| term.start <= instant);
        begun.checked_sub(1).map(|term| self.party(self.terms[term].leader))
    }

    pub fn leader_changes(&self) -> usize {
        self.terms.len().saturating_sub(1)
    }

    /// From the first record to the last.
    pub fn full_span(&self) -> Span {
        self.members.iter().map(|member| member.full_span).reduce(Span::hull).unwrap_or_default()
    }

    /// The same without stray timestamps.
    pub fn span(&self) -> Span {
        let main = self.members.iter().max_by_key(|member| member.records.len()).map(|it| it.span).unwrap_or_default();
        let near =
            self.members.iter().map(|member| member.span).filter(|span| span.touches(main.widened(member::STRAY_GAP)));
        near.fold(main, Span::hull)
    }
}
