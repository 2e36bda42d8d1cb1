//! Puts the analysis into words, the same for the page and for every report.
//!
//! Invariant: in prose, text that comes from a log stands in backticks, put there by [`code`], and holds no
//! backtick or control character. So Markdown shows it as text, and the page as code.

pub mod advice;
pub mod caveats;
pub mod evidence;
pub mod finding;
pub mod guidance;
pub mod names;
pub mod stand_ins;
pub mod summary;
pub mod verdict;

use crate::analysis::cause::Party;
use crate::analysis::requests::Request;
use crate::analysis::{Analysis, Cluster};
use crate::base::printable::printable;
use crate::base::time::Clock;
use crate::explain::names::Names;
use crate::session::investigation::Investigation;
use crate::store::strings::Symbol;
use crate::store::tables::Store;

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
        let (store, analysis) = (&investigation.merger.store, &investigation.analysis);
        let clusters = analysis.clusters.iter().enumerate();
        clusters.map(move |(cluster_index, cluster)| Self { store, analysis, cluster, cluster_index, clock, names })
    }

    pub fn of_cluster(self, cluster_index: usize) -> Self {
        Self { cluster: &self.analysis.clusters[cluster_index], cluster_index, ..self }
    }

    /// What the user calls a member. No two in a cluster have the same.
    pub fn member_name(&self, index: usize) -> String {
        self.names.host(&self.cluster.members[index].shown_name)
    }

    pub fn party_name(&self, party: Party) -> String {
        match party {
            Party::Member(index) => self.member_name(index.into()),
            Party::Peer(id) => id.to_string(),
        }
    }

    pub fn cluster_name(&self) -> String {
        self.names.cluster(&self.cluster.name)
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
