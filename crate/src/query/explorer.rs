//! Routes each question to its view, and remembers the last answers that are slow to work out.

use super::filter::{Filter, Selection};
use super::log::LogList;
use super::overview::Overview;
use super::requests::SortedRequests;
use super::search::Search;
use super::timeline::Tip;
use super::{
    Blocks, Chart, List, Pointer, View, Viewpoint, Window, cluster, compare, details, distribution, filter, incidents,
    overview, requests, resources, sources, time_spent, timeline,
};
use crate::base::units;
use crate::chart::Figure;
use crate::chart::draw::Surface;
use crate::explain::Scope;
use crate::explain::names::Names;
use crate::explain::stand_ins::Masked;
use crate::report;
use crate::report::Export;
use crate::session::investigation::Investigation;
use crate::store::text::{Disk, TextReader};

/// Valid for one analysis: make a new one after adding files.
#[derive(Default)]
pub struct Explorer {
    selection: Option<Selection>,
    /// Kept while a filter is set, since the way back leads to it.
    unfiltered: Option<Selection>,
    sorted: Option<SortedRequests>,
    log: Option<LogList>,
    /// The last search that finished, and the one under way.
    searched: Option<Search>,
    searching: Option<Search>,
    explanations: incidents::Explanations,
    ranks: requests::Ranks,
}

/// What one question is about.
pub struct Inquiry<'a> {
    pub investigation: &'a Investigation,
    pub disk: &'a dyn Disk,
    pub viewpoint: &'a Viewpoint,
}

impl<'a> Inquiry<'a> {
    fn scope(&self, names: &'a Names) -> Option<Scope<'a>> {
        Scope::all(self.investigation, self.viewpoint.clock, names).nth(self.viewpoint.filter.cluster)
    }

    fn reader(&self) -> TextReader<'a> {
        TextReader::new(&self.investigation.merger.store, self.disk)
    }
}

/// Every method gives `None` if the cluster, request or record that is asked about does not exist.
impl Explorer {
    /// Searches a little further, and returns the share that is done.
    pub fn search(&mut self, inquiry: &Inquiry, text: &str) -> f64 {
        if self.searched.as_ref().is_some_and(|search| search.text == text) {
            return 1.0;
        }
        let mut search =
            self.searching.take().filter(|search| search.text == text).unwrap_or_else(|| Search::new(text));
        let progress = search.step(&inquiry.investigation.merger.store, inquiry.disk);
        *if progress < 1.0 { &mut self.searching } else { &mut self.searched } = Some(search);
        progress
    }

    fn select(&mut self, inquiry: &Inquiry, scope: &Scope) -> &Selection {
        let filter = &inquiry.viewpoint.filter;
        if let Some(outdated) = self.selection.take_if(|selection| selection.filter != *filter) {
            (self.sorted, self.log) = (None, None);
            self.selection = self.unfiltered.take_if(|selection| selection.filter == *filter);
            if outdated.filter == outdated.filter.cleared() {
                self.unfiltered = Some(outdated);
            }
        }
        let hits = self.selection.is_none().then(|| self.hits(inquiry, filter)).flatten();
        self.selection.get_or_insert_with(|| Selection::new(scope, filter, hits))
    }

    fn hits(&mut self, inquiry: &Inquiry, filter: &Filter) -> Option<filter::Bits> {
        let text = filter.text.as_ref()?;
        while self.search(inquiry, text) < 1.0 {}
        self.searched.as_ref().map(|search| search.hits.clone())
    }

    pub fn overview(&mut self, inquiry: &Inquiry) -> Option<Overview> {
        let names = Names::default();
        let scope = inquiry.scope(&names)?;
        let mut overview = overview::of(&scope, self.select(inquiry, &scope));
        let unread = self
            .searched
            .as_ref()
            .filter(|_| inquiry.viewpoint.filter.text.is_some())
            .map_or(0, |search| search.unread);
        if unread > 0 {
            overview.caveats.insert(
                0,
                format!("The search missed {}, whose text can no longer be read.", units::counted(unread, "record")),
            );
        }
        Some(overview)
    }

