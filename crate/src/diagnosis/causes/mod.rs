//! The causes, one file each. To add one, write its file and add its line below.
//!
//! No file may match a family of facts with a wildcard, so a new fact does not compile until each cause has weighed it.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use serde::Serialize;
use tsify::Tsify;

use super::bearing::Definition;

macro_rules! causes {
    ($($cause:ident in $file:ident,)*) => {
        $(mod $file;)*

        /// Why a cluster was slow or down.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
        #[serde(rename_all = "kebab-case")]
        pub enum Cause {
            $(#[doc = concat!("Defined in `causes/", stringify!($file), ".rs`.")] $cause,)*
        }

        impl Cause {
            /// In the order in which they win a tie.
            pub const ALL: &[Self] = &[$(Self::$cause,)*];

            /// All that is particular to it.
            pub fn definition(self) -> &'static Definition {
                match self {
                    $(Self::$cause => &$file::DEFINITION,)*
                }
            }
        }
    };
}

causes! {
    Unknown in unknown,
    Disk in disk,
    Cpu in cpu,
    Network in network,
    ExpensiveRead in expensive_read,
    WriteLoad in write_load,
    Defrag in defrag,
    Compaction in compaction,
    Snapshot in snapshot,
    Dns in dns,
    MemberDown in member_down,
    Quota in quota,
    Corruption in corruption,
    ClockDrift in clock_drift,
    Certificate in certificate,
    DiskFull in disk_full,
    Membership in membership,
    StartFailed in start_failed,
    FileDescriptors in file_descriptors,
    Memory in memory,
}
