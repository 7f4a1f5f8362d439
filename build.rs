//! Compiles the TypeScript of the JavaScript guest's extensions to bytecode, so that no run has to.

#[path = "src/javascript/engine/intrinsic_names.rs"]
mod intrinsic_names;

use std::path::{Path, PathBuf};
use std::{env, fs};

use oxc::allocator::Allocator;
use oxc::codegen::{Codegen, CodegenOptions};
use oxc::parser::Parser;
use oxc::semantic::SemanticBuilder;
use oxc::span::SourceType;
use oxc::transformer::{TransformOptions, Transformer};
use rquickjs::{CatchResultExt, Context, Module, Runtime, WriteOptions};

const EXTENSIONS_DIRECTORY: &str = "src/javascript/extensions";

fn main() {
    println!("cargo::rerun-if-changed=examples/course");
    println!("cargo::rerun-if-changed={EXTENSIONS_DIRECTORY}");
    compile_extension_scripts();
    disable_position_independence();
}

/// Writes `$OUT_DIR/extensions/<name>.bytecode` for each `<name>.ts`.
fn compile_extension_scripts() {
    let output_directory = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR")).join("extensions");
    for entry in walkdir::WalkDir::new(EXTENSIONS_DIRECTORY) {
        let path = entry.expect("the extensions are readable").into_path();
        let file_name = path.to_string_lossy();
        if !file_name.ends_with(".ts") || file_name.ends_with(".d.ts") {
            continue;
        }
        let bytecode = compile_to_bytecode(&path, &strip_types(&path));
        let relative_path = path
            .strip_prefix(EXTENSIONS_DIRECTORY)
            .expect("the walk stays in its directory");
        let output_path = output_directory.join(relative_path).with_extension("bytecode");
        fs::create_dir_all(output_path.parent().expect("a file has a directory")).expect("OUT_DIR is writable");
        fs::write(output_path, bytecode).expect("OUT_DIR is writable");
    }
}

fn strip_types(path: &Path) -> String {
    let text = fs::read_to_string(path).expect("the script is UTF-8 text");
    let allocator = Allocator::default();
    let mut parsed = Parser::new(&allocator, &text, SourceType::ts()).parse();
    if let Some(error) = parsed.diagnostics.errors().next() {
        panic!("{}: {error:?}", path.display());
    }
    let scoping = SemanticBuilder::new()
        .with_enum_eval(true)
        .build(&parsed.program)
        .semantic
        .into_scoping();
    Transformer::new(&allocator, path, &TransformOptions::default()).build_with_scoping(scoping, &mut parsed.program);
    Codegen::new()
        .with_options(CodegenOptions::minify())
        .build(&parsed.program)
        .code
}

/// Compiles a module whose default export takes the intrinsics, and returns the default export of `javascript`.
fn compile_to_bytecode(path: &Path, javascript: &str) -> Vec<u8> {
    let Some(default_export) = javascript.strip_prefix("export default") else {
        panic!(
            "{}: a script must consist of types and one default export",
            path.display()
        );
    };
    let parameters = intrinsic_names::INTRINSIC_NAMES.join(",");
    let source = format!("export default({{{parameters}}})=>{default_export}");

    let runtime = Runtime::new().expect("QuickJS starts");
    let context = Context::full(&runtime).expect("QuickJS starts");
    context.with(|ctx| {
        let module = Module::declare(ctx.clone(), "extension", source).catch(&ctx);
        let module = module.unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        module
            .write(WriteOptions {
                strip_source: true,
                ..WriteOptions::default()
            })
            .expect("a module can be written")
    })
}

/// Relocating the tables of oxc and QuickJS at start-up would take a large part of a small run.
fn disable_position_independence() {
    let get_target = |property: &str| env::var(format!("CARGO_CFG_TARGET_{property}")).unwrap_or_default();
    if get_target("OS") == "linux" && get_target("ENV") == "gnu" && !get_target("FEATURE").contains("crt-static") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
