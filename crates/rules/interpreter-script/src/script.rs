//! Whether a script substitutes, whether it writes, and which paths it names.

use magus_programs::{Language, is_one_of};

use crate::lexer::Token::{self, Mark, Substitution, Text, Word};
use crate::lexer::tokens;

/// How many tokens after `open` may hold its mode.
const MODE_DISTANCE: usize = 32;

pub struct Script<'s> {
    language: Language,
    tokens: Vec<Token<'s>>,
    /// Whether its `#!` line has `-i`.
    edits_in_place: bool,
}

impl<'s> Script<'s> {
    pub fn read(text: &'s str, language: Language) -> Self {
        let shebang = text.strip_prefix("#!").and_then(|it| it.lines().next()).unwrap_or_default();
        let mut clusters = shebang.split(' ').filter_map(|word| word.strip_prefix('-'));
        let edits_in_place = matches!(language, Language::Perl | Language::Ruby)
            && clusters.any(|it| it.trim_start_matches(['p', 'n', 'l', 'a', 'w']).starts_with('i'));
        Self { language, tokens: tokens(text, language), edits_in_place }
    }

    /// Each place in the script: the tokens before it, and those from it on.
    fn places(&self) -> impl Iterator<Item = (&[Token<'s>], &[Token<'s>])> {
        (0..self.tokens.len()).map(|at| self.tokens.split_at(at))
    }

    pub fn substitutes(&self) -> bool {
        self.places().any(|(before, from)| match (self.language, before, from) {
            (Language::Perl, _, _) => from[0] == Substitution,
            (Language::Node, _, [Text(text), ..]) => interpolates_replace(text, "${"),
            (Language::Python, [.., Word("f")], [Text(text), ..]) => {
                interpolates_replace(text, "{")
            }
            // `os.replace` renames a file.
            (_, [.., Word("os"), Mark('.')], _) => false,
            (_, [.., Mark('.')], [Word("replace" | "replaceAll"), Mark('('), ..])
            | (Language::Python, _, [Word("sub" | "subn"), Mark('('), ..])
            | (Language::Ruby, _, [Word("sub" | "gsub"), Mark('(' | '!') | Text(_), ..])
            | (Language::Ruby, [.., Mark('.')], [Word("sub" | "gsub"), ..]) => true,
            _ => false,
        })
    }

    pub fn writes(&self) -> bool {
        let writers = match self.language {
            Language::Python => "write_text write_bytes inplace O_WRONLY O_RDWR",
            Language::Node => {
                "writeFile writeFileSync appendFile appendFileSync createWriteStream outputFile \
                 outputFileSync writeTextFile writeTextFileSync writeJson writeJsonSync"
            }
            Language::Perl => {
                "write_file write_text write_binary append_file edit_file edit_file_lines spew \
                 spew_utf8 spew_raw edit_lines O_WRONLY O_RDWR"
            }
            Language::Ruby => "binwrite WRONLY RDWR",
        };
        let is_stream = |name: &str| is_one_of(&name.to_lowercase(), "stdout stderr");
        self.edits_in_place
            || self.places().any(|(before, from)| match (self.language, before, from) {
                (_, _, [Word("open" | "openSync" | "fdopen" | "new"), arguments @ ..]) => {
                    self.opens_to_write(arguments)
                }
                (Language::Ruby, [.., Word(receiver), Mark('.')], [Word("write"), ..]) => {
                    !is_stream(receiver)
                }
                (Language::Ruby, [.., Mark(')'), Mark('.')], [Word("write"), ..])
                | (Language::Node, [.., Word("Bun"), Mark('.')], [Word("write"), ..])
                | (Language::Perl, _, [Mark('$'), Mark('^'), Word("I"), ..]) => true,
                (_, _, [Word(word), ..]) => is_one_of(word, writers),
                _ => false,
            })
    }

    fn opens_to_write(&self, arguments: &[Token]) -> bool {
        let mut depth = 0;
        let mut own = arguments.iter().take(MODE_DISTANCE).take_while(|token| {
            depth += i32::from(**token == Mark('(')) - i32::from(**token == Mark(')'));
            depth > 0 || !matches!(token, Mark(')' | ';' | '\n'))
        });
        let is_mode = |mode: &str| {
            if self.language == Language::Perl {
                return mode.starts_with(['>', '+']) && !mode.contains('&');
            }
            let letters = mode.split(':').next().unwrap_or(mode);
            letters.len() <= 3
                && letters.contains(['w', 'a', 'x', '+'])
                && letters.chars().all(|c| "rwaxbts+".contains(c))
        };
        own.any(|token| matches!(token, Text(mode) if is_mode(mode)))
    }

    /// The string literals, other than modules' names, that hold `/` or end in an extension.
    pub fn named_paths(&self) -> impl Iterator<Item = &'s str> {
        let is_import = |word| is_one_of(word, "require require_relative import from use lib load");
        let has_extension = |text: &str| {
            text.rsplit_once('.').is_some_and(|(_, it)| {
                it.starts_with(char::is_alphabetic) && it.chars().all(char::is_alphanumeric)
            })
        };
        let literals = self.places().filter_map(move |(before, from)| match (before, from) {
            ([.., Word(word)] | [.., Word(word), Mark('(')], _) if is_import(word) => None,
            // perl's two-argument `open` has its mode in front of the path.
            (_, [Text(text), ..]) => Some(text.trim_start_matches(['>', '<', '+', ' '])),
            _ => None,
        });
        // A docstring is prose.
        literals.filter(move |it| !it.contains('\n') && (it.contains('/') || has_extension(it)))
    }
}

/// Whether a string calls `.replace` in code that it holds between `opener` and `}`.
fn interpolates_replace(text: &str, opener: &str) -> bool {
    let mut codes = text.split(opener).skip(1).filter_map(|it| it.split('}').next());
    codes.any(|code| code.contains(".replace(") || code.contains(".replaceAll("))
}
