//! Answers the page's questions: filters, groups, bins. Never knows the DOM.
//!
//! A view is a list of blocks, such as tables and charts, so the page lays out what it is given and knows no etcd.

pub mod cluster;
pub mod compare;
pub mod details;
pub mod distribution;
pub mod explorer;
pub mod filter;
pub mod incidents;
pub mod lanes;
pub mod log;
pub mod overview;
pub mod requests;
pub mod resources;
pub mod search;
pub mod sources;
pub mod table;
pub mod time_spent;
pub mod timeline;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::base::time::{Clock, Span};
use crate::chart::draw::Geometry;
use crate::chart::ink::Theme;
use crate::query::filter::Filter;
use crate::query::table::{Block, Room, Table};
use crate::store::rows::RecordId;
use crate::syntax::entry::Level;

/// What the user is looking at, whichever view is open.
#[derive(Clone, Default, Deserialize, Tsify)]
pub struct Viewpoint {
    pub filter: Filter,
    pub clock: Clock,
    pub theme: Theme,
    pub room: Room,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Tsify)]
pub struct Order {
    /// An index in the table's columns.
    pub column: usize,
    pub descending: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Tsify)]
pub struct LogFilter {
    pub least_level: Level,
    #[tsify(optional)]
    pub message: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(tag = "of", rename_all = "snake_case")]
pub enum Comparison {
    Clusters,
    Members,
    Ranges { before: Span, after: Span },
}

#[derive(Clone, Deserialize, Tsify)]
#[serde(tag = "view", rename_all = "snake_case")]
pub enum View {
    Incidents,
    Resources { group: resources::Grouping, order: Order },
    TimeSpent,
    Cluster,
    Messages { log: LogFilter },
    Compare { sides: Comparison },
    Sources,
    Request { index: u32 },
    Record { id: RecordId },
}

/// A table that is too long to send whole.
#[derive(Clone, Deserialize, Tsify)]
#[serde(tag = "list", rename_all = "snake_case")]
pub enum List {
    Requests { order: Order },
    Log { log: LogFilter },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(tag = "chart", rename_all = "snake_case")]
pub enum Chart {
    Timeline,
    Histogram,
    Waterfall { index: u32 },
    PhasesOverTime,
    EventTimes,
    DatabaseSize,
    WriteRate,
    Compared { sides: Comparison },
}

#[derive(Serialize, Tsify)]
pub struct Blocks(pub Vec<Block>);

#[derive(Serialize, Tsify)]
pub struct Window {
    pub table: Table,
    pub offset: usize,
    pub total: usize,
}

/// A point on the timeline, in CSS pixels.
#[derive(Deserialize, Tsify)]
pub struct Pointer {
    pub x: f64,
    pub y: f64,
    pub geometry: Geometry,
}
