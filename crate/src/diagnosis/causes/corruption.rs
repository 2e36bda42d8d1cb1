//! Members whose data disagree.

use crate::diagnosis::bearing::{Bearing, Check, Definition};
use crate::diagnosis::checks::ALARMS;
use crate::diagnosis::fact::{Observation, Stated};
use crate::sources::etcd::event::Alarm;

use Bearing::{Silent, States};

pub(super) const DEFINITION: Definition = Definition {
    label: "corruption",
    phrase: "members whose data disagree",
    bearing,
    checks: &[
        ALARMS,
        Check {
            command: r#"etcdctl endpoint hashkv --cluster --rev="$(etcdctl endpoint status --cluster --write-out=fields | awk '/^"Revision"/ {print $3}' | sort -n | head -n 1)""#,
            limit: "This hashes every member at a revision that all have reached. The hashes should be equal; if a compaction ran meanwhile, run it again.",
        },
    ],
    remedy: "Back up every member's data first. Then replace the member that differs, or restore the cluster from a snapshot.",
};

fn bearing(observation: &Observation) -> Bearing {
    match observation {
        Observation::Stated(fact) => match fact {
            Stated::Alarm { kind: Alarm::Corrupt, .. } => States,
            Stated::Alarm { .. } | Stated::Drift { .. } | Stated::Outage { .. } | Stated::Defrag { .. } => Silent,
        },
        Observation::RaftLoop(_)
        | Observation::Peers(_)
        | Observation::Work(_)
        | Observation::Rate(_)
        | Observation::Maintenance(_)
        | Observation::Inside(_)
        | Observation::Arrivals(_)
        | Observation::Release(_)
        | Observation::Reach(_)
        | Observation::Waiting(_) => Silent,
    }
}
