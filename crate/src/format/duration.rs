//! Go durations (`1m2.5s`, `40.421µs`) and zap's other spelling, a number of seconds.

use super::leading_number;
use crate::time::{Micros, YEAR};

/// Beyond this a value is garbage, and sums of millions of them could overflow.
const LONGEST: Micros = YEAR / 4;

pub fn parse(text: &str) -> Option<Micros> {
    let (sign, mut rest) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
    let mut nanos = 0u64;
    loop {
        let (whole, after) = leading_number(rest)?;
        let (billionths, after) = after.strip_prefix('.').map_or(Some((0, after)), fraction)?;
        let unit_length = after.bytes().take_while(|byte| !byte.is_ascii_digit()).count();
        let (whole_nanos, fraction_nanos) = match &after.as_bytes()[..unit_length] {
            b"ms" => (1_000_000, billionths / 1000),
            b"s" => (1_000_000_000, billionths),
            b"ns" => (1, 0),
            b"m" => (60_000_000_000, billionths * 60),
            b"h" => (3_600_000_000_000, billionths * 3600),
            [micro @ .., b's'] if is_micro_sign(micro) => (1000, billionths / 1_000_000),
            _ => return None,
        };
        nanos = nanos.checked_add(whole.checked_mul(whole_nanos)?)?.checked_add(fraction_nanos)?;
        rest = &after[unit_length..];
        if rest.is_empty() {
            return Micros::try_from(nanos.checked_add(500)? / 1000)
                .ok()
                .filter(|&it| it <= LONGEST)
                .map(|it| sign * it);
        }
    }
}

/// Any wrong code page turns `µ` into other non-ASCII characters or into question marks.
fn is_micro_sign(sign: &[u8]) -> bool {
    sign == b"u" || sign.iter().all(|&byte| !byte.is_ascii() || byte == b'?')
}

/// The digits after a decimal point in billionths, and the rest.
pub(super) fn fraction(text: &str) -> Option<(u64, &str)> {
    const SCALES: [u64; 9] = [100_000_000, 10_000_000, 1_000_000, 100_000, 10_000, 1000, 100, 10, 1];
    let length = text.bytes().take_while(u8::is_ascii_digit).count();
    let billionths = text.bytes().take(length).zip(SCALES).map(|(digit, scale)| u64::from(digit - b'0') * scale).sum();
    (length > 0).then(|| (billionths, &text[length..]))
}

pub fn parse_seconds(number: &str) -> Option<Micros> {
    let micros = number.parse::<f64>().ok()? * 1e6;
    (micros.abs() <= LONGEST as f64).then(|| micros.round() as Micros)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_unit_and_sums_the_parts() {
        for (text, micros) in [
            ("0s", 0),
            ("850ns", 1),
            ("301.55302ms", 301_553),
            ("2s", 2_000_000),
            ("1h2m3.5s", 3_723_500_000),
            ("-1m", -60_000_000),
        ] {
            assert_eq!(parse(text), Some(micros), "{text}");
        }
    }

    #[test]
    fn a_mangled_micro_sign_is_still_micro() {
        for sign in ["µ", "μ", "u", "┬╡", "Âµ", "\u{fffd}", "??"] {
            assert_eq!(parse(&format!("61.42{sign}s")), Some(61), "{sign}");
        }
    }

    #[test]
    fn refuses_what_is_not_a_duration() {
        for text in ["", "12", "1.s", "now", "2 seconds ago", "1m2", "99999999999999999999h"] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
