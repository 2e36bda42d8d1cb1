//! What stands above every view: the verdict and the headline figures.

use serde::Serialize;
use tsify::Tsify;

use crate::base::ids::ClusterId;
use crate::base::span::Span;
use crate::diagnosis::harm::Severity;
use crate::select::filter::Chip;
use crate::select::scope::Scope;
use crate::select::selection::Selection;
use crate::sources::etcd::call::Verb;
use crate::tables::figures::{description, headline_figures};
use crate::tables::table::Cell;
use crate::wording::headline::{grounds, headline};
use crate::wording::other_sources::mishap_clauses;

const CONSEQUENCES_SHOWN: usize = 2;

/// Strings that are sentences are prose.
#[derive(Serialize, Tsify)]
pub struct Overview {
    /// The gravest first, each with its name and severity.
    pub clusters: Vec<(ClusterId, String)>,
    /// About all the clusters, if there are several.
    pub summary: Option<String>,
    /// What the filter can choose from.
    pub members: Vec<String>,
    /// The same for operations.
    pub operations: Vec<String>,
    /// Members, versions and time, in one line.
    pub description: String,
    /// That of the gravest finding.
    pub severity: Severity,
    /// Whether all the input was read.
    pub is_complete: bool,
    /// What happened, to whom, how sure, and whether to worry.
    pub headline: String,
    /// When, and why it matters.
    pub grounds: String,
    /// Otherwise there are only metrics, and no timeline.
    pub has_logs: bool,
    /// What the files that were added last changed.
    pub changes: Vec<String>,
    /// What others suffered meanwhile.
    pub consequences: Vec<String>,
    /// How many findings there are.
    pub findings: usize,
    /// What the logs cannot tell.
    pub caveats: Vec<String>,
    /// Labels with their values, for what the filter lets through.
    pub figures: Vec<(String, Cell)>,
    /// The filter, in words.
    pub chips: Vec<Chip>,
    /// The name of the reader's time zone.
    pub zone: String,
    /// The cluster's time, without stray timestamps.
    pub span: Span,
    /// The same with them.
    pub full_span: Span,
}

impl Overview {
    /// The verdict is always that of the whole log.
    pub fn new(scope: &Scope, selection: &Selection) -> Self {
        let (cluster, verdict) = (scope.cluster(), scope.verdict());
        let others = scope.diagnosis.gravest_first.iter().map(|&id| scope.moved_to(id));
        Self {
            clusters: others
                .map(|it| (it.id, format!("{}: {}", it.cluster_name(), it.verdict().severity().name())))
                .collect(),
            summary: scope.summary(),
            members: cluster.members.ids().map(|member| scope.member_name(member)).collect(),
            operations: Verb::NAMES.map(String::from).into(),
            description: description(scope),
            severity: verdict.severity(),
            is_complete: verdict.is_complete,
            headline: headline(&scope.speaker(), verdict),
            grounds: grounds(&scope.speaker(), verdict),
            has_logs: verdict.has_logs,
            changes: Vec::new(),
            consequences: mishap_clauses(&scope.speaker(), verdict.consequences())
                .into_iter()
                .take(CONSEQUENCES_SHOWN)
                .collect(),
            findings: verdict.findings.count(),
            caveats: scope.caveats(),
            figures: headline_figures(scope, selection),
            chips: selection.filter.chips(scope),
            zone: scope.clock.zone(),
            span: cluster.span,
            full_span: cluster.full_span,
        }
    }
}
