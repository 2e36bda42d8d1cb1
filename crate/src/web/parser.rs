//! What a parser worker does: turn blocks into batches, and containers into blocks.

use js_sys::Uint8Array;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;
use web_sys::Blob;

use super::blob::{BlobReader, read_range};
use crate::ingest::batch::Batch;
use crate::input::sink::{Ending, Sink};
use crate::input::sniff::HEAD_BYTES;
use crate::input::unpack::Input;
use crate::input::{sniff, unpack};
use crate::store::packing::{pack_text, unpack_text};

/// Whether ranges of the file can go to several parsers at once. If not, [`unpack`] must read it.
#[wasm_bindgen(js_name = isPlainText)]
pub fn is_plain_text(file: &Blob) -> bool {
    read_range(file, 0, HEAD_BYTES).is_some_and(|head| sniff::is_plain_text(&head.to_vec()))
}

/// Keeps its buffers from one block to the next.
#[wasm_bindgen]
#[derive(Default)]
pub struct Parser {
    text: Vec<u8>,
    encoded: Vec<u8>,
}

#[wasm_bindgen]
impl Parser {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn parse(&mut self, block: &Uint8Array) -> Uint8Array {
        let length = block.length() as usize;
        self.text.resize(self.text.len().max(length), 0);
        block.copy_to(&mut self.text[..length]);
        self.send(&Batch::parse(&self.text[..length]))
    }

    /// Takes a block from [`unpack`].
    #[wasm_bindgen(js_name = parsePacked)]
    pub fn parse_packed(&mut self, packed: Vec<u8>) -> Result<Uint8Array, JsError> {
        let text = unpack_text(&packed).ok_or(JsError::new("a block was not packed by this program"))?;
        Ok(self.send(&Batch::parse(&text).keeping(packed)))
    }

    fn send(&mut self, batch: &Batch) -> Uint8Array {
        self.encoded.clear();
        batch.encode(&mut self.encoded);
        Uint8Array::from(&self.encoded[..])
    }
}

#[wasm_bindgen(typescript_custom_section)]
const LISTENER: &str = "
export interface UnpackListener {
    begin(path: string): void;
    block(packed: Uint8Array): void;
    end(ending: Ending): void;
    whole(path: string, batch: Uint8Array | undefined, ending: Ending): void;
    progress(bytes: number): void;
}";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "UnpackListener")]
    pub type UnpackListener;
    #[wasm_bindgen(method)]
    fn begin(this: &UnpackListener, path: &str);
    #[wasm_bindgen(method)]
    fn block(this: &UnpackListener, packed: Uint8Array);
    #[wasm_bindgen(method)]
    fn end(this: &UnpackListener, ending: Ts<Ending>);
    #[wasm_bindgen(method)]
    fn whole(this: &UnpackListener, path: &str, batch: Option<Uint8Array>, ending: Ts<Ending>);
    #[wasm_bindgen(method)]
    fn progress(this: &UnpackListener, bytes: f64);
}

/// Blocks leave packed with LZ4. That is how they are kept for showing raw lines, and since this worker cannot wait
/// for the others, it also keeps their queue small.
struct Forwarder<'a> {
    listener: &'a UnpackListener,
    /// The entry's path, until it turns out to be large and the listener is told that it has begun.
    small_entry: Option<String>,
    small_batch: Option<Uint8Array>,
    parser: Parser,
}

/// An entry below this size is parsed here, which is quicker than the messages that would hand it on.
const SMALL_ENTRY_BYTES: usize = 64 << 10;

impl<'a> Forwarder<'a> {
    fn to(listener: &'a UnpackListener) -> Self {
        Self { listener, small_entry: None, small_batch: None, parser: Parser::new() }
    }
}

impl Sink for Forwarder<'_> {
    fn begin(&mut self, path: &str) {
        self.small_entry = Some(path.into());
    }

    fn block(&mut self, text: &[u8]) {
        // Only an entry's last block is short.
        if self.small_entry.is_some() && text.len() < SMALL_ENTRY_BYTES {
            self.small_batch = Some(self.parser.send(&Batch::parse(text).keeping(pack_text(text))));
            return;
        }
        if let Some(path) = self.small_entry.take() {
            self.listener.begin(&path);
        }
        self.listener.block(Uint8Array::from(&pack_text(text)[..]));
    }

    fn end(&mut self, ending: Ending) {
        let ending = ending.into_ts().expect("an ending is two strings");
        match self.small_entry.take() {
            Some(path) => self.listener.whole(&path, self.small_batch.take(), ending),
            None => self.listener.end(ending),
        }
    }
}

#[wasm_bindgen]
pub fn unpack(path: &str, file: &Blob, listener: &UnpackListener) {
    let on_progress = |bytes| listener.progress(bytes);
    unpack::unpack(path, Input::Seekable(BlobReader::new(file, &on_progress)), &mut Forwarder::to(listener));
}

/// WebKit lets no worker read a file if the page itself was opened from disk.
#[wasm_bindgen(js_name = canReadFiles)]
pub fn can_read_files() -> bool {
    Blob::new_with_str_sequence(&js_sys::Array::of1(&"x".into())).is_ok_and(|blob| read_range(&blob, 0, 1).is_some())
}

/// For a file that the page had to read: see [`can_read_files`].
#[wasm_bindgen(js_name = unpackBytes)]
pub fn unpack_bytes(path: &str, file: &[u8], listener: &UnpackListener) {
    unpack::unpack(path, Input::Seekable(std::io::Cursor::new(file)), &mut Forwarder::to(listener));
    listener.progress(file.len() as f64);
}
