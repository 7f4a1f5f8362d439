//! Editor features, as byte offsets and plain structs. This module does not know the protocol.
//!
//! [`DocumentAnalysis`] runs the program, and takes all information about a run from `explain`. The other features
//! read only the text.

mod analysis;
mod calls;
mod completion;
mod fix_all;
mod folding;
mod highlighting;
mod hints;
mod hover;
mod markdown;
mod navigation;
mod symbols;

pub(crate) use analysis::{DocumentAnalysis, Report};
pub(crate) use completion::{Completion, CompletionKind, list_completions};
pub(crate) use fix_all::apply_all_fixes;
pub(crate) use folding::{FoldingRange, find_folding_ranges};
pub(crate) use highlighting::{HighlightKind, find_highlights};
pub(crate) use hints::{Hint, HintKind};
pub(crate) use hover::Hover;
pub(crate) use navigation::{NameIndex, RenameError};
pub(crate) use symbols::{Symbol, SymbolKind, find_symbols};
