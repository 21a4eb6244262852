//! Standard output for a reader that may stop reading, as `head` does.

use std::io::{self, BufWriter, ErrorKind, Write};

/// Standard output, with colour only where it is wanted. What follows a closed pipe is dropped, so
/// a command still ends with its own exit status.
pub fn open() -> impl Write {
    BufWriter::new(UntilClosed(anstream::stdout()))
}

struct UntilClosed<W>(W);

impl<W: Write> Write for UntilClosed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if_closed(self.0.write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        if_closed(self.0.flush(), ())
    }
}

fn if_closed<T>(result: io::Result<T>, done: T) -> io::Result<T> {
    result
        .or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(done) } else { Err(error) })
}
