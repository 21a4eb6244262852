//! `find`, whose arguments are a language of their own.

use std::ops::Range;
use std::sync::Arc;

use magus_shell_parse::Field;

use crate::is_one_of;

/// Tests that pick files by name, path, age, size or identity. Each takes a value.
const PICKERS: &str = "-name -iname -path -ipath -wholename -iwholename -regex -iregex -lname -ilname \
    -mtime -mmin -atime -amin -ctime -cmin -newer -anewer -cnewer -used -size -inum -samefile -links";

/// Other primaries that take a value.
const VALUED: &str = "-type -xtype -user -group -uid -gid -perm -maxdepth -mindepth -fstype -regextype \
    -printf -context -files0-from";

/// The files that a `find` acts on.
#[derive(Debug, Clone)]
pub struct Found {
    /// A path or a stand-in for each starting point: the point itself if all beneath it is taken,
    /// and otherwise something unknown beneath it.
    pub paths: Arc<[Field]>,
    /// Whether no test narrows the search, so that it takes whole trees.
    pub everything: bool,
}

/// A `-exec` or one of its kin.
pub(crate) struct Exec {
    /// Where its command is among the arguments.
    pub command: Range<usize>,
    pub found: Found,
}

#[derive(Default)]
pub(crate) struct Find {
    pub roots: Vec<Field>,
    pub execs: Vec<Exec>,
    pub deleted: Option<Found>,
    pub output_files: Vec<Field>,
    /// The values of `-name` so far.
    names: Vec<Field>,
    narrowed: bool,
    formatted: bool,
}

impl Find {
    pub fn read(args: &[Field]) -> Self {
        let is_option =
            |arg: &&Field| is_one_of(arg, "-H -L -P -E -X -x -s -d --") || arg.starts_with("-O");
        let is_root = |arg: &&Field| !arg.starts_with('-') && !is_one_of(arg, "( !");
        let mut at = args.iter().take_while(is_option).count();
        let mut find = Self {
            roots: args[at..].iter().take_while(is_root).cloned().collect(),
            ..Self::default()
        };
        at += find.roots.len();
        if find.roots.is_empty() {
            find.roots.push(".".into());
        }
        while at < args.len() {
            at = find.primary(args, at);
        }
        find
    }

    /// Reads the primary at `at`, and returns where the next one starts.
    fn primary(&mut self, args: &[Field], at: usize) -> usize {
        let value = args.get(at + 1);
        match args[at].as_str() {
            "-exec" | "-execdir" | "-ok" | "-okdir" => {
                let ends =
                    |end: &usize| args[*end] == ";" || (args[*end] == "+" && args[end - 1] == "{}");
                let end = (at + 1..args.len()).find(ends).unwrap_or(args.len());
                self.execs.push(Exec { command: at + 1..end, found: self.found() });
                // What follows runs only where this command succeeded.
                self.narrowed |= args.get(at + 1).is_some_and(|it| is_one_of(it, "test [ grep"));
                return end + 1;
            }
            "-delete" if self.deleted.as_ref().is_none_or(|it| !it.everything) => {
                self.deleted = Some(self.found());
            }
            "-empty" => self.narrowed = true,
            "-ls" => self.formatted = true,
            "-fprint" | "-fprint0" | "-fls" | "-fprintf" => {
                self.output_files.extend(value.cloned());
                return at + 2;
            }
            test if is_one_of(test, PICKERS) || test.starts_with("-newer") => {
                self.narrowed |= value.is_some_and(|it| it != "*");
                if is_one_of(test, "-name -iname")
                    && !(at > 0 && is_one_of(&args[at - 1], "! -not"))
                {
                    let prunes = args.get(at + 2).is_some_and(|it| it == "-prune");
                    self.names.extend(value.filter(|_| !prunes && self.names.len() < 8).cloned());
                }
                return at + 2;
            }
            other if is_one_of(other, VALUED) => {
                self.formatted |= other == "-printf";
                return at + 2;
            }
            _ => {}
        }
        at + 1
    }

    fn found(&self) -> Found {
        if !self.narrowed {
            return Found { paths: self.roots.as_slice().into(), everything: true };
        }
        let beneath = |root: &Field| {
            let somewhere = format!("{}/{}", root.as_str(), Field::HOLE);
            let named = self
                .names
                .iter()
                .map(|name| Field::glob(&format!("{somewhere}/{}", name.as_str())));
            let named: Vec<_> = named.collect();
            if named.is_empty() { vec![root.with_text(&somewhere)] } else { named }
        };
        Found { paths: self.roots.iter().flat_map(beneath).collect(), everything: false }
    }

    /// What it prints, if that is a plain list of paths.
    pub fn printed(&self) -> Option<Found> {
        (self.execs.is_empty() && !self.formatted).then(|| self.found())
    }
}
