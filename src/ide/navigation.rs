//! Go to definition, references and rename.

use rustc_hash::FxHashSet;

use crate::base::source::{Source, Span};
use crate::dsl::syntax::tokens::{TokenKind, Tokens};
use crate::dsl::syntax::{self, Tree};

/// The bindings of a program that parses, even if some of its names are undeclared.
pub(crate) struct NameIndex {
    source: Source,
    tree: Tree,
}

/// Why a name cannot be renamed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum RenameError {
    #[error("Fix the syntax error first")]
    SyntaxError,
    #[error("Only a name that this program declares can be renamed")]
    NotDeclared,
    #[error("`{0}` is not a name")]
    InvalidName(String),
    #[error("`{0}` is a reserved word")]
    ReservedWord(String),
    #[error("`{0}` already means something else where this name is used")]
    NameConflict(String),
}

/// The result of name resolution, independent of spelling. A valid rename leaves it unchanged.
#[derive(PartialEq)]
struct BindingStructure {
    /// The index of the binding that each use refers to, in source order.
    use_targets: Vec<usize>,
    duplicate_declaration_count: usize,
}

impl NameIndex {
    /// Resolves the names of `source`. Returns `None` if it has a syntax error.
    pub(crate) fn from_source(source: &Source) -> Option<NameIndex> {
        let (tree, _) = syntax::parse_tokens(&Tokens::tokenize(&source.text));
        Some(NameIndex {
            source: source.clone(),
            tree: tree?,
        })
    }

    /// Returns the declaration of the name at `offset`, then its uses. The result is empty if no name is there.
    pub(crate) fn find_occurrences(&self, offset: usize) -> Vec<Span> {
        for binding in &self.tree.bindings {
            let occurrences = std::iter::once(&binding.span).chain(&binding.uses);
            if occurrences.clone().any(|span| span.contains_cursor(offset)) {
                return occurrences.copied().collect();
            }
        }
        Vec::new()
    }

    /// Returns the spans to replace with `new_name`, if renaming the name at `offset` keeps the program's meaning.
    pub(crate) fn find_rename_spans(&self, offset: usize, new_name: &str) -> Result<Vec<Span>, RenameError> {
        let mut spans = self.find_occurrences(offset);
        if spans.is_empty() {
            return Err(RenameError::NotDeclared);
        }
        spans.sort();
        check_name(new_name)?;

        let mut renamed_text = String::new();
        let mut copied_length = 0;
        for span in &spans {
            renamed_text.push_str(&self.source.text[copied_length..span.start as usize]);
            renamed_text.push_str(new_name);
            copied_length = span.end as usize;
        }
        renamed_text.push_str(&self.source.text[copied_length..]);

        match NameIndex::from_source(&Source::new("", None, &renamed_text)) {
            Some(renamed) if renamed.get_binding_structure() == self.get_binding_structure() => Ok(spans),
            _ => Err(RenameError::NameConflict(new_name.into())),
        }
    }

    fn get_binding_structure(&self) -> BindingStructure {
        let mut uses = Vec::new();
        let mut distinct_declarations = FxHashSet::default();
        for (binding_index, binding) in self.tree.bindings.iter().enumerate() {
            uses.extend(binding.uses.iter().map(|span| (*span, binding_index)));
            distinct_declarations.insert((&binding.name, binding.scope));
        }
        uses.sort();
        BindingStructure {
            use_targets: uses.into_iter().map(|(_, binding_index)| binding_index).collect(),
            duplicate_declaration_count: self.tree.bindings.len() - distinct_declarations.len(),
        }
    }
}

/// Checks that `name` is exactly one identifier, and is not reserved.
fn check_name(name: &str) -> Result<(), RenameError> {
    match Tokens::tokenize(name).list[..] {
        [token] if token.kind == TokenKind::Keyword => Err(RenameError::ReservedWord(name.into())),
        [token] if token.kind == TokenKind::Name && token.span.range() == (0..name.len()) => Ok(()),
        _ => Err(RenameError::InvalidName(name.into())),
    }
}
