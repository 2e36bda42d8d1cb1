//! The Incidents view: findings, each with its incidents, then advice.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;
use tsify::Tsify;

use super::filter::Selection;
use super::table::{Action, Block, Cell, Content, Room, Table, Tone};
use crate::analysis::cause::{Confidence, Severity};
use crate::analysis::incidents::Incident;
use crate::base::time::{SECOND, Span};
use crate::base::units::{count, counted, duration};
use crate::chart::ink::{Ink, Theme};
use crate::explain::finding::Explanation;
use crate::explain::{Scope, guidance};

const INCIDENTS_SHOWN: usize = 20;
const FINDINGS_SHOWN: usize = 40;

#[derive(Serialize, Tsify)]
pub struct FindingCard {
    pub cause: String,
    pub colour: String,
    pub severity: Severity,
    pub confidence: Confidence,
    pub explanation: Explanation,
    pub incidents: Table,
}

/// By cluster, finding and the clock's offset. The words do not depend on the filter.
pub type Explanations = BTreeMap<(usize, usize, i32), Explanation>;

/// Enough around an incident to see the calm on both sides.
pub fn framing(span: Span) -> Span {
    span.widened((span.length() / 8).max(SECOND / 4))
}

pub fn view(
    scope: &Scope,
    selection: &Selection,
    theme: Theme,
    room: Room,
    explanations: &mut Explanations,
) -> Vec<Block> {
    let (cluster, is_selected) = (scope.cluster, selection.incident_test(scope));
    let (mut blocks, mut filtered_out, mut cut) = (Vec::new(), 0, 0);
    for (index, finding) in cluster.findings.iter().enumerate() {
        let incidents = finding.incidents.iter().map(|&index| &cluster.incidents[index as usize]);
        let selected: Vec<&Incident> = incidents.filter(|incident| is_selected(incident)).collect();
        if selected.is_empty() || blocks.len() == room.for_list(FINDINGS_SHOWN) {
            *if selected.is_empty() { &mut filtered_out } else { &mut cut } += 1;
            continue;
        }
        let known = explanations.entry((scope.cluster_index, index, scope.clock.offset_minutes));
        let card = FindingCard {
            cause: guidance::of(finding.diagnosis.cause).label.into(),
            colour: Ink::Cause(finding.diagnosis.cause).css(theme),
            severity: finding.severity,
            confidence: finding.diagnosis.confidence,
            explanation: known.or_insert_with(|| scope.explain(finding)).clone(),
            incidents: table(scope, selected, finding.incidents.len(), room.for_list(INCIDENTS_SHOWN)),
        };
        blocks.push(Block::Finding { card: card.into() });
    }
    blocks.extend(Block::rest(cut, "milder finding"));
    if cluster.findings.is_empty() {
        blocks.push(Block::prose("There is no incident: no slow request, slow sync, late heartbeat, unplanned election, stop or alarm was logged."));
    } else if filtered_out > 0 {
        blocks.push(Block::prose(format!("The filter hides {}.", counted(filtered_out, "finding"))));
    }
    if !cluster.advice.is_empty() {
        blocks.push(Block::Advice { items: cluster.advice.iter().map(|advice| scope.advise(advice)).collect() });
    }
    blocks
}

fn table(scope: &Scope, mut incidents: Vec<&Incident>, of_all: usize, most: usize) -> Table {
    use Content::{Number, Prose, Time};
    let selected = incidents.len();
    if selected > most {
        incidents.select_nth_unstable_by_key(most, |it| (Reverse((it.severity, it.stalled)), it.span.start));
        incidents.truncate(most);
        incidents.sort_by_key(|incident| incident.span.start);
    }
    let columns = [
        ("Start", Time),
        ("Length", Number),
        ("Stalled", Number),
        ("Slow requests", Number),
        ("Failed", Number),
        ("Severity", Prose),
        ("Confidence", Prose),
    ];
    let title = if selected == of_all {
        counted(of_all, "incident")
    } else {
        format!("{} of {} in the filter", count(selected), counted(of_all, "incident"))
    };
    let mut table = Table::new(title, &columns);
    for incident in incidents {
        let cells = [
            scope.clock.millis(incident.span.start).into(),
            duration(incident.span.length()).into(),
            duration(incident.stalled).into(),
            count(incident.requests).into(),
            Cell::from(count(incident.failed)).toned(Tone::Bad, incident.failed > 0),
            incident.severity.name().into(),
            incident.diagnosis.confidence.name().into(),
        ];
        table.push(cells, Some(Action::Zoom { span: framing(incident.span) }));
    }
    table.leaving_out(selected.saturating_sub(most), "milder incident").noting("Choose one to zoom to it.", "")
}
