//! What is to become of one file.

use camino::{Utf8Path, Utf8PathBuf};
use magus_wiring::{ConfigDir, File, Format, Wiring, plugin_source};

use crate::receipt::{Earlier, Receipt, digest};
use crate::{Error, Fault, Machine, disk, edit, read_settings};

/// A file's text before and after. `None` stands for no file.
pub struct Change {
    pub file: File,
    pub before: Option<String>,
    pub after: Option<String>,
    /// The receipt to keep once the change is made.
    receipt: Receipt,
}

impl Change {
    pub fn install(file: &File, program: &str, machine: &Machine) -> Result<Self, Error> {
        let plan = || {
            let before = read_settings(&file.path)?;
            let after = wired(file, before.as_deref(), program)?;
            let mut receipt = Receipt::load(&file.path, machine);
            let text = if let Some(before) = &before {
                restored(file, before, &receipt)?
            } else {
                receipt.empty_dir = empty_dir_above(&file.path);
                None
            };
            receipt.earlier =
                (unwired(file, &after)? != text).then(|| Earlier { wired: digest(&after), text });
            Ok(Self { file: file.clone(), before, after: Some(after), receipt })
        };
        plan().map_err(|fault| Error::Unusable { path: file.path.clone(), fault })
    }

    /// It is `None` for a file that has nothing to do with the guard.
    pub fn uninstall(
        file: &File,
        dir: &ConfigDir,
        machine: &Machine,
    ) -> Result<Option<Self>, Error> {
        let is_own = *file == dir.own_file();
        if !is_own && !magus_files::read_text(&file.path).is_ok_and(|it| it.contains("magus")) {
            return Ok(None);
        }
        let plan = || {
            let Some(before) = read_settings(&file.path)? else { return Ok(None) };
            let after = if is_own || file.format == Format::Json {
                restored(file, &before, &Receipt::load(&file.path, machine))?
            } else {
                Some(before.clone())
            };
            let change = Self {
                file: file.clone(),
                before: Some(before),
                after,
                receipt: Receipt::default(),
            };
            Ok((change.changes_anything() || change.wiring().runs_guard()).then_some(change))
        };
        plan().map_err(|fault| Error::Unusable { path: file.path.clone(), fault })
    }

    pub fn changes_anything(&self) -> bool {
        self.before != self.after
    }

    /// What the file does about the guard afterwards.
    pub fn wiring(&self) -> Wiring {
        self.after.as_ref().and_then(|text| self.file.read(text).ok()).unwrap_or_default()
    }

    pub fn apply(&self, machine: &Machine) -> Result<(), Error> {
        if !self.changes_anything() {
            return Ok(());
        }
        let path = &self.file.path;
        let target = real(path);
        let done = if let Some(text) = &self.after {
            disk::replace(&target, text)
        } else {
            let empty_dir = Receipt::load(path, machine).empty_dir;
            let kept = [Some(&machine.root), machine.user.home.as_ref(), empty_dir.as_ref()];
            // A directory that a link leads to is the user's own.
            let linked = path.ancestors().filter(|it| it.is_symlink());
            let kept: Vec<_> = kept
                .into_iter()
                .flatten()
                .map(Utf8PathBuf::as_path)
                .chain(linked)
                .map(real)
                .collect();
            disk::remove(&target, |dir| kept.iter().any(|it| it == dir))
        };
        done.map_err(|cause| Error::Unwritable { path: path.clone(), cause })?;
        self.receipt.save(path, machine);
        Ok(())
    }
}

fn wired(file: &File, text: Option<&str>, program: &str) -> Result<String, Fault> {
    match (file.format, text) {
        (Format::Plugin, None) => Ok(plugin_source(program)),
        (Format::Plugin, Some(source)) => {
            let command = file.read(source)?.hooks.pop().ok_or(Fault::Foreign)?.command;
            let is_current = command.is_plain && command.program == program;
            Ok(if is_current { source.into() } else { plugin_source(program) })
        }
        _ => edit::wire(file, text.unwrap_or_default(), program),
    }
}

/// What the file was before it was wired: as the receipt has it, or else as can be worked out.
fn restored(file: &File, text: &str, receipt: &Receipt) -> Result<Option<String>, Fault> {
    match &receipt.earlier {
        Some(earlier) if earlier.wired == digest(text) => Ok(earlier.text.clone()),
        _ => unwired(file, text),
    }
}

fn unwired(file: &File, text: &str) -> Result<Option<String>, Fault> {
    if file.format == Format::Plugin {
        return Ok((!file.read(text)?.runs_guard()).then(|| text.into()));
    }
    let rest = edit::unwire(text)?;
    let was_made_for_the_guard = rest != text && edit::is_husk(&rest) && !file.path.is_symlink();
    Ok((!was_made_for_the_guard).then_some(rest))
}

fn empty_dir_above(path: &Utf8Path) -> Option<Utf8PathBuf> {
    let target = real(path);
    let dir = target.ancestors().find(|dir| dir.exists())?;
    dir.read_dir().ok()?.next().is_none().then(|| dir.into())
}

fn real(path: &Utf8Path) -> Utf8PathBuf {
    magus_paths::resolve(path, "")
}
