//! Builds the model, stage by stage. Each stage reads the store and the stages before it, and changes neither.

use super::cluster::Cluster;
use super::cluster_names::cluster_names;
use super::identity::{Identified, identify};
use super::member::LoneMember;
use super::runs;
use super::subjects::Subjects;
use super::tally::{Tally, Unread};
use crate::base::id_vec::IdVec;
use crate::base::ids::{ClusterId, MemberId, RowId};
use crate::store::strings::Strings;
use crate::store::tables::Store;

/// Who and when, for everything that was read.
#[derive(Default)]
pub struct Model {
    /// In order of their first record.
    pub clusters: IdVec<ClusterId, Cluster>,
    /// What a person would call each.
    pub cluster_names: IdVec<ClusterId, String>,
    /// The counts of lines and messages.
    pub tally: Tally,
    /// What could not be read.
    pub unread: Unread,
    /// The names of the resources and namespaces of requests.
    pub subjects: Strings,
}

impl Model {
    /// The result depends on what the files hold and on their paths, not on their order.
    pub fn build(store: &Store) -> Self {
        let subjects = Subjects::classify(store);
        let mut tally = Tally::default();
        let mut clusters = IdVec::default();
        for Identified { id, members } in identify(store, runs::cut(store)) {
            let model = |(position, runs)| LoneMember::model(store, &subjects, MemberId::at(position), runs);
            let members: Vec<LoneMember> = members.into_iter().enumerate().map(model).collect();
            members.iter().for_each(|member| tally.add(&member.tally));
            clusters.push(Cluster::assemble(store, id, members));
        }
        let (cluster_names, unread) = (cluster_names(store, &clusters), Unread::in_store(store));
        Self { clusters, cluster_names, tally, unread, subjects: subjects.names }
    }
}
