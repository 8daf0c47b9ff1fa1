//! Joins a WESL module and what it imports into plain WGSL.

mod modules;
mod origin;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use wesl::syntax::{GlobalDeclaration, GlobalDeclarationNode};
use wesl::{CompileOptions, Error, Features, ImportError, Mangler, ModulePath, ResolveError};

use crate::diagnostic::{Diagnostic, Result};
use crate::import::Inputs;
use crate::import::shader::Defines;
use crate::import::shader::source::Source;
use crate::source_path::SourcePath;
use modules::{File, Modules, absent};
use origin::{Linked, origin};

pub(super) fn link(
    path: &SourcePath,
    text: String,
    defines: &Defines,
    inputs: &dyn Inputs,
) -> Result<Source> {
    let modules = Modules::new(File { path: path.clone(), text }, defines, inputs);
    let is_on = |value: &str| !matches!(value, "false" | "0");
    let flags = defines.iter().map(|(name, value)| (name.clone(), is_on(value).into())).collect();
    let options = CompileOptions {
        features: Features { flags, ..Features::default() },
        keep_root: true,
        // naga checks the result, and knows more built-in names.
        validate: false,
        ..CompileOptions::default()
    };
    let names = Names::default();
    let unit = wesl::compile(&modules.root, &modules, &names, &options)
        .map_err(|error| modules.failure.take().unwrap_or_else(|| explain(error, &modules)))?
        .syntax;
    let names = names.0.into_inner();

    let root = modules.file(&modules.root).expect("the linker starts by loading the root");
    let mut declarations: Vec<(Rc<File>, GlobalDeclarationNode)> = Vec::new();
    for mut declaration in unit.global_declarations {
        let file = match declared_name(&declaration) {
            Some(name) => names.get(&name).and_then(|(module, _)| modules.file(module)),
            None => file_of_assertion(&declaration, &modules),
        };
        // The game sets an override by its name.
        if let GlobalDeclaration::Declaration(constant) = declaration.node_mut()
            && constant.kind.is_override()
            && let Some((_, written)) = names.get(&constant.ident.to_string())
        {
            constant.ident.rename(written.clone());
        }
        declarations.push((file.unwrap_or_else(|| root.clone()), declaration));
    }

    // The linker visits modules in the order of a hash map.
    declarations.sort_by_cached_key(|(file, declaration)| {
        (file.path == *path, file.path.clone(), declaration.span().start, declaration.to_string())
    });
    let directives: BTreeSet<String> =
        unit.global_directives.iter().map(|directive| format!("{directive}\n")).collect();

    let mut text: String = directives.into_iter().collect();
    let mut linked = Vec::new();
    for (file, declaration) in declarations {
        let offset = text.len();
        text += &format!("{declaration}\n");
        linked.push(Linked { offset, file, declaration });
    }
    Ok(Source {
        text,
        origin: Box::new(move |text, offset| {
            origin(&linked, text, offset).unwrap_or_else(|| (root.path.clone(), 1))
        }),
        renamed: names.into_iter().map(|(name, (_, written))| (name, written)).collect(),
    })
}

/// Gives each imported item a name of its own, and remembers its module and written name.
#[derive(Default)]
struct Names(RefCell<BTreeMap<String, (ModulePath, String)>>);

impl Mangler for Names {
    fn mangle(&self, module: &ModulePath, item: &str) -> String {
        let hash = blake3::hash(module.to_string().as_bytes()).to_hex();
        let name = format!("{item}_{}", &hash[..8]);
        self.0.borrow_mut().insert(name.clone(), (module.clone(), item.into()));
        name
    }
}

fn declared_name(declaration: &GlobalDeclaration) -> Option<String> {
    match declaration {
        GlobalDeclaration::Declaration(item) => Some(item.ident.to_string()),
        GlobalDeclaration::TypeAlias(item) => Some(item.ident.to_string()),
        GlobalDeclaration::Struct(item) => Some(item.ident.to_string()),
        GlobalDeclaration::Function(item) => Some(item.ident.to_string()),
        GlobalDeclaration::ConstAssert(_) | GlobalDeclaration::Void => None,
    }
}

/// A `const_assert` has no name to tell its module, so look for one that has it at that place.
fn file_of_assertion(assertion: &GlobalDeclarationNode, modules: &Modules) -> Option<Rc<File>> {
    let holds = |file: &&Rc<File>| {
        let text = file.text.get(assertion.span().range());
        text.is_some_and(|text| text.contains("const_assert") && text.ends_with(';'))
    };
    modules.files.borrow().values().find(holds).cloned()
}

/// The linker tells no place for a missing module or item, so this looks for where it is named.
fn explain(error: Error, modules: &Modules) -> Diagnostic {
    let wesl::Diagnostic { error, detail } = wesl::Diagnostic::from(error);
    let file = detail.module_path.and_then(|module| modules.file(&module));
    let (file, offset, error) = match *error {
        Error::ResolveError(ResolveError::ModuleNotFound(module, _))
        | Error::ImportError(ImportError::ResolveError(ResolveError::ModuleNotFound(module, _))) => {
            let name = module.to_string();
            let last = name.rsplit("::").next().unwrap_or_default();
            let offset = file.as_ref().and_then(|file| file.mention(last));
            (file, offset, absent(&module))
        }
        Error::ImportError(
            ImportError::MissingDecl(ref module, ref item)
            | ImportError::Private(ref item, ref module),
        ) => {
            let name = module.last().unwrap_or_default();
            let files = modules.files.borrow();
            let importer = files
                .values()
                .filter(|file| file.mention(name).is_some())
                .find_map(|file| Some((file.clone(), file.mention(item)?)));
            let (importer, offset) = importer.unzip();
            (importer.or(file), offset, Diagnostic::new(&error))
        }
        error => (file, detail.span.map(|span| span.start), Diagnostic::new(error)),
    };
    match file {
        Some(file) => file.place(offset, error),
        None => error,
    }
}
