//! Where git runs: in the workspace, in scratch, or in somebody's other work.

use crate::base::path;
use crate::facts::effects::Target;
use crate::judge::rules::judge::Judge;
use crate::judge::rules::rule::Rule;
use crate::world::git::Site;
use crate::world::machine::Zone;

pub static OTHER_REPOSITORY: Rule = Rule {
    id: "git-other-repository",
    category: "boundary",
    reason: "A repository outside the workspace is somebody's other work.",
    example: "git -C ../other commit -am wip",
    near_miss: "git -C ../other log",
    floor: false,
};

pub(super) fn judge(judge: &mut Judge<'_>, site: &Site) {
    let machine = judge.machine;
    let is_outside = |at: &&String| zone(judge, site, at) == Zone::Outside;
    let own = || machine.repository().map(|own| machine.real(own.common_dir()));
    // The workspace may be one directory of a larger repository.
    let is_own = || judge.losses.repository(site).is_some_and(|found| Some(machine.real(found.common_dir())) == own());
    let repository = Some(site.git_dir.as_ref().unwrap_or(&site.directory)).filter(|at| is_outside(at) && !is_own());
    if let Some(at) = site.work_tree.as_ref().filter(is_outside).or(repository) {
        let loss = format!("change the repository at {at}, which is outside the workspace");
        judge.object(&OTHER_REPOSITORY, &loss, "Work in a clone of it in a temp directory, or ask the user.");
    }
}

pub(super) fn is_scratch(judge: &Judge<'_>, site: &Site) -> bool {
    let places = [site.git_dir.as_ref(), site.work_tree.as_ref()].map(|given| given.unwrap_or(&site.directory));
    places.iter().all(|at| zone(judge, site, at) == Zone::Scratch)
}

fn zone(judge: &Judge<'_>, site: &Site, at: &str) -> Zone {
    // What git writes lies inside the directory, and so `/tmp` itself is scratch here.
    let inside = path::join(at, "file");
    judge.machine.zone(&Target { named: inside.clone(), path: inside, climbed: site.climbed, fresh: false })
}
