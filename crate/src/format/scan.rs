//! A fast path for the JSON that zap writes: one flat object with no spaces.
//!
//! Every function gives up on anything else, and serde_json takes over. A property test holds the two to the
//! same answers; `docs/performance.md` gives the gain.

use wide::u8x16;

use super::json::{Object, Value};

/// The next quote, backslash or control character.
#[inline(always)]
fn next_special(bytes: &[u8], mut at: usize) -> Option<usize> {
    while let Some(chunk) = bytes.get(at..)?.first_chunk::<16>() {
        let chunk = u8x16::from_array(*chunk);
        let is_control = chunk.min(u8x16::splat(0x1f)).simd_eq(chunk);
        let found = (chunk.simd_eq(u8x16::splat(b'"')) | chunk.simd_eq(u8x16::splat(b'\\')) | is_control).to_bitmask();
        if found != 0 {
            return Some(at + found.trailing_zeros() as usize);
        }
        at += 16;
    }
    bytes[at..].iter().position(|byte| matches!(byte, b'"' | b'\\' | ..0x20)).map(|offset| at + offset)
}

/// The end of the string that opens at `start`, and whether it has escapes.
#[inline(always)]
fn string(bytes: &[u8], start: usize) -> Option<(usize, bool)> {
    if *bytes.get(start)? != b'"' {
        return None;
    }
    let (mut at, mut escaped) = (start + 1, false);
    loop {
        at = next_special(bytes, at)?;
        if bytes[at] == b'"' {
            return Some((at + 1, escaped));
        }
        let [b'\\', b'"' | b'\\' | b'n' | b't' | b'r', ..] = bytes[at..] else { return None };
        (at, escaped) = (at + 2, true);
    }
}

/// The end of the array of strings that opens at `start`.
#[inline(always)]
pub(super) fn string_array<'a>(text: &'a str, start: usize, mut each: impl FnMut(Value<'a>)) -> Option<usize> {
    let bytes = text.as_bytes();
    match bytes.get(start..start + 2)? {
        b"[]" => return Some(start + 2),
        b"[\"" => {}
        _ => return None,
    }
    let mut at = start + 1;
    loop {
        let (end, escaped) = string(bytes, at)?;
        each(Value { raw: &text[at..end], escaped });
        match bytes.get(end)? {
            b',' => at = end + 1,
            b']' => return Some(end + 1),
            _ => return None,
        }
    }
}

/// The end of the integer or boolean at `start`.
fn scalar(bytes: &[u8], start: usize) -> Option<usize> {
    let length = bytes[start..].iter().position(|byte| matches!(byte, b',' | b'}'))?;
    match &bytes[start..start + length] {
        b"true" | b"false" | b"0" => {}
        [b'1'..=b'9', digits @ ..] | [b'-', b'1'..=b'9', digits @ ..] if digits.iter().all(u8::is_ascii_digit) => {}
        _ => return None,
    }
    Some(start + length)
}

/// Appends the members of the object that `text` begins with, and returns its length.
pub fn flat_object<'a>(text: &'a str, object: &mut Object<'a>) -> Option<usize> {
    let bytes = text.as_bytes();
    if *bytes.first()? != b'{' {
        return None;
    }
    let mut at = 1;
    loop {
        let (colon, _) = string(bytes, at)?;
        let start = colon + 1;
        let (end, escaped) = match bytes.get(colon..=start)? {
            b":\"" => string(bytes, start)?,
            b":[" => {
                let mut escaped = false;
                (string_array(text, start, |element| escaped |= element.escaped)?, escaped)
            }
            [b':', _] => (scalar(bytes, start)?, false),
            _ => return None,
        };
        object.0.push((&text[at + 1..colon - 1], Value { raw: &text[start..end], escaped }));
        match bytes.get(end)? {
            b',' => at = end + 1,
            b'}' => return Some(end + 1),
            _ => return None,
        }
    }
}

/// Undoes `\"` and `\\`, the only escapes in most request texts, in place of what `out` held.
pub(super) fn unescape_quotes(content: &str, out: &mut String) -> Option<()> {
    out.clear();
    let (mut copied, mut at) = (0, 0);
    while let Some(backslash) = next_special(content.as_bytes(), at) {
        let [b'\\', b'"' | b'\\', ..] = content.as_bytes()[backslash..] else { return None };
        out.push_str(&content[copied..backslash]);
        (copied, at) = (backslash + 1, backslash + 2);
    }
    out.push_str(&content[copied..]);
    Some(())
}
