//! The Requests view: every slow request, in any order.

use super::Order;
use super::filter::{Facet, Selection};
use super::table::{Action, Cell, Content, Table, Tone};
use crate::analysis::requests::Request;
use crate::base::turns::InTurns;
use crate::base::units::{bytes, duration};
use crate::explain::Scope;
use crate::sources::etcd::step::Phase;
use crate::store::strings::{Strings, Symbol};

const COLUMNS: [(&str, Content); 9] = [
    ("Start", Content::Time),
    ("Duration", Content::Number),
    ("Member", Content::Name),
    ("Operation", Content::Name),
    ("Resource", Content::Name),
    ("Key", Content::Code),
    ("Size", Content::Number),
    ("Client", Content::Name),
    ("Mostly", Content::Prose),
];
pub const SLOWEST_FIRST: Order = Order { column: 1, descending: true };

/// Each string's place in alphabetical order, worked out when a column first needs it.
#[derive(Default)]
pub struct Ranks {
    strings: Vec<u32>,
    subjects: Vec<u32>,
}

fn rank(ranks: &mut Vec<u32>, strings: &Strings) {
    if ranks.is_empty() {
        let mut sorted: Vec<(&str, u32)> = strings.iter().zip(0..).collect();
        sorted.sort_unstable_by_key(|(text, _)| *text);
        ranks.resize(sorted.len(), 0);
        (0..).zip(sorted).for_each(|(rank, (_, symbol))| ranks[symbol as usize] = rank);
    }
}

/// The first screens of a million rows come at once, because the rest is sorted only if the user goes there.
const FIRST_SCREENS: usize = 2000;

pub struct SortedRequests {
    order: Order,
    /// A sort key and an index in the cluster's requests, for the first screens or for all.
    keyed: Vec<(i64, u32)>,
    is_whole: bool,
}

impl SortedRequests {
    /// Sorts at least the first `rows`.
    pub fn new(scope: &Scope, selection: &Selection, order: Order, rows: usize, ranks: &mut Ranks) -> Self {
        match order.column {
            4 => rank(&mut ranks.subjects, &scope.analysis.subjects),
            5 | 7 => rank(&mut ranks.strings, &scope.store.strings),
            _ => {}
        }
        let key = |request: &Request| match order.column {
            0 => request.start,
            1 => request.duration,
            2 => request.member.into(),
            3 => request.verb as i64,
            4 => ranks.subjects[request.resource.0 as usize].into(),
            5 => ranks.strings[request.key.0 as usize].into(),
            6 => request.bytes.into(),
            7 => ranks.strings[request.client.0 as usize].into(),
            _ if request.outcome.is_failure() => 10 + request.outcome as i64,
            _ => main_phase(request).map_or(-1, |phase| phase as i64),
        };
        let sign = if order.descending { -1 } else { 1 };
        let all = selection.iter(scope).zip(&selection.requests).map(|(request, &index)| (sign * key(request), index));
        let is_whole = rows > FIRST_SCREENS || selection.requests.len() <= FIRST_SCREENS;
        let mut keyed = if is_whole { all.collect_in_turns() } else { first_screens(all) };
        keyed.sort_unstable();
        Self { order, keyed, is_whole }
    }

    pub fn serves(&self, order: Order, rows: usize) -> bool {
        self.order == order && (self.is_whole || rows <= FIRST_SCREENS)
    }

    pub fn window(&self, offset: usize, count: usize) -> impl Iterator<Item = u32> {
        self.keyed.iter().skip(offset).take(count).map(|(_, index)| *index)
    }
}

/// The least [`FIRST_SCREENS`] keys and some more, in no order.
fn first_screens(keyed: impl Iterator<Item = (i64, u32)>) -> Vec<(i64, u32)> {
    let (mut least, mut bound) = (Vec::new(), (i64::MAX, u32::MAX));
    keyed.for_each_in_turns(|key| {
        if key < bound {
            least.push(key);
            if least.len() == 4 * FIRST_SCREENS {
                bound = *least.select_nth_unstable(FIRST_SCREENS).1;
                least.truncate(FIRST_SCREENS);
            }
        }
    });
    least
}

/// The phase that took longest, unless most of the time is unaccounted for.
fn main_phase(request: &Request) -> Option<Phase> {
    Phase::ALL
        .into_iter()
        .max_by_key(|&phase| request.time_in(phase))
        .filter(|&phase| request.time_in(phase) * 3 >= request.duration)
}

pub fn member_cell(scope: &Scope, member: usize) -> Cell {
    let name = scope.member_name(member);
    Cell::filtering(Facet::Member, &name, name.clone())
}

pub fn facet_cell(scope: &Scope, facet: Facet, request: &Request) -> Cell {
    let (subjects, strings) = (&scope.analysis.subjects, &scope.store.strings);
    match facet {
        Facet::Member => member_cell(scope, request.member.into()),
        Facet::Operation => Cell::filtering(facet, request.verb.name(), request.verb.name().into()),
        Facet::Resource => Cell::filtering(facet, &subjects[request.resource], scope.resource(request.resource)),
        Facet::Namespace => Cell::filtering(facet, &subjects[request.namespace], scope.namespace(request.namespace)),
        Facet::Key => Cell::filtering(facet, &strings[request.key], scope.key(request.key)),
        Facet::Client => Cell::filtering(facet, &strings[request.client], scope.client(request.client)),
    }
}

pub fn table(scope: &Scope, indexes: impl Iterator<Item = u32>) -> Table {
    let mut table = Table::new("Slow requests", &COLUMNS);
    for index in indexes {
        let request = &scope.cluster.requests[index as usize];
        let facet = |facet| facet_cell(scope, facet, request);
        let mostly = match main_phase(request) {
            _ if request.outcome.is_failure() => Cell::from(request.outcome.error()).toned(Tone::Bad, true),
            _ if request.is_apply_only() => "applying (apply only)".into(),
            Some(phase) => phase.name().into(),
            None => Cell::from("no steps logged").toned(Tone::Muted, true),
        };
        let cells = [
            scope.clock.millis(request.start).into(),
            duration(request.duration).into(),
            facet(Facet::Member),
            facet(Facet::Operation),
            facet(Facet::Resource),
            facet(Facet::Key),
            if request.bytes > 0 { bytes(request.bytes.into()) } else { String::new() }.into(),
            if request.client == Symbol::EMPTY { Cell::default() } else { facet(Facet::Client) },
            mostly,
        ];
        table.push(cells, Some(Action::OpenRequest { index }));
    }
    table.noting("", "No slow request was logged that matches the filter.")
}
