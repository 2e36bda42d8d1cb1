//! The three messages that time a request, and the read loop's trace. They are most of any large log.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::call::{Method, Outcome, Verb};
use super::request_text::{self, RequestText};
use super::{Unreadable, step};
use crate::format::json::{Fields, Value};
use crate::format::{Encoding, Entry, duration, leading_number, position, quoting};
use crate::time::Micros;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Timer {
    /// `apply request took too long` (etcdserver/util.go; txn/util.go from 3.6).
    Apply,
    /// `trace[N] range` (pkg/traceutil/trace.go, from 3.4.2).
    Trace(Method),
    /// `trace[N] linearizableReadLoop`: a round of a background loop, not a request.
    ReadLoop,
    /// `request stats` (etcdserver/api/v3rpc/interceptor.go, from 3.5).
    Stats,
}

/// What one such record says.
#[derive(Debug, Default)]
pub struct Timing<'a> {
    pub duration: Micros,
    /// Absent if the interval ends at the record's own time.
    pub start: Option<Micros>,
    pub threshold: Option<Micros>,
    pub method: Method,
    pub verb: Verb,
    pub outcome: Outcome,
    pub key: Cow<'a, str>,
    pub range_end: Cow<'a, str>,
    /// The user in a slow apply, the client's address in request stats.
    pub caller: Cow<'a, str>,
    /// Of the response for a read, of the request for a write.
    pub bytes: u64,
    pub keys: u64,
    pub limit: u64,
    pub revision: u64,
    /// An index in [`step::STEPS`], and the step's duration.
    pub steps: SmallVec<[(u8, Micros); 6]>,
}

pub fn timer_of(entry: &Entry) -> Option<Timer> {
    let message = entry.message;
    if !entry.encoding.is_zap() {
        let is_apply =
            ["read-only range request ", "request ", "read-only txn request ", "apply entries took too long"];
        let is_slow =
            |start: &&str| message.starts_with(start) && (*start != "request " || message.contains([':', '<']));
        let is_text = matches!(entry.encoding, Encoding::Capnslog | Encoding::Headerless);
        return (is_text && is_apply.iter().any(is_slow) && !message.contains(" mismatch")).then_some(Timer::Apply);
    }
    match message {
        "apply request took too long" => Some(Timer::Apply),
        "request stats" => Some(Timer::Stats),
        "trace" => Some(timer_of_operation(&entry.fields.get("operation")?.text())),
        _ => Some(timer_of_operation(leading_number(message.strip_prefix("trace[")?)?.1.strip_prefix("] ")?)),
    }
}

#[inline(always)]
fn timer_of_operation(operation: &str) -> Timer {
    match operation {
        "transaction" => Timer::Trace(Method::Txn),
        "range" => Timer::Trace(Method::Range),
        "linearizableReadLoop" => Timer::ReadLoop,
        "put" => Timer::Trace(Method::Put),
        "compact" => Timer::Trace(Method::Compact),
        _ => Timer::Trace(Method::Other),
    }
}

/// Fills in `timing`. Its strings may borrow from `scratch`, which spares an allocation for each line.
pub fn read<'a>(
    timer: Timer,
    entry: &Entry<'a>,
    scratch: &'a mut String,
    timing: &mut Timing<'a>,
) -> Result<(), Unreadable> {
    match timer {
        Timer::Apply if entry.encoding.is_zap() => slow_apply(entry.fields, scratch, timing)?,
        Timer::Apply => slow_apply_text(entry.message, scratch, timing)?,
        Timer::Stats => request_stats(entry.fields, scratch, timing)?,
        Timer::Trace(method) => required(trace(method, entry.fields, scratch, timing))?,
        Timer::ReadLoop => required(interval(entry.fields, timing))?,
    }
    if timing.duration < 0 { Err(Unreadable::Damaged) } else { Ok(()) }
}

fn required<T>(value: Option<T>) -> Result<T, Unreadable> {
    value.ok_or(Unreadable::Damaged)
}

impl<'a> Timing<'a> {
    fn describe(&mut self, request: RequestText<'a>) {
        (self.method, self.verb, self.limit, self.bytes) =
            (request.method, request.verb, request.limit, request.value_bytes);
        self.key = quoting::unescape(request.key);
        self.range_end = quoting::unescape(request.range_end);
        self.caller = quoting::unescape(request.user);
    }

