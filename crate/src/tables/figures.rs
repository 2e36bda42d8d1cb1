//! The two lines that head the page and every report: which cluster, and its headline figures.

use std::collections::BTreeSet;

use super::table::{Action, Cell, Tone};
use crate::base::units::{count, counted, duration};
use crate::select::scope::Scope;
use crate::select::selection::Selection;
use crate::wording::prose::code;

/// Members, versions and time, in one line of prose.
pub fn description(scope: &Scope) -> String {
    let cluster = scope.cluster();
    let versions = cluster.members.iter().filter_map(|member| member.log.version());
    let versions: BTreeSet<String> = versions.map(|version| code(&scope.names.setting(version))).collect();
    let parts = [
        cluster.id.map(|id| format!("Cluster {id}")),
        (!versions.is_empty()).then(|| format!("etcd {}", Vec::from_iter(versions).join(", "))),
        Some(counted(cluster.members.count(), "member log")),
        Some(format!("{} {}", scope.clock.span(cluster.span), scope.clock.zone())),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

/// Labels with their values, for what the filter lets through.
pub fn headline_figures(scope: &Scope, selection: &Selection) -> Vec<(String, Cell)> {
    let (figures, requests) = (selection.figures, selection.requests.len());
    let at_least = if selection.is_sampled(scope) { "at least " } else { "" };
    let plural = |amount: usize, noun: &str| format!("{noun}{}", if amount == 1 { "" } else { "s" });
    let mut shown: Vec<(String, Cell)> = vec![
        (plural(requests, "slow request"), format!("{at_least}{}", count(requests)).into()),
        (plural(figures.stalls, "stall"), count(figures.stalls).into()),
        ("stalled".into(), duration(figures.stalled).into()),
    ];
    if let Some((id, slowest)) = figures.slowest.zip(selection.slowest(scope)) {
        shown.push(("slowest".into(), Cell::from(duration(slowest.duration)).doing(Action::OpenRequest { id })));
    }
    if let failed @ 1.. = figures.slow_failures + figures.quick_failures {
        shown.push(("failed".into(), Cell::from(count(failed)).toned(Tone::Bad)));
    }
    shown
}
