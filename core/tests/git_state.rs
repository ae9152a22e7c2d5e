//! What is read of a repository, against what real git says.

use bashguard_core::git::Repository;

use crate::support::{self, APP};

#[test]
fn a_repository_is_found_from_any_of_its_worktrees() {
    let host = support::clean();
    for (directory, branch) in [("/home/dev/app/src", "feature"), ("/home/dev/app-hotfix/docs", "hotfix")] {
        let repository = Repository::discover(host, directory).unwrap();
        assert_eq!(repository.common_dir(), "/home/dev/app/.git");
        assert_eq!(repository.branch(host).as_deref(), Some(branch));
        assert_eq!(repository.worktrees(host), [APP, "/home/dev/app-hotfix"]);
        assert_eq!(repository.remote_url(host, "origin").as_deref(), Some("https://git.example.com/dev/app.git"));
    }
    assert!(Repository::discover(host, support::HOME).is_none());
}
