//! What a collector wrote before a record. It is read only to tell sources apart and to supply a missing time.

use smallvec::SmallVec;

use super::Level;
use super::timestamp::{self, Stamp};

/// A longer prefix is some other program's text, not a name.
const LONGEST_PREFIX: usize = 600;

/// What surrounds a record.
#[derive(Clone, Debug, Default)]
pub struct Context {
    /// Names the host, pod or file: the words of the prefix that are not times, numbers or decoration.
    pub label: String,
    /// The syslog tag, without its process id.
    pub program: String,
    pub time: Option<Stamp>,
}

impl Context {
    pub fn with_prefix(&self, prefix: &str) -> Self {
        let mut context = self.clone();
        if prefix.len() <= LONGEST_PREFIX {
            context.read(prefix);
        }
        context
    }

    pub(super) fn add_name(&mut self, name: &str) {
        if !self.label.split(' ').any(|known| known == name) {
            self.label.extend([if self.label.is_empty() { "" } else { " " }, name]);
        }
    }

    fn read(&mut self, prefix: &str) {
        // Docker's API heads each line with eight bytes: the stream's number, and the length.
        let prefix = if prefix.get(1..4) == Some("\0\0\0") { prefix.get(8..).unwrap_or_default() } else { prefix };
        let (before, after) = match find_date_time(prefix) {
            Some((at, stamp, after)) => {
                self.time = Some(stamp);
                (&prefix[..at], after)
            }
            None => (prefix, ""),
        };
        let is_break = |c: char| c.is_whitespace() || "|,;\"'`<>{}()*\0\u{feff}".contains(c);
        let words = [before, after].into_iter().flat_map(|part| part.split(is_break));
        let mut words: SmallVec<[&str; 12]> = words.filter(|word| !word.is_empty()).collect();
        self.take_syslog_time(&mut words);
        for word in words {
            if let Some((program, _)) = word.strip_suffix("]:").and_then(|tag| tag.rsplit_once('[')) {
                self.program = program.into();
                self.add_name(program);
            } else if let Some(stamp) = timestamp::epoch(word) {
                self.time.get_or_insert(stamp);
            } else if let Some(name) = name_in(word) {
                if word.ends_with(':') && self.time.is_some() {
                    self.program = name.into();
                }
                self.add_name(name);
            }
        }
    }

    fn take_syslog_time(&mut self, words: &mut SmallVec<[&str; 12]>) {
        for at in 0..words.len().saturating_sub(2) {
            // grep puts `file:12:` right before the month.
            let (before, month) = words[at].rsplit_once([':', '-']).unwrap_or(("", words[at]));
            if let Some(stamp) = timestamp::syslog(month, words[at + 1], words[at + 2]) {
                self.time.get_or_insert(stamp);
                words[at] = before;
                words.drain(at + 1..at + 3);
                return;
            }
        }
    }
}

/// The first date and time in `text`: where it starts, its value and what follows it.
pub(super) fn find_date_time(text: &str) -> Option<(usize, Stamp, &str)> {
    memchr::memchr2_iter(b'-', b'/', text.as_bytes()).find_map(|separator| {
        let start = separator.checked_sub(4)?;
        timestamp::leading_date_time(text.get(start..)?).map(|(stamp, rest)| (start, stamp, rest))
    })
}

fn name_in(word: &str) -> Option<&str> {
    const DECORATION: [&str; 15] =
        ["stderr", "stdout", "F", "P", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun", "AM", "PM", "json", "MESSAGE"];
    let word = match word.split_once('=') {
        Some((key, value)) => super::wrapper::NAME_FIELDS.contains(&key).then_some(value)?,
        None => word,
    };
    let mut name = word.trim_matches(|c: char| !c.is_alphanumeric());
    if let Some((file, line_number)) = name.rsplit_once(':')
        && line_number.bytes().all(|byte| byte.is_ascii_digit())
    {
        name = file;
    }
    let is_address = name.bytes().filter(|&byte| byte == b'.').count() == 3;
    let is_name = (is_address || name.chars().any(char::is_alphabetic)) && !name.contains(['@', '?']);
    (is_name && !DECORATION.contains(&name) && Level::parse(name).is_none()).then_some(name)
}

/// The name in a line that heads another pod's or file's part of a dump. A closing line gives the empty name.
pub(super) fn section_name(line: &str) -> Option<&str> {
    let line = line.trim_end();
    if let Some(title) = line.strip_suffix(" <==") {
        return title.split_once("==> ").map(|(_, name)| name);
    }
    let (_, title) = line.strip_suffix(" ====")?.split_once("==== ")?;
    title.strip_prefix("START logs for container ").or(title.starts_with("END logs").then_some(""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_names_and_drops_what_varies_from_line_to_line() {
        for (prefix, label) in [
            ("2023-04-11T14:20:05.120200432+08:00 stderr F ", ""),
            ("20417:okt 09 13:21:40 pi-a k3s[911]: ", "pi-a k3s"),
            ("[pod/etcd-cp-a/etcd] 2024-10-03T14:00:02.3Z ", "pod/etcd-cp-a/etcd"),
            ("logs/m1.log:812:", "logs/m1.log"),
            ("> `", ""),
            ("\x02\0\0\0\0\0\x01k", ""),
            ("192.0.2.7: ", "192.0.2.7"),
            ("token=hunter2 pod=etcd-1 ", "etcd-1"),
        ] {
            assert_eq!(Context::default().with_prefix(prefix).label, label, "{prefix}");
        }
    }
}
