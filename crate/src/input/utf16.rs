//! UTF-16 as a stream of UTF-8. The standard library decodes it: encoding_rs would add 150 kB of tables for other
//! encodings to the page.

use std::io::{self, BufRead, Read};

const BIG_ENDIAN_MARK: [u8; 2] = [0xfe, 0xff];

/// Reads UTF-16 as UTF-8.
pub struct Utf16Reader<R> {
    source: R,
    unit: fn([u8; 2]) -> u16,
    decoded: io::Cursor<String>,
    /// Reported once the text before it has been read.
    failure: Option<io::Error>,
}

impl<R: BufRead> Utf16Reader<R> {
    /// `source` begins with its byte-order mark.
    pub fn new(mut source: R) -> Self {
        let mut mark = [0; 2];
        let failure = source.read_exact(&mut mark).err();
        let unit = if mark == BIG_ENDIAN_MARK { u16::from_be_bytes } else { u16::from_le_bytes };
        Self { source, unit, decoded: io::Cursor::default(), failure }
    }
}

impl<R: BufRead> Read for Utf16Reader<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        const LETTERS_AT_ONCE: usize = 1 << 16;
        if self.decoded.fill_buf()?.is_empty() && self.failure.is_none() {
            let mut bytes =
                (&mut self.source).bytes().map_while(|byte| byte.map_err(|error| self.failure = Some(error)).ok());
            let units = std::iter::from_fn(|| Some((self.unit)([bytes.next()?, bytes.next()?])));
            let letters = char::decode_utf16(units).map(|letter| letter.unwrap_or(char::REPLACEMENT_CHARACTER));
            self.decoded = io::Cursor::new(letters.take(LETTERS_AT_ONCE).collect());
        }
        match self.decoded.read(out)? {
            0 => self.failure.take().map_or(Ok(0), Err),
            read => Ok(read),
        }
    }
}
