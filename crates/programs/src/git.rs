//! git's global options, verbs and pathspecs.

use magus_shell_parse::Field;

use crate::options::{Options, Syntax};
use crate::{Handoff, Operand, Runs, Stream, file_operands, is_one_of};

const GLOBALS: Syntax =
    Syntax::gnu("C= c= git-dir= work-tree= namespace= config-env= attr-source= super-prefix=")
        .in_order()
        .exact();

/// The options of each verb that take a value or have a synonym, and those that rules ask about.
const VERBS: &[(&str, &str)] = &[
    (
        "add",
        "n|dry-run A|all|no-ignore-removal u|update f|force p|patch i|interactive N|intent-to-add chmod= \
         pathspec-from-file=",
    ),
    ("am", "no-verify|n abort continue show-current-patch? directory= exclude= include="),
    (
        "branch",
        "d|delete D m|move M c|copy C f|force l|list u|set-upstream-to= unset-upstream contains= \
         no-contains= merged= no-merged= points-at= sort= format= show-current",
    ),
    (
        "checkout",
        "f|force b= B= orphan= p|patch m|merge 2|ours 3|theirs d|detach t|track? conflict= pathspec-from-file=",
    ),
    ("cherry-pick revert", "n|no-commit m|mainline= strategy= X|strategy-option= S|gpg-sign?"),
    ("clean", "f|force n|dry-run i|interactive e|exclude="),
    (
        "commit",
        "a|all n|no-verify no-verbose m|message= F|file= C|reuse-message= c|reedit-message= \
         t|template= author= date= cleanup= fixup= squash= trailer= i|include o|only amend allow-empty \
         dry-run|short|porcelain S|gpg-sign? u|untracked-files? pathspec-from-file=",
    ),
    ("config", "f|file= l|list type= default="),
    (
        "diff log show whatchanged",
        "p|u|patch s|no-patch U|unified? stat? n|max-count= S= G= L= O= M? C? B? grep= author= since= \
         until= format? pretty? quiet",
    ),
    ("grep", "e= f= A= B= C= m|max-count= max-depth="),
    ("merge", "no-verify no-verify-signatures m|message= F|file= s|strategy= X|strategy-option="),
    ("notes", "m|message= F|file= ref="),
    ("pull", "no-verify no-verify-signatures dry-run s|strategy= X|strategy-option= r|rebase?"),
    (
        "push",
        "f|force force-with-lease? force-if-includes follow-tags mirror n|dry-run no-verify \
         no-verbose d|delete o|push-option= repo= receive-pack|exec=",
    ),
    ("rebase", "no-verify onto= x|exec= s|strategy= X|strategy-option= show-current-patch"),
    ("reset", "hard soft mixed merge keep p|patch pathspec-from-file="),
    (
        "restore",
        "s|source= S|staged W|worktree p|patch 2|ours 3|theirs conflict= pathspec-from-file=",
    ),
    ("rm mv", "n|dry-run cached f|force pathspec-from-file="),
    ("stash", "m|message= p|patch u|include-untracked a|all S|staged pathspec-from-file="),
    (
        "switch",
        "f|force discard-changes c|create= C|force-create= orphan= d|detach t|track? conflict=",
    ),
    ("tag", "d|delete l|list m|message= F|file= contains= points-at= sort= format="),
    ("worktree", "f|force n|dry-run b= B= reason= expire="),
];

/// Verbs that change nothing, whatever their arguments.
const READERS: &str = "status log diff show grep blame annotate shortlog describe rev-parse rev-list \
    ls-files ls-tree ls-remote cat-file merge-base name-rev for-each-ref show-ref show-branch \
    check-ignore check-attr diff-tree diff-files diff-index range-diff whatchanged cherry count-objects \
    var help version";

/// git's other verbs that are in common use. No alias can take the name of one.
const OTHERS: &str = "apply archive bisect bundle clone fetch format-patch fsck gc hash-object init \
    maintenance prune read-tree reflog remote repack replace rerere sparse-checkout submodule \
    symbolic-ref update-index update-ref write-tree";

/// The options with which `git diff` shows no content.
const SUMMARIES: &str = "stat shortstat numstat name-only name-status quiet";

/// A git command.
#[derive(Debug, Clone)]
pub struct Git {
    /// The options before the verb.
    pub globals: Options,
    /// The verb, which is empty when there is none.
    pub verb: Field,
    /// The arguments after the verb.
    pub args: Vec<Field>,
    /// Those arguments, as the verb reads them.
    pub options: Options,
}

impl Git {
    /// Reads the arguments of a program, if it is `git` or `git-<verb>`.
    pub fn read(program: &str, args: &[Field]) -> Option<Self> {
        let mut globals = Options::default();
        let (verb, args) = match program.strip_prefix("git")? {
            "" => {
                globals = GLOBALS.read(args);
                let mut words = std::mem::take(&mut globals.operands).into_iter();
                (words.next().unwrap_or_default(), words.collect())
            }
            dashed => (dashed.strip_prefix('-')?.into(), args.to_vec()),
        };
        let verb = if verb == "stage" { "add".into() } else { verb };
        let options = Syntax::gnu(table(&verb).unwrap_or_default()).read(&args);
        Some(Self { globals, verb, args, options })
    }

    /// Whether the verb could be an alias.
    pub fn may_be_alias(&self) -> bool {
        let verb = self.verb.known().unwrap_or_default();
        !(verb.is_empty()
            || is_one_of(verb, READERS)
            || is_one_of(verb, OTHERS)
            || table(verb).is_some())
    }

    /// Whether this is one of the space-separated verbs, in a form that changes something.
    pub fn does(&self, verbs: &str) -> bool {
        is_one_of(&self.verb, verbs) && !self.only_reads()
    }

