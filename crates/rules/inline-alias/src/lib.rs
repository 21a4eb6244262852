//! The `inline-alias` rule.

use magus_rule_api::prelude::*;

rule! {
    /// A git alias or configuration include that is given on the command line.
    ///
    /// ## Why
    /// An alias that lives for one command has no use but to give that command another name, and an
    /// included file can define any number of them. Both hide from a reader what git will do.
    ///
    /// ## Examples
    /// ```console,deny
    /// $ git -c alias.l=log l
    /// $ git -c include.path=extra.cfg status
    /// ```
    /// ```console,pass
    /// $ git -c color.ui=never log
    /// $ git config --get alias.co
    /// ```
    name: "inline-alias",
    default: Deny,
    scope: Everywhere,
    check: check,
}

fn check(call: &Call, _: &dyn Facts) -> Option<Finding> {
    call.git_commands().find_map(|(command, git)| {
        git.inline_config().find_map(|(key, _)| {
            let (does, instead) = match key.split_once('.')?.0 {
                "alias" => {
                    ("defines an alias", "spell out the git command that the alias stands for")
                }
                "include" | "includeif" => {
                    ("includes a file of settings", "give each setting its own -c")
                }
                _ => return None,
            };
            Some(command.finding(format!("{does} for one command"), Instead::say(instead)))
        })
    })
}

#[cfg(test)]
mod tests {
    use magus_rule_test::{assert_denies, assert_passes};
    use rstest::rstest;

    use super::RULE;

    #[rstest]
    #[case("git -C src -c Alias.up=push up")]
    #[case("git --config-env=alias.go=BODY go")]
    #[case("git -c includeIf.onbranch:main.path=x status")]
    fn denies(#[case] line: &str) {
        assert_denies(&RULE, line);
    }

    #[rstest]
    #[case("git -c user.name=alias.bot commit -m x")]
    #[case("git switch -c alias.cleanup")]
    fn passes(#[case] line: &str) {
        assert_passes(&RULE, line);
    }
}
