//! Members' settings side by side.

use std::collections::BTreeSet;

use crate::base::printable::printable;
use crate::model::member_log::MemberLog;
use crate::tables::table::{Cell, Content, Table, Tone};

/// The ends of the names of settings that differ on every member.
const OWN_SETTINGS: [&str; 7] = ["-urls", "name", "-dir", "-file", "initial-cluster", "initialized", "-state"];

/// Which settings to show.
#[derive(Clone, Copy, PartialEq)]
pub enum Showing {
    /// All, with the differences first.
    Everything,
    /// Only those that differ.
    Differences,
}

/// One column for each log, under the name that is given with it.
pub fn settings_table(logs: &[(String, &MemberLog)], showing: Showing) -> Table {
    let title = if showing == Showing::Everything { "Configuration" } else { "Differences in configuration" };
    let columns =
        [("Setting", Content::Name)].into_iter().chain(logs.iter().map(|(name, _)| (name.as_str(), Content::Code)));
    let mut table = Table::new(title, &columns.collect::<Vec<_>>());
    let with_settings = || logs.iter().map(|(_, log)| *log).filter(|log| !log.settings.is_empty());
    let differs = |name: &str| {
        let values: BTreeSet<_> = with_settings().map(|log| log.setting(name)).collect();
        values.len() > 1 && !OWN_SETTINGS.iter().any(|ending| name.ends_with(ending))
    };
    let names: BTreeSet<&str> = with_settings().flat_map(|log| log.settings.keys()).map(String::as_str).collect();
    let mut names: Vec<&str> =
        names.into_iter().filter(|name| showing == Showing::Everything || differs(name)).collect();
    names.sort_by_cached_key(|name| (!differs(name), name.starts_with('-')));
    for name in names {
        let is_marked = differs(name);
        let values = logs.iter().map(|(_, log)| {
            Cell::from(log.setting(name).map_or("–".into(), printable)).toned_if(is_marked, Tone::Marked)
        });
        table.push([printable(name).into()].into_iter().chain(values).collect::<Vec<Cell>>(), None);
    }
    let if_empty = match with_settings().next() {
        Some(_) => "The logged settings are the same, apart from names, paths and addresses.",
        None => "The logs have no start-up lines, which is where etcd gives its configuration.",
    };
    table.noting("Differences are marked and come first. Flags have dashes; the rest is what etcd worked out. Values that could be secrets are withheld.", if_empty)
}
