//! Rewrites Kubernetes' pods and events from YAML as one line of JSON each, on the line where each began.

use saphyr_parser::{Event, Parser};

/// Whether a file that begins so holds pods or events. A bundle's other objects are not worth parsing.
pub fn holds_pods_or_events(head: &str) -> bool {
    let is_object = head.trim_start_matches("---").trim_start().starts_with("apiVersion: ");
    let is_wanted = |line: &str| {
        matches!(
            line,
            "kind: Pod"
                | "  kind: Pod"
                | "- kind: Pod"
                | "kind: PodList"
                | "involvedObject:"
                | "  involvedObject:"
                | "  regarding:"
        )
    };
    is_object && head.lines().any(is_wanted)
}

/// A mapping or a sequence that is open.
struct Open {
    is_mapping: bool,
    /// Keys and values alike.
    written: usize,
}

#[derive(Default)]
struct Writer {
    json: Vec<u8>,
    lines: usize,
    open: Vec<Open>,
    /// Whether the list under a document's `items` is open. Each of its elements is a row.
    is_in_items: bool,
    follows_items_key: bool,
}

impl Writer {
    fn go_to(&mut self, line: usize) {
        let breaks =
            line.saturating_sub(self.lines).max(usize::from(self.json.last().is_some_and(|&last| last != b'\n')));
        self.json.resize(self.json.len() + breaks, b'\n');
        self.lines += breaks;
    }

    fn separate(&mut self, line: usize) {
        match &mut self.open[..] {
            [] => self.go_to(line),
            [_, _] if self.is_in_items => self.go_to(line),
            [.., Open { is_mapping, written }] => {
                self.json.extend((*written > 0).then_some(if *is_mapping && *written % 2 == 1 { b':' } else { b',' }));
                *written += 1;
            }
        }
    }

    fn take(&mut self, event: Event, line: usize) -> Option<()> {
        let follows_items_key = std::mem::take(&mut self.follows_items_key);
        match event {
            Event::Scalar(text, ..) => {
                self.separate(line);
                self.follows_items_key = self.open.len() == 1 && text == "items";
                serde_json::to_writer(&mut self.json, &*text).ok()?;
            }
            Event::SequenceStart(..) if follows_items_key => {
                self.json.extend(b":[]}");
                self.open.push(Open { is_mapping: false, written: 0 });
                self.is_in_items = true;
            }
            Event::SequenceEnd if self.is_in_items && self.open.len() == 2 => {
                self.go_to(0);
                self.json.push(b'{');
                (self.open, self.is_in_items) = (vec![Open { is_mapping: true, written: 0 }], false);
            }
            Event::MappingStart(..) | Event::SequenceStart(..) => {
                self.separate(line);
                let is_mapping = matches!(event, Event::MappingStart(..));
                self.json.push(if is_mapping { b'{' } else { b'[' });
                self.open.push(Open { is_mapping, written: 0 });
            }
            Event::MappingEnd | Event::SequenceEnd => {
                self.json.push(if self.open.pop()?.is_mapping { b'}' } else { b']' })
            }
            Event::Alias(_) => return None,
            _ => {}
        }
        Some(())
    }
}

/// Every scalar becomes a string. `None` if the text is not YAML as kubectl writes it.
pub fn as_json_lines(text: &str) -> Option<Vec<u8>> {
    let mut writer = Writer::default();
    for parsed in Parser::new_from_str(text) {
        let (event, place) = parsed.ok()?;
        writer.take(event, place.start.line() - 1)?;
    }
    writer.go_to(text.lines().count());
    Some(writer.json)
}
