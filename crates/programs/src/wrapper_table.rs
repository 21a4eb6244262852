//! The programs that run the command in their arguments.

use crate::options::Syntax;

/// A program that runs the command after its own options.
pub(crate) struct Wrapper {
    /// Its names, between spaces.
    pub names: &'static str,
    /// The verbs of which one must come first, if it has verbs.
    pub verbs: &'static str,
    pub syntax: Syntax,
    /// How many operands are its own.
    pub own_operands: usize,
    /// The option that sets the command's directory.
    pub chdir: &'static str,
    /// The option whose value is a shell line to run.
    pub line: &'static str,
    /// The options with which it runs nothing.
    pub inert: &'static str,
}

const fn wrapper(names: &'static str, options: &'static str) -> Wrapper {
    let syntax = Syntax::gnu(options).in_order();
    Wrapper {
        names,
        verbs: "",
        syntax,
        own_operands: 0,
        chdir: "",
        line: "",
        inert: "help version",
    }
}

pub(crate) const WRAPPERS: &[Wrapper] = &[
    Wrapper {
        chdir: "chdir",
        ..wrapper("env", "i|ignore-environment u|unset= C|chdir= S|split-string= P= a|argv0= v|debug")
    },
    Wrapper {
        chdir: "chdir",
        inert: "help V list edit validate K",
        ..wrapper(
            "sudo",
            "u|user= g|group= h|host= p|prompt= C|close-from= D|chdir= R|chroot= r|role= t|type= \
             T|command-timeout= U|other-user= E|preserve-env l|list e|edit v|validate i|login s|shell",
        )
    },
    Wrapper { inert: "C", ..wrapper("doas", "u= C= a=") },
    Wrapper { inert: "v V", ..wrapper("command", "") },
    wrapper("builtin nohup setsid noglob nocorrect busybox chronic unbuffer", ""),
    wrapper("exec", "a="),
    wrapper("time", "f|format= o|output="),
    Wrapper { own_operands: 1, ..wrapper("timeout gtimeout", "s|signal= k|kill-after=") },
    Wrapper { own_operands: 1, ..wrapper("repeat", "") },
    wrapper("nice", "n|adjustment="),
    Wrapper { inert: "help p P u", ..wrapper("ionice", "c|class= n|classdata= p|pid= P|pgid= u|uid=") },
    Wrapper { own_operands: 1, inert: "help p", ..wrapper("taskset chrt", "p|pid") },
    wrapper("caffeinate", "t= w="),
    wrapper("stdbuf", "i|input= o|output= e|error="),
    Wrapper {
        own_operands: 1,
        line: "command",
        ..wrapper("flock", "w|wait|timeout= E|conflict-exit-code= c|command=")
    },
    Wrapper {
        own_operands: usize::MAX,
        line: "command",
        syntax: Syntax::gnu("c|command= s|shell= g|group= G|supp-group="),
        ..wrapper("su script", "")
    },
    wrapper("watch", "n|interval= d|differences? q|equexit= x|exec"),
    wrapper(
        "xargs",
        "a|arg-file= d|delimiter= E= e|eof? I= J= i|replace? L= l|max-lines? n|max-args= P|max-procs= \
         s|max-chars= R= S= process-slot-var=",
    ),
    Wrapper {
        verbs: "run",
        chdir: "directory",
        inert: "help h",
        ..wrapper(
            "uv",
            "directory= project= p|python= w|with= with-editable= with-requirements= extra= group= \
             no-group= only-group= no-extra= package= env-file= index= default-index= i|index-url= \
             extra-index-url= f|find-links= cache-dir= config-file= color= resolution= prerelease= \
             exclude-newer= link-mode= python-platform= P|upgrade-package= C|config-setting= m|module",
        )
        .exact()
    },
    Wrapper { line: "call", ..wrapper("npx bunx", "p|package= c|call= w|workspace=").exact() },
    Wrapper { verbs: "run", chdir: "directory", ..wrapper("poetry pipenv", "C|directory= P|project=") },
    Wrapper {
        verbs: "exec x",
        chdir: "cd",
        line: "command",
        syntax: Syntax::gnu("C|cd= c|command= E|env= j|jobs="),
        ..wrapper("mise", "")
    },
];

impl Wrapper {
    const fn exact(self) -> Self {
        Self { syntax: self.syntax.exact(), ..self }
    }
}
