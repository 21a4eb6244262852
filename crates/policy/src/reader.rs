//! The calls of a policy file, turned into declarations.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use camino::Utf8Path;
use magus_buzz::{Call, Program};
use magus_request::Host;
use magus_text::code;
use magus_verdict::Setting;

use crate::catalog::{Level, PARAMETERS, nearest, unknown};
use crate::data::{Constants, Data, Entry};
use crate::side::{Builtin, Declared, Location, Remark, ShellRule, Side};
use crate::tree::Tree;

/// The most errors, or other remarks, that are kept.
pub(crate) const MAX_REMARKS: usize = 50;

/// The members of `magus\guard` that take a function.
const FUNCTION_RULES: [&str; 3] = ["command", "write", "spawn"];

const SHELL_KEYS: [&str; 5] = ["name", "decision", "program", "args", "reason"];

/// What the caller is told by a shell rule that gives no reason.
const NO_REASON: &str = "ask the user what to do in its place";

/// A value, or a sentence on what is wrong with it.
type Read<T> = Result<T, String>;

pub(crate) struct Reader<'t> {
    tree: &'t dyn Tree,
    constants: Constants<'t>,
    in_guard_file: bool,
    side: Side,
}

impl<'t> Reader<'t> {
    pub fn new(tree: &'t dyn Tree) -> Self {
        Self { tree, constants: Constants::new(tree), in_guard_file: false, side: Side::default() }
    }

    pub fn finish(self) -> Side {
        self.side
    }

    pub fn read_guard_file(&mut self, file: &Utf8Path) {
        self.in_guard_file = true;
        self.read(file);
    }

    pub fn read(&mut self, file: &Utf8Path) {
        let at = |line| Location { file: file.to_owned(), line };
        let text = match self.tree.read(file) {
            Ok(text) if text.bytes().take(8).any(|byte| byte == 0) => {
                return self.error(at(1), "the file looks like UTF-16; save it as UTF-8".into());
            }
            Ok(text) if !text.contains('\n') => text.replace('\r', "\n"),
            Ok(text) => text,
            Err(why) => return self.error(at(1), format!("the file is not read: {why}")),
        };
        if !self.in_guard_file && !text.contains("guard") && !text.contains("modelTiers") {
            return;
        }
        let (program, file) = (Program::read(&text), Rc::from(file));
        if let Some(fault) = program.fault() {
            self.error(at(fault.line), fault.kind.to_string());
        }
        for (line, _) in (1..).zip(text.lines()).filter(|(_, line)| lacks_backslash(line)) {
            self.error(at(line), r"a call of the guard starts with `magus\guard.`".into());
        }
        self.constants.add(&file, &program);
        for call in program.calls() {
            if let Err(message) = self.call(call, &file) {
                self.error(at(call.line()), message);
            }
        }
    }

    fn call(&mut self, call: Call<'_>, file: &Rc<Utf8Path>) -> Read<()> {
        let at = || Location { file: file.to_path_buf(), line: call.line() };
        let first = || call.arguments().first().map_or(Data::Other, |it| Data::of(it, file));
        if call.is(r"magus\guard.builtins") {
            for entry in self.map(&first(), "`builtins`")?.iter() {
                if let Err(message) = self.builtin(entry) {
                    self.error(entry.location(), message);
                }
            }
        } else if call.is(r"magus\guard.profile") {
            let level = self.choice(&first(), "guard level", Level::ALL, Level::name)?;
            self.side.level = Some(self.declared(level, at()));
        } else if call.is(r"magus\guard.shell") {
            let rule = self.shell_rule(&first(), at())?;
            self.side.shell_rules.push(rule);
        } else if call.is(r"magus\job.modelTiers") {
            let hosts = call.arguments().get(2, "hosts").map(|it| Data::of(it, file));
            self.side.tier_hosts = self.tier_hosts(&first(), hosts).unwrap_or_else(|why| {
                self.unenforced(at(), format!("the hosts of `modelTiers` are not known: {why}"));
                None
            });
        } else if let Some(member) = call.callee().to_string().strip_prefix(r"magus\guard.") {
            if FUNCTION_RULES.contains(&member) {
                let message =
                    format!("`guard.{member}` takes a function, which only the build tool runs");
                self.unenforced(at(), message);
            } else {
                refuse_typo("call of the guard", member, &["builtins", "profile", "shell"])?;
            }
        }
        Ok(())
    }

    fn builtin(&mut self, entry: &Entry) -> Read<()> {
        let name = self.text(&entry.key, "a rule's name")?;
        let (decision, fields) = match self.constants.resolve(&entry.value)? {
            Data::Map(entries) => {
                let known = [&["decision"], PARAMETERS.as_slice()].concat();
                let mut fields = self.fields(&entries, &known)?;
                let decision = fields.remove("decision");
                (decision.ok_or_else(|| format!("{} has no `decision`", code(&name)))?, fields)
            }
            word => (word, BTreeMap::new()),
        };
        let mut builtin =
            Builtin { setting: self.setting(&decision)?, parameters: BTreeMap::new() };
        for (parameter, value) in fields {
            match self.count(&value, parameter) {
                Ok(count) => _ = builtin.parameters.insert(parameter.into(), count),
                Err(message) => self.error(entry.location(), message),
            }
        }
        self.side.builtins.insert(name, self.declared(builtin, entry.location()));
        Ok(())
    }

