//! Loads the files that WESL module paths name. The root folder is the package.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use wesl::syntax::{GlobalDeclaration, ImportContent, PathOrigin, TranslationUnit};
use wesl::{ModulePath, ResolveError, Resolver};

use crate::diagnostic::{Diagnostic, Result};
use crate::import::Inputs;
use crate::import::shader::Defines;
use crate::import::shader::limits::{Nesting, Size};
use crate::import::shader::source::decode;
use crate::import::shader::tokens::{check_nesting, tokens};
use crate::source_path::SourcePath;

pub(super) struct File {
    pub path: SourcePath,
    pub text: String,
}

impl File {
    /// Where the file first writes `name`, alone or in a path.
    pub fn mention(&self, name: &str) -> Option<usize> {
        let mut tokens = tokens(&self.text);
        tokens.find(|token| token.text.split("::").any(|part| part == name)).map(|t| t.offset)
    }

    pub fn place(&self, offset: Option<usize>, error: Diagnostic) -> Diagnostic {
        let error = error.in_file(&self.path);
        match offset {
            Some(offset) => error.at_offset(&self.text, offset),
            None => error,
        }
    }
}

pub(super) struct Modules<'a> {
    pub root: ModulePath,
    root_file: Rc<File>,
    inputs: &'a dyn Inputs,
    defines: &'a Defines,
    /// By the text of their module path.
    pub files: RefCell<BTreeMap<String, Rc<File>>>,
    limits: RefCell<(Size, Nesting)>,
    /// The linker's errors cannot carry ours, so the cause of a failed load waits here.
    pub failure: RefCell<Option<Diagnostic>>,
}

impl<'a> Modules<'a> {
    pub fn new(root_file: File, defines: &'a Defines, inputs: &'a dyn Inputs) -> Self {
        let folder = root_file.path.folder();
        let folders = folder.as_str().split('/').filter(|name| !name.is_empty());
        let names = folders.chain([root_file.path.stem()]).map(String::from).collect();
        Self {
            root: ModulePath::new(PathOrigin::Absolute, names),
            root_file: Rc::new(root_file),
            inputs,
            defines,
            files: RefCell::default(),
            limits: RefCell::default(),
            failure: RefCell::default(),
        }
    }

    pub fn file(&self, module: &ModulePath) -> Option<Rc<File>> {
        self.files.borrow().get(&module.to_string()).cloned()
    }

    fn locate(&self, module: &ModulePath) -> Result<Option<SourcePath>> {
        if module.origin != PathOrigin::Absolute || module.components.is_empty() {
            return Ok(None);
        }
        let stem = module.components.join("/");
        let locate = |extension| {
            self.inputs.locate(&SourcePath::default(), &format!("{stem}.{extension}")).transpose()
        };
        ["wesl", "wgsl"].into_iter().find_map(locate).transpose()
    }

    fn load(&self, module: &ModulePath) -> Result<Option<TranslationUnit>> {
        let (size, nesting) = &mut *self.limits.borrow_mut();
        let file = if *module == self.root {
            size.add_file(self.root_file.text.as_bytes())?;
            self.root_file.clone()
        } else {
            let Some(path) = self.locate(module)? else { return Ok(None) };
            let bytes = self.inputs.consume(&path)?;
            size.add_file(&bytes)?;
            Rc::new(File { text: decode(&path, &bytes)?, path })
        };
        self.files.borrow_mut().insert(module.to_string(), file.clone());

        check_nesting(&file.text, nesting).map_err(|error| error.in_file(&file.path))?;
        let mut unit = file.text.parse::<TranslationUnit>().map_err(|error| {
            file.place(Some(error.span.start), syntax_error(&error.error.to_string()))
        })?;
        self.check_imports(module, &file, &unit)?;
        self.define_constants(&file, &mut unit)?;
        Ok(Some(unit))
    }

    /// The linker opens a file only when its items are used, and would overlook a wrong import.
    fn check_imports(
        &self,
        module: &ModulePath,
        file: &File,
        unit: &TranslationUnit,
    ) -> Result<()> {
        let starts = tokens(&file.text).filter(|token| token.text == "import");
        for (import, start) in unit.imports.iter().zip(starts) {
            let is_conditional = import.attributes.iter().any(|attribute| !attribute.is_publish());
            let Some(path) = import.path.as_ref().filter(|_| !is_conditional) else { continue };
            let mut pending = vec![(module.join_path(path), &import.content)];
            while let Some((path, content)) = pending.pop() {
                match content {
                    ImportContent::Collection(items) => pending.extend(
                        items
                            .iter()
                            .map(|item| (path.clone().join(item.path.clone()), &item.content)),
                    ),
                    // The last name is an item of a module, or a module itself.
                    ImportContent::Item(item) => {
                        let whole = path.clone().join([item.ident.to_string()]);
                        if self.locate(&path)?.is_none() && self.locate(&whole)?.is_none() {
                            return Err(file.place(Some(start.offset), absent(&path)));
                        }
                    }
                }
            }
        }
        Ok(())
    }

    /// A define replaces the value of the top-level `const` or `override` of its name.
    fn define_constants(&self, file: &File, unit: &mut TranslationUnit) -> Result<()> {
        for declaration in &mut unit.global_declarations {
            let offset = declaration.span().start;
            if let GlobalDeclaration::Declaration(constant) = declaration.node_mut()
                && !constant.kind.is_var()
                && let Some((name, value)) = self.defines.get_key_value(&constant.ident.to_string())
            {
                check_nesting(value, &mut Nesting::default())?;
                let expression = value.parse::<wesl::syntax::Expression>().map_err(|_| {
                    let message = format!("the define `{name}` is `{value}`, which is not WGSL");
                    let error = Diagnostic::new(message).hint("give a value such as `4` or `0.5`");
                    file.place(Some(offset), error)
                })?;
                constant.initializer = Some(expression.into());
            }
        }
        Ok(())
    }
}

impl Resolver for Modules<'_> {
    fn resolve_module(&self, module: &ModulePath) -> Result<TranslationUnit, ResolveError> {
        let unit = self.load(module).unwrap_or_else(|error| {
            self.failure.replace(Some(error));
            None
        });
        unit.ok_or_else(|| ResolveError::ModuleNotFound(module.clone(), String::new()))
    }

    /// Only the linker's own reports use this, and we write ours from [`Modules::files`].
    fn resolve_source<'a>(&'a self, _: &ModulePath) -> Result<Cow<'a, str>, ResolveError> {
        Ok(Cow::Borrowed(""))
    }
}

/// The parser lists every token that could have come next, which helps only if they are few.
fn syntax_error(message: &str) -> Diagnostic {
    Diagnostic::new(match message.rsplit_once(", expected `") {
        Some((cause, expected)) if expected.split(", ").count() > 4 => cause,
        _ => message,
    })
}

pub(super) fn absent(module: &ModulePath) -> Diagnostic {
    let error = Diagnostic::new(format!("cannot find the module `{module}`"));
    match (&module.origin, module.components.join("/")) {
        (PathOrigin::Absolute, stem) if !stem.is_empty() => {
            error.hint(format!("create `{stem}.wgsl` or `{stem}.wesl`, or correct the path"))
        }
        _ => error.hint(
            "write `super::file::item` for a file in the same folder, or \
             `package::folder::file::item` from the root of the assets",
        ),
    }
}
