//! Text that already has a meaning in JavaScript, which a fix elsewhere or a guess at a typo would change.

use super::{JsScanner, create_error, report_no_equivalent};
use crate::base::diagnostic::Diagnostic;
use crate::dsl::syntax::errors::KEEP_JAVASCRIPT;

/// JavaScript's keywords and lower-case globals. One of them is never a misspelling of a `.loop` name.
const JAVASCRIPT_NAMES: &str = "arguments case class const debugger default delete do export extends function import \
    instanceof static super switch this typeof var void with yield atob btoa console crypto document escape eval \
    exports fetch global globalThis isFinite isNaN module navigator parseFloat parseInt performance process require \
    self structuredClone unescape window __dirname __filename";

/// JavaScript's constructors and namespaces.
const JAVASCRIPT_CONSTRUCTORS: &str = "AbortController AggregateError Array Atomics BigInt Blob Boolean Buffer Date \
    Error Event EventTarget File Function Headers Intl Iterator JSON Map Math MessageChannel Number Object Promise \
    Proxy RangeError ReferenceError Reflect RegExp Request Response Set String Symbol SyntaxError TypeError URL \
    WeakMap WeakRef WeakSet";

fn is_javascript_name(name: &str) -> bool {
    JAVASCRIPT_NAMES
        .split(' ')
        .chain(JAVASCRIPT_CONSTRUCTORS.split(' '))
        .any(|candidate| candidate == name)
}

impl JsScanner<'_> {
    /// Reports the first construct that is valid in both languages, with a different meaning in each.
    pub(super) fn find_ambiguous_construct(&self) -> Option<Diagnostic> {
        (0..self.tokens.list.len()).find_map(|index| {
            let span = self.get_span(index, index);
            let token_text = self.token_text(index);
            if matches!(token_text, "==" | "!=") {
                let reason = format!("it converts types, and `.loop`'s `{token_text}` is JavaScript's `{token_text}=`");
                return Some(report_no_equivalent(span, token_text, &reason));
            }
            if self.is_line_continuation(index) && self.is_at_statement_level(index) {
                let message = "JavaScript continues the previous line here, and `.loop` starts a new statement";
                return Some(create_error(span, message).with_help(format!("Join the two lines. {KEEP_JAVASCRIPT}")));
            }
            None
        })
    }

    /// Removes the fix of a syntax or name `error` if the text that it would change has a meaning in JavaScript.
    pub(super) fn remove_unsound_fix(&self, error: &mut Diagnostic) {
        let Some(fix) = &error.fix else { return };
        let index = self.tokens.find_token_index(error.span.start as usize);
        let token_text = self.token_text(index);
        let is_javascript = |index: usize| is_javascript_name(self.token_text(index)) && self.is_free(index);
        let is_insertion =
            |text: &str| matches!(&fix.edits[..], [(span, new)] if span.start == span.end && new == text);
        let inserts_separator = is_insertion(",") || is_insertion(";");

        let reason = if is_javascript(index) {
            format!("`.loop` has no `{token_text}`")
        } else if inserts_separator && is_javascript(index.wrapping_sub(1)) {
            format!("`.loop` has no `{}`", self.get_previous(index))
        } else if inserts_separator && token_text.starts_with('`') {
            "`.loop` has no tagged templates".to_owned()
        } else if is_insertion("let ") {
            // JavaScript makes an undeclared name global.
            match self.check_block_scoping(index, 0..self.tokens.list.len()) {
                Ok(()) => return,
                Err(reason) => format!("Declare it once, before every use: {reason}"),
            }
        } else if self.is_name(index) && self.is_free(index) && self.is_implicit_global(token_text, error) {
            error.fix = None;
            return;
        } else {
            return;
        };
        error.fix = None;
        error.help = Some(format!("{reason}. {KEEP_JAVASCRIPT}"));
    }

    /// Whether the fix of `error` replaces `name`, which the program assigns to without declaring it.
    fn is_implicit_global(&self, name: &str, error: &Diagnostic) -> bool {
        let replaces_name = error
            .fix
            .iter()
            .flat_map(|fix| &fix.edits)
            .any(|(span, _)| *span == error.span);
        replaces_name
            && self
                .find_definitions(name)
                .iter()
                .any(|index| self.token_text(index + 1) == "=")
    }
}
