//! Gives each API object exactly the property names that it has on the real runtime.
//!
//! A property that is not modelled becomes a *placeholder*: an accessor whose getter aborts the run. So `in` and
//! `Object.keys` give the real runtime's answer, and no program can take a wrong branch because something looks absent.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::{Arguments, Attributes, Engine, JsResult, Object, ObjectExt, Value};
use crate::runtime::Profile;

/// The changes that give an object the property names of its runtime.
#[derive(Default)]
pub(crate) struct ApiPatch {
    removed_names: Vec<&'static str>,
    placeholders: Vec<Placeholder>,
}

/// The data of a placeholder's accessor.
#[derive(Clone, Copy)]
struct Placeholder {
    object_name: &'static str,
    name: &'static str,
    attributes: Attributes,
}

impl Placeholder {
    /// Returns the name for the error message, such as `fetch`, `fs.rm` or `fs.promises.open`.
    fn format_name(&self) -> String {
        match self.object_name {
            "globalThis" => self.name.into(),
            object_name => format!("{}.{}", object_name.replace('/', "."), self.name),
        }
    }
}

impl ApiPatch {
    /// Compares `object` with the table entry `object_name` of `profile`.
    pub(crate) fn new(object: &Object, object_name: &'static str, profile: &Profile) -> JsResult<ApiPatch> {
        let mut patch = ApiPatch::default();
        let mut expected_names = FxHashSet::default();
        for property in profile
            .iter_api_properties(object_name)
            .filter(|property| property.is_on_runtime)
        {
            expected_names.insert(property.name);
            if !object.contains_key(property.name)? {
                let attributes = if property.is_enumerable {
                    Attributes::Enumerable
                } else {
                    Attributes::NonEnumerable
                };
                patch.placeholders.push(Placeholder {
                    object_name,
                    name: property.name,
                    attributes,
                });
            }
        }
        let filter = rquickjs::Filter::new().string();
        let own_names: FxHashSet<String> = object.own_keys::<String>(filter).collect::<JsResult<_>>()?;
        for property in profile.iter_api_properties(object_name) {
            if !property.is_on_runtime && own_names.contains(property.name) && !expected_names.contains(property.name) {
                patch.removed_names.push(property.name);
            }
        }
        Ok(patch)
    }

    /// Makes the patch also remove the property `name`.
    pub(crate) fn add_removal(&mut self, name: &'static str) {
        self.removed_names.push(name);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.removed_names.is_empty() && self.placeholders.is_empty()
    }
}

impl Engine {
    /// Gives `object` the property names that the table entry `object_name` has on this runtime.
    pub(crate) fn match_api_surface(&self, object: &Object, object_name: &'static str) -> JsResult<()> {
        // If the runtime has no entry, the program reaches the object by another name, so it must stay whole.
        if !self
            .profile
            .iter_api_properties(object_name)
            .any(|property| property.is_on_runtime)
        {
            return Ok(());
        }
        self.apply_api_patch(object, &ApiPatch::new(object, object_name, &self.profile)?)
    }

    /// Applies `patch`, which was computed for an object with the same properties as `object`.
    pub(crate) fn apply_api_patch(&self, object: &Object, patch: &ApiPatch) -> JsResult<()> {
        for name in &patch.removed_names {
            // A well-known symbol is not configurable, so it stays.
            if let Err(error) = object.remove(*name) {
                self.catch(error)?;
            }
        }
        for placeholder in &patch.placeholders {
            let accessor = self.create_closure(access_placeholder, &[], Some(Rc::new(*placeholder)))?;
            object.define_accessor(placeholder.name, &accessor, &accessor, placeholder.attributes)?;
        }
        Ok(())
    }

    /// Returns the property `name` of `object`, for a binding of an ES module, which cannot have a getter.
    ///
    /// For a placeholder, returns a proxy that aborts the run on any use.
    pub(super) fn get_export_value(&self, object: &Object, name: &str) -> JsResult<Value> {
        let getter = object.get_own_property(name)?.map(|property| property.getter);
        let Some(placeholder) = getter.and_then(|getter| self.get_closure_data::<Placeholder>(&getter)) else {
            return object.get(name);
        };
        let trap = self.create_closure(abort_for_placeholder, &[], Some(placeholder))?;
        let handler = self.create_object()?;
        for trap_name in ["get", "set", "has", "ownKeys", "apply", "construct", "getPrototypeOf"] {
            handler.define_property(trap_name, trap.clone())?;
        }
        let proxy_class = rquickjs::function::Constructor::from_value(self.get_intrinsic("Proxy")?.into_value())?;
        // The target is any constructor, so that the proxy can be called with and without `new`.
        proxy_class.construct((self.get_intrinsic("Object")?, handler))
    }
}

fn abort_for_placeholder(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    Err(engine.abort_unsupported(&arguments.data::<Placeholder>().format_name()))
}

/// Both the getter and the setter. An assignment replaces the placeholder, as a polyfill or a global `var` needs.
fn access_placeholder(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let placeholder: &Placeholder = arguments.data();
    let (Some(value), Some(receiver)) = (arguments.values.first(), arguments.this.as_object()) else {
        return abort_for_placeholder(engine, arguments);
    };
    receiver.define_value(placeholder.name, value.clone(), placeholder.attributes)?;
    Ok(engine.undefined())
}
