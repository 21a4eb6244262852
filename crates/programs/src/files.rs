//! Which files a command reads, writes or walks.

use magus_shell_parse::Field;

use crate::file_table::{Program, UPLOADERS, UPLOADING, lookup};
use crate::find::Find;
use crate::interpreters::Interpreter;
use crate::options::{Options, Syntax};
use crate::{Stream, after_words, is_one_of};

/// What a command does with a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Use {
    /// Shows or searches its content.
    Print,
    /// Copies, archives or uploads it.
    Copy,
    /// Looks at it without showing its content.
    Measure,
    /// Searches it for names.
    Find,
    /// Lists it.
    List,
    /// Replaces its content.
    Write,
    /// Adds to its content.
    Append,
    /// Creates it empty, or changes its times or mode.
    Touch,
    /// Moves it away.
    Move,
    /// Deletes it.
    Remove,
}

impl Use {
    /// Whether it changes the file.
    pub fn writes(self) -> bool {
        matches!(self, Self::Write | Self::Append | Self::Touch | Self::Move | Self::Remove)
    }
}

/// A file that a command names.
#[derive(Debug, Clone)]
pub struct Operand {
    /// The path, as given.
    pub path: Field,
    /// What the command does with it.
    pub usage: Use,
    /// Whether it does so to everything beneath it as well.
    pub recursive: bool,
    /// What is copied or moved here. If `path` is a directory, that lands inside it.
    pub source: Option<Field>,
}

/// A program's arguments, as far as its options are known.
pub fn options_of(program: &str, args: &[Field]) -> Options {
    lookup(program).map_or(Syntax::gnu(""), |it| it.syntax).read(args)
}

/// Whether a program only selects, counts or lays out the lines that it reads.
pub fn is_text_filter(program: &str) -> bool {
    is_one_of(program, "grep egrep fgrep head tail wc sort uniq cut column")
}

/// Whether this is `sed -i`.
pub fn edits_in_place(program: &str, args: &[Field]) -> bool {
    is_one_of(program, "sed gsed") && options_of(program, args).has("in-place")
}

/// The files that a program's arguments name.
pub fn file_operands(program: &str, args: &[Field], input: &Stream) -> Vec<Operand> {
    let mut found = Operands::default();
    if program == "find" {
        found.of_find(Find::read(args));
    } else if program == "dd" {
        let value = |key| args.iter().find_map(|arg| Some(arg.with_text(arg.strip_prefix(key)?)));
        found.add(&value("if="), Use::Copy, false);
        found.add(&value("of="), Use::Write, false);
    } else if let Some(interpreter) = Interpreter::read(program, args) {
        found.add(&interpreter.edited_files, Use::Write, false);
    } else if let Some(entry) = lookup(program) {
        let options = entry.syntax.read(&with_dash(program, args));
        if !options.has_any("help version") {
            found.of_program(program, entry, &options, input);
        }
    } else {
        found.of_upload(program, args);
    }
    found.0
}

/// `tar czf` is `tar -czf`, except that the values come after the whole cluster.
fn with_dash<'a>(program: &str, args: &'a [Field]) -> std::borrow::Cow<'a, [Field]> {
    let Some((first, rest)) =
        args.split_first().filter(|(first, _)| program.ends_with("tar") && !first.starts_with('-'))
    else {
        return args.into();
    };
    let mut rest = rest.iter().cloned();
    let mut words = Vec::new();
    for letter in first.chars() {
        words.push(format!("-{letter}").as_str().into());
        words.extend("fCTXI".contains(letter).then(|| rest.next()).flatten());
    }
    words.into_iter().chain(rest).collect()
}

/// Whether a path starts with a host, a container or a scheme.
fn is_remote(path: &str) -> bool {
    path.split('/').next().is_some_and(|it| it.contains(':'))
}

#[derive(Default)]
struct Operands(Vec<Operand>);

