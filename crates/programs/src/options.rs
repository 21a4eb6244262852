//! The one option reader: clusters, attached values, `--`, synonyms, negations and abbreviations.

use magus_shell_parse::Field;

/// How a program reads its options.
///
/// The table lists them between spaces, with synonyms joined by `|`. A trailing `=` takes a value,
/// `==` takes two, and `?` takes one only when it is attached. An option that is not listed is read
/// as a flag.
#[derive(Debug, Clone, Copy)]
pub struct Syntax {
    table: &'static str,
    in_order: bool,
    long: Long,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Long {
    Abbreviated,
    Exact,
    OneDash,
}

impl Syntax {
    /// Options may follow operands, and a unique prefix names a long option.
    pub const fn gnu(table: &'static str) -> Self {
        Self { table, in_order: false, long: Long::Abbreviated }
    }

    /// The first operand ends the options.
    #[must_use]
    pub const fn in_order(self) -> Self {
        Self { in_order: true, ..self }
    }

    pub(crate) const fn in_any_order(self) -> Self {
        Self { in_order: false, ..self }
    }

    /// Long options are spelled in full.
    #[must_use]
    pub const fn exact(self) -> Self {
        Self { long: Long::Exact, ..self }
    }

    /// Every option is a whole word after one or two dashes, as in Go.
    #[must_use]
    pub const fn one_dash(self) -> Self {
        Self { long: Long::OneDash, ..self }
    }

    /// Reads a program's arguments.
    pub fn read(self, args: &[Field]) -> Options {
        let mut options = Options::default();
        let mut rest = args.iter();
        while let Some(arg) = rest.next() {
            match arg.strip_prefix('-').filter(|body| !body.is_empty()) {
                Some("-") => {
                    options.dashes = Some(options.operands.len());
                    options.operands.extend(rest.by_ref().cloned());
                }
                Some(body) if body.starts_with('-') || self.long == Long::OneDash => {
                    options.flags.push(self.long_flag(arg, &mut rest));
                }
                Some(cluster) => self.cluster(arg, cluster, &mut rest, &mut options.flags),
                None if self.in_order => {
                    options.operands.extend([arg].into_iter().chain(&mut rest).cloned());
                }
                None => options.operands.push(arg.clone()),
            }
        }
        options
    }

    /// Each name in the table that starts with `prefix`, and its entry.
    fn names_starting(self, prefix: &str) -> impl Iterator<Item = (&'static str, Entry)> {
        let table = self.table;
        let first_byte = prefix.bytes().next().unwrap_or(b'\0');
        memchr::memchr_iter(first_byte, table.as_bytes()).filter_map(move |at| {
            let (before, after) = table.split_at(at);
            if !(after.starts_with(prefix) && (at == 0 || before.ends_with([' ', '|']))) {
                return None;
            }
            let start = before.rfind(' ').map_or(0, |space| space + 1);
            let entry = table[start..].split(' ').next()?;
            Some((after.split([' ', '|', '=', '?']).next()?, Entry(entry)))
        })
    }

    fn entry(self, name: &str) -> Option<Entry> {
        self.names_starting(name).find(|(full, _)| *full == name).map(|(_, entry)| entry)
    }

    fn long_entry(self, name: &str) -> Option<Entry> {
        let exact = self.entry(name).filter(|_| name.len() > 1 || self.long == Long::OneDash);
        if exact.is_some() || self.long != Long::Abbreviated {
            return exact;
        }
        let mut candidates = self.names_starting(name).filter(|(full, _)| full.len() > 1);
        let (_, first) = candidates.next()?;
        candidates.all(|(_, other)| other.0 == first.0).then_some(first)
    }

    /// The option that `name` undoes: `--no-force` undoes `--force`, and `--verify` `--no-verify`.
    fn undone_by(self, name: &str) -> Option<Entry> {
        if let Some(positive) = name.strip_prefix("no-") {
            return self.long_entry(positive);
        }
        let mut negatives = self.names_starting("no-");
        negatives.find(|(full, _)| full.strip_prefix("no-") == Some(name)).map(|(_, entry)| entry)
    }

    fn long_flag(self, arg: &Field, rest: &mut std::slice::Iter<Field>) -> Flag {
        let (spelling, attached) =
            arg.split_once('=').map_or((&**arg, None), |(a, b)| (a, Some(b)));
        let name = spelling.trim_start_matches('-');
        let entry = self.long_entry(name);
        let negated = entry.is_none().then(|| self.undone_by(name)).flatten();
        let value = attached.map(|text| arg.with_text(text)).or_else(|| entry?.take_value(rest));
        Flag {
            spelling: spelling.into(),
            entry: entry.or(negated),
            negated: negated.is_some(),
            value,
        }
    }

