//! What each program does with the files that it is given.

use crate::files::Use::{
    self, Append, Copy, Find, List, Measure, Move, Print, Remove, Touch, Write,
};
use crate::options::{Options, Syntax};
use crate::{Field, is_one_of};

/// A program that takes files.
pub(crate) struct Program {
    /// Its names, between spaces.
    pub names: &'static str,
    pub syntax: Syntax,
    /// What it does with its operands, if they are files.
    pub operands: Option<Use>,
    /// If its first operand is a pattern, script or mode: the options that stand in for that.
    pub leader: Option<&'static str>,
    /// Whether its last operand is where the others go.
    pub destination: bool,
    pub recursion: Recursion,
    /// The options whose values are files, and what it does with them.
    pub file_options: &'static [(&'static str, Use)],
    /// If it reads its input when given no file: the options with which it does not.
    pub filter: Option<&'static str>,
}

/// When a program takes in everything beneath a directory.
#[derive(Clone, Copy)]
pub(crate) enum Recursion {
    Always,
    /// With any of these options.
    With(&'static str),
}

impl Program {
    /// The operands that are files.
    pub fn files<'o>(&self, options: &'o Options) -> &'o [Field] {
        let has_leader = self.leader.is_some_and(|stand_ins| !options.has_any(stand_ins));
        options.operands.get(usize::from(has_leader)..).unwrap_or_default()
    }

    pub fn recurses(&self, options: &Options) -> bool {
        match self.recursion {
            Recursion::Always => true,
            Recursion::With(any) => {
                options.has_any(any)
                    && options.value("directories").is_none_or(|it| it == "recurse")
            }
        }
    }
}

pub(crate) fn lookup(program: &str) -> Option<&'static Program> {
    PROGRAMS.iter().find(|it| is_one_of(program, it.names))
}

const fn program(names: &'static str, operands: Use, options: &'static str) -> Program {
    Program { operands: Some(operands), ..no_files(names, options) }
}

const fn no_files(names: &'static str, options: &'static str) -> Program {
    Program {
        names,
        syntax: Syntax::gnu(options),
        operands: None,
        leader: None,
        destination: false,
        recursion: Recursion::With(""),
        file_options: &[],
        filter: None,
    }
}

/// A filter's options are listed in full, so that an unlisted one can be told apart.
const fn filter(names: &'static str, options: &'static str) -> Program {
    Program { filter: Some(""), ..program(names, Print, options) }
}

const fn walker(names: &'static str, operands: Use, options: &'static str) -> Program {
    Program { recursion: Recursion::Always, ..program(names, operands, options) }
}

const COPYING: &str = "r|R|recursive a|archive t|target-directory= T|no-target-directory S|suffix=";

/// The programs that upload files after a verb: their names, the verb, and whether the last operand
/// is where the others go.
pub(crate) const UPLOADERS: &[(&str, &str, bool)] = &[
    ("gh", "gist create", false),
    ("gh", "release upload", false),
    ("aws", "s3 cp", true),
    ("gcloud", "storage cp", true),
    ("gsutil docker podman kubectl", "cp", true),
];

/// The options of any of the [`UPLOADERS`] whose value could be taken for a file.
pub(crate) const UPLOADING: Syntax = Syntax::gnu(
    "d|desc= f|filename= R|repo= exclude= include= profile= region= n|namespace= c|container=",
)
.exact();

