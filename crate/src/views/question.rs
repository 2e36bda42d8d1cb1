//! What the page can ask for.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::base::clock::Clock;
use crate::base::ids::{RecordId, RequestId};
use crate::base::span::Span;
use crate::chart::ink::Theme;
use crate::select::filter::Filter;
use crate::select::groups::{GroupMeasure, Grouping};
use crate::select::records::LogFilter;
use crate::select::sorting::{Order, RequestField};
use crate::tables::table::Room;

/// What the user has chosen, whichever view is open.
#[derive(Clone, Default, Deserialize, Tsify)]
pub struct ViewOptions {
    /// Which cluster, and which part of it.
    pub filter: Filter,
    /// The time zone.
    pub clock: Clock,
    /// Light or dark.
    pub theme: Theme,
    /// How much of each long list to show.
    pub room: Room,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(tag = "between", rename_all = "snake_case")]
pub enum Comparison {
    Clusters,
    Members,
    Ranges { before: Span, after: Span },
}

#[derive(Clone, Deserialize, Tsify)]
#[serde(tag = "view", rename_all = "snake_case")]
pub enum View {
    Incidents,
    Resources { group: Grouping, order: Order<GroupMeasure> },
    TimeSpent,
    Cluster,
    Messages { log: LogFilter },
    Compare { sides: Comparison },
    Sources,
    Request { id: RequestId },
    Record { id: RecordId },
}

/// A table that is too long to send whole.
#[derive(Clone, Deserialize, Tsify)]
#[serde(tag = "list", rename_all = "snake_case")]
pub enum List {
    Requests { order: Order<RequestField> },
    Log { log: LogFilter },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(tag = "chart", rename_all = "snake_case")]
pub enum Chart {
    Timeline,
    Histogram,
    Waterfall { id: RequestId },
    PhasesOverTime,
    EventTimes,
    DatabaseSize,
    WriteRate,
    Compared { sides: Comparison },
}
