//! Starts a scene's manifest from the `script` and `groups` of its sidecar.

use asset_runtime::AssetPath;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::api::read_limits;
use super::session::Session;
use crate::diagnostic::{Diagnostic, Result};
use crate::import::scene::graph::Id;
use crate::import::scene::parts::manifest::{Content, Group};
use crate::import::scene::parts::value::{Options, Value};
use crate::script::{Origin, script_path};
use crate::settings::{Value as _, choices};
use crate::source_path::SourcePath;

type Toml<'a> = Spanned<DeValue<'a>>;

choices! {
    pub(crate) enum GroupKind {
        Mesh = "mesh",
        Collider = "collider",
        Prefab = "prefab",
        Clip = "clip",
        Data = "data",
    }
}

pub(super) fn apply(path: &SourcePath, session: &mut Session) -> Result<()> {
    let text = session.step.read_text(path)?;
    // The plan has already refused a file that does not parse.
    let table = DeTable::parse(&text)?.into_inner();
    let breaks = text.match_indices('\n').map(|(offset, _)| offset).collect();
    let sidecar = Sidecar { path, breaks };

    if let Some(scripts) = table.get("script") {
        let scripts = scripts.get_ref().as_array().map_or(std::slice::from_ref(scripts), |it| it);
        for script in scripts {
            sidecar.at(script, session, |session| sidecar.script(script, session))?;
        }
    }
    if let Some(groups) = table.get("groups") {
        session.manifest.default_step = false;
        sidecar.at(groups, session, |session| {
            let hint = "start each group with `[groups.LABEL]`";
            let groups = sidecar.entries(groups).map_err(|error| error.hint(hint))?;
            groups.into_iter().try_for_each(|(label, group)| {
                let added =
                    sidecar.at(group, session, |session| sidecar.group(label, group, session));
                added.map_err(|error| error.context(format_args!("group `{label}`")))
            })
        })?;
    }
    Ok(())
}

struct Sidecar<'a> {
    path: &'a SourcePath,
    /// The offset of each line's end.
    breaks: Vec<usize>,
}

