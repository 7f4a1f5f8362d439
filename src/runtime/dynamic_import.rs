//! The timing of `import()`, measured by counting the microtasks that run while real Node imports a module.

/// The stages of one `import()`. Each number is a count of microtasks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct DynamicImportTiming {
    /// From the call until the loader knows whether it has the module.
    pub lookup: u8,
    /// From then until a new module without dependencies is ready, unless the thread pool reads it.
    pub fetch: u8,
    /// Added for each level of static imports below the module.
    pub per_dependency_level: u8,
    /// Added once if the module has any static import.
    pub first_dependency_level_extra: u8,
    /// From the reaction to the module's evaluation until the promise of `import()` settles.
    pub settlement: u8,
    /// From the call until the promise is rejected, if the module cannot be loaded.
    pub load_failure: u8,
    /// Whether the thread pool reads ES modules and JSON.
    pub reads_modules_in_pool: bool,
    /// Whether the thread pool reads CommonJS files.
    pub reads_commonjs_in_pool: bool,
}

impl DynamicImportTiming {
    pub(super) const NODE24: DynamicImportTiming = DynamicImportTiming {
        lookup: 1,
        fetch: 3,
        per_dependency_level: 2,
        first_dependency_level_extra: 0,
        settlement: 4,
        load_failure: 4,
        reads_modules_in_pool: false,
        reads_commonjs_in_pool: false,
    };
    pub(super) const NODE22: DynamicImportTiming = DynamicImportTiming {
        lookup: 2,
        fetch: 5,
        per_dependency_level: 4,
        first_dependency_level_extra: 4,
        ..Self::NODE24
    };
    pub(super) const NODE20: DynamicImportTiming = DynamicImportTiming {
        fetch: 8,
        settlement: 3,
        load_failure: 3,
        reads_modules_in_pool: true,
        ..Self::NODE22
    };
    pub(super) const NODE18: DynamicImportTiming = DynamicImportTiming {
        settlement: 6,
        lookup: 4,
        fetch: 13,
        load_failure: 9,
        reads_commonjs_in_pool: true,
        ..Self::NODE20
    };
}
