//! The verdict in plain words.

use super::Scope;
use crate::analysis::cause::{Cause, Severity};
use crate::analysis::findings::Finding;
use crate::base::units::{counted, duration, percent, share};

impl Scope<'_> {
    pub fn headline(&self) -> String {
        match self.cluster.findings.first() {
            Some(finding) => self.what_happened(finding),
            None if self.analysis.unread.is_any() => {
                "Cannot tell: nothing slow is in the lines that were read, but some of the input could not be read."
                    .into()
            }
            None => "Nothing slow was logged.".into(),
        }
    }

    /// What the severity asks of the reader.
    pub fn urgency(&self) -> String {
        let words = match self.cluster.verdict.severity {
            Severity::None => "That is not proof of health: a frozen or idle member logs nothing.",
            Severity::Mild if self.analysis.unread.is_any() => "What could be read is mild, but the rest may not be.",
            Severity::Mild if self.cluster.verdict.diagnosis.is_some_and(|it| it.cause == Cause::ClockDrift) => {
                "Mild: it slows nothing, but set the clocks."
            }
            Severity::Mild => {
                "Mild: no action needed unless it grows. Nothing failed, and no stall reached the election timeout."
            }
            Severity::Serious => return format!("Serious: {}.", self.harm(&self.cluster.findings[0]).join("; ")),
            Severity::Critical => "Critical: the cluster could not take writes.",
        };
        words.into()
    }

    /// What makes a finding serious.
    fn harm(&self, finding: &Finding) -> Vec<String> {
        let (timeout, longest) = (self.cluster.election_timeout, finding.longest_stall);
        let stalled_share = percent(share(finding.stalled, self.cluster.span().length()).min(1.0));
        let reasons = [
            (finding.failed > 0, format!("{} failed", counted(finding.failed, "request"))),
            (finding.leaderless > 0, format!("a member had no leader for {}", duration(finding.leaderless))),
            (
                longest >= timeout && longest > finding.leaderless,
                format!("one stall lasted {}, and the election timeout is {}", duration(longest), duration(timeout)),
            ),
            (finding.is_constant, format!("etcd was stalled for {stalled_share} of the time")),
        ];
        let given: Vec<String> = reasons.into_iter().filter_map(|(holds, reason)| holds.then_some(reason)).collect();
        if given.is_empty() { vec!["a member or the leader was lost without notice".into()] } else { given }
    }
}
