//! Every name from a log passes through here on its way to the user, to be shown as it is or masked.

use std::cell::RefCell;
use std::collections::BTreeMap;

use super::printable;
use crate::etcd::keys;
use crate::etcd::settings::WITHHELD;

/// The default masks nothing.
#[derive(Default)]
pub struct Names {
    stand_ins: Option<RefCell<BTreeMap<&'static str, BTreeMap<String, usize>>>>,
}

impl Names {
    /// Gives each name a stand-in that it keeps for as long as this value lives.
    pub fn masked() -> Self {
        Self { stand_ins: Some(RefCell::default()) }
    }

    pub fn are_masked(&self) -> bool {
        self.stand_ins.is_some()
    }

    fn name(&self, kind: &'static str, name: &str) -> String {
        let Some(stand_ins) = self.stand_ins.as_ref().filter(|_| !name.is_empty()) else { return printable(name) };
        let mut stand_ins = stand_ins.borrow_mut();
        let of_kind = stand_ins.entry(kind).or_default();
        let next = of_kind.len() + 1;
        format!("{kind}-{}", of_kind.entry(name.into()).or_insert(next))
    }

    pub fn host(&self, name: &str) -> String {
        self.name("member", name)
    }

    pub fn file(&self, path: &str) -> String {
        self.name("file", path)
    }

    pub fn user(&self, name: &str) -> String {
        self.name("user", name)
    }

    pub fn namespace(&self, name: &str) -> String {
        self.name("namespace", name)
    }

    /// The port stays, since it tells one host's connections apart.
    pub fn address(&self, address: &str) -> String {
        match address.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()) {
            Some((host, port)) => format!("{}:{port}", self.name("address", host)),
            None => self.name("address", address),
        }
    }

    pub fn resource(&self, resource: &str) -> String {
        match resource.strip_suffix('*').filter(|prefix| self.are_masked() && prefix.len() > 1) {
            Some(prefix) => format!("{}/*", self.name("prefix", prefix)),
            None => printable(resource),
        }
    }

    pub fn key(&self, key: &str) -> String {
        let subject = keys::subject(key);
        let stem = &key[..key.len() - subject.name.len()];
        // Older OpenShift releases name a token's object by the token itself.
        let is_secret =
            subject.resource.contains("oauth") && subject.resource.ends_with("tokens") && !subject.name.is_empty();
        let name = if is_secret { WITHHELD.into() } else { self.name("name", subject.name) };
        if !self.are_masked() {
            printable(stem) + &name
        } else if keys::is_prefix(&subject.resource) {
            format!("{}{name}", self.resource(&subject.resource).trim_end_matches('*'))
        } else if subject.namespace.is_empty() {
            printable(stem) + &name
        } else {
            let root = &stem[..stem.len() - subject.namespace.len() - 1];
            format!("{}{}/{name}", printable(root), self.namespace(subject.namespace))
        }
    }

    pub fn range_end(&self, range_end: &str) -> String {
        match keys::scope(range_end).and_then(|scope| self.key(&scope).strip_suffix('/').map(String::from)) {
            Some(folder) => folder + "0",
            None => self.key(range_end),
        }
    }
}
