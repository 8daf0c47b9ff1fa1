//! Tidies CSV as spreadsheets save it into the one dialect that the game reads.

use std::collections::BTreeSet;

use csv::{ReaderBuilder, StringRecord};
use serde_json::Value;

use crate::diagnostic::{Diagnostic, Result};

/// Short rows are filled out, so a wide header could make a small file any size.
const MAX_ADDED_CELLS: usize = 1 << 24;

/// Gives every row commas, minimal quotes and the same length. Each stays on its line, so that
/// later errors point to the right place.
pub(super) fn tidy(text: &str) -> Result<String> {
    // Excel reads and writes a first line such as `sep=;`.
    let (delimiter, text) = match text.as_bytes() {
        &[b's', b'e', b'p', b'=', delimiter, b'\n', ..] => (delimiter, &text[5..]),
        _ => (likely_delimiter(text), text),
    };
    let rows = rows(text, delimiter)?;

    let Some((first_line, first)) = rows.first() else { return Ok(String::new()) };
    if rows.len().saturating_mul(first.len()) > text.len() + MAX_ADDED_CELLS {
        let error =
            Diagnostic::new(format!("the rows lack more than {MAX_ADDED_CELLS} cells in all"));
        return Err(error.at_line(*first_line).hint("delete the empty columns of this row"));
    }
    if delimiter != b',' {
        refuse_grouped_digits(&rows)?;
    }
    let width = filled_length(first);
    // People who type a table put a space after each delimiter, which is no part of the cell.
    let is_spaced = first.len() > 1 && first.iter().skip(1).all(|cell| cell.starts_with(' '));
    let mut tidy = String::with_capacity(text.len());
    let mut tidy_line = 1;
    for (line, row) in &rows {
        // Empty cells at the end of either row make no difference.
        if filled_length(row) > first.len() || row.len() < width {
            let (cells, expected) = (row.len(), first.len());
            let message =
                format!("line {first_line} has {expected} cells, but this row has {cells}");
            let hint = format!(
                "give every row the same cells, with no title above them, and put quotes around \
                 text that holds {:?}",
                char::from(delimiter)
            );
            return Err(Diagnostic::new(message).at_line(*line).hint(hint));
        }
        let cells = (0..first.len()).map(|index| row.get(index).unwrap_or_default());
        let spelled = spell_row(cells.map(|cell| if is_spaced { cell.trim_start() } else { cell }));
        tidy += &"\n".repeat(line.saturating_sub(tidy_line));
        tidy_line = line + spelled.matches('\n').count();
        tidy += &spelled;
    }
    Ok(tidy)
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = csv::Result<StringRecord>> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    let mut reader = builder.from_reader(text.as_bytes());
    // The reader's own iterator gives each row the room of the widest so far.
    std::iter::from_fn(move || {
        let mut record = StringRecord::new();
        reader.read_record(&mut record).map(|found| found.then_some(record)).transpose()
    })
}

/// The one that splits the first row into the most cells. Of equals, the last counts.
fn likely_delimiter(text: &str) -> u8 {
    let cells = |&delimiter: &u8| records(text, delimiter).flatten().next().map(|row| row.len());
    [b'\t', b';', b','].into_iter().max_by_key(cells).unwrap_or(b',')
}

/// Each row that is not blank, with the line that it starts on.
fn rows(text: &str, delimiter: u8) -> Result<Vec<(usize, StringRecord)>> {
    // The reader lets a quote run to the end of the file, in which case it swallows this row.
    const LAST_ROW: &str = "\0";
    let text = format!("{text}\n{LAST_ROW}");

    let mut rows = Vec::new();
    for record in records(&text, delimiter) {
        let record = record?;
        let start = record.position().expect("a reader tells where each record starts");
        let skipped = text.bytes().skip(start.byte() as usize).take_while(|&byte| byte == b'\n');
        rows.push((start.line() as usize + skipped.count(), record));
    }
    if let Some((line, _)) = rows.pop().filter(|(_, last)| *last != [LAST_ROW][..]) {
        return Err(Diagnostic::new("a quote in this row is never closed")
            .at_line(line)
            .hint("close it, and write a quote inside quotes as `\"\"`"));
    }
    rows.retain(|(_, row)| row.len() > 1 || !row.as_slice().trim().is_empty());
    Ok(rows)
}

/// Where a spreadsheet writes `1,5`, it writes twelve hundred as `1.200`, which would read as 1.2.
fn refuse_grouped_digits(rows: &[(usize, StringRecord)]) -> Result<()> {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|it| it.is_ascii_digit());
    // Each number that holds `mark`, with its line and whether the mark could group thousands.
    let numbers = |mark: char| {
        let cells = rows.iter().flat_map(|(line, row)| row.iter().map(|it| (*line, it.trim())));
        cells.filter_map(move |(line, cell)| {
            let (before, after) = cell.trim_start_matches('-').split_once(mark)?;
            let may_group = before.len() <= 3 && !before.starts_with('0') && after.len() == 3;
            (is_digits(before) && is_digits(after)).then_some((line, cell, may_group))
        })
    };
    match (numbers('.').next(), numbers(',').find(|&(.., may_group)| !may_group)) {
        (Some((line, grouped, _)), Some((_, decimal, _))) if numbers('.').all(|it| it.2) => {
            let message = format!("beside `{decimal}`, `{grouped}` may be a number of thousands");
            let hint = "save the table with decimal points, and no separator of thousands";
            Err(Diagnostic::new(message).at_line(line).hint(hint))
        }
        _ => Ok(()),
    }
}

fn filled_length(row: &StringRecord) -> usize {
    row.len() - row.iter().rev().take_while(|cell| cell.trim().is_empty()).count()
}

fn spell_row<'a>(cells: impl Iterator<Item = &'a str>) -> String {
    let cells = cells.map(|cell| match cell.contains([',', ';', '\t', '"', '\n', '\r']) {
        true => format!("\"{}\"", cell.replace('"', "\"\"")),
        false => cell.to_owned(),
    });
    cells.collect::<Vec<_>>().join(",") + "\n"
}

/// Writes a list of lists as it is, and a list of maps below a header of their keys.
pub(super) fn write(value: &Value) -> Result<Vec<u8>> {
    let misshapen = || {
        Diagnostic::new("cannot write the value as CSV")
            .hint("return a list of maps or of lists, with only text, numbers and booleans in them")
    };
    let cell = |value: Option<&Value>| match value {
        None | Some(Value::Null) => Ok(String::new()),
        Some(Value::String(text)) => Ok(text.clone()),
        Some(Value::Array(_) | Value::Object(_)) => Err(misshapen()),
        Some(scalar) => Ok(scalar.to_string()),
    };
    let rows = value.as_array().ok_or_else(misshapen)?;
    let keys = rows.iter().filter_map(Value::as_object).flat_map(|row| row.keys());
    let header: BTreeSet<&str> = keys.map(String::as_str).collect();

    let mut text =
        if header.is_empty() { String::new() } else { spell_row(header.iter().copied()) };
    for row in rows {
        let cells: Result<Vec<String>> = match row {
            Value::Object(row) => header.iter().map(|&key| cell(row.get(key))).collect(),
            Value::Array(row) if header.is_empty() => row.iter().map(Some).map(cell).collect(),
            _ => Err(misshapen()),
        };
        text += &spell_row(cells?.iter().map(String::as_str));
    }
    Ok(text.into())
}
