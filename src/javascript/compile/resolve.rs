//! Resolves a module specifier to a file, by Node's algorithms for `require` and for `import`.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use nodejs_built_in_modules::is_nodejs_builtin_module;
use oxc_resolver::{FileMetadata, ResolveError, ResolveOptions, ResolverGeneric};

use super::ImportKind;
use crate::runtime::{Feature, Profile};
use crate::vfs::{
    FileAccessError, FileAccessResult, FileKind, Files, Metadata, convert_path_to_url, convert_url_to_path,
};

/// An error that Node's module loader throws.
#[derive(Clone, Debug)]
pub(crate) struct NodeError {
    /// The name of a global error class.
    pub class: &'static str,
    pub code: &'static str,
    pub message: String,
}

impl NodeError {
    pub(crate) fn is_not_found(&self) -> bool {
        self.code.ends_with("MODULE_NOT_FOUND")
    }
}

pub(super) enum Resolution {
    /// `path` has no symbolic links. `url_suffix` is the query and fragment of an `import`.
    File { path: PathBuf, url_suffix: String },
    /// One of Node's own modules, without the `node:` prefix.
    Builtin(String),
}

pub(super) enum ResolutionError {
    Thrown(NodeError),
    Access(FileAccessError),
}

pub(super) fn is_relative_specifier(specifier: &str) -> bool {
    matches!(specifier.split('/').next(), Some("." | ".."))
}

/// Resolves `specifier`, which the file `importer` requests. `importer` has no symbolic links.
pub(super) fn resolve_specifier(
    files: &Arc<Files>,
    profile: &Profile,
    importer: &Path,
    specifier: &str,
    kind: ImportKind,
) -> Result<Resolution, ResolutionError> {
    let request = Request {
        files,
        importer,
        specifier,
        kind,
    };
    let is_url = is_relative_specifier(specifier) || specifier.starts_with('/') || specifier.starts_with("file:");
    if kind != ImportKind::Require && is_url {
        request.resolve_url()
    } else {
        request.search(profile)
    }
}

struct Request<'a> {
    files: &'a Arc<Files>,
    importer: &'a Path,
    specifier: &'a str,
    kind: ImportKind,
}

