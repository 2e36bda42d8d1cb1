//! Reads every frame of a zstd file. The library's reader stops after one, and `pzstd` and `cat` write many.

use std::io::{self, BufRead, Read};

use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

/// Reads zstd as what it holds.
pub struct ZstdReader<R> {
    packed: R,
    frame: FrameDecoder,
}

impl<R: BufRead> ZstdReader<R> {
    /// `packed` begins with a frame.
    pub fn new(packed: R) -> Self {
        Self { packed, frame: FrameDecoder::new() }
    }

    fn next_frame(&mut self) -> io::Result<()> {
        match self.frame.reset(&mut self.packed) {
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame { length, .. })) => {
                io::copy(&mut (&mut self.packed).take(length.into()), &mut io::sink()).map(drop)
            }
            outcome => outcome.map_err(io::Error::other),
        }
    }
}

impl<R: BufRead> Read for ZstdReader<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while self.frame.can_collect() == 0 {
            if !self.frame.is_finished() {
                let one_block = BlockDecodingStrategy::UptoBlocks(1);
                self.frame.decode_blocks(&mut self.packed, one_block).map_err(io::Error::other)?;
            } else if self
                .frame
                .get_checksum_from_data()
                .is_some_and(|sum| Some(sum) != self.frame.get_calculated_checksum())
            {
                return Err(io::ErrorKind::InvalidData.into());
            } else if self.packed.fill_buf()?.is_empty() {
                return Ok(0);
            } else {
                self.next_frame()?;
            }
        }
        self.frame.read(out)
    }
}