    fn describe_applied(&mut self, is_read: bool, request: &'a str, response: &str) -> Result<(), Unreadable> {
        self.describe(request_text::parse(request, if is_read { Method::Range } else { Method::Other })?);
        if is_read && self.method == Method::Txn {
            self.verb = Verb::ReadTxn;
        }
        if self.verb.is_read() {
            for token in request_text::Tokens(response) {
                let request_text::Token::Field { name, value } = token else { continue };
                match (name, leading_number(value)) {
                    ("range_response_count", Some((keys, _))) => self.keys = self.keys.saturating_add(keys),
                    ("size", Some((bytes, _))) => self.bytes = bytes,
                    _ => {}
                }
            }
        }
        Ok(())
    }
}

fn slow_apply<'a>(fields: Fields<'a>, scratch: &'a mut String, timing: &mut Timing<'a>) -> Result<(), Unreadable> {
    timing.duration = required(fields.get("took").and_then(Value::duration))?;
    timing.threshold = fields.get("expected-duration").and_then(Value::duration);
    timing.outcome = fields.get("error").map_or(Outcome::Done, |error| Outcome::of_error(&error.text()));
    let request = required(fields.get("request"))?.text_but_for_quotes(scratch);
    let is_read = fields.get("prefix").map_or(request.starts_with("key:"), |prefix| prefix.raw.starts_with("\"read"));
    timing.describe_applied(is_read, request, &fields.get("response").map(Value::text).unwrap_or_default())
}

/// The parts of `[read-only range ]request "…" with result "…" took too long (…) to execute`, still escaped.
pub struct ApplyText<'a> {
    pub prefix: &'a str,
    pub request: &'a str,
    pub response: &'a str,
    pub took: &'a str,
}

impl<'a> ApplyText<'a> {
    pub fn split(message: &'a str) -> Option<Self> {
        let unquote = |text: &'a str| text.strip_prefix('"').and_then(|it| it.strip_suffix('"')).unwrap_or(text);
        let (described, took) = message.rsplit_once(" took too long (")?;
        let (prefix, described) = described.split_once("request ")?;
        let (request, response) = described.rsplit_once(" with result ").unwrap_or((described, ""));
        Some(Self { prefix, request: unquote(request), response: unquote(response), took: took.split_once(')')?.0 })
    }
}

fn slow_apply_text<'a>(message: &'a str, scratch: &'a mut String, timing: &mut Timing<'a>) -> Result<(), Unreadable> {
    if let Some(batch) = message.strip_prefix("apply entries took too long [") {
        timing.duration = required(batch.split_once(" for ").and_then(|(took, _)| duration::parse(took)))?;
        timing.verb = Verb::Batch;
        return Ok(());
    }
    let text = required(ApplyText::split(message))?;
    timing.duration = required(duration::parse(text.took))?;
    timing.outcome = text.response.strip_prefix("error:").map_or(Outcome::Done, Outcome::of_error);
    *scratch = quoting::unescape(text.request).into_owned();
    timing.describe_applied(!text.prefix.is_empty(), scratch, &quoting::unescape(text.response))
}

fn request_stats<'a>(fields: Fields<'a>, scratch: &'a mut String, timing: &mut Timing<'a>) -> Result<(), Unreadable> {
    timing.duration = required(fields.get("time spent").and_then(Value::duration))?;
    timing.start = Some(required(fields.get("start time").and_then(Value::stamp))?.micros);
    let full_method = required(fields.get("response type"))?.text();
    let method = match &full_method[full_method.bytes().rposition(|byte| byte == b'/').map_or(0, |at| at + 1)..] {
        "Range" => Method::Range,
        "Txn" => Method::Txn,
        "Put" => Method::Put,
        "DeleteRange" => Method::DeleteRange,
        "Compact" => Method::Compact,
        "LeaseGrant" => Method::LeaseGrant,
        "LeaseRevoke" => Method::LeaseRevoke,
        "Alarm" => Method::Alarm,
        "Defragment" => Method::Defragment,
        _ if full_method.contains(".Auth/") => Method::Auth,
        _ => Method::Other,
    };
    let content = fields.get("request content").map_or("", |content| content.text_but_for_quotes(scratch));
    timing.describe(request_text::parse(content, method)?);
    timing.caller = fields.get("remote").map(Value::text).unwrap_or_default();
    let number = |name| fields.get(name).and_then(Value::number);
    let response_bytes = number("response size");
    timing.keys = number("response count").unwrap_or(0);
    timing.bytes = if method == Method::Range { response_bytes } else { number("request size") }.unwrap_or(0);
    // Every real response has a header. Methods that are not measured give -1.
    timing.outcome = if response_bytes == Some(0) { Outcome::Failed } else { Outcome::Done };
    Ok(())
}