    fn shell_rule(&mut self, rule: &Data, origin: Location) -> Read<ShellRule> {
        let entries = self.map(rule, "`shell`")?;
        let fields = self.fields(&entries, &SHELL_KEYS)?;
        let required =
            |key| fields.get(key).ok_or_else(|| format!("the shell rule has no `{key}`"));
        let name = self.text(required("name")?, "`name`")?;
        let program = self.text(required("program")?, "`program`")?;
        if name.is_empty() || name.contains(magus_text::is_unprintable) || program.is_empty() {
            return Err("a shell rule's `name` and `program` must each be one line of text".into());
        }
        let decision = self.setting(required("decision")?)?;
        let reason = fields.get("reason").map(|it| self.text(it, "`reason`")).transpose()?;
        let args = match fields.get("args").map(|it| self.constants.resolve(it)).transpose()? {
            Some(Data::List(args)) => {
                args.iter().map(|it| self.text(it, "each of `args`")).collect::<Read<_>>()?
            }
            Some(_) => return Err("`args` must be a list of strings".into()),
            None => Vec::new(),
        };
        let reason = reason.filter(|it| !it.is_empty()).unwrap_or_else(|| NO_REASON.into());
        Ok(ShellRule { name, decision, program, args, reason, origin })
    }

    fn tier_hosts(&mut self, tiers: &Data, hosts: Option<Data>) -> Read<Option<BTreeSet<Host>>> {
        if matches!(self.constants.resolve(tiers), Ok(Data::Null)) {
            return Ok(None);
        }
        let mut covered = BTreeSet::new();
        let entries = hosts.map(|hosts| self.map(&hosts, "`hosts`")).transpose()?;
        for entry in entries.unwrap_or_default().iter() {
            let name = match self.constants.resolve(&entry.key)? {
                Data::Provider(host) => match (self.text(&host, "a host"), &*host) {
                    // A host's module, such as `claude`, stands for the host.
                    (Err(_), Data::Name(module, _)) => module.member.clone(),
                    (name, _) => name?,
                },
                key => self.text(&key, "a host")?,
            };
            covered.extend(if name == "claude" {
                Some(Host::ClaudeCode)
            } else {
                name.parse().ok()
            });
        }
        Ok(Some(covered))
    }

    /// The values of the `known` keys, which may be bare or quoted.
    fn fields<'k>(
        &mut self,
        entries: &[Entry],
        known: &[&'k str],
    ) -> Read<BTreeMap<&'k str, Data>> {
        let mut fields = BTreeMap::new();
        for entry in entries {
            let key = match &entry.key {
                Data::Name(bare, _) if bare.module.is_none() => bare.member.clone(),
                key => self.text(key, "a key")?,
            };
            if let Some(&key) = known.iter().find(|&&it| it == key) {
                fields.insert(key, entry.value.clone());
            } else {
                refuse_typo("key here", &key, known)?;
                self.unenforced(entry.location(), format!("the key {} is not read", code(key)));
            }
        }
        Ok(fields)
    }

    fn map(&mut self, data: &Data, what: &str) -> Read<Rc<[Entry]>> {
        match self.constants.resolve(data)? {
            Data::Map(entries) => Ok(entries),
            _ => Err(format!("{what} takes a map that is spelled out, or a constant that is one")),
        }
    }

    fn text(&mut self, data: &Data, what: &str) -> Read<String> {
        match self.constants.resolve(data)? {
            Data::Str(text) => Ok(text.as_ref().to_owned()),
            _ => Err(format!("{what} must be one plain string in double quotes")),
        }
    }

    fn count(&mut self, data: &Data, what: &str) -> Read<u32> {
        let count = match self.constants.resolve(data)? {
            Data::Number(number) => number.to_string().parse().ok().filter(|&count| count > 0),
            _ => None,
        };
        count.ok_or_else(|| format!("`{what}` must be a whole number above zero"))
    }

    fn setting(&mut self, data: &Data) -> Read<Setting> {
        self.choice(data, "decision", Setting::ALL, Setting::name)
    }

    fn choice<T: Copy, const N: usize>(
        &mut self,
        data: &Data,
        noun: &str,
        choices: [T; N],
        name: fn(T) -> &'static str,
    ) -> Read<T> {
        let word = self.text(data, &format!("a {noun}"))?;
        choices.into_iter().find(|&it| name(it) == word).ok_or_else(|| {
            let names = choices.map(name);
            format!("{} (of {})", unknown(noun, &word, names), names.join(", "))
        })
    }

    fn declared<T>(&self, value: T, at: Location) -> Declared<T> {
        Declared { value, at, in_guard_file: self.in_guard_file }
    }

    fn error(&mut self, at: Location, message: String) {
        keep(&mut self.side.errors, Remark { at, message });
    }

    fn unenforced(&mut self, at: Location, message: String) {
        keep(&mut self.side.unenforced, Remark { at, message });
    }
}

/// Whether a line starts a call with another separator, or with the one that a shell swallowed.
fn lacks_backslash(line: &str) -> bool {
    let rest = line.trim_start().strip_prefix("magus");
    rest.is_some_and(|rest| rest.trim_start_matches(['.', '/', ':']).starts_with("guard."))
}

fn keep(remarks: &mut BTreeSet<Remark>, remark: Remark) {
    if remarks.len() < MAX_REMARKS {
        remarks.insert(remark);
    }
}

/// The build tool knows more words than the guard, so only a near miss is an error.
fn refuse_typo(noun: &str, word: &str, known: &[&str]) -> Read<()> {
    match nearest(word, known.iter().copied()) {
        Some((..=2, meant)) => Err(unknown(noun, word, [meant])),
        _ => Ok(()),
    }
}
