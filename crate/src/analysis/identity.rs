//! Decides which runs are one member and which members are one cluster: by content first, by names second.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::runs::Run;
use crate::base::ids::EtcdId;
use crate::base::time::{Micros, SECOND, Span};
use crate::sources::etcd::event::Event;
use crate::store::rows::{Kind, RecordId};
use crate::store::tables::Store;

/// No cluster is this large, so more nameless members than this are one member under changing prefixes.
const MOST_MEMBERS: usize = 64;

pub struct Identified {
    pub id: Option<EtcdId>,
    /// Each member's runs.
    pub members: Vec<Vec<Run>>,
}

/// Runs that are known to be one member.
#[derive(Clone, Default)]
struct Group {
    member: Option<EtcdId>,
    cluster: Option<EtcdId>,
    name: Option<String>,
    span: Span,
}

/// A union-find over runs that never joins two different members.
struct Groups {
    parent: Vec<usize>,
    groups: Vec<Group>,
}

fn differ<T: PartialEq>(one: &Option<T>, other: &Option<T>) -> bool {
    one.is_some() && other.is_some() && one != other
}

impl Groups {
    fn root(&mut self, mut run: usize) -> usize {
        while self.parent[run] != run {
            self.parent[run] = self.parent[self.parent[run]];
            run = self.parent[run];
        }
        run
    }

    fn of(&mut self, run: usize) -> &Group {
        let root = self.root(run);
        &self.groups[root]
    }

    /// Returns whether the two are now one member.
    fn join(&mut self, one: usize, other: usize) -> bool {
        let (one, other) = (self.root(one), self.root(other));
        let (kept, merged) = (one.min(other), one.max(other));
        let [a, b] = [&self.groups[kept], &self.groups[merged]];
        let has_same_id = a.member.is_some() && a.member == b.member;
        if differ(&a.member, &b.member) || differ(&a.cluster, &b.cluster) || (!has_same_id && differ(&a.name, &b.name))
        {
            return false;
        }
        let name = a.name.clone().or(b.name.clone());
        self.groups[kept] =
            Group { member: a.member.or(b.member), cluster: a.cluster.or(b.cluster), name, span: a.span.hull(b.span) };
        self.parent[merged] = kept;
        true
    }

    /// Joins runs that have the same key, each to the first that will have it.
    fn join_by<K: Ord>(&mut self, key_of: impl Fn(usize) -> Option<K>) {
        let mut firsts: BTreeMap<K, Vec<usize>> = BTreeMap::new();
        for run in 0..self.parent.len() {
            let Some(key) = key_of(run) else { continue };
            let firsts = firsts.entry(key).or_default();
            if !firsts.iter().rev().take(MOST_MEMBERS).any(|&first| self.join(first, run)) {
                firsts.push(run);
            }
        }
    }

    fn roots(&mut self) -> Vec<usize> {
        (0..self.parent.len()).filter(|&run| self.parent[run] == run).collect()
    }
}

pub fn clusters(store: &Store, runs: Vec<Run>) -> Vec<Identified> {
    let group = |run: &Run| Group { member: run.member, cluster: run.cluster, name: run.name.clone(), span: run.span };
    let mut groups = Groups { parent: (0..runs.len()).collect(), groups: runs.iter().map(group).collect() };
    groups.join_by(|run| runs[run].member);
    join_by_shared_lines(store, &runs, &mut groups);
    join_within_sources(&runs, &mut groups);
    join_by_place(store, &runs, &mut groups);
    join_leftovers(store, &runs, &mut groups);

    let mut members: BTreeMap<usize, Vec<Run>> = BTreeMap::new();
    for (index, run) in runs.into_iter().enumerate() {
        members.entry(groups.root(index)).or_default().push(run);
    }
    let named: BTreeSet<EtcdId> = members.keys().filter_map(|&root| groups.groups[root].cluster).collect();
    let only = named.first().copied().filter(|_| named.len() == 1);
    let mut clusters: BTreeMap<Option<EtcdId>, Vec<(&Group, Vec<Run>)>> = BTreeMap::new();
    for (root, runs) in members {
        let group = &groups.groups[root];
        clusters.entry(group.cluster.or(only)).or_default().push((group, runs));
    }
    let mut clusters: Vec<_> = clusters.into_iter().collect();
    clusters.sort_by_key(|(_, members)| members.iter().map(|(group, _)| group.span.start).min());
    let identified = clusters.into_iter().map(|(id, mut members)| {
        members.sort_by_key(|(group, _)| (group.name.is_none(), &group.name));
        Identified { id, members: members.into_iter().map(|(_, runs)| runs).collect() }
    });
    identified.collect()
}

