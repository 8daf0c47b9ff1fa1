//! Errors at the user's token.

use proc_macro::{Delimiter, Group, Literal, Span, TokenStream, TokenTree};

pub(crate) struct Error {
    span: Span,
    message: String,
}

impl Error {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, message: message.into() }
    }

    /// A call of `compile_error!` that can stand as an item or an expression.
    pub fn into_tokens(self) -> TokenStream {
        let message = TokenTree::Literal(Literal::string(&self.message));
        let argument = TokenTree::Group(Group::new(Delimiter::Brace, message.into()));
        let place = |mut token: TokenTree| {
            token.set_span(self.span);
            token
        };
        crate::code("::core::compile_error!").into_iter().chain([argument]).map(place).collect()
    }
}
