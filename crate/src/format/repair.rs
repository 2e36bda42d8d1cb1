//! Undoes what happened to a text's characters on its way here.
//!
//! Invariant: every line keeps its length in bytes, so that a line's place in the result is its place in the file.

use std::borrow::Cow;

/// Web pages and chat programs put it in place of a space.
const NO_BREAK_SPACE: &str = "\u{a0}";

pub fn text(bytes: &[u8]) -> Cow<'_, str> {
    let text: Cow<str> = match simdutf8::basic::from_utf8(bytes) {
        Ok(text) => text.into(),
        Err(_) => bytes.utf8_chunks().flat_map(|chunk| [chunk.valid(), &"???"[..chunk.invalid().len()]]).collect(),
    };
    if super::holds(&text, NO_BREAK_SPACE) { text.split_inclusive('\n').map(with_plain_spaces).collect() } else { text }
}

/// The bytes that are saved become spaces at the end of the line.
fn with_plain_spaces(line: &str) -> String {
    let (content, ending) = line.split_at(line.trim_end_matches(['\r', '\n']).len());
    let plain = content.replace(NO_BREAK_SPACE, " ");
    [&plain, &" ".repeat(content.len() - plain.len()), ending].concat()
}

/// The line without its indentation, whether or not it has been repaired.
pub fn unindented(mut line: &[u8]) -> &[u8] {
    while let Some(rest) = line.trim_ascii_start().strip_prefix(NO_BREAK_SPACE.as_bytes()) {
        line = rest;
    }
    line.trim_ascii_start()
}
