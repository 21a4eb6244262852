//! The `lease-undeclared` rule.

use magus_request::Action;
use magus_rule_api::prelude::*;

/// Programs that change nothing but the files that a call lists as written.
const READERS: &str = "cat head tail less more nl tac grep egrep fgrep rg ag ack fd find ls tree \
    stat file du df wc sort uniq cut tr column sed awk jq diff cmp comm realpath readlink dirname \
    basename cd pushd popd pwd echo printf test [ [[ true false : which type command env printenv \
    date whoami id uname hostname ps sleep read export set exit seq bat yq rev od hexdump strings \
    paste zcat base64 md5sum sha1sum sha256sum shasum";

/// The verbs of magus that leave the checkout alone.
const MAGUS_VERBS: &str = "job ls describe query explain refs path status graph diff affected";

rule! {
    /// A call under a lease that names no job.
    ///
    /// ## Why
    /// The limits of a lease are in its job. With a mistyped or removed id there are none to
    /// enforce, and the worker would run free while its orchestrator believes it confined.
    ///
    /// The job verbs and calls that only read still pass, so the caller can find out what is wrong.
    ///
    /// ## Examples
    /// ```console,deny,undeclared
    /// write> src/lexer.rs
    /// $ cargo test
    /// ```
    /// ```console,pass,undeclared
    /// $ magus ls jobs --all
    /// $ git status
    /// ```
    name: "lease-undeclared",
    default: Deny,
    scope: Everywhere,
    check: check,
}

fn check(call: &Call, facts: &dyn Facts) -> Option<Finding> {
    let standing = facts.standing();
    let lease = standing.lease().filter(|_| standing.row().is_none())?;
    let acts = matches!(call.request.action, Action::Spawn(_))
        || call.writes().next().is_some()
        || !call.commands().all(only_reads);
    acts.then(|| {
        let seen = format!("this call acts under the lease {}, which names no job", code(lease));
        Finding::new(seen, Instead::say("report that to your orchestrator"))
            .or(Instead::run(["magus", "ls", "jobs", "--all"]))
    })
}

fn only_reads(command: &Command) -> bool {
    if let Some(names) = command.buzz_names() {
        return names.iter().all(|name| name.is_within(r"magus\job"));
    }
    let asks_about_itself = matches!(command.args(), [only] if is_one_of(only, "--help --version"));
    if command.is_wrapper() || command.is(READERS) || asks_about_itself {
        return true;
    }
    match (command.vcs(), command.magus()) {
        (Some(git), _) => git.only_reads(),
        (_, Some(magus)) => {
            magus.target_run().is_none()
                && magus.options.operands.first().is_none_or(|it| is_one_of(it, MAGUS_VERBS))
        }
        _ => command.is("magus"),
    }
}

#[cfg(test)]
mod tests {
    use magus_request::Action;
    use magus_rule_test::Decision::{self, Deny, Pass};
    use magus_rule_test::World;
    use rstest::rstest;

    use super::RULE;

    #[rstest]
    #[case("ghost", "git commit -m x", Deny)]
    #[case("ghost", "ls > files.txt", Deny)]
    #[case("ghost", "find . -exec ./fix {} +", Deny)]
    #[case("ghost", "magus run test .", Deny)]
    #[case("ghost", "cd src && timeout 5 rg word | head; git log", Pass)]
    #[case("ghost", "echo '{}' | magus job exit ghost --stdin; magus job --help", Pass)]
    #[case("ghost", "magus affected test", Deny)]
    #[case("ghost", "magus affected --plan; cargo --version; sha256sum README.md", Pass)]
    #[case("lexer", "make", Pass)]
    #[case("old", "make", Pass)]
    fn only_reading_passes(#[case] lease: &str, #[case] line: &str, #[case] expected: Decision) {
        World::default().as_worker(lease).assert(&RULE, Action::shell(line), expected);
    }
}
