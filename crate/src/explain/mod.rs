//! Puts the analysis into words, the same for the page and for every report.
//!
//! Invariant: in prose, text that comes from a log stands in backticks, put there by [`code`], and holds no
//! backtick or control character. So Markdown shows it as text, and the page as code.

pub mod advice;
pub mod caveats;
mod evidence;
pub mod finding;
pub mod guidance;
mod names;
mod stand_ins;
mod verdict;

pub use names::Names;
pub use stand_ins::{Masked, StandIn};

use crate::Investigation;
use crate::analysis::cause::Party;
use crate::analysis::requests::Request;
use crate::analysis::{Analysis, Cluster};
use crate::store::{Store, Symbol};
use crate::time::Clock;

pub const NOT_LOGGED: &str = "(not logged)";

/// One cluster, and how to write its names and times.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub store: &'a Store,
    pub analysis: &'a Analysis,
    pub cluster: &'a Cluster,
    pub cluster_index: usize,
    pub clock: Clock,
    pub names: &'a Names,
}

impl<'a> Scope<'a> {
    /// One for each cluster.
    pub fn all(investigation: &'a Investigation, clock: Clock, names: &'a Names) -> impl Iterator<Item = Self> {
        let Investigation { store, analysis, .. } = investigation;
        let clusters = analysis.clusters.iter().enumerate();
        clusters.map(move |(cluster_index, cluster)| Self { store, analysis, cluster, cluster_index, clock, names })
    }

    pub fn of_cluster(self, cluster_index: usize) -> Self {
        Self { cluster: &self.analysis.clusters[cluster_index], cluster_index, ..self }
    }

    /// What the user calls a member. No two in a cluster have the same.
    pub fn member_name(&self, index: usize) -> String {
        let members = &self.cluster.members;
        let own = |index: usize| {
            let member = &members[index];
            member.name.clone().unwrap_or_else(|| short_label(&member.label))
        };
        let name = own(index);
        let is_shared = (0..members.len()).any(|other| other != index && own(other) == name);
        let unique = match members[index].id {
            Some(id) if is_shared => format!("{name} ({id})"),
            None if is_shared => format!("{name} ({})", index + 1),
            _ => name,
        };
        self.names.host(&unique)
    }

    pub fn party_name(&self, party: Party) -> String {
        match party {
            Party::Member(index) => self.member_name(index.into()),
            Party::Peer(id) => id.to_string(),
        }
    }

    /// Clusters often share their members' names, so the files tell them apart.
    pub fn cluster_name(&self) -> String {
        let id = self.cluster.id.map_or("with no id".into(), |id| id.to_string());
        let members: Vec<_> = (0..self.cluster.members.len()).map(|index| self.member_name(index)).collect();
        let name = match &self.cluster.members[..] {
            [only] if self.analysis.clusters.len() > 1 => self.names.host(&short_label(&only.label)),
            _ if members.len() <= 3 => members.join(", "),
            _ => format!("{} members", members.len()),
        };
        if self.analysis.clusters.len() > 1 { format!("{name} ({})", &id[..id.len().min(10)]) } else { name }
    }

    pub fn resource(&self, resource: Symbol) -> String {
        self.names.resource(&self.analysis.subjects[resource])
    }

    pub fn namespace(&self, namespace: Symbol) -> String {
        self.names.namespace(&self.analysis.subjects[namespace])
    }

    pub fn key(&self, key: Symbol) -> String {
        self.names.key(&self.store.strings[key])
    }

    pub fn client(&self, client: Symbol) -> String {
        self.names.address(&self.store.strings[client])
    }

    /// ``a list of `pods` ``, for use in prose.
    pub fn describe(&self, request: &Request) -> String {
        let verb = request.verb.name();
        let article = if verb.starts_with(['a', 'o', 'u']) { "an" } else { "a" };
        let object = if request.resource == Symbol::EMPTY {
            String::new()
        } else {
            format!(" of {}", code(&self.resource(request.resource)))
        };
        format!("{article} {verb}{object}")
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

/// Shows control characters, and those that reorder text, as escapes.
pub fn printable(text: &str) -> String {
    let is_unsafe = |letter: char| {
        letter.is_control()
            || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        if is_unsafe(letter) { shown.extend(letter.escape_debug()) } else { shown.push(letter) }
    }
    shown
}

pub fn code(text: &str) -> String {
    format!("`{}`", if text.is_empty() { " ".into() } else { printable(text).replace('`', "'") })
}

/// Prose for a reader that has no use for its backticks.
pub fn plain(prose: &str) -> String {
    prose.replace('`', "")
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().map(|first| first.to_uppercase().chain(letters).collect()).unwrap_or_default()
}