impl Request<'_> {
    /// An `import` of a path is a URL, to which no extension or index file is added.
    fn resolve_url(&self) -> Result<Resolution, ResolutionError> {
        let url = convert_path_to_url(self.importer).and_then(|base| base.join(self.specifier).ok());
        let Some((Some(path), url)) = url.map(|url| (convert_url_to_path(&url), url)) else {
            let message = format!(
                "Invalid module \"{}\" imported from {}",
                self.specifier,
                self.importer.display()
            );
            return Err(create_error("TypeError", "ERR_INVALID_MODULE_SPECIFIER", message));
        };
        match self.files.metadata(&path).map_err(ResolutionError::Access)? {
            Ok(metadata) if metadata.kind == FileKind::Directory => {
                let message = format!(
                    "Directory import '{}' is not supported resolving ES modules imported from {}",
                    path.display(),
                    self.importer.display()
                );
                Err(create_error("Error", "ERR_UNSUPPORTED_DIR_IMPORT", message))
            }
            Ok(_) => self.follow_links(&path, &url[url::Position::AfterPath..]),
            Err(_) => Err(self.create_not_found_error("module", &path.to_string_lossy())),
        }
    }

    fn search(&self, profile: &Profile) -> Result<Resolution, ResolutionError> {
        let file_system = ConfinedFileSystem {
            files: self.files.clone(),
            first_error: Arc::default(),
        };
        let first_access_error = file_system.first_error.clone();
        let resolver = ResolverGeneric::new_with_file_system(file_system, self.create_options(profile));
        let directory = self.importer.parent().unwrap_or(self.importer);
        match resolver.resolve(directory, self.specifier) {
            // A file name that `require` takes has no query or fragment.
            Ok(resolution) if self.kind == ImportKind::Require && resolution.full_path() != resolution.path() => {
                Err(self.create_not_found_error("module", self.specifier))
            }
            Ok(resolution) => {
                let url_suffix = [resolution.query(), resolution.fragment()]
                    .map(Option::unwrap_or_default)
                    .concat();
                self.follow_links(resolution.path(), &url_suffix)
            }
            Err(ResolveError::Builtin { resolved, .. }) if is_nodejs_builtin_module(&resolved) => {
                Ok(Resolution::Builtin(resolved.trim_start_matches("node:").into()))
            }
            // The file may exist where the search was not allowed to look.
            Err(error) => match first_access_error.lock().unwrap_or_else(PoisonError::into_inner).take() {
                Some(FileAccessError::Denied(_)) if matches!(error, ResolveError::NotFound(_)) => {
                    Err(ResolutionError::Access(FileAccessError::Denied(self.specifier.into())))
                }
                Some(FileAccessError::Denied(_)) | None => Err(self.convert_error(error)),
                Some(access_error) => Err(ResolutionError::Access(access_error)),
            },
        }
    }

    fn create_options(&self, profile: &Profile) -> ResolveOptions {
        let is_require = self.kind == ImportKind::Require;
        let mut condition_names = vec!["node".into(), if is_require { "require" } else { "import" }.into()];
        if profile.supports(Feature::RequireOfModule) {
            condition_names.push("module-sync".into());
        }
        let mut options = ResolveOptions {
            condition_names,
            extensions: vec![".js".into(), ".json".into()],
            fully_specified: !is_require,
            builtin_modules: true,
            // The resolver would inspect each ancestor directory, which the access policy may deny.
            symlinks: false,
            node_path: false,
            ..ResolveOptions::default()
        };
        if !profile.supports(Feature::Modules) {
            options.exports_fields.clear();
            options.imports_fields.clear();
        }
        options
    }

    fn follow_links(&self, path: &Path, url_suffix: &str) -> Result<Resolution, ResolutionError> {
        match self.files.canonicalize(path).map_err(ResolutionError::Access)? {
            Ok(path) => Ok(Resolution::File {
                path,
                url_suffix: url_suffix.into(),
            }),
            Err(_) => Err(self.create_not_found_error("module", self.specifier)),
        }
    }

    fn convert_error(&self, error: ResolveError) -> ResolutionError {
        let (class, code) = match &error {
            ResolveError::PackagePathNotExported { .. } => ("Error", "ERR_PACKAGE_PATH_NOT_EXPORTED"),
            ResolveError::PackageImportNotDefined(..) => ("TypeError", "ERR_PACKAGE_IMPORT_NOT_DEFINED"),
            ResolveError::InvalidPackageTarget(..) => ("Error", "ERR_INVALID_PACKAGE_TARGET"),
            ResolveError::InvalidModuleSpecifier(..) => ("TypeError", "ERR_INVALID_MODULE_SPECIFIER"),
            ResolveError::Json(_)
            | ResolveError::InvalidPackageConfig(_)
            | ResolveError::InvalidPackageConfigDefault(_)
            | ResolveError::InvalidPackageConfigDirectory(_) => ("Error", "ERR_INVALID_PACKAGE_CONFIG"),
            _ if self.specifier.starts_with("node:") => {
                let message = format!("No such built-in module: {}", self.specifier);
                return create_error("Error", "ERR_UNKNOWN_BUILTIN_MODULE", message);
            }
            _ => return self.create_not_found_error("package", self.specifier),
        };
        create_error(class, code, error.to_string())
    }

    /// `import_noun` is what the message of an `import` calls `name`.
    fn create_not_found_error(&self, import_noun: &str, name: &str) -> ResolutionError {
        let importer = self.importer.display();
        if self.kind == ImportKind::Require {
            let message = format!("Cannot find module '{name}'\nRequire stack:\n- {importer}");
            create_error("Error", "MODULE_NOT_FOUND", message)
        } else {
            let message = format!("Cannot find {import_noun} '{name}' imported from {importer}");
            create_error("Error", "ERR_MODULE_NOT_FOUND", message)
        }
    }
}

fn create_error(class: &'static str, code: &'static str, message: String) -> ResolutionError {
    ResolutionError::Thrown(NodeError { class, code, message })
}

/// Gives the resolver a program's files. A path that the program may not access appears to be missing.
struct ConfinedFileSystem {
    files: Arc<Files>,
    first_error: Arc<Mutex<Option<FileAccessError>>>,
}

impl ConfinedFileSystem {
    fn flatten_result<T>(&self, result: FileAccessResult<T>) -> io::Result<T> {
        result.unwrap_or_else(|error| {
            self.first_error
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .get_or_insert(error);
            Err(io::ErrorKind::NotFound.into())
        })
    }
}

fn convert_metadata(Metadata { kind, .. }: Metadata) -> FileMetadata {
    FileMetadata::new(
        kind == FileKind::File,
        kind == FileKind::Directory,
        kind == FileKind::Symlink,
    )
}

impl oxc_resolver::FileSystem for ConfinedFileSystem {
    fn new() -> ConfinedFileSystem {
        unreachable!("the resolver is always created with `new_with_file_system`")
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.flatten_result(self.files.read(path)).map(|bytes| bytes.to_vec())
    }

    fn read_to_string(&self, path: &Path) -> io::Result<String> {
        String::from_utf8(self.read(path)?).map_err(io::Error::other)
    }

    fn metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        self.flatten_result(self.files.metadata(path)).map(convert_metadata)
    }

    fn symlink_metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        self.flatten_result(self.files.symlink_metadata(path))
            .map(convert_metadata)
    }

    fn read_link(&self, path: &Path) -> Result<PathBuf, ResolveError> {
        Ok(self.flatten_result(self.files.read_link(path))?)
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        self.flatten_result(self.files.canonicalize(path))
    }
}
