//! The one filter that drives every view and every export.

use crate::base::printable::printable;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::analysis::incidents::Incident;
use crate::analysis::member::Member;
use crate::analysis::requests::Request;
use crate::base::time::{MILLISECOND, Micros, Span};
use crate::base::units;
use crate::explain::{NOT_LOGGED, Scope};
use crate::sources::etcd::call::Verb;
use crate::store::rows::RecordId;
use crate::store::strings::{Strings, Symbol};

/// For a name, the empty string selects the requests that have none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Filter {
    pub cluster: usize,
    #[tsify(optional)]
    pub time: Option<Span>,
    #[tsify(optional)]
    pub member: Option<String>,
    #[tsify(optional)]
    pub operation: Option<String>,
    #[tsify(optional)]
    pub resource: Option<String>,
    #[tsify(optional)]
    pub namespace: Option<String>,
    #[tsify(optional)]
    pub key: Option<String>,
    #[tsify(optional)]
    pub client: Option<String>,
    #[tsify(optional)]
    pub min_ms: Option<f64>,
    /// Found in raw lines, in any ASCII case.
    #[tsify(optional)]
    pub text: Option<String>,
}

/// The fields of [`Filter`] that hold a name.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum Facet {
    Member,
    Operation,
    Resource,
    Namespace,
    Key,
    Client,
}

impl Facet {
    pub fn absent(self) -> &'static str {
        if self == Self::Namespace { "(none)" } else { NOT_LOGGED }
    }
}

/// One condition of a filter, in words.
#[derive(Serialize, Tsify)]
pub struct Chip {
    #[tsify(type = "Exclude<keyof Filter, \"cluster\">")]
    pub field: &'static str,
    pub label: String,
}

impl Filter {
    /// Everything in the same cluster.
    pub fn cleared(&self) -> Self {
        Self { cluster: self.cluster, ..Self::default() }
    }

    /// Whether it asks for something that only requests have.
    pub fn is_about_requests(&self) -> bool {
        [&self.operation, &self.resource, &self.namespace, &self.key, &self.client].iter().any(|it| it.is_some())
            || self.min_ms.is_some()
    }

    pub fn chips(&self, scope: &Scope) -> Vec<Chip> {
        let names = scope.names;
        let named = |field, value: &Option<String>, show: &dyn Fn(&str) -> String| {
            let absent = if field == "namespace" { Facet::Namespace } else { Facet::Key }.absent();
            value.as_deref().map(|value| Chip {
                field,
                label: format!("{field} {}", if value.is_empty() { absent.into() } else { show(value) }),
            })
        };
        let chips = [
            self.time.map(|span| Chip { field: "time", label: scope.clock.span(span) }),
            named("member", &self.member, &|name| names.host(name)),
            named("operation", &self.operation, &printable),
            named("resource", &self.resource, &|name| names.resource(name)),
            named("namespace", &self.namespace, &|name| names.namespace(name)),
            named("key", &self.key, &|key| names.key(key)),
            named("client", &self.client, &|address| names.address(address)),
            self.least_duration()
                .map(|least| Chip { field: "min_ms", label: format!("{} or slower", units::duration(least)) }),
            // What was searched for may be a secret, so only the page's own chip repeats it.
            self.text.as_ref().map(|_| Chip { field: "text", label: "text search".into() }),
        ];
        chips.into_iter().flatten().collect()
    }

    fn least_duration(&self) -> Option<Micros> {
        self.min_ms.map(|millis| (millis * MILLISECOND as f64) as Micros)
    }
}

#[derive(Clone, Default)]
pub struct Bits(Vec<u64>);

impl Bits {
    pub fn set(&mut self, index: u32) {
        let word = index as usize / 64;
        if word >= self.0.len() {
            self.0.resize(word + 1, 0);
        }
        self.0[word] |= 1 << (index % 64);
    }

