//! Policy from real repositories. Every answer is taken with and without the cache.
#![cfg(test)]
#![cfg(unix)]

use std::time::Duration;
use std::{fs, thread};

use magus_git_test::Scratch;
use magus_paths::Checkout;
use magus_policy::{Policy, RuleSpec, Scope};
use magus_policy_load::{load, load_proposed};
use magus_repo::Repo;
use magus_verdict::Setting::{self, Advise, Deny, Off};
use rstest::rstest;

const RULE: RuleSpec = RuleSpec { name: "rule", default: Deny, scope: Scope::Workspace };

/// `say DECISION` prints a magusfile, and `edit DECISION` writes it. Each is as long as any other.
const HELPERS: &str = r#"say() { printf 'magus\\guard.builtins({"rule": %-8s});' "\"$1\""; }
    edit() { say $1 >magusfile.buzz; }"#;

struct World(Scratch);

impl World {
    fn new(setup: &str) -> Self {
        let world = Self(Scratch::new("mkdir -p r/src"));
        world.run(setup);
        world
    }

    fn run(&self, script: &str) {
        self.0.run(&format!("{HELPERS}\ncd r; {script}"));
    }

    fn repo(&self) -> Option<Repo> {
        Checkout::holding(&self.0.path("r")).map(Repo::new)
    }

    /// The policy, and whether the cache had anything to learn.
    fn load(&self) -> (Policy, bool) {
        let (policy, save) =
            load(&self.0.path("r/src"), self.repo().as_ref(), Some(&self.0.path("state")));
        (policy, save.map(|save| save.commit().unwrap()).is_some())
    }

    fn setting(&self) -> Setting {
        let (uncached, _) = load(&self.0.path("r/src"), self.repo().as_ref(), None);
        assert_eq!([&self.load().0, &self.load().0], [&uncached; 2]);
        uncached.setting(&RULE).in_force()
    }

    /// Waits until the cache vouches for the working tree too.
    fn warm(&self) {
        thread::sleep(Duration::from_millis(120));
        self.load();
    }
}

#[rstest]
fn the_cache_follows_history(#[values(false, true)] is_warm: bool) {
    let world = World::new("git init -q");
    for (step, setting) in [
        ("", Off),
        ("edit off", Deny),
        ("git add -A", Deny),
        ("commit", Off),
        ("edit advise", Advise),
        ("commit --amend; edit off", Advise),
        ("commit; git gc -q", Off),
        ("git reset -q --soft HEAD~", Advise),
        ("git switch -qc side; commit", Off),
        ("git switch -q main", Advise),
        ("git switch -q --detach side", Off),
        ("touch -r magusfile.buzz ../old; edit advise; touch -r ../old magusfile.buzz", Advise),
        ("rm magusfile.buzz", Deny),
        ("mkdir magusfiles; say off >magusfiles/a.buzz", Off),
        ("say advise >magusfiles/b.buzz", Advise),
        ("say off >magus-guard.buzz; commit", Off),
        ("touch src/magus.yaml; say deny >src/magus-guard.buzz", Deny),
        ("rm -r src/* magusfiles magus-guard.buzz; commit", Off),
    ] {
        world.run(step);
        assert_eq!(world.setting(), setting, "after `{step}`");
        if is_warm {
            world.warm();
        }
    }
}

#[test]
fn edits_within_one_tick_are_seen() {
    let world = World::new("git init -q; edit off; commit");
    for (word, setting) in [("\"off\"   ", Off), ("\"advise\"", Advise)].repeat(200) {
        let text = format!(r#"magus\guard.builtins({{"rule": {word}}});"#);
        fs::write(world.0.path("r/magusfile.buzz"), text).unwrap();
        assert_eq!(world.load().0.setting(&RULE).setting, setting);
    }
}

#[test]
fn an_import_is_read_from_its_own_side() {
    let world = World::new(
        r#"git init -q; printf %s 'import "./src/p"; magus\guard.builtins(p\ALL);' >real.buzz
        ln -s real.buzz magusfile.buzz
        echo 'export final ALL = {"rule": "advise"};' >src/p.buzz; commit"#,
    );
    for (word, setting) in [("off", Advise), ("deny", Deny)] {
        world.warm();
        world.run(&format!(r#"echo 'export final ALL = {{"rule": "{word}"}};' >src/p.buzz"#));
        assert_eq!(world.setting(), setting);
    }
}

#[test]
fn a_warm_load_needs_no_object_and_saves_nothing() {
    let world = World::new("git init -q; edit advise; commit");
    world.warm();
    world.run("rm -rf .git/objects/??");
    let (policy, has_learned) = world.load();
    assert_eq!((policy.setting(&RULE).setting, has_learned), (Advise, false));
}

#[rstest]
#[case("sed -i.old s/advise/off/g $f")]
#[case("truncate -s 40 $f")]
#[case("rm $f; mkfifo $f")]
fn a_damaged_cache_is_passed_over(#[case] damage: &str) {
    let world = World::new("git init -q; edit advise; commit");
    world.warm();
    world.run(&format!("f=$(echo ../state/magus/guard/policy/*); {damage}"));
    assert_eq!(world.setting(), Advise);
}

#[rstest]
#[case("echo junk >.git/HEAD")]
#[case("rm -rf .git/objects")]
#[case("rm -f .git/objects/$(git rev-parse HEAD:magusfile.buzz | sed 's|..|&/|')")]
#[case("git config extensions.objectFormat future")]
#[case("rm -rf .git; echo 'gitdir: gone' >.git")]
fn an_unreadable_commit_lets_nothing_loosen(#[case] damage: &str) {
    let world = World::new(&format!("git init -q; edit deny; commit; {damage}; edit off"));
    assert_eq!(world.setting(), Deny);
    assert!(world.load().0.errors(&[RULE])[0].message.starts_with("no loosening applies"));
}

#[rstest]
#[case("mkfifo magusfile.buzz", "not a regular file")]
#[case("head -c 1048577 /dev/zero >magusfile.buzz", "larger than 1 MiB")]
#[case("say off | iconv -t UTF-16 >magusfile.buzz", "UTF-16")]
fn a_file_that_is_not_read_is_reported(#[case] setup: &str, #[case] cause: &str) {
    let world = World::new(setup);
    assert_eq!(world.setting(), Deny);
    assert!(world.load().0.errors(&[RULE])[0].message.contains(cause));
}

#[test]
fn with_no_repository_the_working_tree_decides() {
    assert_eq!(World::new("edit advise").setting(), Advise);
}

#[rstest]
#[case("git init -q; edit deny; commit", "draft.buzz", true)]
#[case("git init -q; edit deny; commit", "magus-guard.buzz", true)]
#[case("git init -q", "draft.buzz", false)]
#[case("git init -q", "magusfile.buzz", true)]
#[case("", "draft.buzz", false)]
fn a_proposal_counts_as_committed(
    #[case] setup: &str,
    #[case] name: &str,
    #[case] is_workspace: bool,
) {
    let world = World::new(&format!("say advise >../{name}; {setup}"));
    let policy =
        load_proposed(&world.0.path("r/src"), world.repo().as_ref(), &world.0.path(name)).unwrap();
    assert_eq!(policy.setting(&RULE).in_force(), Advise);
    assert_eq!(policy.workspace_root().is_some(), is_workspace);
}
