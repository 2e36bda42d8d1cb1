//! One log entry of any program, whatever its encoding.

use bytemuck::{CheckedBitPattern, NoUninit};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::json_value::Fields;
use super::timestamp::Stamp;

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    NoUninit,
    CheckedBitPattern,
    Serialize,
    Deserialize,
    Tsify,
)]
#[serde(rename_all = "lowercase")]
#[repr(u8)]
pub enum Level {
    Debug,
    #[default]
    Info,
    Warn,
    Error,
    Fatal,
}

impl Level {
    /// Reads zap's names, capnslog's letters and the words of raft and gRPC.
    pub fn parse(name: &str) -> Option<Self> {
        Some(match name {
            "info" | "INFO" | "I" | "N" => Self::Info,
            "warn" | "warning" | "WARN" | "WARNING" | "W" => Self::Warn,
            "debug" | "DEBUG" | "D" | "T" => Self::Debug,
            "error" | "dpanic" | "ERROR" | "E" => Self::Error,
            "panic" | "fatal" | "PANIC" | "FATAL" | "C" => Self::Fatal,
            _ => return None,
        })
    }

    pub fn name(self) -> &'static str {
        ["debug", "info", "warn", "error", "fatal"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, NoUninit, CheckedBitPattern)]
#[repr(u8)]
pub enum Encoding {
    ZapJson,
    ZapConsole,
    Capnslog,
    /// Text with no header of its own, as capnslog hands it to journald.
    Headerless,
    Raft,
    Grpc,
    GoPanic,
}

impl Encoding {
    pub fn name(self) -> &'static str {
        ["zap JSON", "zap console", "capnslog", "capnslog under journald", "raft", "gRPC", "Go panic"][self as usize]
    }

    pub fn is_zap(self) -> bool {
        matches!(self, Self::ZapJson | Self::ZapConsole)
    }
}

/// One log entry of any program, in any encoding.
pub struct Entry<'a> {
    pub encoding: Encoding,
    pub time: Option<Stamp>,
    pub level: Option<Level>,
    /// zap's `caller`, or capnslog's package.
    pub origin: &'a str,
    pub message: &'a str,
    pub fields: Fields<'a>,
}
