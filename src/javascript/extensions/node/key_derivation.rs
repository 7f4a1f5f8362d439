//! The results and the estimated durations of PBKDF2 and scrypt.

use std::sync::{LazyLock, Mutex, PoisonError};

use rustc_hash::FxHashMap;

/// The duration of one scrypt round of 128 bytes, from 47 ms for the default parameters on Node 24.
const SCRYPT_NANOSECONDS_PER_ROUND: u64 = 360;
const MAX_CACHED_KEY_COUNT: usize = 256;

/// The hash function of PBKDF2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Digest {
    Sha1,
    Sha224,
    Sha256,
    Sha384,
    Sha512,
}

impl Digest {
    /// Returns the digest that OpenSSL calls `name`, if it is modelled.
    pub(super) fn from_name(name: &str) -> Option<Digest> {
        match name.to_ascii_lowercase().replacen("sha-", "sha", 1).as_str() {
            "sha1" => Some(Digest::Sha1),
            "sha224" => Some(Digest::Sha224),
            "sha256" => Some(Digest::Sha256),
            "sha384" => Some(Digest::Sha384),
            "sha512" => Some(Digest::Sha512),
            _ => None,
        }
    }

    fn output_length(self) -> usize {
        match self {
            Digest::Sha1 => 20,
            Digest::Sha224 => 28,
            Digest::Sha256 => 32,
            Digest::Sha384 => 48,
            Digest::Sha512 => 64,
        }
    }

    /// The duration of one PBKDF2 iteration for one output block, as measured on Node 24 for SHA-256 and SHA-512.
    fn nanoseconds_per_iteration(self) -> u64 {
        match self {
            Digest::Sha1 | Digest::Sha224 | Digest::Sha256 => 180,
            Digest::Sha384 | Digest::Sha512 => 490,
        }
    }
}

/// A key derivation function with its parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Algorithm {
    Pbkdf2 {
        digest: Digest,
        iteration_count: u32,
    },
    Scrypt {
        log2_cost: u8,
        block_size: u32,
        parallelization: u32,
    },
}

/// The inputs of one key derivation.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct KeyRequest {
    pub(super) algorithm: Algorithm,
    pub(super) password: Vec<u8>,
    pub(super) salt: Vec<u8>,
    pub(super) key_length: usize,
}

impl KeyRequest {
    /// Returns the time that Node takes to derive the key, in microseconds.
    pub(super) fn estimate_duration_micros(&self) -> u64 {
        let nanoseconds = match self.algorithm {
            Algorithm::Pbkdf2 {
                digest,
                iteration_count,
            } => {
                let block_count = self.key_length.div_ceil(digest.output_length()) as u64;
                (u64::from(iteration_count) * block_count).saturating_mul(digest.nanoseconds_per_iteration())
            }
            Algorithm::Scrypt {
                log2_cost,
                block_size,
                parallelization,
            } => {
                let block_count = u64::from(block_size) * u64::from(parallelization);
                block_count.saturating_mul(SCRYPT_NANOSECONDS_PER_ROUND << log2_cost)
            }
        };
        nanoseconds.div_ceil(1000)
    }

    /// Returns the key, or `None` if the parameters are invalid. Keys are cached, because a search replays the program.
    pub(super) fn derive_key(&self) -> Option<Vec<u8>> {
        static KEY_CACHE: LazyLock<Mutex<FxHashMap<KeyRequest, Vec<u8>>>> = LazyLock::new(Mutex::default);
        let lock_cache = || KEY_CACHE.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(key) = lock_cache().get(self) {
            return Some(key.clone());
        }
        let key = self.compute_key()?;
        let mut cache = lock_cache();
        if cache.len() >= MAX_CACHED_KEY_COUNT {
            cache.clear();
        }
        cache.insert(self.clone(), key.clone());
        Some(key)
    }

    fn compute_key(&self) -> Option<Vec<u8>> {
        let mut key = vec![0; self.key_length];
        if key.is_empty() {
            return Some(key);
        }
        match self.algorithm {
            Algorithm::Pbkdf2 {
                digest,
                iteration_count,
            } => {
                let derive_into = match digest {
                    Digest::Sha1 => pbkdf2::pbkdf2_hmac::<sha1::Sha1>,
                    Digest::Sha224 => pbkdf2::pbkdf2_hmac::<sha2::Sha224>,
                    Digest::Sha256 => pbkdf2::pbkdf2_hmac::<sha2::Sha256>,
                    Digest::Sha384 => pbkdf2::pbkdf2_hmac::<sha2::Sha384>,
                    Digest::Sha512 => pbkdf2::pbkdf2_hmac::<sha2::Sha512>,
                };
                derive_into(&self.password, &self.salt, iteration_count, &mut key);
            }
            Algorithm::Scrypt {
                log2_cost,
                block_size,
                parallelization,
            } => {
                let parameters = scrypt::Params::new(log2_cost, block_size, parallelization).ok()?;
                scrypt::scrypt(&self.password, &self.salt, &parameters, &mut key).ok()?;
            }
        }
        Some(key)
    }
}
