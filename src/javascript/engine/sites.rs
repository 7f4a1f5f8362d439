//! Finds where in the user's files the program is.

use std::cell::RefCell;
use std::sync::Arc;

use rquickjs::Atom;

use super::quickjs::Ctx;
use super::{Engine, JsResult, Object, Value};
use crate::base::source::Span;
use crate::event_loop::Origin;
use crate::javascript::compile::{ModuleFormat, Site, SiteId, SiteKind, Unit, UnitId};
use crate::runtime::Primitive;

pub(super) struct Sites {
    /// The value of `__$`, whose fields `compile::probes` documents.
    pub probe_object: Object,
    current_site_key: Atom<'static>,
    /// By [`UnitId`]. This saves locking the program's module graph.
    unit_cache: RefCell<Vec<Option<Arc<Unit>>>>,
}

impl Sites {
    pub(crate) fn new(ctx: &Ctx) -> JsResult<Sites> {
        Ok(Sites {
            probe_object: Object::new_proto(ctx.clone(), None)?,
            current_site_key: Atom::from_str(ctx.clone(), "s")?,
            unit_cache: RefCell::default(),
        })
    }
}

/// A position that QuickJS reported. It is at or before the last identifier that was evaluated.
#[derive(Clone)]
pub(super) struct Position {
    pub unit: Arc<Unit>,
    /// In the unit's stripped text.
    pub offset: u32,
}

impl Engine {
    pub(super) fn find_unit(&self, id: UnitId) -> Option<Arc<Unit>> {
        let index = id.0 as usize;
        if let Some(Some(unit)) = self.sites.unit_cache.borrow().get(index) {
            return Some(unit.clone());
        }
        let unit = self.code.find_unit(id)?;
        let mut cache = self.sites.unit_cache.borrow_mut();
        if cache.len() <= index {
            cache.resize(index + 1, None);
        }
        cache[index] = Some(unit.clone());
        Some(unit)
    }

    /// Returns the site whose [`SiteId`] is `id`. A program can pass any value to a probe, so there may be none.
    pub(crate) fn find_site(&self, id: &Value) -> Option<Site> {
        self.find_site_by_id(id.as_int()?)
    }

    fn find_site_by_id(&self, id: i32) -> Option<Site> {
        let (unit_id, index) = SiteId(id as u32).split()?;
        let unit = self
            .find_unit(unit_id)
            .filter(|unit| unit.format != ModuleFormat::Json)?;
        unit.get_instrumented(self.is_traced).sites.get(index).cloned()
    }

    /// Returns the span of the site `id`. For a site in a package, that is the user's call that led there.
    pub(crate) fn get_site_span(&self, id: &Value) -> Span {
        match self.find_site(id) {
            Some(site) if !site.span.is_none() => site.span,
            _ => self.get_call_span(),
        }
    }

    pub(super) fn get_current_site_id(&self) -> i32 {
        self.sites
            .probe_object
            .get(self.sites.current_site_key.clone())
            .unwrap_or(0)
    }

    pub(super) fn set_current_site(&self, id: i32) {
        // This fails only if the program has tampered with the probe object, which costs it only positions.
        if self
            .sites
            .probe_object
            .set(self.sites.current_site_key.clone(), id)
            .is_err()
        {
            self.ctx().catch();
        }
    }

    /// Returns the user's operation that is in progress.
    pub(super) fn get_current_site(&self) -> Option<Site> {
        if self.is_traced {
            // Leaving a function restores the site of its caller.
            self.flush_events();
        }
        self.find_latest_site()
    }

    /// Returns the operation that was started last, even if its function has returned since.
    pub(super) fn find_latest_site(&self) -> Option<Site> {
        self.find_site_by_id(self.get_current_site_id())
    }

    /// Returns the user's call that is in progress, or else the call that scheduled the running task.
    pub(crate) fn get_call_span(&self) -> Span {
        self.get_current_site()
            .map_or(self.get_running_span(), |site| site.span)
    }

    /// Returns the span of [`Engine::find_latest_site`], or else of the call that scheduled the running task.
    pub(super) fn get_latest_span(&self) -> Span {
        self.find_latest_site()
            .map_or(self.get_running_span(), |site| site.span)
    }

    /// Returns the origin of a callback that the call in progress schedules.
    pub(crate) fn get_origin(&self, primitive: Primitive) -> Origin {
        Origin {
            primitive,
            span: self.get_call_span(),
        }
    }

    /// Returns the last name in the callee of the call in progress, such as `once` for `events.once(…)`.
    pub(super) fn get_call_name(&self) -> String {
        match self.get_current_site().map(|site| site.kind) {
            Some(SiteKind::Call { callee, .. }) => callee.rsplit('.').next().unwrap_or_default().into(),
            _ => "this call".into(),
        }
    }

    /// Returns where the program is using the API `name`, which may be a dotted path and need not be a call.
    pub(crate) fn find_name_span(&self, name: &str) -> Span {
        let last_name = name.rsplit('.').next().unwrap_or(name);
        let call_span = self.get_call_span();
        let span = match self.capture_position() {
            Some(position) => position.unit.find_name_near(last_name, position.offset),
            None => self.code.get_entry().find_name_near(last_name, 0),
        };
        span.unwrap_or(call_span)
    }

    /// Returns whether any JavaScript function is among the innermost frames, which tells a call from a job.
    pub(super) fn has_script_frame(&self) -> bool {
        /// `finally` and the promise combinators are the only frames that can lie between.
        const MAX_NATIVE_FRAMES: isize = 2;
        (0..=MAX_NATIVE_FRAMES).any(|level| self.ctx().script_or_module_name(level).is_some())
    }
}
