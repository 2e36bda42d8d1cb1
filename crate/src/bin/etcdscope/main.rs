//! The command: a thin shell over the library, for scripts and CI jobs.

mod memory;
mod options;
mod progress;
mod reading;

use std::collections::BTreeSet;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::time::{SystemTime, UNIX_EPOCH};

use clap::Parser;
use etcdscope::base::ids::{ClusterId, EtcdId};
use etcdscope::base::printable::printable;
use etcdscope::base::time::Instant;
use etcdscope::base::units::counted;
use etcdscope::ingest::feed::Text;
use etcdscope::model::build::Model;
use etcdscope::model::roster::sole_best;
use etcdscope::report::export::{Export, Format};
use etcdscope::session::explorer::{Context, Explorer};
use etcdscope::session::investigation::Investigation;
use etcdscope::tables::api_server::without_cluster;
use etcdscope::views::question::ViewOptions;
use etcdscope::wording::prose::plain;
use etcdscope::wording::stand_ins::StandIn;
use options::Options;

/// As `--help` documents them.
enum Exit {
    Done = 0,
    Unwell = 1,
    Trouble = 2,
    NoRecords = 3,
    Incomplete = 4,
    OutOfMemory = 5,
}

fn complain(message: &str) {
    // If standard error is closed too, the exit code is all that is left to say it with.
    let _ = writeln!(io::stderr(), "etcdscope: {message}");
}

/// Only on a terminal: a CI job's standard error is often as public as its ticket.
fn show_key(key: &[StandIn]) {
    if !key.is_empty() && io::stderr().is_terminal() {
        let lines: String = key.iter().map(|it| format!("\n  {:<14} {}", it.stand_in, it.name)).collect();
        complain(&format!("the key to the ticket, for you alone:{lines}"));
    }
}

/// An empty report for a mistyped name would read as an all-clear.
fn unknown_member(investigation: &Investigation, name: &str) -> Option<String> {
    let clusters = || investigation.model.clusters.iter();
    if clusters().next().is_none() || clusters().any(|cluster| cluster.member_called(name).is_some()) {
        return None;
    }
    let listed =
        clusters().flat_map(|cluster| cluster.members.iter().zip(cluster.member_names.iter())).map(|(member, name)| {
            format!("\n  {}{}", printable(name), member.log.id.map(|id| format!("  {id}")).unwrap_or_default())
        });
    let listed: String = listed.collect::<BTreeSet<_>>().into_iter().collect();
    Some(format!("no member is called '{}'. These logs have:{listed}", printable(name)))
}

/// Runs of one CI job can share an id, so that names a cluster only if no other has it.
fn cluster_called(model: &Model, name: &str) -> Result<ClusterId, String> {
    const LISTED: usize = 20;
    let by_name =
        model.cluster_names.entries().find(|(_, own)| *own == name || printable(own) == name).map(|(id, _)| id);
    let with_id = model.clusters.entries().filter(|(_, it)| it.id.is_some() && it.id == EtcdId::parse(name));
    by_name.or_else(|| sole_best(with_id.map(|(id, _)| (id, 0)))).ok_or_else(|| {
        let names: String =
            model.cluster_names.iter().take(LISTED).map(|own| format!("\n  {}", printable(own))).collect();
        format!(
            "no single cluster is called '{}'. These logs have {}:{names}",
            printable(name),
            counted(model.clusters.count(), "cluster")
        )
    })
}

fn main() -> ExitCode {
    ExitCode::from(run(Options::parse()) as u8)
}

fn run(Options { files, format, fail_on, cluster, no_mask, narrowing }: Options) -> Exit {
    // Freeing it would only make the user wait.
    let investigation = Box::leak(Box::<Investigation>::default());
    let text = if format == Format::Markdown || narrowing.text.is_some() { Text::Kept } else { Text::Dropped };
    let (plain_files, has_failed) = reading::read_all(&mut investigation.merger, &files, text);

    let today = SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .map_or(Instant::EPOCH, |since| Instant::from_micros(since.as_micros() as i64));
    let analysed = investigation.analyse(today).and_then(|()| {
        if investigation.model.is_usable() {
            Ok(())
        } else {
            Err(without_cluster(investigation.store(), &investigation.model))
        }
    });
    if let Some(complaint) = narrowing.member.as_deref().and_then(|name| unknown_member(investigation, name)) {
        complain(&complaint);
        return Exit::Trouble;
    }
    let cluster = match cluster
        .filter(|_| analysed.is_ok())
        .map(|name| cluster_called(&investigation.model, &name))
        .transpose()
    {
        Ok(cluster) => cluster,
        Err(complaint) => {
            complain(&complaint);
            return Exit::Trouble;
        }
    };
    if analysed.is_ok() || format == Format::Json {
        let options =
            &ViewOptions { filter: narrowing.into_filter(cluster.unwrap_or_default()), ..ViewOptions::default() };
        let export = Export { format, is_filtered: true, is_one_cluster: cluster.is_some(), masks_names: !no_mask };
        let (disk, mut out) =
            (&plain_files.disk(investigation.store()), io::BufWriter::with_capacity(1 << 16, io::stdout().lock()));
        let key = Explorer::default().export(&Context { investigation, disk, options }, &export, &mut out);
        match key.and_then(|key| out.flush().map(|()| key)) {
            Ok(key) => show_key(&key),
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {}
            Err(error) => {
                complain(&format!("the report could not be written: {error}"));
                return Exit::Trouble;
            }
        }
    }
    let worst = investigation
        .diagnosis
        .verdicts
        .entries()
        .filter(|(id, _)| cluster.is_none_or(|it| it == *id))
        .map(|(_, it)| it.severity())
        .max()
        .unwrap_or_default();
    // API requests, or a table of sizes, cannot show that etcd was well.
    let verdicts = &investigation.diagnosis.verdicts;
    let is_incomplete = investigation.model.unread.is_any()
        || verdicts.count() == 0
        || verdicts.iter().any(|it| !it.has_logs && !it.is_complete);
    if is_incomplete && analysed.is_ok() && !has_failed && (format == Format::Csv || fail_on.is_some()) {
        complain("some of the input could not be read, or etcd's log is missing; --format text says which");
    }
    match (analysed, fail_on) {
        (_, Some(threshold)) if worst >= threshold.into() => Exit::Unwell,
        _ if has_failed => Exit::Trouble,
        (Err(message), _) => {
            complain(&plain(&message));
            Exit::NoRecords
        }
        (_, Some(_)) if is_incomplete => Exit::Incomplete,
        _ => Exit::Done,
    }
}
