//! What all the clusters or runs come to: which is the gravest, and what most of them share.

use std::collections::BTreeMap;

use super::prose::code;
use crate::base::units::count;
use crate::diagnosis::causes::Cause;
use crate::diagnosis::harm::Severity;
use crate::diagnosis::verdict::{Diagnosis, Verdict};

/// `gravest` is the name of the gravest cluster, as it is to be shown. `None` for a single cluster.
pub fn across_clusters(diagnosis: &Diagnosis, gravest: &str) -> Option<String> {
    let verdicts = &diagnosis.verdicts;
    let (&first, others) = diagnosis.gravest_first.split_first().filter(|(_, others)| !others.is_empty())?;
    let all = count(verdicts.count());
    let Some(worst) = verdicts[first].leading() else {
        return Some(format!("Nothing slow is in what was read of these {all} clusters."));
    };
    let (mut by_severity, mut by_cause) = (BTreeMap::<Severity, usize>::new(), BTreeMap::<Cause, usize>::new());
    others.iter().for_each(|&id| *by_severity.entry(verdicts[id].severity()).or_default() += 1);
    verdicts.iter().filter_map(Verdict::leading).for_each(|it| *by_cause.entry(it.weighing.cause).or_default() += 1);
    let rest = by_severity.into_iter().rev().map(|(severity, amount)| {
        format!("{} {}", count(amount), if severity == Severity::None { "quiet" } else { severity.name() })
    });
    let shared = by_cause.into_iter().find(|(_, amount)| amount * 2 > verdicts.count());
    let shared = shared
        .map(|(cause, amount)| format!(" {} of the {all} point to {}.", count(amount), cause.definition().phrase));
    Some(format!(
        "{} is the gravest of {all} clusters: {}. The rest: {}.{}",
        code(gravest),
        worst.harm.severity().name(),
        rest.collect::<Vec<_>>().join(", "),
        shared.unwrap_or_default()
    ))
}
