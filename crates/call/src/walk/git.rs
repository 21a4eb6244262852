//! Where git runs, what it starts, and what its aliases stand for.

use magus_programs::{Git, Handoff, Runs};
use magus_shell_parse::parse;

use super::Walker;
use crate::{Command, Field, Stream};

impl Walker<'_> {
    /// Reads a git command, and moves it to the directory that its options name.
    pub(super) fn read_git(&mut self, command: &mut Command) {
        let Some(git) = Git::read(command.program(), command.args()) else { return };
        let from_environment = self.variables.get("GIT_WORK_TREE").and_then(<[Field]>::first);
        let work_tree = git.globals.value("work-tree").or(from_environment);
        // Past this many, each step would copy a longer path than any system takes.
        for dir in git.globals.values("C").take(1024) {
            command.dir = command.dir.resolve(dir, self.disk);
        }
        if let Some(tree) = work_tree.map(|tree| command.dir.resolve(tree, self.disk))
            && !tree.known().is_some_and(|tree| command.dir.is_within(tree))
        {
            command.dir = tree;
        }
        let operands = git.options.operands.as_slice();
        if let ("config", [key, value] | [_, key, value]) = (git.verb.as_str(), operands)
            && let Some(name) = key.to_ascii_lowercase().strip_prefix("alias.")
        {
            self.aliases.insert(name.into(), value.clone());
        }
        command.details().git = Some(git);
    }

    /// What `git rev-parse --show-toplevel` prints, if the command is that.
    pub(super) fn top_level(&self, command: &Command) -> Option<Stream> {
        command.git().filter(|git| git.verb == "rev-parse" && git.args == ["--show-toplevel"])?;
        let checkout = self.disk.checkout(command.dir.known()?)?;
        Some(Stream::Text(format!("{}\n", checkout.root).as_str().into()))
    }

    /// Follows the commands that git starts.
    pub(super) fn follow_git(&mut self, command: &mut Command) {
        for handoff in command.git().map(Git::handoffs).unwrap_or_default() {
            let dir = handoff.dir.or_else(|| Some(command.dir.text().as_str().into()));
            self.hand_off("git", Handoff { dir, took_input: true, ..handoff });
        }
        self.follow_alias(command);
    }

    /// Follows a git alias as the command that it stands for.
    fn follow_alias(&mut self, command: &mut Command) {
        let Some(git) = command.git().filter(|git| git.may_be_alias() && command.is("git")) else {
            return;
        };
        let Some(alias) = self.alias(command, git) else { return };
        let verb_at = command.words.len() - git.args.len() - 1;
        let handed = verb_at..command.args().len();
        let handoff = if let Some(line) = alias.strip_prefix('!') {
            let line = Stream::Text(format!(r#"{line} "$@""#).as_str().into());
            let runs = Runs::Shell(line, command.words[verb_at..].to_vec());
            // git runs a shell alias at the top of the checkout.
            let top = command.dir.known().and_then(|dir| self.disk.checkout(dir));
            let dir = top.as_ref().map_or(command.dir.text(), |top| &top.root).as_str().into();
            Handoff { dir: Some(dir), ..Handoff::new(runs, handed.clone()) }
        } else {
            let words = parse(&alias).map(|script| script.commands().concat()).unwrap_or_default();
            let words = [&command.words[..verb_at], &words, &git.args].concat();
            Handoff::new(Runs::Argv(words), handed.clone())
        };
        self.hand_off("git", handoff);
        command.details().handed.push(handed);
    }

    fn alias(&self, command: &Command, git: &Git) -> Option<Field> {
        let name = git.verb.to_ascii_lowercase();
        let inline =
            git.inline_config().filter(|(key, _)| key.strip_prefix("alias.") == Some(&name));
        let on_the_line =
            inline.last().map(|(_, value)| value).or(self.aliases.get(&name).cloned());
        on_the_line.or_else(|| {
            let dir = command.dir.fixed_part().or(self.disk.home())?;
            Some(self.disk.git_alias(dir, &name)?.as_str().into())
        })
    }
}
