//! The exports. The page and the command both write them here.
//!
//! Invariant: no export copies text from a line. Each is made from the store, or rebuilt by [`redact`] from
//! parts that are known to be harmless, so none can hold a secret or another program's line.

pub mod csv;
pub mod json;
pub mod markdown;
pub mod redact;
pub mod text;

use std::cmp::Reverse;

use serde::Deserialize;
use tsify::Tsify;

use crate::analysis::findings::Finding;
use crate::base::time::Clock;
use crate::explain::Scope;
use crate::explain::names::Names;
use crate::explain::stand_ins::Masked;
use crate::query::filter::{Bits, Filter, Selection};
use crate::query::requests::{SLOWEST_FIRST, SortedRequests};
use crate::query::resources::{CULPRITS_FIRST, Grouping};
use crate::query::table::Table;
use crate::query::{overview, requests, resources};
use crate::session::investigation::Investigation;
use crate::store::text::TextReader;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Tsify)]
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// The verdict and its evidence, for a terminal
    Text,
    /// The whole report, for programs
    Json,
    /// A short ticket, with names masked
    Markdown,
    /// One row for each slow request
    Csv,
}

#[derive(Clone, Deserialize, Tsify)]
pub struct Export {
    pub format: Format,
    /// Whether to keep to what the filter lets through.
    pub is_filtered: bool,
    /// Whether to leave out the clusters that the filter does not name.
    pub is_one_cluster: bool,
    /// For Markdown alone.
    pub masks_names: bool,
}

/// One cluster's part of a report.
struct Chapter<'a> {
    scope: Scope<'a>,
    selection: Selection,
}

impl Chapter<'_> {
    /// Those with an incident that the filter lets through.
    fn findings(&self) -> Vec<&Finding> {
        let (cluster, is_selected) = (self.scope.cluster, self.selection.incident_test(&self.scope));
        cluster
            .findings
            .iter()
            .filter(|finding| finding.incidents.iter().any(|&index| is_selected(&cluster.incidents[index as usize])))
            .collect()
    }

    fn slowest(&self, most: usize) -> Vec<u32> {
        SortedRequests::new(&self.scope, &self.selection, SLOWEST_FIRST, most, &mut Default::default())
            .window(0, most)
            .collect()
    }

    fn top_tables(&self, rows: usize) -> Vec<Table> {
        let slowest =
            Table { title: "Slowest requests".into(), ..requests::table(&self.scope, self.slowest(rows).into_iter()) };
        let groups = resources::table(&self.scope, &self.selection, Grouping::Resource, CULPRITS_FIRST, rows, None);
        let slowest = slowest.leaving_out(self.selection.requests.len().saturating_sub(rows), "faster request");
        let offer = |table: Table| Table { rest: table.rest.map(|rest| rest + " The CSV has every request."), ..table };
        if self.selection.requests.is_empty() { Vec::new() } else { [slowest, groups].map(offer).into() }
    }

    fn filter(&self) -> Vec<String> {
        self.selection.filter.chips(&self.scope).into_iter().map(|chip| chip.label).collect()
    }

    fn figures(&self) -> String {
        let figures = overview::figures(&self.scope, &self.selection);
        figures.iter().map(|(label, cell)| format!("{} {label}", cell.text)).collect::<Vec<_>>().join(" · ")
    }
}

/// Times in an export are always UTC.
pub fn write(
    investigation: &Investigation,
    export: &Export,
    filter: &Filter,
    hits: Option<Bits>,
    reader: &mut TextReader,
) -> Masked {
    let names =
        if export.masks_names && export.format == Format::Markdown { Names::masked() } else { Names::default() };
    let scopes = Scope::all(investigation, Clock::default(), &names)
        .filter(|scope| !export.is_one_cluster || scope.cluster_index == filter.cluster);
    let mut chapters: Vec<Chapter> =
        scopes.map(|scope| Chapter { selection: Selection::new(&scope, filter, hits.clone()), scope }).collect();
    // Programs get the clusters in order of time, and people the gravest first.
    if matches!(export.format, Format::Text | Format::Markdown) {
        chapters.sort_by_cached_key(|chapter| (Reverse(chapter.scope.cluster.gravity()), chapter.scope.cluster_index));
    }
    let text = match export.format {
        Format::Text => text::write(&chapters),
        Format::Json => json::write(investigation, &chapters),
        Format::Markdown => markdown::write(&chapters, reader),
        Format::Csv => csv::write(&chapters),
    };
    names.finish(text)
}
