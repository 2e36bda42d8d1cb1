//! What a person would call each member and each cluster. No two that are shown together have the same name.

use std::collections::BTreeMap;

use super::Cluster;
use super::member::Member;
use crate::store::tables::Store;

/// Gives each member its `shown_name`.
pub fn name_members(members: &mut [Member]) {
    let own = |member: &Member| member.name.clone().unwrap_or_else(|| short_label(&member.label));
    let names = told_apart(members.iter().map(own).collect(), |index| members[index].id.map(|id| id.to_string()));
    members.iter_mut().zip(names).for_each(|(member, name)| member.shown_name = name);
}

/// Names each cluster by the part of its files' path that the others lack, or else by its members.
pub fn name_clusters(store: &Store, clusters: &mut [Cluster]) {
    let mut places: Vec<Vec<&str>> = clusters.iter().map(|cluster| shared_path(store, cluster)).collect();
    if let [only] = &mut places[..] {
        only.drain(..only.len().saturating_sub(1));
    } else {
        drop_what_all_share(&mut places);
    }
    let own = clusters.iter().zip(&places).map(|(cluster, place)| match (&cluster.members[..], place.join("/")) {
        ([only], _) if clusters.len() == 1 => short_label(&only.label),
        (_, place) if !place.is_empty() => place,
        (members @ ([_] | [_, _] | [_, _, _]), _) => {
            members.iter().map(|it| &*it.shown_name).collect::<Vec<_>>().join(", ")
        }
        (members, _) => format!("{} members", members.len()),
    });
    let names = told_apart(own.collect(), |index| clusters[index].id.map(|id| id.to_string()));
    clusters.iter_mut().zip(names).for_each(|(cluster, name)| cluster.name = name);
}

/// Adds its id to a name that is shared, and its position if that is shared too or unknown.
fn told_apart(names: Vec<String>, id: impl Fn(usize) -> Option<String>) -> Vec<String> {
    let with_id = suffixed_if_shared(names, id);
    suffixed_if_shared(with_id, |index| Some((index + 1).to_string()))
}

fn suffixed_if_shared(names: Vec<String>, suffix: impl Fn(usize) -> Option<String>) -> Vec<String> {
    let mut uses: BTreeMap<&str, usize> = BTreeMap::new();
    names.iter().for_each(|name| *uses.entry(name).or_default() += 1);
    let suffixed = names.iter().enumerate().map(|(index, name)| match suffix(index) {
        Some(suffix) if uses[&**name] > 1 => format!("{name} ({suffix})"),
        _ => name.clone(),
    });
    suffixed.collect()
}

/// The steps of the path that all of a cluster's files begin with.
fn shared_path<'a>(store: &'a Store, cluster: &Cluster) -> Vec<&'a str> {
    let paths = cluster.sources.iter().map(|&source| &store.files[store.sources[usize::from(source)].file].path);
    let steps = paths.map(|path| path.split('/').filter(|step| !matches!(*step, "" | ".")).collect::<Vec<_>>());
    let shared = steps.reduce(|mut shared, path| {
        shared.truncate(shared.iter().zip(&path).take_while(|(one, other)| one == other).count());
        shared
    });
    shared.unwrap_or_default()
}

/// `ci/job-1/etcd.log` and `ci/job-2/etcd.log` become `job-1` and `job-2`.
fn drop_what_all_share(paths: &mut [Vec<&str>]) {
    for _end in ["first", "last"] {
        while paths.first().is_some_and(|one| !one.is_empty() && paths.iter().all(|other| other.first() == one.first()))
        {
            for path in paths.iter_mut() {
                path.remove(0);
            }
        }
        paths.iter_mut().for_each(|path| path.reverse());
    }
}

/// The part of a path or label that names a pod or a host.
fn short_label(label: &str) -> String {
    let parts = || label.rsplit(['/', ' ']).filter(|part| !part.is_empty());
    let pod = parts().find(|part| part.contains("etcd-") && !part.ends_with(".log") && !part.contains(".tar"));
    match (pod, label.rsplit_once('/')) {
        (Some(pod), _) => pod.split('_').find(|part| part.contains("etcd-")).unwrap_or(pod).into(),
        (None, Some((folder, file)))
            if file.starts_with("etcd.") || file.starts_with("logs.") || file.starts_with("0.") =>
        {
            let host = folder.rsplit('/').find(|part| !part.contains("log") && *part != "etcd");
            host.unwrap_or(file).into()
        }
        (None, Some((_, file))) => file.into(),
        (None, None) => label.split(" [").next().unwrap_or(label).trim_end_matches(" etcd").into(),
    }
}
