//! The inks and axes that several views share.

use crate::base::span::Span;
use crate::base::time::SECOND;
use crate::chart::ink::Ink;
use crate::chart::scale::Scale;
use crate::diagnosis::causes::Cause;
use crate::select::scope::Scope;
use crate::select::selection::Selection;
use crate::sources::etcd::step::Phase;
use crate::tables::table::Action;

/// Causes take their colours in the order in which they are listed.
pub fn cause_ink(cause: Cause) -> Ink {
    Ink::Category(cause as usize)
}

/// `None` is time that the log does not place.
pub fn phase_ink(phase: Option<Phase>) -> Ink {
    match phase {
        None => Ink::Muted,
        Some(Phase::Backend) => Ink::Series(1),
        Some(Phase::Work) => Ink::Series(2),
        Some(Phase::Paused) => Ink::Series(3),
        Some(Phase::Raft) => Ink::Series(5),
    }
}

/// A log axis that holds the logging threshold and every selected request.
pub fn latency_scale(scope: &Scope, selection: &Selection) -> Scale {
    let threshold = selection.threshold(scope);
    let longest = selection.slowest(scope).map_or(threshold, |request| request.duration);
    Scale::durations(threshold.min(selection.figures.shortest.unwrap_or(threshold)), longest.max(threshold))
}

/// The axis of the selected time.
pub fn time_scale(scope: &Scope, selection: &Selection) -> Scale {
    Scale::time(selection.plotted_span(), scope.clock)
}

/// Zooms to a span, with enough around it to see the calm on both sides.
pub fn zoom_to(span: Span) -> Action {
    Action::Zoom { span: span.widened((span.length() / 8).max(SECOND / 4)) }
}