/// Overlapping rotations, or one file dropped twice. One line can be the same on two members, so it takes two in a row.
fn join_by_shared_lines(store: &Store, runs: &[Run], groups: &mut Groups) {
    type Line = (Micros, u32);
    if groups.roots().len() < 2 {
        return;
    }
    let line = |id: RecordId| (store.records[id].time, store.records[id].fingerprint);
    let mut openings: FxHashMap<Line, Vec<(Option<Line>, usize)>> = FxHashMap::default();
    for (index, run) in runs.iter().enumerate() {
        let alike = openings.entry(line(run.records[0])).or_default();
        if alike.len() < MOST_MEMBERS {
            alike.push((run.records.get(1).copied().map(line), index));
        }
    }
    for (index, run) in runs.iter().enumerate() {
        for (at, &id) in run.records.iter().enumerate() {
            for &(second, other) in openings.get(&line(id)).into_iter().flatten() {
                let is_shared = match (second, run.records.get(at + 1)) {
                    (Some(second), Some(&next)) => second == line(next),
                    _ => store.records[id].kind.has_call() || runs[other].records.len() == run.records.len(),
                };
                if is_shared {
                    groups.join(index, other);
                }
            }
        }
    }
}

/// Neighbours in one source are one member, unless both were running at once, as in files joined by `cat`.
fn join_within_sources(runs: &[Run], groups: &mut Groups) {
    for (index, pair) in runs.windows(2).enumerate() {
        if pair[0].source == pair[1].source && !are_concurrent(pair[0].span, pair[1].span) {
            groups.join(index, index + 1);
        }
    }
}

/// A clock that is stepped back makes the ends of two runs overlap, but not most of them.
fn are_concurrent(one: Span, other: Span) -> bool {
    let overlap = one.overlap(other);
    overlap > 2 * SECOND && overlap * 2 > one.length().min(other.length())
}

fn join_by_place(store: &Store, runs: &[Run], groups: &mut Groups) {
    let places: Vec<String> =
        store.sources.iter().map(|source| place(&store.files[source.file].path, &source.label)).collect();
    let place_of = |run: usize| &places[usize::from(runs[run].source)];
    let mut order: Vec<usize> = (0..runs.len()).collect();
    order.sort_by_key(|&run| (place_of(run), runs[run].span));
    for pair in order.windows(2) {
        if place_of(pair[0]) == place_of(pair[1]) && !are_concurrent(runs[pair[0]].span, runs[pair[1]].span) {
            groups.join(pair[0], pair[1]);
        }
    }
    // Kubernetes names the pod after the node, and the member too.
    let mut named: Vec<(usize, String)> =
        groups.roots().into_iter().filter_map(|it| Some((it, groups.of(it).name.clone()?))).collect();
    named.truncate(MOST_MEMBERS);
    for run in groups.roots() {
        let is_anonymous = groups.of(run).member.is_none() && groups.of(run).name.is_none();
        let mut mentioned = named.iter().filter(|(_, name)| is_anonymous && mentions(place_of(run), name));
        if let (Some(&(member, _)), None) = (mentioned.next(), mentioned.next()) {
            groups.join(member, run);
        }
    }
}

