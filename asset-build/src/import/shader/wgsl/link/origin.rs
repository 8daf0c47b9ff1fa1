//! Traces a place in linked WGSL back to its file and line.
//!
//! The linker prints each declaration afresh, without comments and without what `@if` removed. Its
//! syntax tree still knows where each statement was, and within a statement the words keep their
//! order. This runs only for an error.

use std::fmt::Display;
use std::rc::Rc;

use wesl::syntax::{
    CaseSelector, CompoundStatement, GlobalDeclaration, GlobalDeclarationNode, Spanned, Statement,
};

use super::modules::File;
use crate::diagnostic::line_of;
use crate::import::shader::source::is_word;
use crate::import::shader::tokens::{Token, tokens};
use crate::source_path::SourcePath;

/// A declaration, and where it starts in the linked text.
pub(super) struct Linked {
    pub offset: usize,
    pub file: Rc<File>,
    pub declaration: GlobalDeclarationNode,
}

pub(super) fn origin(linked: &[Linked], text: &str, offset: usize) -> Option<(SourcePath, usize)> {
    let Linked { offset: start, file, declaration } =
        linked.iter().rfind(|linked| linked.offset <= offset)?;

    let mut anchors = Anchors::default();
    match declaration.node() {
        GlobalDeclaration::Function(function) => anchors.block(&function.body),
        GlobalDeclaration::Struct(item) => item.members.iter().for_each(|node| anchors.add(node)),
        _ => {}
    }

    let (mut printed, mut written) = (*start, declaration.span().start);
    let mut cursor = *start;
    for (first_line, source_offset) in anchors.0 {
        let found = cursor + text[cursor..].find(&first_line)?;
        if found > offset {
            break;
        }
        (printed, written, cursor) = (found, source_offset, found + first_line.len());
    }

    let rank = words(text.get(printed..offset)?).len();
    let word = words(file.text.get(written..)?).get(rank).map_or(0, |word| word.offset);
    Some((file.path.clone(), line_of(&file.text, written + word)))
}

/// The names and numbers of `text`, except those of conditions, which the linker drops.
fn words(text: &str) -> Vec<Token<'_>> {
    let mut words = Vec::new();
    let mut tokens = tokens(text).peekable();
    while let Some(token) = tokens.next() {
        if token.text == "@" {
            tokens.next_if(|next| next.text == "else");
            if tokens.next_if(|next| matches!(next.text, "if" | "elif")).is_some() {
                let mut depth = 0;
                tokens.find(|token| {
                    depth += i32::from(token.text == "(") - i32::from(token.text == ")");
                    depth <= 0
                });
            }
        } else if token.text.contains(is_word) {
            words.push(token);
        }
    }
    words
}

/// The first printed line and the source offset of each node, in the order of printing.
#[derive(Default)]
struct Anchors(Vec<(String, usize)>);

impl Anchors {
    fn add(&mut self, node: &Spanned<impl Display>) {
        self.add_after("", node);
    }

    /// `keyword` is what is printed before a node too short to be found by itself.
    fn add_after(&mut self, keyword: &str, node: &Spanned<impl Display>) {
        let first_line = node.to_string().lines().next().unwrap_or_default().to_owned();
        if !keyword.is_empty() {
            self.0.push((keyword.into(), node.span().start));
        }
        self.0.push((first_line, node.span().start));
    }

    fn block(&mut self, block: &CompoundStatement) {
        for statement in block.statements.iter().filter(|statement| !statement.is_void()) {
            self.add(statement);
            self.children(statement);
        }
    }

    fn children(&mut self, statement: &Statement) {
        match statement {
            Statement::Compound(block) => self.block(block),
            Statement::For(statement) => self.block(&statement.body),
            Statement::While(statement) => self.block(&statement.body),
            Statement::If(statement) => {
                self.block(&statement.if_clause.body);
                for clause in &statement.else_if_clauses {
                    self.add_after("else if ", &clause.expression);
                    self.block(&clause.body);
                }
                statement.else_clause.iter().for_each(|clause| self.block(&clause.body));
            }
            Statement::Switch(statement) => {
                for clause in &statement.clauses {
                    if let Some(CaseSelector::Expression(first)) = clause.case_selectors.first() {
                        self.add_after("case ", first);
                    }
                    self.block(&clause.body);
                }
            }
            Statement::Loop(statement) => {
                self.block(&statement.body);
                if let Some(continuing) = &statement.continuing {
                    self.block(&continuing.body);
                    if let Some(exit) = &continuing.break_if {
                        self.add_after("break if ", &exit.expression);
                    }
                }
            }
            _ => {}
        }
    }
}
