//! What stands above every view: the verdict and the headline figures.

use serde::Serialize;
use tsify::Tsify;

use super::filter::{Chip, Selection};
use super::table::{Action, Cell, Tone};
use crate::analysis::cause::Severity;
use crate::base::time::Span;
use crate::base::units;
use crate::base::units::{count, duration};
use crate::explain;
use crate::explain::{Scope, caveats, summary};
use crate::sources::etcd::call::Verb;

#[derive(Serialize, Tsify)]
pub struct Overview {
    /// The gravest first: each one's index, and its name and severity.
    pub clusters: Vec<(usize, String)>,
    /// Prose about all the clusters, if there are several.
    pub summary: Option<String>,
    pub members: Vec<String>,
    pub operations: Vec<String>,
    /// Members, versions and time, in one line of prose.
    pub description: String,
    pub severity: Severity,
    pub is_complete: bool,
    pub headline: String,
    pub urgency: String,
    pub findings: usize,
    pub caveats: Vec<String>,
    /// Labels with their values, for what the filter lets through.
    pub figures: Vec<(String, Cell)>,
    pub chips: Vec<Chip>,
    pub zone: String,
    /// Without stray timestamps, and with them.
    pub span: Span,
    pub full_span: Span,
}

pub fn of(scope: &Scope, selection: &Selection) -> Overview {
    let cluster = scope.cluster;
    let names = scope.analysis.gravest_first.iter().map(|&index| {
        let other = scope.of_cluster(index);
        (index, format!("{}: {}", other.cluster_name(), other.cluster.verdict.severity.name()))
    });
    Overview {
        clusters: names.collect(),
        summary: summary::across_clusters(scope),
        members: (0..cluster.members.len()).map(|index| scope.member_name(index)).collect(),
        operations: Verb::NAMES.map(String::from).into(),
        description: description(scope),
        severity: cluster.verdict.severity,
        is_complete: !scope.analysis.unread.is_any(),
        headline: scope.headline(),
        urgency: scope.urgency(),
        findings: cluster.findings.len(),
        caveats: caveats::of_cluster(scope),
        figures: figures(scope, selection),
        chips: selection.filter.chips(scope),
        zone: scope.clock.zone(),
        span: cluster.span(),
        full_span: cluster.full_span(),
    }
}

pub fn description(scope: &Scope) -> String {
    let cluster = scope.cluster;
    let mut versions: Vec<String> = cluster
        .members
        .iter()
        .filter_map(|member| member.version())
        .map(|version| explain::code(&scope.names.setting(version)))
        .collect();
    versions.sort_unstable();
    versions.dedup();
    let parts = [
        cluster.id.map(|id| format!("Cluster {id}")),
        (!versions.is_empty()).then(|| format!("etcd {}", versions.join(", "))),
        Some(units::counted(cluster.members.len(), "member log")),
        Some(format!("{} {}", scope.clock.span(cluster.span()), scope.clock.zone())),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

pub fn figures(scope: &Scope, selection: &Selection) -> Vec<(String, Cell)> {
    let figures = selection.figures;
    let at_least = if selection.members(scope).any(|(_, member)| member.is_sampled) { "at least " } else { "" };
    let plural = |amount: usize, noun: &str| format!("{noun}{}", if amount == 1 { "" } else { "s" });
    let mut shown: Vec<(String, Cell)> = vec![
        (
            plural(selection.requests.len(), "slow request"),
            format!("{at_least}{}", count(selection.requests.len())).into(),
        ),
        (plural(figures.stalls, "stall"), count(figures.stalls).into()),
        ("stalled".into(), duration(figures.stalled).into()),
    ];
    if let Some((index, slowest)) = figures.slowest.zip(selection.slowest(scope)) {
        shown.push(("slowest".into(), Cell::from(duration(slowest.duration)).doing(Action::OpenRequest { index })));
    }
    if figures.failed > 0 {
        shown.push(("failed".into(), Cell::from(count(figures.failed)).toned(Tone::Bad, true)));
    }
    shown
}
