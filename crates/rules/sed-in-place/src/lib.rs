//! The `sed-in-place` rule.

use magus_programs::edits_in_place;
use magus_rule_api::prelude::*;

rule! {
    /// `sed -i`, which GNU and BSD sed read differently.
    ///
    /// ## Why
    /// GNU sed takes the word after `-i` as its script and BSD sed takes it as a backup suffix, so
    /// the same line edits a file on Linux and fails or litters on macOS. Either way a pattern that
    /// matches too much or nothing at all goes unnoticed, where an edit tool would report it.
    ///
    /// ## Examples
    /// ```console,deny
    /// $ sed -i 's/colour/color/' README.md
    /// ```
    /// ```console,pass
    /// $ sed -n '1,5p' README.md
    /// ```
    name: "sed-in-place",
    default: Deny,
    scope: Workspace,
    check: check,
}

fn check(call: &Call, _: &dyn Facts) -> Option<Finding> {
    let sed = call.commands().find(|it| edits_in_place(it.program(), it.args()))?;
    Some(sed.finding("edits in place", Instead::say("make the change with your edit tool")))
}

#[cfg(test)]
mod tests {
    use magus_rule_test::{assert_denies, assert_passes};
    use rstest::rstest;

    use super::RULE;

    #[rstest]
    #[case("sed -i '' s/a/b/ f")]
    #[case("sed -Ei.orig s/a/b/ f")]
    #[case("sed s/a/b/ --in-pl f")]
    #[case("git ls-files | xargs sed -i s/a/b/")]
    fn denies(#[case] line: &str) {
        assert_denies(&RULE, line);
    }

    #[rstest]
    #[case("sed 's/-i/-j/' f")]
    #[case("sed -e -i f")]
    #[case("grep -i a f | sed 1d")]
    fn passes(#[case] line: &str) {
        assert_passes(&RULE, line);
    }
}
