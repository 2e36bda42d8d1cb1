//! Opens files, folders and standard input, with progress on a terminal.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Seek, SeekFrom};
use std::path::Path;

use etcdscope::base::printable::printable;
use etcdscope::base::units;
use etcdscope::input::sink::Ending;
use etcdscope::input::unpack::Input;
use etcdscope::session::investigation::Investigation;

const PROGRESS_EVERY_BYTES: u64 = 32 << 20;

pub struct Reader<'a> {
    pub investigation: &'a mut Investigation,
    pub bytes_read: u64,
    /// Some path could not be opened.
    pub has_failed: bool,
}

impl Reader<'_> {
    pub fn read_argument(&mut self, path: &Path) {
        if path == Path::new("-") {
            let mut pipe = Progress { inner: io::stdin().lock(), total: &mut self.bytes_read };
            return self.investigation.read::<File>("standard input", Input::Pipe(&mut pipe));
        }
        // /var/log/containers is all links.
        for entry in walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name() {
            let outcome = match &entry {
                // A pipe or a device in a folder could block for ever. One that was named is meant.
                Ok(entry) if entry.file_type().is_file() || (entry.depth() == 0 && !entry.file_type().is_dir()) => {
                    self.read_file(entry.path()).map_err(|error| (entry.path(), error.to_string()))
                }
                Ok(entry) if entry.file_type().is_dir() => Ok(()),
                Ok(entry) => {
                    self.investigation.note_unread(
                        &entry.path().to_string_lossy(),
                        Ending::Skipped("it is a pipe, a socket or a device".into()),
                    );
                    Ok(())
                }
                Err(error) => {
                    error.io_error().map_or(Ok(()), |cause| Err((error.path().unwrap_or(path), cause.to_string())))
                }
            };
            if let Err((path, error)) = outcome {
                let path = path.to_string_lossy();
                crate::complain(&format!("{}: {error}", printable(&path)));
                self.investigation.note_unread(&path, Ending::Partial(format!("it could not be opened: {error}")));
                self.has_failed = true;
            }
        }
    }

    fn read_file(&mut self, path: &Path) -> io::Result<()> {
        let mut file = Progress { inner: File::open(path)?, total: &mut self.bytes_read };
        let input = if file.inner.metadata()?.is_file() { Input::Seekable(file) } else { Input::Pipe(&mut file) };
        self.investigation.read(&path.to_string_lossy(), input);
        Ok(())
    }

    pub fn clear_progress(&self) {
        if self.bytes_read >= PROGRESS_EVERY_BYTES {
            show_progress("");
        }
    }
}

fn show_progress(text: &str) {
    if io::stderr().is_terminal() {
        eprint!("\r{text:24}\r");
    }
}

struct Progress<'a, R> {
    inner: R,
    total: &'a mut u64,
}

impl<R: Read> Read for Progress<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (read, before) = (self.inner.read(buffer)?, *self.total);
        *self.total += read as u64;
        if before / PROGRESS_EVERY_BYTES != *self.total / PROGRESS_EVERY_BYTES {
            show_progress(&format!("Read {}", units::bytes(*self.total)));
        }
        Ok(read)
    }
}

impl<R: Seek> Seek for Progress<'_, R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.inner.seek(to)
    }
}