    fn cluster(
        self,
        arg: &Field,
        cluster: &str,
        rest: &mut std::slice::Iter<Field>,
        flags: &mut Vec<Flag>,
    ) {
        for (at, letter) in cluster.char_indices() {
            let (name, attached) = cluster[at..].split_at(letter.len_utf8());
            let entry = self.entry(name);
            let valued = entry.filter(|entry| entry.takes_value());
            let value = valued.and_then(|entry| match attached {
                "" => entry.take_value(rest),
                text => Some(arg.with_text(text)),
            });
            flags.push(Flag { spelling: format!("-{name}"), entry, negated: false, value });
            if valued.is_some() || letter == Field::HOLE {
                break;
            }
        }
    }
}

/// One option of a [`Syntax`] table.
#[derive(Debug, Clone, Copy)]
struct Entry(&'static str);

impl Entry {
    fn names(self) -> impl Iterator<Item = &'static str> {
        self.0.trim_end_matches(['=', '?']).split('|')
    }

    fn takes_value(self) -> bool {
        self.0.ends_with(['=', '?'])
    }

    /// Takes the words that the option needs, and keeps the last.
    fn take_value(self, rest: &mut std::slice::Iter<Field>) -> Option<Field> {
        rest.take(self.0.matches('=').count()).last().cloned()
    }
}

#[derive(Debug, Clone)]
struct Flag {
    /// As written, with its dashes.
    spelling: String,
    entry: Option<Entry>,
    negated: bool,
    value: Option<Field>,
}

impl Flag {
    fn is(&self, name: &str) -> bool {
        match self.entry {
            Some(entry) => entry.names().any(|it| it == name),
            None => self.spelling.trim_start_matches('-') == name,
        }
    }

    fn words(&self) -> Vec<Field> {
        let spelling = self.spelling.as_str();
        match &self.value {
            None => vec![spelling.into()],
            Some(value) if spelling.len() > 2 => {
                vec![value.with_text(&format!("{spelling}={}", &**value))]
            }
            Some(value) if self.entry.is_some_and(|it| it.0.ends_with('?')) => {
                vec![value.with_text(&format!("{spelling}{}", &**value))]
            }
            Some(value) => vec![spelling.into(), value.clone()],
        }
    }
}

/// A program's arguments, as it would read them. Any synonym names an option, without dashes.
#[derive(Debug, Clone, Default)]
pub struct Options {
    flags: Vec<Flag>,
    dashes: Option<usize>,
    /// The arguments that are not options or their values.
    pub operands: Vec<Field>,
}

impl Options {
    /// Whether the option is given and not undone by its opposite later on.
    pub fn has(&self, name: &str) -> bool {
        self.flags.iter().rfind(|flag| flag.is(name)).is_some_and(|flag| !flag.negated)
    }

    /// Whether any of the space-separated options is given.
    pub fn has_any(&self, names: &str) -> bool {
        !self.flags.is_empty() && names.split_ascii_whitespace().any(|name| self.has(name))
    }

    /// Whichever of the space-separated options comes first.
    pub fn first_of<'n>(&self, names: &'n str) -> Option<&'n str> {
        self.flags.iter().find_map(|flag| names.split_ascii_whitespace().find(|name| flag.is(name)))
    }

    /// Each value given to the option.
    pub fn values<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a Field> {
        self.flags.iter().filter(move |flag| flag.is(name)).filter_map(|flag| flag.value.as_ref())
    }

    /// The last value given to the option.
    pub fn value(&self, name: &str) -> Option<&Field> {
        self.values(name).last()
    }

    /// The operands before `--` and those after it, if there is one.
    pub fn around_dashes(&self) -> Option<(&[Field], &[Field])> {
        self.dashes.map(|count| self.operands.split_at(count))
    }

    /// Whether every option is in the program's table. A bare count, as in `head -5`, is.
    pub fn are_all_listed(&self) -> bool {
        self.flags
            .iter()
            .all(|flag| flag.entry.is_some() || flag.spelling[1..].parse::<u8>().is_ok())
    }

    /// The arguments again, less the space-separated options.
    pub fn without(&self, names: &str) -> Vec<Field> {
        let kept = self
            .flags
            .iter()
            .filter(|flag| !names.split_ascii_whitespace().any(|name| flag.is(name)));
        let mut words: Vec<_> = kept.flat_map(Flag::words).collect();
        let dashes = self.dashes.map(|count| words.len() + count);
        words.extend(self.operands.iter().cloned());
        if let Some(at) = dashes {
            words.insert(at, "--".into());
        }
        words
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;
    use crate::argv;

    const SYNTAX: Syntax = Syntax::gnu("f|force force-with-lease? n|dry-run m|message= arg==");

    #[rstest]
    #[case("-qf", true)]
    #[case("x --force", true)]
    #[case("--forc", false)]
    #[case("--force-with-lease", false)]
    #[case("-mf", false)]
    #[case("-m -f", false)]
    #[case("--mess -f", false)]
    #[case("--arg a -f", false)]
    #[case("-- -f", false)]
    #[case("-f --no-force", false)]
    #[case("-f --no-force -f", true)]
    #[case("-f$more", true)]
    fn an_option_is_seen_only_where_the_program_would_see_it(
        #[case] args: &str,
        #[case] forced: bool,
    ) {
        assert_eq!(SYNTAX.read(&argv(args)).has("force"), forced);
    }

    #[test]
    fn an_operand_can_end_the_options() {
        assert_eq!(SYNTAX.in_order().read(&argv("--dry a -f")).operands, ["a", "-f"]);
    }

    #[test]
    fn arguments_are_rebuilt_without_an_option() {
        let options = SYNTAX.read(&argv("a -qfm hi --message=x -- b"));
        assert_eq!(options.without("force"), ["-q", "-m", "hi", "--message=x", "a", "--", "b"]);
    }
}