impl Sidecar<'_> {
    fn script(&self, script: &Toml, session: &mut Session) -> Result<()> {
        let (path, mut options) = match script.get_ref() {
            DeValue::Table(_) => {
                let mut options = self.options(script, None)?;
                (options.require("path", Ok)?, options)
            }
            _ => (self.value(script)?, Options::default()),
        };
        let limits = read_limits(&mut options, session.limits)?;
        options.finish()?;
        let path = match path.text()? {
            stock if stock.starts_with("std/") => SourcePath::parse(stock)?,
            path => self.path.folder().join(path)?,
        };
        session.queue(script_path(&SourcePath::default(), &format!("/{path}"))?, limits);
        Ok(())
    }

    fn group(&self, label: &str, group: &Toml, session: &mut Session) -> Result<()> {
        let kind = self.options(group, None)?.require("kind", |it| GroupKind::parse(it.text()?))?;
        let mut options = self.options(group, (kind == GroupKind::Prefab).then_some("entities"))?;
        options.take("kind", Ok)?;
        let content = match kind {
            GroupKind::Mesh => session.mesh(&options.require("nodes", Ok)?, options.take_rest())?,
            GroupKind::Collider => {
                session.collider(&options.require("nodes", Ok)?, options.take_rest())?
            }
            GroupKind::Clip => options.require("clip", |clip| session.clip(&clip))?,
            GroupKind::Data => options.require("value", |value| session.data(value))?,
            GroupKind::Prefab => Content::Prefab(Default::default()),
        };
        options.finish()?;
        let added = session.add(label, content)?;

        let Some(entities) = group.get_ref().get("entities") else { return Ok(()) };
        let entities = entities.get_ref().as_array().ok_or_else(|| {
            Diagnostic::new("`entities` is not a list")
                .hint(format!("start each entity with `[[groups.{label}.entities]]`"))
        })?;
        entities.iter().try_for_each(|entity| {
            self.at(entity, session, |session| self.entity(added, entity, session))
        })
    }

    fn entity(&self, prefab: Id<Group>, entity: &Toml, session: &mut Session) -> Result<()> {
        let mut options = self.options(entity, Some("components"))?;
        let node = options.take("node", |name| Ok(session.stage.require(name.text()?)?[0]))?;
        let subject = match node {
            Some(node) => node.into(),
            None => options.require("name", Ok)?,
        };
        let added = session.add_entity(prefab, &subject, options)?;

        let Some(components) = entity.get_ref().get("components") else { return Ok(()) };
        self.entries(components)?.into_iter().try_for_each(|(name, value)| {
            self.at(value, session, |session| {
                session.put_component(added, name, self.value(value)?)
            })
        })
    }

    /// Runs `work` on behalf of the line that holds `toml`.
    fn at(
        &self,
        toml: &Toml,
        session: &mut Session,
        work: impl FnOnce(&mut Session) -> Result<()>,
    ) -> Result<()> {
        let origin = Origin { file: Some(self.path.clone()), line: Some(self.line(toml)) };
        session.caller = origin.clone();
        work(session).map_err(|error| match error.line() {
            Some(_) => error.in_file(self.path),
            None => origin.blame(error),
        })
    }

    fn line(&self, toml: &Toml) -> usize {
        1 + self.breaks.partition_point(|&end| end < toml.span().start)
    }

    /// The entries of a table, in the order written.
    fn entries<'t, 'a>(&self, toml: &'t Toml<'a>) -> Result<Vec<(&'t str, &'t Toml<'a>)>> {
        let DeValue::Table(table) = toml.get_ref() else {
            return Err(self.value(toml)?.expected("a table"));
        };
        let mut entries: Vec<_> = table.iter().collect();
        entries.sort_by_key(|(key, _)| key.span().start);
        Ok(entries.into_iter().map(|(key, value)| (&**key.get_ref(), value)).collect())
    }

    /// A table, without the `nested` key that the caller reads for itself.
    fn options(&self, toml: &Toml, nested: Option<&'static str>) -> Result<Options> {
        let entries = self.entries(toml)?.into_iter();
        let entries =
            entries.map(|(key, it)| Ok((key.into(), self.value(it)?, Some(self.line(it)))));
        let mut options: Options = entries.collect::<Result<_>>()?;
        if let Some(key) = nested {
            options.take(key, Ok)?;
        }
        Ok(options)
    }

    fn value(&self, toml: &Toml) -> Result<Value> {
        self.nested_value(toml, 0).map_err(|error| error.at_line(self.line(toml)))
    }

    fn nested_value(&self, toml: &Toml, depth: usize) -> Result<Value> {
        let inner = |item| self.nested_value(item, Value::deeper(depth)?);
        Ok(match toml.get_ref() {
            DeValue::String(text) => Value::Text(text.to_string()),
            DeValue::Integer(it) => Value::Int(i64::from_str_radix(it.as_str(), it.radix())?),
            DeValue::Float(number) => Value::Float(number.as_str().parse()?),
            DeValue::Boolean(flag) => Value::Bool(*flag),
            DeValue::Datetime(time) => Value::Text(time.to_string()),
            DeValue::Array(items) => Value::List(items.iter().map(inner).collect::<Result<_>>()?),
            DeValue::Table(table) => {
                match table.get("asset").and_then(|it| it.get_ref().as_str()) {
                    Some(path) if table.len() == 1 => Value::Asset(self.asset(path)?),
                    _ => {
                        let entries = table
                            .iter()
                            .map(|(key, it)| Ok((key.get_ref().to_string(), inner(it)?)));
                        Value::Map(entries.collect::<Result<_>>()?)
                    }
                }
            }
        })
    }

    /// Reads the path in `{ asset = "PATH" }`, which is relative to the sidecar.
    fn asset(&self, text: &str) -> Result<AssetPath> {
        let (source, rest) = text.split_at(text.find(['?', '#']).unwrap_or(text.len()));
        // `text` has the escapes of an asset path already, so only the folder gets them here.
        let folder = AssetPath::plain(self.path.folder().as_str());
        let source = SourcePath::composed(folder.as_str()).join(source)?;
        Ok(format!("{source}{rest}").parse()?)
    }
}
