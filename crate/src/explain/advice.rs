//! Advice in plain words.

use super::finding::Evidence;
use super::{Scope, code};
use crate::analysis::advice::Advice;
use crate::base::units::{bytes, duration, percent, share};

impl Advice {
    /// Its name in the JSON report.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::NearQuota { .. } => "near-quota",
            Self::Fragmented { .. } => "fragmented",
            Self::CompactionStopped { .. } => "compaction-stopped",
            Self::EvenMembers(_) => "even-members",
            Self::Differs(_) => "settings-differ",
            Self::EndOfLife { .. } => "end-of-life",
        }
    }
}

impl Scope<'_> {
    pub fn advise(&self, advice: &Advice) -> Evidence {
        let name = |member| code(&self.member_name(member));
        let (text, record) = match *advice {
            Advice::NearQuota { member, bytes: size, quota, record } => (
                format!(
                    "The database of {} is {}, which is {} of its quota. At the quota, writes fail. Compact and defragment it, or raise `--quota-backend-bytes`.",
                    name(member),
                    bytes(size),
                    percent(share(size, quota))
                ),
                Some(record),
            ),
            Advice::Fragmented { member, size, record } => (
                format!(
                    "Only {} of the {} database of {} is in use. Defragment it off-peak, one member at a time.",
                    percent(share(size.bytes_in_use, size.bytes)),
                    bytes(size.bytes),
                    name(member)
                ),
                Some(record),
            ),
            Advice::CompactionStopped { member, last, interval, record } => (
                format!(
                    "{} compacted every {} until {}, and not since. Without compaction the database grows until it reaches its quota.",
                    name(member),
                    duration(interval),
                    self.clock.seconds(last)
                ),
                Some(record),
            ),
            Advice::EvenMembers(size) => (
                format!(
                    "The cluster has {size} voting members, and survives no more failures than one of {} would. Use an odd number.",
                    size - 1
                ),
                None,
            ),
            Advice::Differs(setting) => {
                let members = self.cluster.members.iter().enumerate();
                let values: Vec<_> = members
                    .filter_map(|(index, it)| {
                        Some(format!("{} on {}", code(&self.names.setting(it.setting(setting)?)), name(index)))
                    })
                    .collect();
                (
                    format!(
                        "{} differs between members: {}. It should be the same on all, except during an upgrade.",
                        code(setting),
                        values.join(", ")
                    ),
                    None,
                )
            }
            Advice::EndOfLife { major, minor } => (
                format!(
                    "etcd {major}.{minor} is past its end of life and gets no fixes. Upgrade, one minor release at a time."
                ),
                None,
            ),
        };
        Evidence { text, record }
    }
}
