//! Compiles source text to bytecode once, and loads that bytecode into each guest.

use std::ffi::CString;

use rquickjs::context::intrinsic;
use rquickjs::loader::{ImportAttributes, Loader, Resolver};
use rquickjs::{Context, Runtime, qjs};

use super::{Ctx, JsError, JsResult, Module, Value, Vm, take_value};

/// The grammar by which a text is parsed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::javascript::engine) enum Goal {
    Script,
    Module,
}

/// Compiles `text` as the file `name`, with `stack_bytes` of native stack. Fails with QuickJS's message.
///
/// It uses a runtime of its own, so that the guest that compiles a file allocates the same as one that only loads it.
pub(in crate::javascript::engine) fn compile_to_bytecode(
    name: &str,
    text: &str,
    goal: Goal,
    stack_bytes: usize,
) -> Result<Vec<u8>, String> {
    let name = CString::new(name).map_err(|error| error.to_string())?;
    let runtime = Runtime::new().map_err(|error| error.to_string())?;
    runtime.set_max_stack_size(stack_bytes);
    runtime.set_loader(EmptyModules, EmptyModules);
    let context =
        Context::custom::<(intrinsic::Eval, intrinsic::RegExpCompiler)>(&runtime).map_err(|error| error.to_string())?;
    // SAFETY: `context` outlives `ctx` and each value below.
    let ctx = unsafe { Ctx::from_raw(context.as_raw()) };
    write_bytecode(&ctx, &name, text, goal).map_err(|error| {
        let message = ctx.catch().into_exception().and_then(|exception| exception.message());
        message.unwrap_or_else(|| error.to_string())
    })
}

fn write_bytecode(ctx: &Ctx, name: &CString, text: &str, goal: Goal) -> JsResult<Vec<u8>> {
    let goal_flag = if goal == Goal::Module {
        qjs::JS_EVAL_TYPE_MODULE
    } else {
        qjs::JS_EVAL_TYPE_GLOBAL
    };
    let flags = (goal_flag | qjs::JS_EVAL_FLAG_COMPILE_ONLY) as i32;
    let terminated_text = [text.as_bytes(), b"\0"].concat();
    let raw_ctx = ctx.as_raw().as_ptr();
    // SAFETY: the text has the terminator that `JS_Eval` needs. `buffer` holds `length` bytes, and is freed once.
    unsafe {
        let compiled = qjs::JS_Eval(
            raw_ctx,
            terminated_text.as_ptr().cast(),
            text.len() as _,
            name.as_ptr(),
            flags,
        );
        if qjs::JS_IsException(compiled) {
            return Err(JsError::Exception);
        }
        let mut length = 0;
        let buffer = qjs::JS_WriteObject(raw_ctx, &raw mut length, compiled, qjs::JS_WRITE_OBJ_BYTECODE as i32);
        qjs::JS_FreeValue(raw_ctx, compiled);
        if buffer.is_null() {
            return Err(JsError::Exception);
        }
        let bytecode = std::slice::from_raw_parts(buffer, length as usize).to_vec();
        qjs::js_free(raw_ctx, buffer.cast());
        Ok(bytecode)
    }
}

/// QuickJS loads a module's imports while it compiles it, but does not look at their exports.
struct EmptyModules;

impl Resolver for EmptyModules {
    fn resolve<'js>(
        &mut self,
        _: &rquickjs::Ctx<'js>,
        _: &str,
        _: &str,
        _: Option<ImportAttributes<'js>>,
    ) -> JsResult<String> {
        Ok("empty".into())
    }
}

impl Loader for EmptyModules {
    fn load<'js>(
        &mut self,
        ctx: &rquickjs::Ctx<'js>,
        name: &str,
        _: Option<ImportAttributes<'js>>,
    ) -> JsResult<rquickjs::Module<'js>> {
        rquickjs::Module::declare(ctx.clone(), name, "")
    }
}

// QuickJS does not validate bytecode. Each `bytecode` parameter below must come from `compile_to_bytecode` or from the
// build script, never from a program or a file.
impl Vm {
    /// Runs the script `bytecode`, and returns its completion value.
    pub(crate) fn run_script(&self, bytecode: &[u8]) -> JsResult<Value> {
        let ctx = self.ctx.as_raw().as_ptr();
        // SAFETY: the bytecode is trusted, and `JS_EvalFunction` takes ownership of `function`.
        unsafe {
            let flags = qjs::JS_READ_OBJ_BYTECODE as i32;
            let function = qjs::JS_ReadObject(ctx, bytecode.as_ptr(), bytecode.len() as _, flags);
            if qjs::JS_IsException(function) {
                return Err(JsError::Exception);
            }
            take_value(&self.ctx, qjs::JS_EvalFunction(ctx, function))
        }
    }

    /// Declares the module `bytecode`, and loads its imports through the runtime's loader.
    pub(crate) fn declare_module(&self, bytecode: &[u8]) -> JsResult<Module> {
        // SAFETY: the bytecode is trusted.
        unsafe { Module::load(self.ctx.clone(), bytecode) }
    }
}
