//! What each member was doing, for its lane beneath the timeline.

use crate::analysis::cause::{Cause, Party};
use crate::analysis::member::Job;
use crate::base::time::{Micros, Span};
use crate::chart::Mark;
use crate::chart::ink::Ink;
use crate::chart::scale::Scale;
use crate::explain::Scope;
use crate::sources::etcd::event::Event;
use crate::store::rows::RecordId;

/// Later ones are drawn on top.
#[derive(Clone, Copy, PartialEq)]
pub enum Activity {
    Running,
    Leading,
    Leaderless,
    Compaction,
    Snapshot,
    Defrag,
    Stalled,
    Start,
    Alarm,
}

impl Activity {
    pub const ALL: [Self; 9] = [
        Self::Running,
        Self::Leading,
        Self::Leaderless,
        Self::Compaction,
        Self::Snapshot,
        Self::Defrag,
        Self::Stalled,
        Self::Start,
        Self::Alarm,
    ];

    /// Its name, its ink, and the part of the lane's height that it fills. An instant fills none.
    pub fn look(self) -> (&'static str, Ink, Option<(f64, f64)>) {
        const MAINTENANCE: Option<(f64, f64)> = Some((0.62, 0.9));
        match self {
            Self::Running => ("logged", Ink::Muted, Some((0.5, 0.53))),
            Self::Leading => ("leader", Ink::Leader, Some((0.43, 0.6))),
            Self::Leaderless => ("no leader", Ink::Failed, Some((0.43, 0.6))),
            Self::Compaction => ("compaction", Ink::Cause(Cause::Compaction), MAINTENANCE),
            Self::Snapshot => ("snapshot", Ink::Cause(Cause::Snapshot), MAINTENANCE),
            Self::Defrag => ("defragmentation", Ink::Cause(Cause::Defrag), MAINTENANCE),
            Self::Stalled => ("stall", Ink::Text, Some((0.14, 0.4))),
            Self::Start => ("◆ start", Ink::Muted, None),
            Self::Alarm => ("◆ alarm", Ink::Failed, None),
        }
    }

    /// When the member was at it within `window`, in order, with the record that says so.
    pub fn spans<'a>(
        self,
        scope: &Scope<'a>,
        index: usize,
        window: Span,
    ) -> Box<dyn Iterator<Item = (Span, Option<RecordId>)> + 'a> {
        let (cluster, member) = (scope.cluster, &scope.cluster.members[index]);
        let jobs = |jobs: &'a [Job]| jobs.iter().map(|job| (job.span, Some(job.record)));
        let events = |is_wanted: fn(&Event) -> bool| {
            member
                .events_in(window)
                .iter()
                .filter(move |it| is_wanted(&it.event))
                .map(|it| (Span::at(it.time), Some(it.record)))
        };
        let all: Box<dyn Iterator<Item = _>> = match self {
            Self::Running => Box::new([(member.full_span, None)].into_iter()),
            Self::Leading => {
                let ends = cluster.terms.iter().skip(1).map(|next| next.start).chain([member.span.end]);
                let own = cluster
                    .terms
                    .iter()
                    .zip(ends)
                    .filter(move |(term, _)| cluster.party(term.leader) == Party::member(index));
                Box::new(own.map(|(term, end)| (Span::new(term.start, end), Some(term.record))))
            }
            Self::Leaderless => Box::new(member.leaderless.iter().map(|it| (it.span, Some(it.record)))),
            Self::Compaction => Box::new(jobs(&member.compactions)),
            Self::Defrag => Box::new(jobs(&member.defrags)),
            Self::Snapshot => Box::new(member.snapshots.iter().map(|(_, job)| (job.span, Some(job.record)))),
            Self::Stalled => {
                return Box::new(
                    window.among(&member.stalls, |stall| stall.span).iter().map(|stall| (stall.span, None)),
                );
            }
            Self::Start => Box::new(events(|event| matches!(event, Event::Started(_)))),
            Self::Alarm => Box::new(events(|event| matches!(event, Event::Alarm { is_raised: true, .. }))),
        };
        Box::new(all.filter(move |(span, _)| span.touches(window)))
    }
}

/// The marks of these members' lanes, and the legend for what occurs in them.
pub fn marks(scope: &Scope, members: &[usize], x: &Scale, per_pixel: Micros) -> (Vec<Mark>, Vec<(String, Ink)>) {
    let (window, mut marks, mut legend) = (Span::new(x.from as Micros, x.to as Micros), Vec::new(), Vec::new());
    for activity in Activity::ALL {
        let ((name, ink, band), before) = (activity.look(), marks.len());
        for (row, &member) in members.iter().enumerate() {
            let spans = Span::merge(activity.spans(scope, member, window).map(|(span, _)| span), per_pixel);
            marks.extend(spans.into_iter().map(|span| match band {
                Some((top, bottom)) => {
                    let x = (span.start as f64, span.end.max(span.start + 2 * per_pixel) as f64);
                    Mark::Area {
                        x,
                        y: (row as f64 + top, row as f64 + bottom),
                        ink,
                        opacity: if ink == Ink::Text { 0.65 } else { 0.95 },
                    }
                }
                None => Mark::Diamond { at: (span.start as f64, row as f64 + 0.5), ink },
            }));
        }
        if marks.len() > before && activity != Activity::Running {
            legend.push((name.into(), ink));
        }
    }
    (marks, legend)
}
