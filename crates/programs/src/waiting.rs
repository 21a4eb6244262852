//! Which commands wait for their standard input.

use magus_shell_parse::Field;

use crate::file_table::{Program, lookup};
use crate::{Interpreter, Runs, Source, Stream, Use, handoffs, is_shell};

/// Whether a program is certain to read its standard input.
pub fn waits_for_input(program: &str, args: &[Field]) -> bool {
    if args.iter().any(|arg| arg.known().is_none()) {
        return false;
    }
    if is_shell(program) {
        let mut handoffs = handoffs(program, args, &Stream::Unfed);
        return handoffs.any(|it| matches!(it.runs, Runs::Shell(Stream::Unfed, _)));
    }
    if let Some(interpreter) = Interpreter::read(program, args) {
        return interpreter.source == Source::Input;
    }
    let Some(entry @ Program { filter: Some(exceptions), .. }) = lookup(program) else {
        return false;
    };
    let options = entry.syntax.read(args);
    let files = entry.files(&options);
    // An awk program of `BEGIN` alone reads nothing, and one in a file cannot be seen.
    let may_only_begin = program.ends_with("awk")
        && (options.has("file") || args.iter().any(|it| it.contains("BEGIN")));
    let lacks_pattern =
        entry.leader.is_some_and(|it| !options.has_any(it)) && options.operands.is_empty();
    let takes_none = entry.operands.is_none_or(Use::writes)
        || files.is_empty()
        || files.iter().any(|it| it == "-");
    takes_none
        && options.are_all_listed()
        && !(may_only_begin
            || lacks_pattern
            || entry.recurses(&options)
            || options.has_any(exceptions))
}