fn mentions(place: &str, name: &str) -> bool {
    let is_edge = |letter: Option<char>| !letter.is_some_and(char::is_alphanumeric);
    name != "etcd"
        && place
            .match_indices(name)
            .any(|(at, _)| is_edge(place[..at].chars().next_back()) && is_edge(place[at + name.len()..].chars().next()))
}

/// A nameless log beside that of a one-member cluster is the same member, if they did not run at once.
fn join_leftovers(store: &Store, runs: &[Run], groups: &mut Groups) {
    let (known, nameless): (Vec<_>, Vec<_>) =
        groups.roots().into_iter().partition(|&root| groups.groups[root].member.is_some());
    if nameless.len() > MOST_MEMBERS {
        for &root in &nameless {
            groups.join(nameless[0], root);
        }
    } else if let ([only], false) = (&known[..], nameless.is_empty()) {
        let events =
            runs.iter().flat_map(|run| &run.records).map(|&id| store.records[id]).filter(|it| it.kind == Kind::Event);
        let voters = events.filter_map(|record| match &store.events[record.detail].event {
            Event::Voters(voters) => Some(voters.len()),
            Event::Peer { .. } => Some(2),
            _ => None,
        });
        let (is_alone, span) = (voters.max() == Some(1), groups.groups[*only].span);
        for root in nameless
            .into_iter()
            .filter(|&root| is_alone && !are_concurrent(span, groups.groups[root].span))
            .collect::<Vec<_>>()
        {
            groups.join(*only, root);
        }
    }
}

/// What a source's label or path has in common with those of the same member's other rotations and restarts.
fn place(path: &str, label: &str) -> String {
    if !label.is_empty() {
        // minikube heads each container's section `etcd [id]`.
        let (name, container) = label.split_once(" [").unwrap_or((label, ""));
        return if container.is_empty() { unrotated(name) } else { format!("{path} {name}") };
    }
    unrotated(path)
}

fn unrotated(path: &str) -> String {
    let path = path.replace("/rotated/", "/");
    let (folder, file) = path.rsplit_once('/').unwrap_or(("", &path));
    let file = file.trim_end_matches(".gz").trim_end_matches(".xz");
    let stem = file.split(".log").next().unwrap_or(file).trim_end_matches(".insecure").trim_end_matches("-previous");
    // lumberjack appends `-2026-01-31T16-08-21.087`, and logrotate `-20260131`.
    let is_date =
        |tail: &str| tail.len() >= 8 && tail.bytes().all(|byte| byte.is_ascii_digit() || b"-T.".contains(&byte));
    let stem = stem.match_indices("-20").find(|(at, _)| is_date(&stem[at + 1..])).map_or(stem, |(at, _)| &stem[..at]);
    let is_restart_count = file.contains(".log") && stem.bytes().all(|byte| byte.is_ascii_digit());
    let is_paste = folder.is_empty() && stem.starts_with("pasted text");
    format!(
        "{folder}/{}",
        if is_restart_count || is_paste || matches!(stem, "current" | "previous") { "" } else { stem }
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rotations_share_a_place_and_members_do_not() {
        for (one, other) in [
            ("etcd.log", "etcd.log.2.gz"),
            ("etcd.log", "etcd-2026-01-31T16-08-21.087.log"),
            ("etcd-a/logs/current.log", "etcd-a/logs/rotated/0.log.20260131-160821.gz"),
            ("podlogs/kube-system-etcd-a", "podlogs/kube-system-etcd-a-previous"),
        ] {
            assert_eq!(unrotated(one), unrotated(other));
        }
        for (one, other) in [("etcd-1.log", "etcd-2.log"), ("a/0.log", "b/0.log"), ("192.0.2.1", "192.0.2.2")] {
            assert_ne!(unrotated(one), unrotated(other));
        }
    }
}
