//! What a parser worker does: turn blocks into batches, and containers into blocks.

use js_sys::Uint8Array;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;
use web_sys::Blob;

use super::blob::{BlobReader, read_range};
use crate::input::{self, Ending, Input, Sink};
use crate::store::{Batch, batch};

/// Whether ranges of the file can go to several parsers at once. If not, [`unpack`] must read it.
#[wasm_bindgen(js_name = isPlainText)]
pub fn is_plain_text(file: &Blob) -> bool {
    read_range(file, 0, input::HEAD_BYTES).is_some_and(|head| input::is_plain_text(&head.to_vec()))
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
        let text = batch::unpack(&packed).ok_or(JsError::new("a block was not packed by this program"))?;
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
    fn progress(this: &UnpackListener, bytes: f64);
}

/// Blocks leave packed with LZ4. That is how they are kept for showing raw lines, and since this worker cannot wait
/// for the others, it also keeps their queue small.
struct Forwarder<'a>(&'a UnpackListener);

impl Sink for Forwarder<'_> {
    fn begin(&mut self, path: &str) {
        self.0.begin(path);
    }

    fn block(&mut self, text: &[u8]) {
        self.0.block(Uint8Array::from(&batch::pack(text)[..]));
    }

    fn end(&mut self, ending: Ending) {
        self.0.end(ending.into_ts().expect("an ending is two strings"));
    }
}

#[wasm_bindgen]
pub fn unpack(path: &str, file: &Blob, listener: &UnpackListener) {
    let on_progress = |bytes| listener.progress(bytes);
    input::unpack(path, Input::Seekable(BlobReader::new(file, &on_progress)), &mut Forwarder(listener));
}
