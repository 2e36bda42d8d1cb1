//! What a collector's JSON says about the record that it carries.

use super::label::NAME_FIELDS;
use super::prefix::Context;
use crate::syntax::json::Object;
use crate::syntax::json_value::Fields;

/// Fields that group such names.
const LABEL_FIELDS: [&str; 4] = ["labels", "stream", "kubernetes", "resource"];
const TIME_FIELDS: [&str; 5] = ["__REALTIME_TIMESTAMP", "time", "timestamp", "@timestamp", "ts"];
/// Fields that hold a whole line, so that even text without a header may be a record.
pub const LINE_FIELDS: [&str; 7] = ["MESSAGE", "message", "log", "line", "textPayload", "body", "_raw"];

/// What is known of a payload, given the fields of the wrapper around it.
pub fn context_within(outer: &Context, fields: Fields) -> Context {
    let mut context = outer.clone();
    context.time = TIME_FIELDS.iter().find_map(|name| fields.get(name)?.stamp()).or(outer.time);
    add_names(&mut context, fields, 2);
    context
}

fn add_names(context: &mut Context, fields: Fields, levels_below: usize) {
    // In the order of the list, because journalctl shuffles the fields from line to line.
    for name in NAME_FIELDS.iter().filter_map(|name| fields.get(name)).filter(|name| name.is_string()) {
        context.add_name(&name.text());
    }
    if let Some(program) = fields.get("SYSLOG_IDENTIFIER").or(fields.get("_COMM")) {
        context.program = program.text().into_owned();
        context.add_name(&program.text());
    }
    for labels in LABEL_FIELDS.iter().filter_map(|name| fields.get(name)) {
        let mut nested = Object::default();
        if levels_below > 0 && labels.raw.starts_with('{') && nested.read(labels.raw).is_some() {
            add_names(context, nested.fields(), levels_below - 1);
        }
    }
}
