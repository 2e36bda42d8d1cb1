//! The one filter that drives every view and every export.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::scope::Scope;
use crate::base::ids::ClusterId;
use crate::base::printable::printable;
use crate::base::span::Span;
use crate::base::time::{Duration, MILLISECOND};
use crate::base::units;
use crate::wording::prose::NOT_LOGGED;

/// For a name, the empty string selects the requests that have none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Filter {
    /// The cluster that the page shows.
    pub cluster: ClusterId,
    /// What touches this span.
    #[tsify(optional)]
    pub time: Option<Span>,
    /// A member's name as shown, or its id.
    #[tsify(optional)]
    pub member: Option<String>,
    /// One of [`Verb::NAMES`].
    #[tsify(optional)]
    pub operation: Option<String>,
    /// A Kubernetes resource, or a key prefix.
    #[tsify(optional)]
    pub resource: Option<String>,
    /// A Kubernetes namespace.
    #[tsify(optional)]
    pub namespace: Option<String>,
    /// A whole key.
    #[tsify(optional)]
    pub key: Option<String>,
    /// An address with its port, or the user or user agent of an API client.
    #[tsify(optional)]
    pub client: Option<String>,
    /// The least duration, in milliseconds.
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
    /// Who logged a request.
    Member,
    /// What it did.
    Operation,
    /// Its resource.
    Resource,
    /// Its namespace.
    Namespace,
    /// Its key.
    Key,
    /// Its client's address.
    Client,
}

impl Facet {
    /// What to show for a request that has none.
    pub fn absent(self) -> &'static str {
        if self == Self::Namespace { "(none)" } else { NOT_LOGGED }
    }
}

/// One condition of a filter, in words.
#[derive(Serialize, Tsify)]
pub struct Chip {
    /// The field to clear in order to drop the condition.
    #[tsify(type = "Exclude<keyof Filter, \"cluster\">")]
    pub field: &'static str,
    /// What the condition is.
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

    /// Each condition that is set.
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

    /// The shortest request that it lets through.
    pub fn least_duration(&self) -> Option<Duration> {
        self.min_ms.map(|millis| Duration::from_axis(millis * MILLISECOND.on_axis()))
    }
}
