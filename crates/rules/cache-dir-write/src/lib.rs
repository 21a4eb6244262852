//! The `cache-dir-write` rule.

use std::cell::LazyCell;

use magus_rule_api::prelude::*;

rule! {
    /// A write into magus's own records: the workspace's `.magus`, the job store or the guard's state.
    ///
    /// ## Why
    /// These hold cached results, leases and allowances. An edit by hand can make a failed check look
    /// passed or give a worker another's paths, and nobody else would see that it happened.
    ///
    /// ## Examples
    /// ```console,deny
    /// $ rm -rf .magus
    /// write> ~/.local/state/magus/jobs/app-0123456789ab/jobs.jsonl
    /// ```
    /// ```console,pass
    /// $ cat .magus/lease
    /// ```
    name: "cache-dir-write",
    default: Deny,
    scope: Everywhere,
    check: check,
}

/// A directory of records.
struct Records {
    dir: Utf8PathBuf,
    name: &'static str,
    /// The right way to change it.
    instead: &'static str,
}

fn check(call: &Call, facts: &dyn Facts) -> Option<Finding> {
    let all = LazyCell::new(|| records(facts));
    call.writes().find_map(|access| {
        let is_hit =
            |records: &&Records| access.paths().any(|path| path.may_be_within(&records.dir));
        let Records { name, instead, .. } = all.iter().find(is_hit)?;
        Some(access.finding(format!("would change {name} by hand"), Instead::say(*instead)))
    })
}

fn records(facts: &dyn Facts) -> Vec<Records> {
    let state = facts.magus_state();
    let places = [
        (facts.workspace(), ".magus", "the workspace's cache", "leave it to magus, which keeps it"),
        (state.as_deref(), "jobs", "the job store", "use the `magus job` verbs"),
        (state.as_deref(), "guard", "the guard's state", "tell the user what is in your way"),
    ];
    let records = |(base, dir, name, instead): (Option<&Utf8Path>, &str, _, _)| {
        Some(Records { dir: base?.join(dir), name, instead })
    };
    places.into_iter().filter_map(records).collect()
}

#[cfg(test)]
mod tests {
    use magus_rule_test::{assert_denies, assert_passes};
    use rstest::rstest;

    use super::RULE;

    #[rstest]
    #[case("date | tee .magus/stamp")]
    #[case(r#"cd src && touch ../.magus/"$name""#)]
    #[case("mv .magus/lease /tmp/lease")]
    #[case("cp README.md .magus/")]
    #[case("rm -r ~/.local/state/magus/guard")]
    fn denies(#[case] line: &str) {
        assert_denies(&RULE, line);
    }

    #[rstest]
    #[case("cp .magus/lease /tmp/lease")]
    #[case("touch .magusrc docs/.magus")]
    #[case("grep -r job .magus > /tmp/hits.txt")]
    #[case("find . -name '*.tmp' -delete")]
    fn passes(#[case] line: &str) {
        assert_passes(&RULE, line);
    }
}
