//! The report for programs. `docs/report.md` documents every field.

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::Chapter;
use crate::analysis::cause::{Cause, Confidence, Party, Severity};
use crate::analysis::findings::Finding;
use crate::base::printable::printable;
use crate::base::time::rfc3339;
use crate::base::units::millis;
use crate::explain::finding::Evidence;
use crate::explain::{Scope, caveats, plain};
use crate::input::sink::Ending;
use crate::query::distribution::quantile;
use crate::query::resources::{CULPRITS_FIRST, Grouping};
use crate::query::sources::SourceRow;
use crate::query::{resources, sources};
use crate::session::investigation::Investigation;
use crate::sources::etcd::step::STEPS;
use crate::store::rows::RecordId;

const FORMAT: u32 = 1;
const SLOWEST_LISTED: usize = 20;
const RESOURCES_LISTED: usize = 50;

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    head: Value,
    clusters: Vec<ClusterReport>,
    sources: Vec<Value>,
}

/// A log can have a million incidents, too many to build as a tree of values.
#[derive(Serialize)]
struct ClusterReport {
    #[serde(flatten)]
    head: Value,
    incidents: Vec<IncidentReport>,
}

#[derive(Serialize)]
struct IncidentReport {
    start: String,
    end: String,
    cause: Cause,
    confidence: Confidence,
    member: Option<String>,
    alternative: Option<Cause>,
    severity: Severity,
    stalled_ms: f64,
    requests: u32,
    failed: u32,
}

pub(super) fn write(investigation: &Investigation, chapters: &[Chapter]) -> String {
    let tally = &investigation.analysis.tally;
    let messages = tally.messages().into_iter().map(|(name, message)| {
        (
            name.to_owned(),
            json!({ "count": message.count, "at_least": message.is_sampled, "max_ms": message.longest.map(millis) }),
        )
    });
    let head = json!({ "format": FORMAT, "lines": tally.lines(&investigation.merger.store), "messages": messages.collect::<Map<_, _>>() });
    let sources = sources::rows(investigation).iter().map(|row| source(investigation, row)).collect();
    let report = Report { head, clusters: chapters.iter().map(cluster).collect(), sources };
    serde_json::to_string_pretty(&report).expect("the report has only string keys") + "\n"
}

fn source(investigation: &Investigation, row: &SourceRow) -> Value {
    let clusters = &investigation.analysis.clusters;
    let members = row.tally.iter().flat_map(|tally| &tally.members).map(|&(cluster, index)| {
        let member = &clusters[cluster].members[index];
        json!({ "id": member.id.map(|id| id.to_string()), "name": member.name.as_deref().map(printable) })
    });
    let span = row.tally.and_then(|tally| tally.span);
    json!({
        "path": printable(&row.file.path),
        "label": Some(printable(row.label)).filter(|label| !label.is_empty()),
        "format": row.format(),
        "members": members.collect::<Vec<_>>(),
        "start": span.map(|span| rfc3339(span.start)),
        "end": span.map(|span| rfc3339(span.end)),
        "lines": row.lines,
        "damaged_lines": row.file.damage.iter().filter(|_| row.is_remainder).map(|damage| damage.line + 1).collect::<Vec<_>>(),
        "partial": matches!(row.file.ending, Ending::Partial(_)),
        "notes": row.notes(),
    })
}

fn id_of(scope: &Scope, party: Option<Party>) -> Option<String> {
    scope.cluster.id_of(party?).map(|id| id.to_string())
}

fn place(scope: &Scope, record: RecordId) -> Value {
    json!({ "path": printable(&scope.store.files[scope.store.source_of(record).file].path), "line": scope.store.records[record].line + 1 })
}

fn evidence(scope: &Scope, evidence: &Evidence) -> Value {
    json!({ "text": plain(&evidence.text), "record": evidence.record.map(|record| place(scope, record)) })
}

