//! The scope stack of name resolution, and the information that it gathers on each binding.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::source::Span;
use crate::dsl::syntax::tree::{Binding, BindingId, BindingKind, FunctionId};

/// A function that encloses the current point of the walk.
pub(super) struct FunctionScope {
    pub(super) id: FunctionId,
    pub(super) span: Span,
    pub(super) is_async: bool,
    /// The start of the innermost hoisted function around this point, which may be called before its declaration.
    pub(super) hoisted_start: Option<u32>,
    /// How many of its own loops enclose the current point.
    pub(super) loop_depth: u32,
    /// The outer bindings that it has used so far.
    pub(super) captures: Vec<BindingId>,
}

/// The number of visible declarations when a scope was entered.
pub(super) struct ScopeStart(usize);

/// The bindings that have been declared so far, and which of them are visible.
pub(super) struct Scopes<'a> {
    text: &'a str,
    /// Indexed by [`BindingId`].
    pub(super) bindings: Vec<Binding>,
    /// For each binding, the offset from which it has a value.
    initialization_offsets: Vec<u32>,
    /// For each name, its visible bindings, outermost first.
    visible_bindings: FxHashMap<&'a str, Vec<BindingId>>,
    /// The visible names, in the order of their declaration.
    declared_names: Vec<&'a str>,
    /// The enclosing functions, starting with the top level.
    pub(super) functions: Vec<FunctionScope>,
    recorded_captures: FxHashSet<(FunctionId, BindingId)>,
}

impl<'a> Scopes<'a> {
    pub(super) fn new(text: &'a str) -> Scopes<'a> {
        let top_level = FunctionScope {
            id: FunctionId::TOP_LEVEL,
            span: Span::NONE,
            is_async: true,
            hoisted_start: None,
            loop_depth: 0,
            captures: Vec::new(),
        };
        Scopes {
            text,
            bindings: Vec::new(),
            initialization_offsets: Vec::new(),
            visible_bindings: FxHashMap::default(),
            declared_names: Vec::new(),
            functions: vec![top_level],
            recorded_captures: FxHashSet::default(),
        }
    }

    pub(super) fn current_function(&mut self) -> &mut FunctionScope {
        self.functions.last_mut().expect("the top level is never left")
    }

    /// Starts a scope. Pass the result to [`Scopes::exit_scope`].
    pub(super) fn enter_scope(&self) -> ScopeStart {
        ScopeStart(self.declared_names.len())
    }

    /// Hides the bindings that were declared since `scope_start`.
    pub(super) fn exit_scope(&mut self, scope_start: ScopeStart) {
        for name in self.declared_names.drain(scope_start.0..) {
            self.visible_bindings
                .get_mut(name)
                .expect("a declared name has a binding")
                .pop();
        }
    }

    /// Returns the innermost visible binding of `name`.
    pub(super) fn find_binding(&self, name: &str) -> Option<BindingId> {
        self.visible_bindings.get(name)?.last().copied()
    }

    /// Returns the visible names, innermost first.
    pub(super) fn iter_visible_names(&self) -> impl Iterator<Item = &'a str> + '_ {
        self.declared_names.iter().rev().copied()
    }

    /// Declares the name at `span`. It is visible in `scope`, and has a value from `initialization_offset`.
    pub(super) fn add_binding(
        &mut self,
        span: Span,
        kind: BindingKind,
        scope: Span,
        initialization_offset: u32,
    ) -> BindingId {
        let binding_id = BindingId(self.bindings.len() as u32);
        let name = &self.text[span.range()];
        let owner = self.current_function().id;
        self.bindings.push(Binding {
            name: name.to_owned(),
            kind,
            span,
            scope,
            owner,
            is_captured: false,
            is_reassigned: false,
            may_be_uninitialized: false,
            uses: Vec::new(),
        });
        self.initialization_offsets.push(initialization_offset);
        self.visible_bindings.entry(name).or_default().push(binding_id);
        self.declared_names.push(name);
        binding_id
    }

    /// Records a use of `binding_id` at `span`, and its capture by each function between that and its owner.
    pub(super) fn record_use(&mut self, binding_id: BindingId, span: Span) {
        let hoisted_start = self.current_function().hoisted_start;
        let binding = &mut self.bindings[binding_id.0 as usize];
        binding.uses.push(span);

        let initialization_offset = self.initialization_offsets[binding_id.0 as usize];
        let is_in_hoisted_function = hoisted_start.is_some_and(|start| start >= binding.scope.start);
        let may_run_early = binding.kind == BindingKind::Let && initialization_offset > 0 && is_in_hoisted_function;
        binding.may_be_uninitialized |= span.start < initialization_offset || may_run_early;

        for function in self.functions.iter_mut().rev() {
            if function.id == binding.owner || !self.recorded_captures.insert((function.id, binding_id)) {
                break;
            }
            binding.is_captured = true;
            function.captures.push(binding_id);
        }
    }
}
