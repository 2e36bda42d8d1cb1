//! The boundary to JavaScript: the only module that calls or exports anything through wasm-bindgen.

mod blob;
mod canvas;
mod engine;
mod parser;
