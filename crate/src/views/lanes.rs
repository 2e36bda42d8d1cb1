//! What each member was doing, for its lane beneath the timeline.

use std::ops::Range;

use super::plotting::cause_ink;
use crate::base::ids::{MemberId, RecordId};
use crate::base::span::Span;
use crate::base::time::Duration;
use crate::chart::figure::Mark;
use crate::chart::ink::Ink;
use crate::diagnosis::causes::Cause;
use crate::model::beside::Beside;
use crate::model::cluster::Cluster;
use crate::model::jobs::Job;
use crate::model::mishaps::Suffered;
use crate::select::scope::Scope;
use crate::select::selection::Selection;
use crate::sources::controllers::mishap::MishapKind;
use crate::sources::etcd::event::Event;

/// Whose lane it is.
#[derive(Clone, Copy, PartialEq)]
pub enum Lane {
    /// A member's.
    Member(MemberId),
    /// That of the API server and the controllers.
    Kubernetes,
}

impl Lane {
    /// As it is labelled.
    pub fn name(self, scope: &Scope) -> String {
        if let Self::Member(member) = self { scope.member_name(member) } else { "Kubernetes".into() }
    }
}

/// Later ones are drawn on top.
#[derive(Clone, Copy, PartialEq)]
pub enum Activity {
    /// Its log covers the time.
    Running,
    /// It led.
    Leading,
    /// It knew no leader.
    Leaderless,
    /// It compacted.
    Compaction,
    /// It sent, received or applied a snapshot.
    Snapshot,
    /// It defragmented.
    Defrag,
    /// It had a slow request under way.
    Stalled,
    /// Its process began.
    Start,
    /// It reported an alarm.
    Alarm,
    /// Its host's kernel or kubelet reported trouble.
    HostTrouble,
    /// An API request took 100 ms or more.
    SlowApi,
    /// A program failed a probe, was restarted or let a request time out.
    Mishap,
    /// A controller lost its lease.
    LeaseLost,
}

impl Activity {
    /// In the order in which they are drawn.
    pub const ALL: [Self; 13] = [
        Self::Running,
        Self::Leading,
        Self::Leaderless,
        Self::Compaction,
        Self::Snapshot,
        Self::Defrag,
        Self::Stalled,
        Self::Start,
        Self::Alarm,
        Self::HostTrouble,
        Self::SlowApi,
        Self::Mishap,
        Self::LeaseLost,
    ];

    /// How it is shown.
    pub fn look(self) -> Look {
        const ROLE: Option<Range<f64>> = Some(0.43..0.6);
        const MAINTENANCE: Option<Range<f64>> = Some(0.62..0.9);
        let (name, ink, band) = match self {
            Self::Running => ("logged", Ink::Muted, Some(0.5..0.53)),
            Self::Leading => ("leader", Ink::Leader, ROLE),
            Self::Leaderless => ("no leader", Ink::Failed, ROLE),
            Self::Compaction => ("compaction", cause_ink(Cause::Compaction), MAINTENANCE),
            Self::Snapshot => ("snapshot", cause_ink(Cause::Snapshot), MAINTENANCE),
            Self::Defrag => ("defragmentation", cause_ink(Cause::Defrag), MAINTENANCE),
            Self::Stalled => ("stall", Ink::Text, Some(0.14..0.4)),
            Self::Start => ("start", Ink::Muted, None),
            Self::Alarm => ("alarm", Ink::Failed, None),
            Self::HostTrouble => ("trouble on the host", Ink::Write, None),
            Self::SlowApi => ("slow API request", Ink::Muted, Some(0.3..0.7)),
            Self::Mishap => ("timeout, probe or restart", Ink::Write, None),
            Self::LeaseLost => ("lost lease", Ink::Failed, None),
        };
        Look { name, ink, band }
    }

