//! Who belongs to a cluster, with or without a log.

use std::collections::{BTreeMap, BTreeSet};

use super::member::Member;
use crate::base::id_vec::IdVec;
use crate::base::ids::{EtcdId, MemberId, Party};
use crate::sources::etcd::event::Event;

/// The latest membership that the logs show.
pub struct Membership {
    /// Its voting members or, if it is not whole, all that were mentioned.
    pub voters: BTreeSet<EtcdId>,
    /// Whether some log listed the members.
    pub is_whole: bool,
    /// The members whose log was given and names them.
    by_id: BTreeMap<EtcdId, MemberId>,
    logs: usize,
}

impl Membership {
    /// Takes raft's latest list of voters, or else every member that some line names.
    pub fn find(members: &IdVec<MemberId, Member>) -> Self {
        let by_id: BTreeMap<_, _> = members.entries().filter_map(|(member, it)| Some((it.log.id?, member))).collect();
        let (mut latest_list, mut is_replayed) = (None, false);
        let mut mentioned: BTreeSet<EtcdId> = by_id.keys().copied().collect();
        for (log, logged) in members.iter().flat_map(|it| it.log.events.iter().map(move |logged| (&it.log, logged))) {
            match &logged.event {
                Event::Voters(voters) if !voters.is_empty() => {
                    latest_list = latest_list.max(Some((logged.time, voters.len(), voters)));
                }
                Event::Membership { member, is_added: true } => {
                    // A process that starts replays the whole membership.
                    is_replayed |= !log.starts.is_empty();
                    mentioned.insert(*member);
                }
                Event::Membership { member, is_added: false } => {
                    mentioned.remove(member);
                }
                Event::Peer { peer: id, .. }
                | Event::ClockDrift { peer: id, .. }
                | Event::VoteIgnored { from: id }
                | Event::LeaderKnown { leader: id, .. } => {
                    mentioned.insert(*id);
                }
                _ => {}
            }
        }
        let voters = latest_list.map_or(mentioned, |(_, _, voters)| voters.iter().copied().collect());
        Self { voters, is_whole: latest_list.is_some() || is_replayed, by_id, logs: members.count() }
    }

    /// The least number of members that the logs show.
    pub fn size(&self) -> usize {
        if self.is_whole { self.voters.len() } else { self.voters.len().max(self.logs) }
    }

    /// Whether it is known to have one member, and so no network and no elections.
    pub fn is_single(&self) -> bool {
        self.is_whole && self.size() == 1
    }

    /// How many members are known to have no log here.
    pub fn missing_logs(&self) -> usize {
        self.size().saturating_sub(self.logs)
    }

    /// The member with this id.
    pub fn party(&self, id: EtcdId) -> Party {
        self.by_id.get(&id).map_or(Party::Peer(id), |&member| Party::Member(member))
    }
}
