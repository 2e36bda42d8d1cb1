//! The entries of the chronology that a filter lets through.

use super::scope::Scope;
use super::selection::Selection;
use crate::base::ids::Party;
use crate::diagnosis::chronology::Moment;
use crate::wording::chronology::moment_text;

/// An entry with its words.
pub struct Told<'a> {
    /// The entry.
    pub moment: &'a Moment,
    /// Prose.
    pub text: String,
}

/// Some entries, in order.
pub struct Chronology<'a> {
    /// The latest.
    pub entries: Vec<Told<'a>>,
    /// How many came before them.
    pub earlier: usize,
}

/// The latest `most` of those in the filter's time that are about its member, or about the whole cluster.
pub fn chronology<'a>(scope: &Scope<'a>, selection: &Selection, most: usize) -> Chronology<'a> {
    let is_selected = |moment: &&Moment| {
        let is_about_it = |party: Party| party.member().is_some_and(|member| selection.members.contains(&member));
        selection.filter.time.is_none_or(|span| span.touches(moment.span))
            && (selection.filter.member.is_none() || moment.party.is_none_or(is_about_it))
    };
    let selected: Vec<&Moment> = scope.verdict().chronology.iter().filter(is_selected).collect();
    let earlier = selected.len().saturating_sub(most);
    let tell = |&moment: &&'a Moment| Told { moment, text: moment_text(&scope.speaker(), scope.verdict(), moment) };
    Chronology { entries: selected[earlier..].iter().map(tell).collect(), earlier }
}