    pub fn view(&mut self, inquiry: &Inquiry, view: &View) -> Option<Blocks> {
        let (names, &Viewpoint { theme, room, .. }) = (Names::default(), inquiry.viewpoint);
        let scope = &inquiry.scope(&names)?;
        self.select(inquiry, scope);
        let selection = self.selection.as_ref()?;
        Some(Blocks(match view {
            View::Incidents => incidents::view(scope, selection, theme, room, &mut self.explanations),
            View::Resources { group, order } => {
                vec![
                    resources::table(scope, selection, *group, *order, room.for_list(resources::SHOWN), Some(theme))
                        .into(),
                ]
            }
            View::TimeSpent => time_spent::view(scope, selection, theme),
            View::Cluster => cluster::view(scope, selection, room),
            View::Messages { log } => vec![LogList::cached(&mut self.log, scope, selection, log).messages(room).into()],
            View::Compare { sides } => compare::view(scope, selection, *sides, theme, room),
            View::Sources => sources::view(scope, room, &mut inquiry.reader()),
            View::Request { index } => details::of_request(scope, *index, theme, room, &mut inquiry.reader())?,
            View::Record { id } => details::of_record(scope, *id, theme, room, &mut inquiry.reader())?,
        }))
    }

    pub fn window(&mut self, inquiry: &Inquiry, list: &List, offset: usize, count: usize) -> Option<Window> {
        let names = Names::default();
        let scope = &inquiry.scope(&names)?;
        self.select(inquiry, scope);
        let selection = self.selection.as_ref()?;
        Some(match list {
            List::Requests { order } => {
                let rows = offset.saturating_add(count);
                let kept = self.sorted.take().filter(|sorted| sorted.serves(*order, rows));
                let sorted = self.sorted.insert(
                    kept.unwrap_or_else(|| SortedRequests::new(scope, selection, *order, rows, &mut self.ranks)),
                );
                Window {
                    table: requests::table(scope, sorted.window(offset, count)),
                    offset,
                    total: selection.requests.len(),
                }
            }
            List::Log { log } => LogList::cached(&mut self.log, scope, selection, log).window(
                scope,
                offset,
                count,
                &mut inquiry.reader(),
            ),
        })
    }

    pub fn figure(&mut self, inquiry: &Inquiry, chart: Chart, surface: &Surface) -> Option<Figure> {
        let names = Names::default();
        let scope = &inquiry.scope(&names)?;
        let selection = self.select(inquiry, scope);
        Some(match chart {
            Chart::Timeline => timeline::figure(scope, selection, surface),
            Chart::Histogram => distribution::histogram(scope, selection),
            Chart::Waterfall { index } => details::waterfall(scope, scope.cluster.requests.get(index as usize)?),
            Chart::PhasesOverTime => time_spent::phases_over_time(scope, selection),
            Chart::EventTimes => time_spent::event_times(scope, selection),
            Chart::DatabaseSize => cluster::database_size(scope, selection),
            Chart::WriteRate => cluster::write_rate(scope, selection),
            Chart::Compared { sides } => compare::distributions(scope, selection, sides, inquiry.viewpoint.room),
        })
    }

    pub fn hover(&mut self, inquiry: &Inquiry, pointer: &Pointer) -> Option<Tip> {
        let names = Names::default();
        let scope = &inquiry.scope(&names)?;
        timeline::hover(scope, self.select(inquiry, scope), pointer)
    }

    pub fn export(&mut self, inquiry: &Inquiry, export: &Export) -> Masked {
        let current = &inquiry.viewpoint.filter;
        let filter = if export.is_filtered { current } else { &current.cleared() };
        let hits = self.hits(inquiry, filter);
        report::write(inquiry.investigation, export, filter, hits, &mut inquiry.reader())
    }
}
