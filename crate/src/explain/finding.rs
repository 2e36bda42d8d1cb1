//! A finding in plain words.

use serde::Serialize;
use tsify::Tsify;

use super::evidence::Reasoning;
use super::guidance::Check;
use super::{Scope, capitalised, code, guidance};
use crate::analysis::cause::{Basis, Cause, Confidence};
use crate::analysis::findings::Finding;
use crate::base::time::{Micros, SECOND};
use crate::base::units::{counted, duration};
use crate::store::rows::RecordId;

/// The default `--leader-elect-renew-deadline` of Kubernetes' controllers.
const RENEW_DEADLINE: Micros = 10 * SECOND;

#[derive(Clone, Serialize, Tsify)]
pub struct Evidence {
    pub text: String,
    pub record: Option<RecordId>,
}

#[derive(Clone, Serialize, Tsify)]
pub struct Explanation {
    pub what_happened: String,
    /// Which incident the evidence is from.
    pub evidence_from: String,
    pub evidence: Vec<Evidence>,
    pub ruled_out: Vec<String>,
    /// The other cause that fits, and what would settle it.
    pub open_question: Option<String>,
    pub impact: Vec<String>,
    /// The cause's first check, then its alternative's, then the rest.
    pub checks: Vec<Check>,
    pub remedy: String,
}

impl Scope<'_> {
    pub fn what_happened(&self, finding: &Finding) -> String {
        let diagnosis = finding.diagnosis;
        let example = &self.cluster.incidents[finding.example as usize];
        let culprit = diagnosis.culprit.map(|party| {
            let led = !self.cluster.is_single_member()
                && finding.incidents.len() == 1
                && self.cluster.leader_at(example.span.start - 1) == Some(party);
            code(&self.party_name(party)) + if led { ", the leader," } else { "" }
        });
        let who = culprit.clone().unwrap_or("a member".into());
        let hedge = |sure: &str, unsure: &str| match diagnosis.confidence {
            Confidence::Certain => sure.to_owned(),
            Confidence::Likely => format!("likely {sure}"),
            Confidence::Possible => format!("may have {unsure}"),
        };
        let from = format!("{} {}", self.clock.seconds(finding.span.start), self.clock.zone());
        let repeats = match (finding.incidents.len(), finding.period) {
            (1, _) => String::new(),
            (times, None) => format!(", in {}", counted(times, "incident")),
            (times, Some(period)) => format!(", in {}, every {}", counted(times, "incident"), duration(period)),
        };
        let effect = match (finding.stalled, finding.leaderless) {
            (0, 0) => "held up raft".into(),
            (0, leaderless) => format!("left a member without a leader for {}", duration(leaderless)),
            (stalled, _) => format!("stalled etcd for {}", duration(stalled)),
        };
        let sentence = match diagnosis.basis {
            Basis::PlannedStop => format!("{who} was stopped on purpose"),
            Basis::Crash => format!("{who} crashed"),
            Basis::SuddenRestart => format!("{who} {} without shutting down", hedge("restarted", "restarted")),
            _ if diagnosis.cause == Cause::MemberDown => format!("{who} {}", hedge("went down", "gone down")),
            Basis::Alarm if diagnosis.cause == Cause::Quota => {
                "the database reached its quota, and writes were refused".into()
            }
            Basis::Alarm => "the members' data disagree".into(),
            Basis::Drift => format!("the clock of {who} {} over a second from its peers'", hedge("drifted", "drifted")),
            _ if diagnosis.cause == Cause::Unknown => format!("{} {effect}", guidance::of(Cause::Unknown).phrase),
            _ => {
                let place = culprit.map_or(String::new(), |culprit| {
                    format!(" {} {culprit}", if diagnosis.cause == Cause::Network { "to" } else { "on" })
                });
                format!("{}{place} {}", guidance::of(diagnosis.cause).phrase, hedge(&effect, &effect))
            }
        };
        format!(
            "{}{repeats}, {} {from}.",
            capitalised(&sentence),
            if finding.span.length() < SECOND { "at" } else { "from" }
        )
    }

    pub fn explain(&self, finding: &Finding) -> Explanation {
        let example = &self.cluster.incidents[finding.example as usize];
        let reasoning =
            Reasoning { scope: *self, episode: &self.cluster.episode(example), diagnosis: finding.diagnosis };
        let guidance = guidance::of(finding.diagnosis.cause);
        let other_check = finding.diagnosis.alternative.and_then(|other| guidance::of(other).checks.first());
        let extra_check = other_check.filter(|other| guidance.checks[0].command != other.command);
        let mut checks: Vec<Check> = guidance.checks[..1].iter().chain(extra_check).copied().collect();
        checks.extend(
            guidance.checks[1..].iter().filter(|it| extra_check.is_none_or(|other| other.command != it.command)),
        );
        let schedule = finding.period.map(|period| {
            format!(" It recurs every {}: look for a scheduled job, such as a backup or a scan.", duration(period))
        });
        let which = if finding.incidents.len() == 1 { "The incident" } else { "From the clearest incident" };
        Explanation {
            what_happened: self.what_happened(finding),
            evidence_from: format!("{which}, {}", self.clock.span(example.span)),
            evidence: reasoning.evidence(),
            ruled_out: reasoning.ruled_out(),
            open_question: finding.diagnosis.alternative.map(|other| self.open_question(other)),
            impact: self.impact(finding),
            checks,
            remedy: guidance.remedy.to_owned() + &schedule.unwrap_or_default(),
        }
    }

    fn open_question(&self, other: Cause) -> String {
        if other == Cause::Unknown {
            return "A gap in the log would look the same. The host's journal, or the pod's restart count, would settle it.".into();
        }
        let logs = if self.cluster.missing_logs() > 0 {
            "The other members' logs would settle it, as would"
        } else {
            "To settle it, run"
        };
        format!(
            "The log cannot tell this from {}. {logs} the checks under “Confirm” for the same period.",
            guidance::of(other).phrase
        )
    }

    fn impact(&self, finding: &Finding) -> Vec<String> {
        let at_least = if self.cluster.members.iter().any(|member| member.is_sampled) { "at least " } else { "" };
        let mut impact = vec![if finding.requests == 0 {
            "No request was logged as slow.".into()
        } else {
            format!(
                "{} stalled, with {at_least}{}.",
                duration(finding.stalled),
                counted(finding.requests, "slow request")
            )
        }];
        impact.push(if finding.failed == 0 {
            "None was logged as failed.".into()
        } else {
            format!("{} failed.", counted(finding.failed, "request"))
        });
        if finding.leaderless > 0 {
            impact.push(format!("{} without a leader.", duration(finding.leaderless)));
        }
        let (leases, node_leases) =
            (self.analysis.subjects.find("leases"), self.analysis.subjects.find("kube-node-lease"));
        let requests = finding
            .incidents
            .iter()
            .flat_map(|&index| self.cluster.requests_in(&self.cluster.incidents[index as usize]));
        let elections =
            requests.filter(|request| Some(request.resource) == leases && Some(request.namespace) != node_leases);
        if let Some(slowest) = elections.map(|request| request.duration).max() {
            let outcome = match slowest {
                long if long >= RENEW_DEADLINE => "controllers will have lost their leadership",
                near if near * 2 >= RENEW_DEADLINE => "controllers were close to losing their leadership",
                _ => "well within it",
            };
            impact.push(format!(
                "The slowest Kubernetes leader-lease call took {}, against the usual renew deadline of {}: {outcome}.",
                duration(slowest),
                duration(RENEW_DEADLINE)
            ));
        }
        impact
    }
}
