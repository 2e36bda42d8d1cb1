//! What all the clusters or runs come to: which is the gravest, and what most of them share.

use std::collections::BTreeMap;

use super::prose::code;
use crate::base::time::Duration;
use crate::base::units::{count, duration};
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
    let shared = match by_cause.into_iter().max_by_key(|&(_, amount)| amount).filter(|&(_, amount)| amount > 1) {
        Some((cause, amount)) if amount == verdicts.count() => {
            format!("All {all} runs point to {}.", cause.definition().phrase)
        }
        Some((cause, amount)) => format!("{} of {all} runs point to {}.", count(amount), cause.definition().phrase),
        None => format!("The {all} runs share no cause."),
    };
    let mut lost: Vec<Duration> = others.iter().map(|&id| verdicts[id].lost_time()).collect();
    lost.sort_unstable();
    let (own, usual) = (verdicts[first].lost_time(), lost[lost.len() / 2]);
    let stands_out = worst.harm.severity() > verdicts[others[0]].severity() || (own.is_positive() && own >= 2 * usual);
    let loss = if own > usual {
        format!(", with {} lost against a median of {}", duration(own), duration(usual))
    } else {
        String::new()
    };
    let doubt = if verdicts.iter().all(|it| it.is_complete) {
        ""
    } else {
        " Some input was not read, or cannot show what was slow."
    };
    Some(format!(
        "{shared} {} {}: {}{loss}. The rest: {}.{doubt}",
        code(gravest),
        if stands_out { "stands out" } else { "is the gravest, but not by much" },
        worst.harm.severity().name(),
        rest.collect::<Vec<_>>().join(", "),
    ))
}