    pub fn has(&self, index: u32) -> bool {
        self.0.get(index as usize / 64).is_some_and(|word| word >> (index % 64) & 1 == 1)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Figures {
    pub stalls: usize,
    /// Summed over the members.
    pub stalls_length: Micros,
    /// The time in which any member was stalled.
    pub stalled: Micros,
    pub failed: usize,
    /// An index in the cluster's requests.
    pub slowest: Option<u32>,
    pub shortest: Option<Micros>,
}

/// What a filter lets through in one cluster.
#[derive(Default)]
pub struct Selection {
    pub filter: Filter,
    /// Indexes in the cluster's requests, ascending.
    pub requests: Vec<u32>,
    /// Indexes in the cluster's members.
    pub members: Vec<usize>,
    /// The records that hold the filter's text, if it has any.
    pub hits: Option<Bits>,
    /// The filter's time, or else the cluster's.
    pub span: Span,
    pub figures: Figures,
}

impl Selection {
    pub fn new(scope: &Scope, filter: &Filter, hits: Option<Bits>) -> Self {
        const NO_SUCH: Symbol = Symbol(u32::MAX);
        let (cluster, subjects, strings) = (scope.cluster, &scope.analysis.subjects, &scope.store.strings);
        let symbol = |strings: &Strings, name: &Option<String>| {
            name.as_deref().map(|name| strings.find(name).unwrap_or(NO_SUCH))
        };
        let (resource, namespace) = (symbol(subjects, &filter.resource), symbol(subjects, &filter.namespace));
        let (key, client) = (symbol(strings, &filter.key), symbol(strings, &filter.client));
        let verb = filter.operation.as_deref().map(|name| Verb::NAMES.iter().position(|known| *known == name));
        let (least, window) =
            (filter.least_duration().unwrap_or(0), filter.time.unwrap_or(Span::new(Micros::MIN, Micros::MAX)));
        let admits = |request: &Request| {
            request.duration >= least
                && request.span().touches(window)
                && resource.is_none_or(|it| it == request.resource)
                && namespace.is_none_or(|it| it == request.namespace)
                && key.is_none_or(|it| it == request.key)
                && client.is_none_or(|it| it == request.client)
                && verb.is_none_or(|it| it == Some(request.verb as usize))
                && hits.as_ref().is_none_or(|hits| request.records().any(|record| hits.has(record)))
        };
        let is_named =
            |index: &usize| filter.member.as_ref().is_none_or(|name| cluster.members[*index].answers_to(name));
        let members: Vec<usize> = (0..cluster.members.len()).filter(is_named).collect();
        let (mut requests, mut figures, mut stalls) = (Vec::new(), Figures::default(), Vec::new());
        let (mut longest, mut shortest) = (Micros::MIN, Micros::MAX);
        for member in members.iter().map(|&index| &cluster.members[index]) {
            let touched = window.among(&member.stalls, |stall| stall.span);
            let candidates = touched
                .first()
                .zip(touched.last())
                .map_or(0..0, |(first, last)| first.requests.start..last.requests.end);
            requests.reserve(candidates.len());
            let admitted = candidates
                .map(|index| (index, &cluster.requests[index as usize]))
                .filter(|(_, request)| admits(request));
            let spans = admitted.map(|(index, request)| {
                requests.push(index);
                figures.failed += usize::from(request.outcome.is_failure());
                shortest = shortest.min(request.duration);
                if request.duration > longest {
                    (longest, figures.slowest) = (request.duration, Some(index));
                }
                Span::new(request.start.max(window.start), request.end().min(window.end))
            });
            stalls.append(&mut Span::merge(spans, 0));
        }
        (figures.stalls, figures.stalls_length) = (stalls.len(), stalls.iter().map(|span| span.length()).sum());
        figures.shortest = figures.slowest.map(|_| shortest);
        figures.stalled = if members.len() == 1 {
            figures.stalls_length
        } else {
            stalls.sort();
            Span::merge(stalls, 0).into_iter().map(Span::length).sum()
        };
        Self { filter: filter.clone(), requests, members, hits, span: filter.time.unwrap_or(cluster.span()), figures }
    }

    pub fn iter<'a>(&'a self, scope: &Scope<'a>) -> impl Iterator<Item = &'a Request> + Clone + use<'a> {
        let requests = &scope.cluster.requests;
        self.requests.iter().map(|&index| &requests[index as usize])
    }

    pub fn members<'a>(&'a self, scope: &Scope<'a>) -> impl Iterator<Item = (usize, &'a Member)> + Clone + use<'a> {
        let members = &scope.cluster.members;
        self.members.iter().map(|&index| (index, &members[index]))
    }

    pub fn slowest<'a>(&self, scope: &Scope<'a>) -> Option<&'a Request> {
        self.figures.slowest.map(|index| &scope.cluster.requests[index as usize])
    }

    pub fn holds_text(&self, record: RecordId) -> bool {
        self.hits.as_ref().is_none_or(|hits| hits.has(record))
    }

    /// The span to plot: the user's own, or else everything with a margin.
    pub fn plotted_span(&self) -> Span {
        if self.filter.time.is_some() {
            self.span
        } else {
            self.span.widened((self.span.length() / 60).max(50 * MILLISECOND))
        }
    }

    /// Returns a test of whether an incident involves anything that is selected.
    pub fn incident_test<'a>(&'a self, scope: &Scope<'a>) -> impl Fn(&Incident) -> bool + use<'a> {
        let (cluster, filter) = (scope.cluster, &self.filter);
        let is_narrowed = filter.is_about_requests() || self.hits.is_some();
        let mut selected = Bits::default();
        if is_narrowed {
            self.requests.iter().rev().for_each(|&index| selected.set(index));
        }
        move |incident| {
            let symptoms = || cluster.symptoms_of(incident).iter();
            let has_member = || {
                let culprit = incident.diagnosis.culprit.and_then(|party| party.index());
                symptoms()
                    .map(|symptom| usize::from(symptom.member))
                    .chain(culprit)
                    .any(|index| self.members.contains(&index))
            };
            let has_match = || {
                symptoms().any(|symptom| match cluster.stall(symptom) {
                    Some(stall) => stall.requests.clone().any(|index| selected.has(index)),
                    None => !filter.is_about_requests() && self.holds_text(cluster.record_of(symptom)),
                })
            };
            filter.time.is_none_or(|span| span.touches(incident.span))
                && (filter.member.is_none() || has_member())
                && (!is_narrowed || has_match())
        }
    }
}