impl Operands {
    fn add<'f>(&mut self, paths: impl IntoIterator<Item = &'f Field>, usage: Use, recursive: bool) {
        let files = paths.into_iter().filter(|path| !matches!(path.as_str(), "" | "-"));
        self.0.extend(files.map(|path| Operand {
            path: path.clone(),
            usage,
            recursive,
            source: None,
        }));
    }

    fn of_find(&mut self, find: Find) {
        self.add(&find.roots, Use::Find, true);
        self.add(&find.output_files, Use::Write, false);
        if let Some(deleted) = find.deleted {
            self.add(&*deleted.paths, Use::Remove, deleted.everything);
        }
    }

    fn of_program(&mut self, program: &str, entry: &Program, options: &Options, input: &Stream) {
        let recursive = entry.recurses(options);
        for (option, usage) in entry.file_options {
            self.add(options.values(option), *usage, *usage == Use::Find);
        }
        if program == "curl" {
            self.of_curl(options);
        }
        let Some(usage) = entry.operands else { return };
        let files = entry.files(options);
        match (program, files) {
            ("sed" | "gsed", _) if options.has("in-place") => {
                // BSD sed takes `-i ''`, which leaves its script as the first of the files.
                let bsd = options.operands.first().is_some_and(|it| it.is_empty())
                    && !options.has_any("e f");
                self.add(files.iter().skip(bsd.into()), Use::Write, false);
            }
            ("awk" | "gawk" | "mawk" | "nawk", _) => {
                let in_place = options.value("include").is_some_and(|it| it == "inplace");
                let files = files.iter().filter(|it| !it.contains('='));
                self.add(files, if in_place { Use::Write } else { usage }, false);
            }
            ("jq", _) if options.has_any("args jsonargs") => {}
            ("tee", _) if options.has("append") => self.add(files, Use::Append, false),
            ("install", _) if options.has("directory") => self.add(files, Use::Touch, false),
            ("tar" | "gtar" | "bsdtar", _) => self.of_tar(options),
            ("uniq", [read, written]) => {
                self.add([read], usage, false);
                self.add([written], Use::Write, false);
            }
            ("zip", [archive, members @ ..]) => {
                self.add([archive], Use::Write, false);
                self.add(members, usage, true);
            }
            _ if entry.destination => self.of_copy(program, options, usage, recursive),
            (_, []) if recursive && !usage.writes() => {
                let reads_input =
                    is_one_of(program, "rg ag ack") && !matches!(input, Stream::Unfed);
                self.of_search(options, &Vec::from_iter((!reads_input).then(|| ".".into())), usage);
            }
            _ if recursive && !usage.writes() => self.of_search(options, files, usage),
            _ => self.add(files, usage, recursive),
        }
    }

    /// A recursive read, and the files that its globs pick out.
    fn of_search(&mut self, options: &Options, roots: &[Field], usage: Use) {
        const MOST_GLOBS: usize = 8;
        let usage = if options.has("files") { Use::Find } else { usage };
        self.add(roots, usage, true);
        for glob in options.values("include").chain(options.values("glob")).take(MOST_GLOBS) {
            let picked = |root: &Field| {
                Field::glob(&format!("{}/{}/{}", root.as_str(), Field::HOLE, glob.as_str()))
            };
            self.add(&roots.iter().map(picked).collect::<Vec<_>>(), usage, false);
        }
    }

    fn of_copy(&mut self, program: &str, options: &Options, usage: Use, recursive: bool) {
        let is_local = |path: &&Field| !(is_one_of(program, "scp rsync") && is_remote(path));
        let here = Field::from(".");
        let (destination, sources) =
            match (options.value("target-directory"), options.operands.as_slice()) {
                (Some(directory), sources) => (directory, sources),
                (None, sources @ [_]) if program == "ln" => (&here, sources),
                (None, [sources @ .., destination]) => (destination, sources),
                (None, []) => return,
            };
        self.add(sources.iter().filter(is_local), usage, recursive);
        let into_directory = sources.len() > 1 || options.has("target-directory");
        let path = if into_directory {
            destination.with_text(&format!("{}/", destination.as_str()))
        } else {
            destination.clone()
        };
        for source in sources.iter().filter(|_| is_local(&destination)) {
            let merges =
                options.has("no-target-directory") || (program == "rsync" && source.ends_with('/'));
            let source = (!merges).then(|| source.clone());
            self.0.push(Operand { path: path.clone(), usage: Use::Write, recursive, source });
        }
    }

    fn of_upload(&mut self, program: &str, args: &[Field]) {
        for (_, verb, destination) in UPLOADERS.iter().filter(|it| is_one_of(program, it.0)) {
            let options = UPLOADING.read(args);
            let files = after_words(&options.operands, verb).unwrap_or_default();
            let sources = &files[..files.len().saturating_sub((*destination).into())];
            self.add(sources.iter().filter(|it| !is_remote(it)), Use::Copy, true);
        }
    }

    fn of_tar(&mut self, options: &Options) {
        let base = options.value("directory").cloned().unwrap_or_else(|| ".".into());
        let beneath = |member: &Field| {
            if member.starts_with('/') {
                member.clone()
            } else {
                member.with_text(&format!("{}/{}", base.as_str(), member.as_str()))
            }
        };
        // With no member named, any file beneath the directory may be one.
        let whole = options.value("directory").filter(|_| options.operands.is_empty());
        self.add(whole, Use::List, true);
        if options.has_any("create append update") {
            self.add(options.value("file"), Use::Write, false);
            self.add(&options.operands.iter().map(beneath).collect::<Vec<_>>(), Use::Copy, true);
        } else if options.has("extract") && !options.has("to-stdout") {
            self.add([&beneath(&Field::unknown())], Use::Write, false);
        }
    }

    /// `-d @file`, `-F name=@file` and `-F 'name=<file'`.
    fn of_curl(&mut self, options: &Options) {
        for option in
            ["data", "data-binary", "data-ascii", "data-urlencode", "json", "form", "header"]
        {
            for value in options.values(option) {
                let named = match option {
                    "form" => value.split_once('=').map(|(_, content)| content),
                    "data-urlencode" => value.find(['=', '@']).map(|at| &value[at..]),
                    _ => None,
                };
                let file = named
                    .unwrap_or(value)
                    .strip_prefix(['@', '<'])
                    .and_then(|it| it.split(';').next());
                self.add(&file.map(|path| value.with_text(path)), Use::Copy, false);
            }
        }
    }
}
