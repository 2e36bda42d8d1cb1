//! What the logs cannot tell, and what had to be assumed.

use super::{Scope, code};
use crate::analysis::member::{Member, STRAY_GAP};
use crate::analysis::tally::SourceTally;
use crate::base::time::{SECOND, civil};
use crate::base::units::count;
use crate::base::units::{counted, duration};
use crate::input::sink::Ending;
use crate::store::rows::{Kind, Record};
use crate::store::tables::File;

/// Files that are named in one message.
const EXAMPLES: usize = 3;

pub fn of_cluster(scope: &Scope) -> Vec<String> {
    let cluster = scope.cluster;
    let partial = &scope.analysis.unread.partial_files;
    let named = partial
        .iter()
        .take(EXAMPLES)
        .map(|(path, reason)| format!("Partial: {} was not read whole: {reason}.", code(&scope.names.file(path))));
    let mut caveats: Vec<String> = named.collect();
    let mut note = |holds: bool, text: &dyn Fn() -> String| caveats.extend(holds.then(text));
    let any = |test: fn(&Member) -> bool| cluster.members.iter().any(test);
    let has = |member: &Member, kind: Kind| member.counts[kind as usize] > 0;

    note(partial.len() > EXAMPLES, &|| {
        format!("Partial: {} not read whole. Sources names each.", counted(partial.len() - EXAMPLES, "more file"))
    });
    let damaged = scope.analysis.unread.damaged_lines;
    note(damaged > 0, &|| {
        format!(
            "{} of etcd's could not be read (cut off, wrapped, edited or with no time), so the figures may be too low.",
            counted(damaged, "line")
        )
    });
    note(cluster.missing_logs() > 0, &|| {
        let size = format!("{}{}", if cluster.knows_its_size { "" } else { "at least " }, cluster.size());
        format!(
            "Logs of {} of {size} members are here. The cause may be in the others' logs: add them.",
            cluster.members.len()
        )
    });
    note(!cluster.knows_its_size && cluster.size() == 1 && !cluster.incidents.is_empty(), &|| {
        "The log does not say how many members there are. If there are others, add their logs.".into()
    });
    let hides_traces = cluster
        .members
        .iter()
        .any(|it| it.uses_zap && !it.has_info_lines && (has(it, Kind::SlowApply) || has(it, Kind::Stats)));
    note(hides_traces, &|| {
        "There are no info lines, so the log level or a filter hides the traces, and with them most slow writes.".into()
    });
    note(any(|it| !it.uses_zap || it.release().is_some_and(|release| release < (3, 5))), &|| {
        "Before 3.5, etcd logs no transaction that only waited for raft, so most slow writes are missing.".into()
    });
    let compactions = cluster.members.iter().flat_map(|member| &member.compactions);
    let longest = compactions.map(|job| job.span.length()).max().unwrap_or(0);
    note(cluster.incidents.is_empty() && longest >= SECOND, &|| {
        format!("A compaction took {}, but in the background: no request was logged as slow.", duration(longest))
    });
    note(any(|it| it.is_sampled), &|| {
        "etcd drops lines of a kind past 100 a second, and did so here. Counts are lower bounds.".into()
    });
    note(any(|it| it.is_coarse), &|| {
        "Times are in whole seconds, too coarse to compare requests. Export with `journalctl -o short-iso-precise`."
            .into()
    });
    note(cluster.full_span().length() > cluster.span().length() + STRAY_GAP, &|| {
        "Some records are dated over a year from the rest. They are counted, but the timeline leaves them out until you zoom out.".into()
    });
    let sources = cluster.sources.iter().map(|&source| &scope.analysis.tally.sources[usize::from(source)]);
    let mut assumed: Vec<String> = sources.flat_map(assumptions).collect();
    assumed.sort_unstable();
    assumed.dedup();
    caveats.extend(assumed);
    caveats
}

pub fn assumptions(source: &SourceTally) -> Vec<String> {
    let year = source.span.map(|span| civil(span.end).year()).filter(|_| source.flags & Record::NO_YEAR != 0);
    let assumptions = [
        year.map(|year| format!("The log gives no year, so it was taken to end in {year}.")),
        (source.flags & Record::NO_ZONE != 0)
            .then(|| "The log gives no time zone, so its times were taken as UTC.".into()),
        source.is_interleaved.then(|| {
            "Several members' lines are mixed with no prefix, so each was given to the member last named.".into()
        }),
    ];
    assumptions.into_iter().flatten().collect()
}

pub fn no_records(files: &[File]) -> String {
    let sum = |count: fn(&File) -> u32| files.iter().map(|file| u64::from(count(file))).sum::<u64>();
    let (lines, damaged) = (sum(|file| file.lines), sum(|file| file.damaged_lines));
    let mut sentences = vec![format!("No etcd record was found in {}.", counted(lines, "line"))];
    let partial = files.iter().filter_map(|file| match &file.ending {
        Ending::Partial(reason) => Some(format!("{} was not read whole: {reason}.", code(&file.path))),
        _ => None,
    });
    let skipped = files.iter().filter_map(|file| match &file.ending {
        Ending::Skipped(reason) => Some(format!("{} was skipped: {reason}.", code(&file.path))),
        _ => None,
    });
    let mut troubled = partial.chain(skipped);
    sentences.extend(troubled.by_ref().take(EXAMPLES));
    if let rest @ 1.. = troubled.count() {
        sentences.push(format!("{} went unread too.", counted(rest, "more file")));
    }
    if damaged > 0 {
        sentences.push(format!("{} of them looked like etcd's, but cut off, wrapped, edited or with no time. Copy whole lines, with their timestamps.", count(damaged)));
    } else if sentences.len() == 1 {
        sentences.push(
            "etcdscope reads the log of the etcd server itself, not that of the API server or of another client."
                .into(),
        );
    }
    sentences.join(" ")
}