    /// Whether it changes nothing: a reading verb or form, a dry run or a call for help.
    pub fn only_reads(&self) -> bool {
        let options = &self.options;
        let subverb = self.subverb();
        self.globals.has_any("help h version v")
            || options.has_any("help h dry-run show-current-patch")
            || match self.verb.as_str() {
                "stash" => is_one_of(subverb, "list show"),
                "worktree" => subverb == "list",
                "remote" => subverb.is_empty() || is_one_of(subverb, "show get-url"),
                "reflog" => !is_one_of(subverb, "expire delete"),
                "branch" | "tag" => {
                    (subverb.is_empty() && !options.has("u")) || options.has("list")
                }
                "config" => {
                    is_one_of(subverb, "get list")
                        || (options.operands.len() < 2 && !options.has_any("unset unset-all"))
                }
                verb => verb.is_empty() || is_one_of(verb, READERS),
            }
    }

    /// The first operand, such as the `pop` of `git stash pop`. It is empty when there is none.
    pub fn subverb(&self) -> &str {
        let before_dashes =
            self.options.around_dashes().map_or(&*self.options.operands, |(before, _)| before);
        before_dashes.first().map_or("", Field::as_str)
    }

    /// Each `-c` and `--config-env`: its key in lower case, and its value.
    pub fn inline_config(&self) -> impl Iterator<Item = (String, Field)> {
        let given = self.globals.values("c").map(|it| (it, true));
        given.chain(self.globals.values("config-env").map(|it| (it, false))).map(
            |(setting, literal)| {
                let (key, value) = setting.split_once('=').unwrap_or((setting, "true"));
                (key.to_ascii_lowercase(), if literal { value.into() } else { Field::unknown() })
            },
        )
    }

    /// The files that `git rm` or `git mv` takes out of the working tree or puts in it, and those
    /// that `git diff --no-index` prints.
    pub fn file_operands(&self) -> Vec<Operand> {
        let options = &self.options;
        if self.verb == "diff" && options.has("no-index") && !options.has_any(SUMMARIES) {
            return file_operands("diff", &options.operands, &Stream::Unfed);
        }
        if !self.does("rm mv") || options.has("cached") {
            return Vec::new();
        }
        let recursive = (self.verb == "rm" && self.options.has("r")).then(|| "-r".into());
        let args: Vec<_> = recursive
            .into_iter()
            .chain(["--".into()])
            .chain(self.options.operands.clone())
            .collect();
        file_operands(&self.verb, &args, &Stream::Unfed)
    }

    /// The commands that `submodule foreach`, `rebase --exec` and `bisect run` start.
    pub fn handoffs(&self) -> Vec<Handoff> {
        let after = |subverb| {
            let rest = self.args.iter().skip_while(|it| it.starts_with('-'));
            let mut rest = rest.cloned().peekable();
            rest.next_if(|it| it == subverb)?;
            Some(rest.skip_while(|it| it.starts_with('-')).collect::<Vec<_>>())
        };
        let line = |line: &Field| Handoff::line(line.clone(), 0..0);
        let argv = |words| Handoff::new(Runs::Argv(words), 0..0);
        match self.verb.as_str() {
            "rebase" => self.options.values("exec").map(line).collect(),
            "bisect" => Vec::from_iter(after("run").map(argv)),
            "submodule" => Vec::from_iter(after("foreach").map(|words| {
                let handoff = if let [only] = &*words { line(only) } else { argv(words) };
                Handoff { dir: Some(Field::unknown()), ..handoff }
            })),
            _ => Vec::new(),
        }
    }

    /// The revision that `checkout` or `restore` takes files from, and the pathspecs of any verb.
    /// A lone operand of `checkout` is among the pathspecs, though it may be a branch.
    pub fn source_and_paths(&self) -> (Option<&Field>, &[Field]) {
        let operands = self.options.operands.as_slice();
        match (self.verb.as_str(), self.options.around_dashes(), operands) {
            ("checkout", Some((before, paths)), _) if before.len() < 2 => (before.first(), paths),
            ("checkout", _, [source, paths @ ..])
                if !paths.is_empty() && !source.starts_with(['.', ':']) =>
            {
                (Some(source), paths)
            }
            _ => (self.options.value("source"), operands),
        }
    }
}

fn table(verb: &str) -> Option<&'static str> {
    VERBS.iter().find(|(verbs, _)| is_one_of(verb, verbs)).map(|(_, options)| *options)
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;
    use crate::argv;

    fn git(line: &str) -> Git {
        let words = argv(line);
        Git::read(&words[0], &words[1..]).unwrap()
    }

    #[rstest]
    #[case("git -C src -c a.b=c --no-pager reset --har")]
    #[case("git-reset HEAD --hard")]
    fn the_verb_follows_the_globals(#[case] line: &str) {
        assert!(git(line).does("reset") && git(line).options.has("hard"));
    }

    #[rstest]
    #[case("git commit -n --verify", false)]
    #[case("git push --verify --no-verify", true)]
    fn the_last_of_two_opposites_counts(#[case] line: &str, #[case] skips_hooks: bool) {
        assert_eq!(git(line).options.has("no-verify"), skips_hooks);
    }

    #[rstest]
    #[case("git clean -fdn", true)]
    #[case("git clean -fn --no-dry-run", false)]
    #[case("git notes add -m -h", false)]
    #[case("git --help push", true)]
    #[case("git stash list", true)]
    #[case("git stash -- list", false)]
    #[case("git commit -m -h", false)]
    #[case("git branch -vv", true)]
    #[case("git branch -D old", false)]
    #[case("git config user.name", true)]
    #[case("git config user.name x", false)]
    fn reading_forms(#[case] line: &str, #[case] reads: bool) {
        assert_eq!(git(line).only_reads(), reads);
    }
}