const PROGRAMS: &[Program] = &[
    filter("cat", "A b E e n|number s T t u v"),
    filter("head", "c|bytes= n|lines= q v z"),
    filter("tail", "c|bytes= n|lines= f|follow F q v z s|sleep-interval= pid="),
    Program { operands: Some(Measure), ..filter("wc", "c|bytes m|chars l|lines L w|words") },
    Program {
        file_options: &[("output", Write)],
        ..filter(
            "sort",
            "b d f g h i M n|numeric-sort R r|reverse V c C m s u|unique z k|key= t|field-separator= \
             o|output= S|buffer-size= T|temporary-directory=",
        )
    },
    filter("uniq", "c|count d|repeated D i u|unique z f|skip-fields= s|skip-chars= w|check-chars="),
    filter("cut", "b|bytes= c|characters= d|delimiter= f|fields= s z n complement output-delimiter="),
    filter("column", "t|table x n e s|separator= o|output-separator= c|output-width= N|table-columns="),
    Program {
        leader: Some("regexp file"),
        recursion: Recursion::With("recursive R directories"),
        file_options: &[("file", Measure)],
        ..filter(
            "grep egrep fgrep zgrep",
            "E|extended-regexp F|fixed-strings G P|perl-regexp e|regexp= f|file= i|ignore-case \
             v|invert-match w|word-regexp x c|count color|colour? L l|files-with-matches m|max-count= \
             o|only-matching q|quiet s b H h n|line-number T Z A|after-context= B|before-context= \
             C|context= a I D|devices= d|directories= exclude= exclude-from= exclude-dir= include= \
             r|recursive R|dereference-recursive line-buffered binary-files= label= z",
        )
    },
    Program {
        leader: Some("expression file"),
        ..filter(
            "sed gsed",
            "n|quiet|silent e|expression= f|file= i|I|in-place? l|line-length= E|r|regexp-extended s u z",
        )
    },
    Program {
        leader: Some("file source"),
        syntax: Syntax::gnu("F|field-separator= v|assign= f|file= e|source= i|include=").in_order(),
        ..filter("awk gawk mawk nawk", "")
    },
    Program {
        leader: Some("from-file"),
        file_options: &[("rawfile", Print), ("slurpfile", Print)],
        filter: Some("null-input"),
        ..filter(
            "jq",
            "n|null-input r|raw-output j c|compact-output s|slurp R|raw-input e|exit-status S|sort-keys C M \
             a tab indent= f|from-file= L= arg== argjson== slurpfile== rawfile==",
        )
    },
    Program { filter: Some(""), ..no_files("tr", "c C d|delete s|squeeze-repeats t") },
    Program { filter: Some("t u"), ..no_files("read", "r s e a= d= i= n= N= p= t= u=") },
    Program { operands: Some(Write), ..filter("tee", "a|append i p") },
    program("tac rev more less most zcat bzcat xzcat view comm", Print, "x="),
    program("nl fold fmt pr expand base64 base32", Print, "w|width|wrap="),
    program("bat batcat", Print, "l|language= r|line-range= style= paging="),
    program("xxd hexdump hd", Print, "n= s= l= g="),
    program("od strings join iconv shuf", Print, "n= t= f= A= N= j="),
    program("gzip bzip2 xz zstd", Copy, "S|suffix= o="),
    program("cmp", Print, "i|ignore-initial= n|bytes="),
    Program {
        syntax: Syntax::gnu("in= out=").one_dash(),
        file_options: &[("in", Copy), ("out", Write)],
        ..no_files("openssl", "")
    },
    program("paste", Print, "d|delimiters="),
    Program { leader: Some(""), ..program("yq", Print, "o= p=") },
    Program {
        recursion: Recursion::With("recursive"),
        ..program("diff sdiff colordiff", Print, "r|recursive x|exclude= I= U= C= label=")
    },
    Program {
        leader: Some("regexp file files"),
        syntax: Syntax::gnu(
            "e|regexp= f|file= g|glob= iglob= t|type= T|type-not= type-add= m|max-count= A|after-context= \
             B|before-context= C|context= r|replace= j|threads= M|max-columns= d|max-depth= E|encoding= \
             color= colors= sort= sortr= max-filesize= ignore-file= pre= engine=",
        )
        .exact(),
        ..walker("rg", Print, "")
    },
    Program { leader: Some("g f"), ..walker("ag ack", Print, "A= B= C= G= g= m= ignore= ignore-dir= depth=") },
    Program {
        leader: Some(""),
        file_options: &[("search-path", Find), ("base-directory", Find)],
        ..walker(
            "fd fdfind",
            Find,
            "e|extension= t|type= d|max-depth= E|exclude= S|size= c|color= j|threads= search-path= \
             base-directory= changed-within= changed-before=",
        )
    },
    Program { file_options: &[("o", Write)], ..walker("tree", List, "L= P= I= o=") },
    Program {
        recursion: Recursion::With("recursive"),
        ..program("ls", List, "R|recursive reverse I|ignore= hide= w|width= T|tabsize=")
    },
    Program { recursion: Recursion::With("recursive"), ..program("rm", Remove, "r|R|recursive") },
    program("rmdir unlink", Remove, ""),
    program("shred", Write, "n|iterations= s|size="),
    program("touch", Touch, "d|date= r|reference= t="),
    program("mkdir mkfifo", Touch, "m|mode="),
    program("truncate", Write, "s|size= r|reference="),
    program("sponge", Append, ""),
    Program {
        leader: Some("reference r w x"),
        recursion: Recursion::With("recursive"),
        ..program("chmod chown chgrp", Touch, "R|recursive reference= from=")
    },
    Program {
        destination: true,
        recursion: Recursion::With("recursive archive"),
        ..program("cp", Copy, COPYING)
    },
    Program { destination: true, ..walker("mv", Move, COPYING) },
    Program { destination: true, ..program("ln", Measure, COPYING) },
    Program {
        destination: true,
        ..program("install", Copy, "d|directory m|mode= o|owner= g|group= t|target-directory= T S|suffix=")
    },
    Program {
        destination: true,
        syntax: Syntax::gnu("e|rsh= exclude= include= exclude-from= include-from= f|filter= files-from=").exact(),
        ..walker("rsync", Copy, "")
    },
    Program {
        destination: true,
        recursion: Recursion::With("r"),
        ..program("scp", Copy, "i= P= o= F= J= l= c= S=")
    },
    Program {
        file_options: &[("files-from", Measure)],
        ..walker(
            "tar gtar bsdtar",
            Copy,
            "c|create r|append u|update x|extract|get t|list f|file= C|directory= T|files-from= exclude= \
             X|exclude-from= I|use-compress-program= O|to-stdout strip-components= transform=",
        )
    },
    walker("zip", Copy, "x|exclude= i|include= P="),
    walker("7z 7za 7zz rar pax", Copy, ""),
    walker("cpio", Copy, "H|format= F|file= O= I="),
    Program {
        file_options: &[("output", Write), ("upload-file", Copy)],
        ..no_files(
            "curl",
            "o|output= T|upload-file= d|data= data-binary= data-ascii= data-urlencode= data-raw= json= \
             F|form= H|header= X|request= u|user= A|user-agent= e|referer= b|cookie= c|cookie-jar= \
             w|write-out= m|max-time= x|proxy= K|config= E|cert= url=",
        )
    },
    Program {
        file_options: &[("output-document", Write), ("post-file", Copy), ("body-file", Copy)],
        ..no_files("wget", "O|output-document= post-file= body-file= o|output-file= P|directory-prefix=")
    },
];
