//! The stand-ins of one masked text, such as `namespace-1`, and the key to them.

use std::collections::BTreeMap;

use serde::Serialize;
use tsify::Tsify;

use crate::base::printable::printable;

/// One line of the key. It is for the user alone, and never part of an export.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct StandIn {
    /// As the masked text has it.
    pub stand_in: String,
    /// As the log has it.
    pub name: String,
}

/// A finished export.
#[derive(Serialize, Tsify)]
pub struct Masked {
    /// What may be shared.
    pub text: String,
    /// In the order of the text. Empty if nothing was masked.
    pub key: Vec<StandIn>,
}

/// Names are asked for in any order, and some are never printed, so their numbers here are provisional.
#[derive(Default)]
pub(super) struct StandIns {
    numbers: BTreeMap<(&'static str, String), usize>,
    /// Each kind and name, by its provisional number.
    names: Vec<(&'static str, String)>,
}

impl StandIns {
    pub fn stand_in(&mut self, kind: &'static str, name: &str) -> String {
        let number = self.numbers.entry((kind, name.into())).or_insert_with(|| {
            self.names.push((kind, name.into()));
            self.names.len() - 1
        });
        format!("{kind}-#{number}#")
    }

    /// A masked text holds nothing from a log, so every `-#` in it is one of ours.
    pub fn renumber(self, provisional: &str) -> Masked {
        let mut pieces = provisional.split("-#");
        let mut masked = Masked { text: pieces.next().unwrap_or_default().into(), key: Vec::new() };
        let (mut final_numbers, mut counts) = (BTreeMap::new(), BTreeMap::<&str, usize>::new());
        for piece in pieces {
            let (digits, rest) = piece.split_once('#').expect("a stand-in ends as it begins");
            let number = *final_numbers.entry(digits).or_insert_with(|| {
                let (kind, name) = &self.names[digits.parse::<usize>().expect("a stand-in holds its number")];
                let count = counts.entry(kind).or_default();
                *count += 1;
                masked.key.push(StandIn { stand_in: format!("{kind}-{count}"), name: printable(name) });
                *count
            });
            masked.text += &format!("-{number}{rest}");
        }
        masked
    }
}
