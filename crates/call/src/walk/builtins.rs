//! The builtins that change the shell's directory or variables.

use magus_programs::Syntax;
use magus_shell_parse::{Environment, is_declarer, is_name};

use super::simple::cost;
use super::{Place, Walker};
use crate::{Field, Stream, Target};

/// The longest directory that is followed, in bytes. No system takes a longer path.
const MAX_DIR_BYTES: usize = 4096;

/// How many directories `pushd` remembers.
const MAX_PUSHED: usize = 64;

const FLAGS: Syntax = Syntax::gnu("").in_order();
const READ: Syntax = Syntax::gnu("a= d= i= n= N= p= t= u=").in_order();
const SET: Syntax = Syntax::gnu("o=").in_order();

impl Walker<'_> {
    /// Applies a builtin of this kind, and returns what it prints.
    pub(super) fn builtin(&mut self, program: &str, args: &[Field]) -> Option<Stream> {
        match program {
            "cd" | "pushd" => self.cd(program, args),
            "popd" => self.popd(),
            "pwd" => {
                let dir = if args.is_empty() { &self.place.logical } else { &self.place.real };
                return Some(Stream::Text(format!("{}\n", dir.text()).as_str().into()));
            }
            _ if is_declarer(program) => self.declare(program, args),
            "unset" => {
                for name in FLAGS.read(args).operands {
                    self.variables.set(&name, Some(Vec::new()));
                }
            }
            "read" | "mapfile" | "readarray" | "getopts" => {
                let options = READ.read(args);
                options.operands.iter().chain(options.values("a")).for_each(|it| self.forget(it));
            }
            "printf" if args.first().is_some_and(|it| it == "-v") => self.forget(args.get(1)?),
            "let" => {
                let names = args
                    .iter()
                    .flat_map(|it| it.split(|c: char| c.is_ascii_punctuation() && c != '_'));
                names.for_each(|name| self.forget(name.trim()));
            }
            "set" => {
                let options = SET.read(args);
                let sets = options.operands.first().is_some_and(|it| !it.starts_with('+'));
                if sets || options.around_dashes().is_some() {
                    self.variables.set("@", Some(options.operands));
                }
            }
            "shift" => self.shift(args),
            _ => return None,
        }
        Some(Stream::Text("".into()))
    }

    fn cd(&mut self, program: &str, args: &[Field]) {
        let dir = match FLAGS.read(args).operands.first() {
            None if program == "cd" => self.variables.value("HOME"),
            Some(dir) if dir == "-" => self.variables.value("OLDPWD"),
            Some(dir) if !dir.starts_with('+') => dir.clone(),
            _ => Field::unknown(),
        };
        if program == "pushd" {
            let earlier =
                self.variables.get("DIRSTACK").unwrap_or_default().iter().take(MAX_PUSHED);
            let stack = [self.pwd()].into_iter().chain(earlier.cloned()).collect();
            self.variables.set("DIRSTACK", Some(stack));
        }
        self.change_dir(&dir);
        if args.first().is_some_and(|it| it == "-P") {
            self.place.logical = self.place.real.clone();
        }
    }

    fn popd(&mut self) {
        let stack = self.variables.get("DIRSTACK").unwrap_or_default().to_vec();
        if let Some((dir, rest)) = stack.split_first() {
            self.variables.set("DIRSTACK", Some(rest.to_vec()));
            self.change_dir(dir);
        }
    }

    fn pwd(&self) -> Field {
        self.place.logical.text().as_str().into()
    }

    pub(super) fn change_dir(&mut self, dir: &Field) {
        self.variables.set_exported("OLDPWD", self.pwd());
        let logical = self.place.logical.spell(dir);
        self.spend_on_path(logical.text().as_str().len());
        self.place = match logical.known() {
            _ if logical.text().as_str().len() > MAX_DIR_BYTES => {
                Place { logical: Target::unknown(), real: Target::unknown() }
            }
            Some(path) => Place { real: Target::new(&self.disk.resolve(path, "")), logical },
            None => Place { real: self.place.real.resolve(dir, self.disk), logical },
        };
        self.variables.set_exported("PWD", self.pwd());
    }

    /// Handles the operands that were not spelled as assignments, such as `"a=$b"` or a bare name.
    fn declare(&mut self, program: &str, args: &[Field]) {
        for arg in args {
            let name = match arg.split_once('=').filter(|(name, _)| is_name(name)) {
                Some((name, value)) => {
                    self.variables.set(name, Some(vec![arg.with_text(value)]));
                    name
                }
                None => arg,
            };
            if program == "export" {
                self.variables.export(name);
            }
        }
    }

    fn shift(&mut self, args: &[Field]) {
        let count = args.first().map_or(Some(1), |count| count.parse::<usize>().ok());
        let rest = count.zip(self.variables.get("@")).and_then(|(count, all)| {
            let (gone, rest) = all.split_at_checked(count)?;
            // An unknown word may be several.
            gone.iter().all(|it| it.known().is_some()).then(|| rest.to_vec())
        });
        self.spend(rest.as_deref().map_or(0, cost));
        self.variables.set("@", rest);
    }
}
