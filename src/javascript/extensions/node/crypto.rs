//! `crypto`: the functions that run on the thread pool, and their synchronous forms.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashSet;

use super::async_hooks::{self, AsyncResource};
use super::environment;
use super::key_derivation::{Algorithm, Digest, KeyRequest};
use crate::base::diagnostic::Diagnostic;
use crate::base::{DiagnosticCode, cost};
use crate::event_loop::Request;
use crate::javascript::engine::{Arguments, Engine, Exports, Extension, JsResult, Value, ValueExt, include_script};
use crate::javascript::extensions::web::encoding::create_array_buffer;
use crate::runtime::{Feature, Primitive, WorkUnit};

pub(super) static EXTENSION: Extension = Extension {
    name: "node/crypto",
    exports: Exports::Script {
        bytecode: include_script!("node/crypto"),
        ops: &[
            ("pbkdf2", run_pbkdf2),
            ("scrypt", run_scrypt),
            ("randomBytes", run_random_bytes),
        ],
    },
    modules: &[("crypto", None)],
    required_feature: Some(Feature::NewerLibraries),
    load_micros: 8600,
    ..Extension::EMPTY
};

/// The limit on the estimated duration of all distinct keys of a run, which are really computed.
const MAX_DERIVATION_MICROS: u64 = 10_000_000;
/// The limit on the length of a password, a salt, a key or a random buffer.
const MAX_DATA_BYTES: usize = 16 << 20;
const MAX_SCRYPT_MEMORY_BYTES: u64 = 256 << 20;
const RANDOM_BYTES_PER_MICROSECOND: u64 = 2000;

#[derive(Default)]
struct CryptoState {
    distinct_requests: RefCell<FxHashSet<KeyRequest>>,
    derivation_micros: Cell<u64>,
}

/// `pbkdf2(callback, password, salt, keyLength, iterationCount, digestName)`
fn run_pbkdf2(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let digest_name = arguments.get(5).to_text()?;
    let Some(digest) = Digest::from_name(&digest_name) else {
        return Err(engine.abort_unsupported_call(&format!("the digest `{digest_name}` is not modelled")));
    };
    let iteration_count = arguments.get(4).to_number()? as u32;
    run_derivation(
        engine,
        arguments,
        Primitive::Pbkdf2,
        Algorithm::Pbkdf2 {
            digest,
            iteration_count,
        },
    )
}

/// `scrypt(callback, password, salt, keyLength, cost, blockSize, parallelization)`, where `cost` is a power of two.
fn run_scrypt(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let cost_parameter = arguments.get(4).to_number()? as u32;
    let block_size = arguments.get(5).to_number()? as u32;
    let parallelization = arguments.get(6).to_number()? as u32;
    let block_count = u64::from(cost_parameter) + u64::from(parallelization);
    if block_count.saturating_mul(128 * u64::from(block_size)) > MAX_SCRYPT_MEMORY_BYTES {
        let message = format!(
            "`scrypt` needs more than the limit of {} MB",
            MAX_SCRYPT_MEMORY_BYTES >> 20
        );
        return Err(engine.abort_with(Diagnostic::error(
            DiagnosticCode::MemoryLimit,
            engine.get_call_span(),
            message,
        )));
    }
    let algorithm = Algorithm::Scrypt {
        log2_cost: cost_parameter.trailing_zeros() as u8,
        block_size,
        parallelization,
    };
    run_derivation(engine, arguments, Primitive::Scrypt, algorithm)
}

fn run_derivation(
    engine: &Engine,
    arguments: Arguments,
    primitive: Primitive,
    algorithm: Algorithm,
) -> JsResult<Value> {
    let request = KeyRequest {
        algorithm,
        password: arguments.get(1).copy_bytes(usize::MAX).unwrap_or_default(),
        salt: arguments.get(2).copy_bytes(usize::MAX).unwrap_or_default(),
        key_length: arguments.get(3).to_number()? as usize,
    };
    consume_data_steps(engine, request.password.len() + request.salt.len() + request.key_length)?;

    let duration_micros = request.estimate_duration_micros();
    let state = engine.get_state::<CryptoState>();
    if state.distinct_requests.borrow_mut().insert(request.clone()) {
        state
            .derivation_micros
            .update(|total_micros| total_micros.saturating_add(duration_micros));
    }
    if state.derivation_micros.get() > MAX_DERIVATION_MICROS {
        let message = format!(
            "the program derives keys for more than the limit of {} s",
            MAX_DERIVATION_MICROS / 1_000_000
        );
        return Err(engine.abort_with(Diagnostic::error(
            DiagnosticCode::StepLimit,
            engine.get_call_span(),
            message,
        )));
    }
    let Some(key) = request.derive_key() else {
        return Err(engine.abort_unsupported_call("these `scrypt` parameters are not modelled"));
    };
    deliver_result(engine, arguments.get(0), primitive, duration_micros, &key)
}

/// `randomBytes(callback, length, seed)`, where `seed` is a result of `Math.random`.
fn run_random_bytes(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let length = arguments.get(1).to_number()? as usize;
    consume_data_steps(engine, length)?;
    let mut rng = fastrand::Rng::with_seed(arguments.get(2).to_number()?.to_bits());
    let mut bytes = vec![0; length];
    rng.fill(&mut bytes);
    let duration_micros = (length as u64).div_ceil(RANDOM_BYTES_PER_MICROSECOND);
    deliver_result(
        engine,
        arguments.get(0),
        Primitive::RandomBytes,
        duration_micros,
        &bytes,
    )
}

fn consume_data_steps(engine: &Engine, byte_count: usize) -> JsResult<()> {
    if byte_count > MAX_DATA_BYTES {
        let message = format!(
            "a `crypto` call handles more than the limit of {} MB",
            MAX_DATA_BYTES >> 20
        );
        return Err(engine.abort_with(Diagnostic::error(
            DiagnosticCode::MemoryLimit,
            engine.get_call_span(),
            message,
        )));
    }
    engine.consume_steps(cost::JS_CREATE_HANDLE + byte_count as u64 / cost::JS_DECODED_BYTES_PER_STEP)
}

/// Passes `bytes` to `callback` after a pool job of `duration_micros`. With no callback, blocks and returns them.
fn deliver_result(
    engine: &Engine,
    callback: &Value,
    primitive: Primitive,
    duration_micros: u64,
    bytes: &[u8],
) -> JsResult<Value> {
    let result = create_array_buffer(engine, bytes)?;
    if !callback.is_function() {
        engine.send_request(Request::Work(WorkUnit::MeasuredMicrosecond, duration_micros));
        return Ok(result);
    }

    let origin = engine.get_origin(primitive);
    async_hooks::reject_unobserved_operation(engine, origin);
    environment::report_pool_use(engine);
    let resource = AsyncResource::new(engine);
    let function = callback.clone();
    let callback = engine.create_callback_id();
    engine.register_callback(callback, origin.span, move |engine, _| {
        resource
            .call(engine, &function, &engine.undefined(), &[result])
            .map(drop)
    });
    engine.send_request(Request::Computation {
        callback,
        duration_micros,
        origin,
    });
    Ok(engine.undefined())
}
