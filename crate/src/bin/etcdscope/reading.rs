//! Opens files, folders and standard input.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use etcdscope::base::ids::FileId;
use etcdscope::base::printable::printable;
use etcdscope::ingest::feed::{Feed, Text, feed};
use etcdscope::ingest::merge::Merger;
use etcdscope::input::sink::Ending;
use etcdscope::input::sniff::{HEAD_BYTES, is_plain_text};
use etcdscope::input::unpack::Input;
use etcdscope::store::tables::Store;
use etcdscope::store::text::Disk;

use crate::exit::complain;
use crate::progress::{self, Progress};

/// The plain files, by their path in the store. Their raw lines are read again from where they are.
#[derive(Default)]
pub struct PlainFiles(HashMap<String, PathBuf>);

impl PlainFiles {
    pub fn disk<'a>(&'a self, store: &'a Store) -> impl Disk {
        OnDisk { files: self, store }
    }
}

struct OnDisk<'a> {
    files: &'a PlainFiles,
    store: &'a Store,
}

impl Disk for OnDisk<'_> {
    fn read(&self, file: FileId, offset: u64, length: usize) -> Option<Vec<u8>> {
        let (mut file, mut bytes) =
            (File::open(self.files.0.get(&self.store.files[file].path)?).ok()?, Vec::with_capacity(length));
        file.seek(SeekFrom::Start(offset)).ok()?;
        file.take(length as u64).read_to_end(&mut bytes).ok().map(|_| bytes)
    }
}

/// Reads every path. `text` is for what cannot be read again. Also returns whether some path could not be opened.
pub fn read_all(merger: &mut Merger, paths: &[PathBuf], text: Text) -> (PlainFiles, bool) {
    let outcome = feed(merger, |feed| {
        let mut reader = Reader { feed, text, plain_files: PlainFiles::default(), has_failed: false };
        paths.iter().for_each(|path| reader.read_argument(path));
        (reader.plain_files, reader.has_failed)
    });
    progress::clear();
    outcome
}

struct Reader<'a, 'f> {
    feed: &'a mut Feed<'f>,
    text: Text,
    plain_files: PlainFiles,

    has_failed: bool,
}

impl Reader<'_, '_> {
    fn read_argument(&mut self, path: &Path) {
        if path == Path::new("-") {
            let mut pipe = Progress(io::stdin().lock());
            return self.feed.read::<File>("standard input", Input::Pipe(&mut pipe), self.text);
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
                    self.feed.note_unread(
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
                complain(&format!("{}: {error}", printable(&path)));
                self.feed.note_unread(&path, Ending::Partial(format!("it could not be opened: {error}")));
                self.has_failed = true;
            }
        }
    }

    fn read_file(&mut self, path: &Path) -> io::Result<()> {
        let (mut file, name) = (File::open(path)?, path.to_string_lossy());
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            self.feed.read::<File>(&name, Input::Pipe(&mut Progress(file)), self.text);
        } else if metadata.len() > 0 && begins_as_plain_text(&mut file)? {
            self.plain_files.0.insert(name.to_string(), path.into());
            self.feed.read_plain(&name, Progress(file), metadata.len());
        } else {
            self.feed.read(&name, Input::Seekable(Progress(file)), self.text);
        }
        Ok(())
    }
}

fn begins_as_plain_text(file: &mut File) -> io::Result<bool> {
    let mut head = Vec::new();
    file.take(HEAD_BYTES as u64).read_to_end(&mut head)?;
    file.rewind().map(|()| is_plain_text(&head))
}
