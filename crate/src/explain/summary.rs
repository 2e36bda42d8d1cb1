//! What several clusters or runs come to: which is the gravest, and what most of them share.

use std::collections::BTreeMap;

use super::{Scope, code, guidance};
use crate::analysis::cause::Severity;
use crate::base::units::count;

/// `None` for a single cluster, whose verdict says it all.
pub fn across_clusters(scope: &Scope) -> Option<String> {
    let clusters = &scope.analysis.clusters;
    let (&gravest, others) = scope.analysis.gravest_first.split_first().filter(|(_, others)| !others.is_empty())?;
    let (all, severity) = (count(clusters.len()), clusters[gravest].verdict.severity);
    if severity == Severity::None {
        return Some(format!("Nothing slow is in what was read of these {all} clusters."));
    }
    let (mut by_severity, mut by_cause) = (BTreeMap::<_, usize>::new(), BTreeMap::<_, usize>::new());
    others.iter().for_each(|&index| *by_severity.entry(clusters[index].verdict.severity).or_default() += 1);
    clusters.iter().filter_map(|it| it.verdict.diagnosis).for_each(|it| *by_cause.entry(it.cause).or_default() += 1);
    let rest = by_severity.into_iter().rev().map(|(severity, amount)| {
        format!("{} {}", count(amount), if severity == Severity::None { "quiet" } else { severity.name() })
    });
    let shared = by_cause
        .into_iter()
        .find(|(_, amount)| amount * 2 > clusters.len())
        .map(|(cause, amount)| format!(" {} of the {all} point to {}.", count(amount), guidance::of(cause).phrase));
    Some(format!(
        "{} is the gravest of {all} clusters: {}. The rest: {}.{}",
        code(&scope.of_cluster(gravest).cluster_name()),
        severity.name(),
        rest.collect::<Vec<_>>().join(", "),
        shared.unwrap_or_default()
    ))
}
