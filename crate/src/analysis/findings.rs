//! Folds incidents with one cause and one culprit into a finding, and gives the verdict.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Cluster;
use super::cause::{Cause, Confidence, Diagnosis, Party, Severity};
use crate::base::time::{MINUTE, Micros, Span};
use crate::base::turns::InTurns;
use crate::base::units::share;

/// A finding is as sure as its surest incidents, if they hold this share of its stalled time.
const CONVINCING_SHARE: f64 = 0.25;
/// Stalled for this share of a log that is at least this long, a member is constantly slow.
const CONSTANT_SHARE: f64 = 0.1;
const CONSTANT_FOR: Micros = 5 * MINUTE;
/// A period needs this many intervals, this share of them within this tolerance of a multiple of it.
const PERIOD_INTERVALS: usize = 3;
const PERIOD_SHARE: f64 = 0.8;
const PERIOD_TOLERANCE: f64 = 0.05;

pub struct Finding {
    /// That of its example.
    pub diagnosis: Diagnosis,
    pub severity: Severity,
    /// Indexes in the cluster's incidents, in order of time.
    pub incidents: Vec<u32>,
    /// The incident whose evidence is shown: the worst of those that give the finding its confidence.
    pub example: u32,
    pub span: Span,
    pub stalled: Micros,
    pub longest_stall: Micros,
    /// It stalled so much of the log that it is serious however short each stall.
    pub is_constant: bool,
    pub leaderless: Micros,
    pub requests: u64,
    pub failed: u64,
    pub period: Option<Micros>,
}

#[derive(Clone, Copy, Default)]
pub struct Verdict {
    pub severity: Severity,
    /// `None` if there was no incident.
    pub diagnosis: Option<Diagnosis>,
}

impl Verdict {
    pub fn of(findings: &[Finding]) -> Self {
        findings.first().map_or(Self::default(), |it| Self { severity: it.severity, diagnosis: Some(it.diagnosis) })
    }
}

pub fn fold(cluster: &Cluster) -> Vec<Finding> {
    let mut alike: BTreeMap<(Cause, Option<Party>), Vec<u32>> = BTreeMap::new();
    (0..).zip(&cluster.incidents).for_each_in_turns(|(index, incident)| {
        alike.entry((incident.diagnosis.cause, incident.diagnosis.culprit)).or_default().push(index);
    });
    let mut findings: Vec<Finding> = alike.into_values().map(|incidents| finding(cluster, incidents)).collect();
    // Clock drift slows nothing, and an unknown cause leads only if it outweighs a known one twice over.
    findings.sort_by_key(|it| {
        let weight = (it.stalled + it.leaderless) / if it.diagnosis.cause == Cause::Unknown { 2 } else { 1 };
        Reverse((it.severity, it.diagnosis.cause != Cause::ClockDrift, weight, it.diagnosis.confidence))
    });
    findings
}

fn finding(cluster: &Cluster, indexes: Vec<u32>) -> Finding {
    let incidents = || indexes.iter().map(|&index| (index, &cluster.incidents[index as usize]));
    let (mut span, mut worst) = (cluster.incidents[indexes[0] as usize].span, Severity::None);
    let (mut stalled, mut longest_stall, mut leaderless, mut requests, mut failed) = (0, 0, 0, 0, 0);
    incidents().for_each_in_turns(|(_, incident)| {
        (span, worst) = (span.hull(incident.span), worst.max(incident.severity));
        longest_stall = incident.longest_stall.max(longest_stall);
        stalled += incident.stalled;
        leaderless += incident.leaderless;
        requests += u64::from(incident.requests);
        failed += u64::from(incident.failed);
    });
    let example = [Confidence::Certain, Confidence::Likely, Confidence::Possible].into_iter().find_map(|least| {
        let sure = || incidents().filter(|(_, incident)| incident.diagnosis.confidence >= least);
        let is_convincing =
            stalled == 0 || share(sure().map(|(_, it)| it.stalled).sum::<Micros>(), stalled) >= CONVINCING_SHARE;
        let at_this_level = sure().filter(|(_, incident)| is_convincing && incident.diagnosis.confidence == least);
        at_this_level.max_by_key(|(index, it)| (it.severity, it.stalled, Reverse(*index))).map(|(index, _)| index)
    });
    let example = example.unwrap_or(indexes[0]);
    let observed = cluster.span().length();
    let is_constant = observed >= CONSTANT_FOR && share(stalled, observed) >= CONSTANT_SHARE;
    Finding {
        diagnosis: cluster.incidents[example as usize].diagnosis,
        severity: if is_constant { worst.max(Severity::Serious) } else { worst },
        example,
        span,
        stalled,
        longest_stall,
        is_constant,
        leaderless,
        requests,
        failed,
        period: period(incidents().map(|(_, incident)| incident.span)),
        incidents: indexes,
    }
}

/// The interval at which incidents recur. One run of a job may cause several, and some runs none.
fn period(spans: impl Iterator<Item = Span>) -> Option<Micros> {
    let bouts = Span::merge(spans, MINUTE / 2);
    let mut intervals: Vec<Micros> = bouts.windows(2).map(|pair| pair[1].start - pair[0].start).collect();
    if intervals.len() < PERIOD_INTERVALS {
        return None;
    }
    let middle = (intervals.len() - 1) / 2;
    let period = *intervals.select_nth_unstable(middle).1;
    let is_regular = |interval: &&Micros| {
        let periods = share(**interval, period);
        periods > 0.5 && (periods - periods.round()).abs() <= PERIOD_TOLERANCE
    };
    (share(intervals.iter().filter(is_regular).count(), intervals.len()) >= PERIOD_SHARE).then_some(period)
}