    /// When the member was at it within `window`, in order, with the record that says so.
    pub fn spans<'a>(
        self,
        cluster: &'a Cluster,
        lane: Lane,
        window: Span,
    ) -> Box<dyn Iterator<Item = (Span, Option<RecordId>)> + 'a> {
        let Lane::Member(id) = lane else {
            return Box::new(self.spans_in_kubernetes(&cluster.beside).filter(move |(span, _)| span.touches(window)));
        };
        let member = &cluster.members[id];
        let job = |job: &Job| (job.span, Some(job.record));
        let events = |is_wanted: fn(&Event) -> bool| {
            member
                .log
                .events_in(window)
                .iter()
                .filter(move |it| is_wanted(&it.event))
                .map(|it| (Span::at(it.time), Some(it.record)))
        };
        let all: Box<dyn Iterator<Item = _>> = match self {
            Self::Running => Box::new(member.log.coverage.stretches.iter().map(|&span| (span, None))),
            Self::Leading => {
                let own = cluster.terms.iter().filter(|term| Some(term.leader) == member.log.id);
                Box::new(own.map(|term| (term.span, Some(term.record))))
            }
            Self::Leaderless => Box::new(member.leaderless.iter().map(|it| (it.span, Some(it.record)))),
            Self::Compaction => Box::new(member.jobs.compactions.iter().map(job)),
            Self::Defrag => Box::new(member.jobs.defrags.iter().map(job)),
            Self::Snapshot => Box::new(member.jobs.snapshots.iter().map(|(_, it)| it).map(job)),
            Self::Stalled => return Box::new(member.stalls_in(window).iter().map(|stall| (stall.span, None))),
            Self::Start => Box::new(events(|event| matches!(event, Event::Started(_)))),
            Self::Alarm => Box::new(events(|event| matches!(event, Event::Alarm { is_raised: true, .. }))),
            Self::HostTrouble => Box::new(
                cluster
                    .beside
                    .host_events
                    .iter()
                    .filter(move |it| it.member == Some(id))
                    .filter_map(|it| Some((Span::at(it.span?.end), Some(it.record)))),
            ),
            Self::SlowApi | Self::Mishap | Self::LeaseLost => Box::new(std::iter::empty()),
        };
        Box::new(all.filter(move |(span, _)| span.touches(window)))
    }

    fn spans_in_kubernetes(self, beside: &Beside) -> impl Iterator<Item = (Span, Option<RecordId>)> {
        let calls = if self == Self::SlowApi { &beside.calls[..] } else { &[] };
        let is_own =
            move |it: &&Suffered| self == if it.kind == MishapKind::LeaseLost { Self::LeaseLost } else { Self::Mishap };
        calls
            .iter()
            .map(|call| (call.span, Some(call.record)))
            .chain(beside.mishaps.iter().filter(is_own).map(|it| (Span::at(it.span.start), Some(it.record))))
    }
}

/// How an activity is shown.
pub struct Look {
    /// For the legend and for tips.
    pub name: &'static str,
    ink: Ink,
    /// The part of the lane's height that it fills. An instant fills none.
    band: Option<Range<f64>>,
}

/// In CSS pixels.
pub const LANE_HEIGHT: f64 = 20.0;
const MOST_LANES: usize = 7;

/// The members that get a lane, and under them Kubernetes, if anything of its is here.
pub fn laned(scope: &Scope, selection: &Selection) -> Vec<Lane> {
    let beside = &scope.cluster().beside;
    let kubernetes = (!beside.calls.is_empty() || !beside.mishaps.is_empty()).then_some(Lane::Kubernetes);
    scope.most_troubled(selection.members.clone(), MOST_LANES).into_iter().map(Lane::Member).chain(kubernetes).collect()
}

/// The marks of these members' lanes, and the legend for what occurs in them.
pub fn lane_marks(
    cluster: &Cluster,
    members: &[Lane],
    window: Span,
    per_pixel: Duration,
) -> (Vec<Mark>, Vec<(String, Ink)>) {
    let (mut marks, mut legend) = (Vec::new(), Vec::new());
    for activity in Activity::ALL {
        let (Look { name, ink, band }, before) = (activity.look(), marks.len());
        for (row, &member) in (0..).map(f64::from).zip(members) {
            let spans = Span::merge(activity.spans(cluster, member, window).map(|(span, _)| span), per_pixel);
            marks.extend(spans.into_iter().map(|span| match &band {
                Some(band) => Mark::Area {
                    x: visibly(span, per_pixel),
                    y: (row + band.start, row + band.end),
                    ink,
                    opacity: if ink == Ink::Text { 0.65 } else { 0.95 },
                },
                None => Mark::Diamond { at: (span.start.on_axis(), row + 0.5), ink },
            }));
        }
        if marks.len() > before && activity != Activity::Running {
            legend.push((if band.is_some() { name.into() } else { format!("◆ {name}") }, ink));
        }
    }
    (marks, legend)
}

/// A span's ends on the axis, at least two pixels apart.
pub fn visibly(span: Span, per_pixel: Duration) -> (f64, f64) {
    (span.start.on_axis(), span.end.max(span.start + 2 * per_pixel).on_axis())
}
