//! `URL` and the `url` module, whose parser is the `url` crate.

use url::Url;

use crate::javascript::engine::{
    Arguments, Engine, Exports, Extension, JsResult, ObjectExt, Value, ValueExt, include_script,
};

pub(crate) static EXTENSION: Extension = Extension {
    name: "web/url",
    exports: Exports::Script {
        bytecode: include_script!("web/url"),
        ops: &[("parseUrl", parse_url)],
    },
    globals: &["URL"],
    modules: &[("url", None)],
    api_objects: &["URL", "URL.prototype"],
    ..Extension::EMPTY
};

/// `parseUrl(input, base)`
fn parse_url(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let input = arguments.get(0).to_text()?;
    let base = Url::parse(&arguments.get(1).to_text()?).ok();
    let Ok(url) = Url::options().base_url(base.as_ref()).parse(&input) else {
        return Err(engine.throw(engine.create_coded_error("TypeError", "ERR_INVALID_URL", "Invalid URL")));
    };
    let components = engine.create_object()?;
    components.define_property("href", url.as_str())?;
    components.define_property("protocol", format!("{}:", url.scheme()))?;
    components.define_property("hostname", url.host_str().unwrap_or_default())?;
    components.define_property("pathname", url.path())?;
    components.define_property(
        "filePath",
        crate::vfs::convert_url_to_path(&url).map(|path| path.to_string_lossy().into_owned()),
    )?;
    Ok(components.into_value())
}
