//! What lies under the pointer on the timeline.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::lanes::{Activity, LANE_HEIGHT, Lane, laned};
use super::plotting::zoom_to;
use crate::base::ids::RequestId;
use crate::base::span::Span;
use crate::base::time::{Duration, Instant};
use crate::base::units::duration;
use crate::chart::draw::Geometry;
use crate::chart::scale::{Scale, Unit};
use crate::model::request::Request;
use crate::select::scope::Scope;
use crate::select::selection::Selection;
use crate::store::strings::Symbol;
use crate::tables::table::Action;
use crate::wording::headline::title;
use crate::wording::other_sources::mishap_clause;
use crate::wording::prose::{capitalised, code};

/// How near a request must be, in CSS pixels.
const REACH: f64 = 12.0;

/// A point on the timeline.
#[derive(Deserialize, Tsify)]
pub struct Pointer {
    /// From the left, in CSS pixels.
    pub x: f64,
    /// From the top.
    pub y: f64,
    /// How the timeline was last drawn.
    pub geometry: Geometry,
}

/// What to say of the thing under the pointer.
#[derive(Serialize, Tsify)]
pub struct Tip {
    /// Prose.
    pub lines: Vec<String>,
    /// What a click does.
    pub action: Option<Action>,
}

/// The nearest request, else the incident, or in a lane the activity on top.
pub fn tip_at(scope: &Scope, selection: &Selection, Pointer { x, y, geometry }: &Pointer) -> Option<Tip> {
    let per_pixel = (geometry.x_to - geometry.x_from) / geometry.width;
    let (time, depth) = (Instant::from_axis(geometry.x_from + (x - geometry.left) * per_pixel), y - geometry.top);
    let within = |pixels: f64| Span::at(time).widened(Duration::from_axis(pixels * per_pixel));
    if depth > geometry.height {
        return lane_tip(
            scope,
            *laned(scope, selection).get(((depth - geometry.height) / LANE_HEIGHT) as usize)?,
            within(4.0),
        );
    }
    let scale = Scale { unit: Unit::LogDuration, from: geometry.y_from, to: geometry.y_to };
    let at_depth = |depth: f64| Duration::from_axis(scale.value(1.0 - depth / geometry.height));
    let (near, durations) = (within(REACH), at_depth(depth + REACH)..=at_depth(depth - REACH));
    let candidates = selection.members(scope).flat_map(|(_, member)| member.requests_around(near).ids());
    let within_reach = candidates.map(|id| (id, &scope.cluster().requests[id])).filter(|(id, it)| {
        durations.contains(&it.duration) && it.span().touches(near) && selection.requests.binary_search(id).is_ok()
    });
    let nearest = within_reach.min_by_key(|(_, request)| {
        let across = (time.clamp(request.start, request.end()) - time).on_axis() / per_pixel;
        let down = (1.0 - scale.fraction(request.duration.on_axis())) * geometry.height - depth;
        (across.hypot(down) * 100.0) as i64
    });
    nearest.map(|(id, request)| request_tip(scope, id, request)).or_else(|| incident_tip(scope, within(1.0)))
}

fn incident_tip(scope: &Scope, near: Span) -> Option<Tip> {
    scope.verdict().findings.iter().find_map(|finding| {
        let span = near.among(&finding.incidents, |incident| incident.span).first()?.span;
        Some(Tip { lines: vec![title(&scope.speaker(), finding), scope.clock.span(span)], action: Some(zoom_to(span)) })
    })
}

fn request_tip(scope: &Scope, id: RequestId, request: &Request) -> Tip {
    let lines = [
        Some(format!(
            "{}: {} on {}",
            duration(request.duration),
            scope.describe(request),
            scope.speaker().member(request.member)
        )),
        (request.key != Symbol::EMPTY).then(|| code(&scope.key(request))),
        request.outcome.is_failure().then(|| request.outcome.error().into()),
        Some(scope.clock.span(request.span())),
    ];
    Tip { lines: lines.into_iter().flatten().collect(), action: Some(Action::OpenRequest { id }) }
}

fn lane_tip(scope: &Scope, lane: Lane, near: Span) -> Option<Tip> {
    let mut top_first = Activity::ALL.into_iter().rev().filter(|&activity| activity != Activity::Running);
    let (activity, (span, record)) =
        top_first.find_map(|it| Some((it, it.spans(scope.cluster(), lane, near).next()?)))?;
    let mishap =
        scope.cluster().beside.mishaps.iter().find(|it| Some(it.record) == record && activity != Activity::SlowApi);
    let what = match (lane, mishap) {
        (_, Some(it)) => mishap_clause(&scope.speaker(), it.kind, &it.who),
        (Lane::Member(member), _) => {
            format!("{} on {}", capitalised(activity.look().name), scope.speaker().member(member))
        }
        (Lane::Kubernetes, _) => capitalised(activity.look().name),
    };
    let when = if span.length().is_positive() {
        format!("{}, {}", duration(span.length()), scope.clock.span(span))
    } else {
        scope.clock.millis(span.start)
    };
    Some(Tip { lines: vec![what, when], action: Some(record.map_or(zoom_to(span), |id| Action::OpenRecord { id })) })
}
