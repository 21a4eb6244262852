//! Buzz values that outlive their file's text, and the constants and imports behind them.

use std::collections::BTreeMap;
use std::rc::Rc;

use camino::{Utf8Component, Utf8Path, Utf8PathBuf};
use magus_buzz::{Binding, Name, Program, Value};
use magus_text::code;

use crate::side::Location;
use crate::tree::Tree;

/// How much one side may expand to, through its constants and imports, in bytes.
const BUDGET_BYTES: usize = 16 << 20;

/// What a value costs of [`BUDGET_BYTES`] beyond its text.
const VALUE_BYTES: usize = 128;

/// What looking for an imported file costs of [`BUDGET_BYTES`] beyond its text.
const IMPORT_BYTES: usize = 16 << 10;

/// The longest chain of constants that name one another.
const MAX_HOPS: usize = 32;

/// A value. It is cheap to clone.
#[derive(Debug, Clone)]
pub(crate) enum Data {
    Str(Rc<str>),
    Number(f64),
    Null,
    List(Rc<[Self]>),
    Map(Rc<[Entry]>),
    /// A name, and the file that uses it.
    Name(Rc<Name>, Rc<Utf8Path>),
    /// The argument of `magus\harness.provider`.
    Provider(Rc<Self>),
    Other,
}

#[derive(Debug)]
pub(crate) struct Entry {
    pub key: Data,
    pub value: Data,
    file: Rc<Utf8Path>,
    line: usize,
}

impl Entry {
    pub fn location(&self) -> Location {
        Location { file: self.file.to_path_buf(), line: self.line }
    }
}

impl Data {
    pub fn of(value: &Value<'_>, file: &Rc<Utf8Path>) -> Self {
        let entry = |it: &magus_buzz::Entry<'_>| Entry {
            key: Self::of(&it.key, file),
            value: Self::of(&it.value, file),
            file: Rc::clone(file),
            line: it.line,
        };
        match value {
            Value::Str(text) => Self::Str(text.as_str().into()),
            Value::Number(number) => Self::Number(*number),
            Value::Null => Self::Null,
            Value::List(items) => Self::List(items.iter().map(|it| Self::of(it, file)).collect()),
            Value::Map(entries) => Self::Map(entries.iter().map(entry).collect()),
            Value::Name(name) => Self::Name(Rc::new(name.clone()), Rc::clone(file)),
            Value::Call(call) if call.is(r"magus\harness.provider") => {
                match call.arguments().first() {
                    Some(host @ (Value::Str(_) | Value::Name(_))) => {
                        Self::Provider(Rc::new(Self::of(host, file)))
                    }
                    _ => Self::Other,
                }
            }
            Value::Bool(_) | Value::Call(_) | Value::Computed => Self::Other,
        }
    }
}

/// What a file gives a name to.
#[derive(Default)]
struct Module {
    /// Each constant's value, and whether it is exported.
    constants: BTreeMap<String, (Data, bool)>,
    /// The files that it imports `as _`.
    open_imports: Vec<String>,
}

/// Follows names to their values, reading each imported file once.
pub(crate) struct Constants<'t> {
    tree: &'t dyn Tree,
    modules: BTreeMap<Utf8PathBuf, Rc<Module>>,
    spent: usize,
}

impl<'t> Constants<'t> {
    pub fn new(tree: &'t dyn Tree) -> Self {
        Self { tree, modules: BTreeMap::new(), spent: 0 }
    }

    /// Makes the constants of a file known.
    pub fn add(&mut self, file: &Rc<Utf8Path>, program: &Program<'_>) {
        let constants = program.constants().map(|(name, constant)| {
            (name.to_owned(), (Data::of(&constant.value, file), constant.exported))
        });
        let open = program.imports().iter().filter(|it| it.binding == Binding::Everything);
        let module = Module {
            constants: constants.collect(),
            open_imports: open.map(|it| it.module.clone()).filter(|it| is_relative(it)).collect(),
        };
        self.modules.insert(file.to_path_buf(), Rc::new(module));
    }

    /// What `data` stands for, which is never a [`Data::Name`]; or why that cannot be told.
    pub fn resolve(&mut self, data: &Data) -> Result<Data, String> {
        let mut data = data.clone();
        for _ in 0..MAX_HOPS {
            self.spend(match &data {
                Data::Str(text) => text.len(),
                Data::Name(name, _) => name.member.len(),
                Data::Map(entries) => entries.len() * VALUE_BYTES,
                _ => 0,
            })?;
            let Data::Name(name, file) = &data else { return Ok(data) };
            data = self.look_up(name, file)?.ok_or_else(|| {
                let name = code(name.to_string());
                format!(
                    "{name} is not a top-level `final` here, or one that a relative import exports"
                )
            })?;
        }
        Err(format!("constants name one another more than {MAX_HOPS} deep"))
    }

    fn spend(&mut self, bytes: usize) -> Result<(), String> {
        self.spent = self.spent.saturating_add(bytes + VALUE_BYTES);
        if self.spent > BUDGET_BYTES {
            return Err(format!("the policy expands to more than {} MiB", BUDGET_BYTES >> 20));
        }
        Ok(())
    }

    fn look_up(&mut self, name: &Name, file: &Utf8Path) -> Result<Option<Data>, String> {
        if let Some(import) = &name.module {
            return self.exported(file, import, &name.member);
        }
        let own = self.modules.get(file).cloned().unwrap_or_default();
        if let Some((value, _)) = own.constants.get(&name.member) {
            return Ok(Some(value.clone()));
        }
        let exported = |import: &String| self.exported(file, import, &name.member).transpose();
        own.open_imports.iter().find_map(exported).transpose()
    }

    fn exported(
        &mut self,
        from: &Utf8Path,
        import: &str,
        name: &str,
    ) -> Result<Option<Data>, String> {
        self.spend(import.len())?;
        if !is_relative(import) {
            return Ok(None);
        }
        let file = imported_file(from, import);
        if !self.modules.contains_key(&file) {
            self.spend(IMPORT_BYTES)?;
            let text = self.tree.read(&file);
            let text =
                text.map_err(|why| format!("the import {} is not read: {why}", code(import)))?;
            self.spend(text.len())?;
            self.add(&file.as_path().into(), &Program::read(&text));
        }
        let constant = self.modules.get(&file).and_then(|module| module.constants.get(name));
        Ok(constant.filter(|(_, exported)| *exported).map(|(value, _)| value.clone()))
    }
}

fn is_relative(import: &str) -> bool {
    import.starts_with("./") || import.starts_with("../")
}

fn imported_file(from: &Utf8Path, import: &str) -> Utf8PathBuf {
    let mut file = from.parent().unwrap_or(from).to_owned();
    let import = format!("{}.buzz", import.strip_suffix(".buzz").unwrap_or(import));
    for component in Utf8Path::new(&import).components() {
        match component {
            Utf8Component::CurDir => {}
            Utf8Component::ParentDir => _ = file.pop(),
            name => file.push(name),
        }
    }
    file
}
