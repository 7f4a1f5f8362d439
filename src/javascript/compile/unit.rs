//! One compiled file.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use oxc::allocator::Allocator;
use oxc::ast::AstKind;

use super::commonjs_exports::{CommonJsExports, detect_exports};
use super::imports::{Import, collect_imports};
use super::parse::{self, ParsedFile};
use super::positions::StrippedSource;
use super::probes::{InstrumentedSource, ProbeLevel, instrument};
use super::source_index::{SourceIndex, build_index};
use super::{nesting, typescript};
use crate::base::DiagnosticCode;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::{Source, Span};
use crate::runtime::Profile;

/// The maximum size of a JavaScript or TypeScript file.
pub(crate) const MAX_SOURCE_BYTES: usize = 1 << 20;

/// The index of a [`Unit`] in its program, in order of discovery.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct UnitId(pub u32);

impl UnitId {
    /// The file that the user named.
    pub(crate) const ENTRY: UnitId = UnitId(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ModuleFormat {
    CommonJs,
    Module,
    /// A browser's classic script.
    Script,
    Json,
}

/// What is known about a file before it is parsed.
pub(super) struct UnitHeader {
    pub id: UnitId,
    pub source: Source,
    pub path: PathBuf,
    pub url_suffix: String,
    /// The value of [`Span::file`], or `None` for a file of a package.
    pub file: Option<u32>,
    pub is_typescript: bool,
    /// `None` if the syntax decides.
    pub format: Option<ModuleFormat>,
}

/// A file that is parsed and analyzed once, for any number of guests.
#[derive(Debug)]
pub(crate) struct Unit {
    pub id: UnitId,
    pub source: Source,
    /// The value of `__filename`.
    pub path: PathBuf,
    /// The query and fragment of the URL that imported the file. Each distinct suffix is a separate module.
    pub url_suffix: String,
    /// Whether the file is in `node_modules`. No span points into such a file.
    pub is_in_package: bool,
    pub format: ModuleFormat,
    pub has_top_level_await: bool,
    pub imports: Vec<Import>,
    pub commonjs_exports: CommonJsExports,
    pub(super) index: SourceIndex,
    stripped: StrippedSource,
    untraced: OnceLock<InstrumentedSource>,
    traced: OnceLock<InstrumentedSource>,
}

impl Unit {
    /// Parses and analyzes a file. The spans of the errors are in that file.
    pub(super) fn compile(header: UnitHeader, profile: &Profile) -> Result<Unit, Vec<Diagnostic>> {
        let text = header.source.text.clone();
        let file = header.file.unwrap_or_default();
        let mut unit = Unit {
            id: header.id,
            source: header.source,
            path: header.path,
            url_suffix: header.url_suffix,
            is_in_package: header.file.is_none(),
            format: ModuleFormat::Json,
            has_top_level_await: false,
            imports: Vec::new(),
            commonjs_exports: CommonJsExports::default(),
            index: SourceIndex::default(),
            stripped: StrippedSource::new(file, text.clone()),
            untraced: OnceLock::new(),
            traced: OnceLock::new(),
        };
        if header.format == Some(ModuleFormat::Json) {
            return Ok(unit);
        }
        if text.len() > MAX_SOURCE_BYTES {
            let message = format!("this file is larger than the limit of {} MB", MAX_SOURCE_BYTES >> 20);
            return Err(vec![Diagnostic::error(
                DiagnosticCode::FileSizeLimit,
                Span::NONE,
                message,
            )]);
        }
        nesting::check_bracket_depth(&text, file)?;
        nesting::with_parser_stack(&text, || {
            if header.is_typescript {
                unit.stripped = typescript::strip_types(&unit.stripped)?;
            }
            unit.analyze(header.format, profile)
        })?;
        Ok(unit)
    }

    fn analyze(&mut self, format: Option<ModuleFormat>, profile: &Profile) -> Result<(), Vec<Diagnostic>> {
        let allocator = Allocator::default();
        let file = match format {
            Some(format) => parse::parse_as(&allocator, &self.stripped, format)?,
            None => parse::parse_detecting_format(&allocator, &self.stripped, ModuleFormat::for_script(profile))?,
        };
        nesting::check_tree_depth(&file)?;
        parse::check_syntax_support(&file, profile)?;
        self.format = file.format;
        self.has_top_level_await = has_top_level_await(&file);
        self.imports = collect_imports(&file);
        if file.format == ModuleFormat::CommonJs && self.id != UnitId::ENTRY {
            self.commonjs_exports = detect_exports(&file);
        }
        let level = if self.is_in_package {
            ProbeLevel::Package
        } else {
            ProbeLevel::Untraced
        };
        self.untraced = instrument(&file, self.id, level).into();
        if !self.is_in_package {
            self.index = build_index(&file);
        }
        Ok(())
    }

    /// Returns the text that the engine runs. The format must not be JSON.
    pub(crate) fn get_instrumented(&self, is_traced: bool) -> &InstrumentedSource {
        if !is_traced || self.is_in_package {
            return self
                .untraced
                .get()
                .expect("a file that is not JSON is instrumented when it is compiled");
        }
        self.traced.get_or_init(|| {
            nesting::with_parser_stack(&self.stripped.text, || {
                let allocator = Allocator::default();
                let file = parse::parse_as(&allocator, &self.stripped, self.format).expect("the file parsed before");
                instrument(&file, self.id, ProbeLevel::Traced)
            })
        })
    }

    /// The value of [`Span::file`].
    pub(super) fn get_file(&self) -> u32 {
        self.stripped.file
    }

    /// The value of `__dirname`.
    pub(crate) fn get_directory(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// The file's JavaScript without types or probes. The `offset` parameters below are offsets in this text.
    pub(crate) fn get_stripped_text(&self) -> &str {
        &self.stripped.text
    }

    /// Returns the span of the token at `offset`.
    pub(crate) fn find_token(&self, offset: u32) -> Span {
        self.stripped.map_token(offset)
    }

    /// Returns the occurrence of `name` that is nearest to `offset`, as an identifier, a property or a string.
    ///
    /// The engine's position for an expression is at or before its last token, so later occurrences are preferred.
    pub(crate) fn find_name_near(&self, name: &str, offset: u32) -> Option<Span> {
        const BACKWARD_PENALTY: u32 = 4;
        let occurrences = self.index.names.iter().filter(|range| {
            let text = &self.stripped.text[range.start as usize..range.end as usize];
            let text = text.trim_matches(['\'', '"']);
            text.strip_prefix("node:").unwrap_or(text) == name
        });
        let nearest = occurrences.min_by_key(|range| match range.start.checked_sub(offset) {
            Some(distance) => distance,
            None => (offset - range.start) * BACKWARD_PENALTY,
        })?;
        Some(self.stripped.map_range(nearest.clone()))
    }

    /// Returns the keyword of the innermost loop around `offset`, or the innermost function if that is nearer.
    pub(crate) fn find_repeatable_region(&self, offset: u32) -> Option<Span> {
        let mut regions = self.index.repeatable_regions.iter();
        regions
            .rfind(|(range, _)| range.contains(&offset))
            .map(|(_, span)| *span)
    }

    /// Returns whether `span` is an occurrence of `name` as a variable, rather than as a property.
    pub(crate) fn is_variable_at(&self, name: &str, span: Option<Span>) -> bool {
        span.is_some_and(|span| {
            let preceding_text = self.source.text.get(..span.start as usize).unwrap_or_default();
            self.source.text.get(span.range()) == Some(name) && !preceding_text.trim_end().ends_with('.')
        })
    }

    /// Returns whether the file contains `typeof name`.
    pub(crate) fn tests_type_of(&self, name: &str) -> bool {
        self.index.typeof_operands.iter().any(|operand| operand == name)
    }
}

impl ModuleFormat {
    /// Returns the format of JavaScript that is not an ES module.
    pub(super) fn for_script(profile: &Profile) -> ModuleFormat {
        if profile.is_browser() {
            ModuleFormat::Script
        } else {
            ModuleFormat::CommonJs
        }
    }
}

fn has_top_level_await(file: &ParsedFile) -> bool {
    file.format == ModuleFormat::Module
        && file.semantic.nodes().iter().any(|node| {
            let awaits = match node.kind() {
                AstKind::AwaitExpression(_) => true,
                AstKind::ForOfStatement(statement) => statement.r#await,
                AstKind::VariableDeclaration(declaration) => declaration.kind.is_await(),
                _ => false,
            };
            awaits && file.find_enclosing_function(node.id()).is_none()
        })
}