fn cluster(chapter: &Chapter) -> ClusterReport {
    let Chapter { scope, selection } = chapter;
    let (cluster, figures, diagnosis) = (scope.cluster, selection.figures, scope.cluster.verdict.diagnosis);
    let members = cluster.members.iter().enumerate().map(|(index, member)| {
        let settings: Map<_, _> =
            member.settings.iter().map(|(name, value)| (printable(name), printable(value).into())).collect();
        json!({
            "id": member.id.map(|id| id.to_string()),
            "name": member.name.as_deref().map(printable),
            "version": member.version().map(printable),
            "label": scope.member_name(index),
            "starts": member.starts.len(),
            "threshold_ms": millis(member.logging_threshold()),
            "settings": settings,
        })
    });
    let advice = cluster.advice.iter().map(|advice| {
        let mut written = evidence(scope, &scope.advise(advice));
        written["kind"] = advice.kind().into();
        written
    });
    let terms = cluster.terms.iter().map(|term| json!({ "term": term.number, "leader": term.leader.to_string(), "start": term.number.map(|_| rfc3339(term.start)) }));
    let head = json!({
        "id": cluster.id.map(|id| id.to_string()),
        "start": rfc3339(cluster.span().start),
        "end": rfc3339(cluster.span().end),
        "filter": chapter.filter(),
        "verdict": {
            "severity": cluster.verdict.severity,
            "cause": diagnosis.map(|it| it.cause),
            "confidence": diagnosis.map(|it| it.confidence),
            "member": id_of(scope, diagnosis.and_then(|it| it.culprit)),
            "complete": !scope.analysis.unread.is_any(),
            "summary": plain(&format!("{} {}", scope.headline(), scope.urgency())),
            "caveats": caveats::of_cluster(scope).iter().map(|caveat| plain(caveat)).collect::<Vec<_>>(),
        },
        "size": cluster.knows_its_size.then(|| cluster.size()),
        "members": members.collect::<Vec<_>>(),
        "requests": requests(chapter),
        "stalls": { "count": figures.stalls, "total_ms": millis(figures.stalls_length), "any_member_ms": millis(figures.stalled) },
        "leader_changes": cluster.leader_changes(),
        "terms": terms.collect::<Vec<_>>(),
        "findings": chapter.findings().into_iter().map(|it| finding(scope, it)).collect::<Vec<_>>(),
        "advice": advice.collect::<Vec<_>>(),
    });
    let is_selected = selection.incident_test(scope);
    let incidents = cluster.incidents.iter().filter(|incident| is_selected(incident)).map(|incident| IncidentReport {
        start: rfc3339(incident.span.start),
        end: rfc3339(incident.span.end),
        cause: incident.diagnosis.cause,
        confidence: incident.diagnosis.confidence,
        member: id_of(scope, incident.diagnosis.culprit),
        alternative: incident.diagnosis.alternative,
        severity: incident.severity,
        stalled_ms: millis(incident.stalled),
        requests: incident.requests,
        failed: incident.failed,
    });
    ClusterReport { head, incidents: incidents.collect() }
}

fn requests(chapter: &Chapter) -> Value {
    let Chapter { scope, selection } = chapter;
    let named = |name: String| Some(name).filter(|name| !name.is_empty());
    let slowest = chapter.slowest(SLOWEST_LISTED).into_iter().map(|index| {
        let request = &scope.cluster.requests[index as usize];
        let steps = scope.store.steps_from(request.first_step, request.step_count);
        let steps =
            steps.map(|step| json!({ "name": STEPS[step.kind as usize].name, "ms": millis(step.micros.into()) }));
        json!({
            "start": rfc3339(request.start),
            "ms": millis(request.duration),
            "member": scope.member_name(request.member.into()),
            "operation": request.verb.name(),
            "resource": named(scope.resource(request.resource)),
            "namespace": named(scope.namespace(request.namespace)),
            "key": named(scope.key(request.key)),
            "keys": request.keys,
            "bytes": request.bytes,
            "client": named(scope.client(request.client)),
            "user": named(scope.names.user(&scope.store.strings[request.user(scope.store)])),
            "error": named(request.outcome.error().into()),
            "apply_only": request.is_apply_only(),
            "steps": steps.collect::<Vec<_>>(),
            "records": request.records().map(|record| place(scope, record)).collect::<Vec<_>>(),
        })
    });
    let (groups, group_count) =
        resources::groups(scope, selection, Grouping::Resource, CULPRITS_FIRST, RESOURCES_LISTED);
    let by_resource = groups.iter().map(|measured| {
        let (group, example) = (&measured.group, &scope.cluster.requests[measured.group.example as usize]);
        json!({
            "resource": named(scope.resource(example.resource)),
            "operation": example.verb.name(),
            "count": group.count,
            "working_ms": millis(group.working),
            "waiting_ms": millis(group.waiting),
            "max_ms": millis(group.longest),
            "bytes": group.bytes,
        })
    });
    let mut durations: Vec<_> = selection.iter(scope).map(|request| request.duration).collect();
    json!({
        "count": durations.len(),
        "at_least": selection.members(scope).any(|(_, member)| member.is_sampled),
        "failed": selection.figures.failed,
        "max_ms": selection.slowest(scope).map(|request| millis(request.duration)),
        "median_of_logged_ms": quantile(&mut durations, 0.5).map(millis),
        "p99_of_logged_ms": quantile(&mut durations, 0.99).map(millis),
        "slowest": slowest.collect::<Vec<_>>(),
        "resource_groups": group_count,
        "by_resource": by_resource.collect::<Vec<_>>(),
    })
}

fn finding(scope: &Scope, finding: &Finding) -> Value {
    let explanation = scope.explain(finding);
    json!({
        "cause": finding.diagnosis.cause,
        "confidence": finding.diagnosis.confidence,
        "member": id_of(scope, finding.diagnosis.culprit),
        "alternative": finding.diagnosis.alternative,
        "severity": finding.severity,
        "incidents": finding.incidents.len(),
        "period_ms": finding.period.map(millis),
        "stalled_ms": millis(finding.stalled),
        "leaderless_ms": millis(finding.leaderless),
        "requests": finding.requests,
        "failed": finding.failed,
        "summary": plain(&explanation.what_happened),
        "evidence": explanation.evidence.iter().map(|it| evidence(scope, it)).collect::<Vec<_>>(),
        "ruled_out": explanation.ruled_out,
        "open_question": explanation.open_question,
        "impact": explanation.impact,
        "confirm": explanation.checks,
        "remedy": plain(&explanation.remedy),
    })
}
