//! The report: one page that needs no other file and no network.

use std::collections::BTreeMap;
use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::cargo::driven::other_version;
use crate::diagnostic::{Diagnostic, Result};
use crate::inquiry::survey::Survey;
use crate::report::Report;

pub(super) fn render(survey: &Value, report: &Report) -> Result<String> {
    let mut survey = Survey::deserialize(survey).map_err(|_| other_version())?;
    let mut thumbnails = BTreeMap::new();
    for asset in &mut survey.assets {
        if let Some(png) = asset.thumbnail.take().and_then(|file| fs::read(file).ok()) {
            thumbnails.insert(asset.row.path.clone(), BASE64_STANDARD.encode(png));
        }
    }
    let texts = |faults: &[Diagnostic]| faults.iter().map(ToString::to_string).collect::<Vec<_>>();
    let data = json!({
        "survey": survey,
        "thumbnails": thumbnails,
        "errors": texts(&report.errors),
        "warnings": texts(&report.warnings),
    });
    // With no `<`, a file's name cannot end the element that holds the data.
    let data = data.to_string().replace('<', "\\u003c");
    let (page, script) = (include_str!("page.html"), include_str!("page.js"));
    Ok(format!(
        "{page}<script type=\"application/json\" id=\"data\">{data}</script>\n<script>\n{script}</script>\n"
    ))
}
