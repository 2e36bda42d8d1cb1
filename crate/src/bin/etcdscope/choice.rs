//! Finds the member and the cluster that the user named. An error lists the names that would do.

use std::collections::BTreeSet;

use etcdscope::base::best::sole_best;
use etcdscope::base::ids::{ClusterId, EtcdId};
use etcdscope::base::printable::printable;
use etcdscope::base::units::counted;
use etcdscope::model::build::Model;

/// An empty report for a mistyped name would read as an all-clear.
pub fn check_member(model: &Model, name: &str) -> Result<(), String> {
    let clusters = || model.clusters.iter();
    if clusters().next().is_none() || clusters().any(|cluster| cluster.member_called(name).is_some()) {
        return Ok(());
    }
    let listed =
        clusters().flat_map(|cluster| cluster.members.iter().zip(cluster.member_names.iter())).map(|(member, name)| {
            format!("\n  {}{}", printable(name), member.log.id.map(|id| format!("  {id}")).unwrap_or_default())
        });
    let listed: String = listed.collect::<BTreeSet<_>>().into_iter().collect();
    Err(format!("no member is called '{}'. These logs have:{listed}", printable(name)))
}

/// Runs of one CI job can share an id, so that names a cluster only if no other has it.
pub fn cluster_called(model: &Model, name: &str) -> Result<ClusterId, String> {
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