#[inline(always)]
fn interval(fields: Fields, timing: &mut Timing) -> Option<()> {
    timing.duration = fields.get("duration")?.duration()?;
    timing.start = Some(fields.get("start")?.stamp()?.micros);
    Some(())
}

/// `[trace[N] ]'name' {fields} (duration: 1ms)`
#[inline(always)]
fn add_step(step: &str, timing: &mut Timing) -> Option<()> {
    let name = step[step.bytes().position(|byte| byte == b'\'')? + 1..].strip_suffix(')')?;
    let (before, took) = name.split_at(name.bytes().rposition(|byte| byte == b' ')?);
    timing.steps.push((step::kind_at_start(name), duration::parse(&took[1..])?.max(0)));
    // A transaction names its key only in the steps of the puts and ranges inside it.
    if before.ends_with("; } (duration:") && timing.key.is_empty() {
        let key = between(before, " key:", "; req_size:").or_else(|| between(before, " range_begin:", "; range_end:"));
        timing.key = key.unwrap_or_default().to_owned().into();
    }
    Some(())
}

fn trace<'a>(method: Method, fields: Fields<'a>, scratch: &'a mut String, timing: &mut Timing<'a>) -> Option<()> {
    interval(fields, timing)?;
    let mut is_whole = true;
    if let Some(steps) = fields.get("steps") {
        steps.for_each(|step| is_whole &= add_step(&step.text(), timing).is_some());
    }
    (timing.method, timing.verb) = (method, method.verb());
    let detail = match fields.get("detail").filter(|_| is_whole)?.text() {
        Cow::Borrowed(detail) => detail,
        Cow::Owned(unescaped) => {
            *scratch = unescaped;
            scratch
        }
    };
    let mut detail = Detail(detail.strip_suffix("; }").unwrap_or(detail));
    match method {
        Method::Txn => {
            // A put inside the transaction adds the revision before the count.
            timing.revision = detail
                .pop("response_revision")
                .or_else(|| {
                    detail.pop("number_of_response")?;
                    detail.pop("response_revision")
                })
                .unwrap_or(0);
            timing.verb = if detail.0.starts_with("{read_only:true") { Verb::ReadTxn } else { Verb::Txn };
        }
        Method::Range => {
            let revision = detail.pop("response_revision");
            (timing.revision, timing.keys) = (revision.unwrap_or(0), detail.pop("response_count").unwrap_or(0));
            let range = detail.0.strip_prefix("{range_begin:")?;
            let (key, range_end) = match range.strip_suffix("; range_end:") {
                Some(key) => (key, ""),
                None => memchr::memmem::rfind(range.as_bytes(), b"; range_end:")
                    .map(|at| (&range[..at], &range[at + "; range_end:".len()..]))?,
            };
            (timing.key, timing.range_end) = (key.into(), range_end.into());
            timing.verb = if range_end.is_empty() { Verb::Get } else { Verb::List };
            timing.outcome = if revision.is_some() { Outcome::Done } else { Outcome::Failed };
        }
        Method::Put => {
            timing.revision = detail.pop("response_revision").unwrap_or(0);
            timing.bytes = detail.pop("req_size").unwrap_or(0);
            timing.key = detail.0.strip_prefix("{key:").unwrap_or_default().into();
        }
        _ => {}
    }
    Some(())
}

fn between<'a>(text: &'a str, before: &str, after: &str) -> Option<&'a str> {
    text[position(text, before)? + before.len()..].rsplit_once(after).map(|(value, _)| value)
}

/// A trace's `{k:v; k:v`, read from the end because the keys at its start are not escaped.
struct Detail<'a>(&'a str);

impl Detail<'_> {
    #[inline(always)]
    fn pop(&mut self, name: &str) -> Option<u64> {
        let digits = self.0.bytes().rev().take_while(u8::is_ascii_digit).count();
        let (before, number) = self.0.split_at(self.0.len() - digits);
        self.0 = before.strip_suffix(':')?.strip_suffix(name)?.strip_suffix("; ")?;
        leading_number(number).map(|(number, _)| number)
    }
}
