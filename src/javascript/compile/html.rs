//! Parses HTML into a list of nodes, and locates the scripts of a page in its text.

use std::ops::Range;

use dom_query::{Document, NodeData, NodeRef};
use serde::{Deserialize, Serialize};

use crate::base::DiagnosticCode;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;

/// Tree construction takes time that is quadratic in the depth, so the number of `<` characters is limited.
const MAX_TAG_COUNT: usize = 10_000;
/// The elements that load a document of their own, or hold content outside the tree.
const UNSUPPORTED_ELEMENTS: &[&str] = &["iframe", "frame", "object", "embed", "template", "base"];
const JAVASCRIPT_TYPES: &[&str] = &[
    "",
    "text/javascript",
    "application/javascript",
    "text/ecmascript",
    "application/ecmascript",
    "application/x-javascript",
];

/// One node of a tree that is listed in document order. `extensions/dom/nodes.ts` has the same type.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct FlatNode {
    /// The index of its parent in the list, or `None` for a child of the root.
    pub parent_index: Option<usize>,
    /// The tag name, `#text` or `#comment`.
    pub name: String,
    pub attributes: Vec<(String, String)>,
    /// The data of a text or a comment.
    pub text: String,
}

impl FlatNode {
    fn get_attribute(&self, name: &str) -> Option<&str> {
        self.attributes
            .iter()
            .find(|(attribute_name, _)| attribute_name == name)
            .map(|(_, value)| value.as_str())
    }
}

/// Where the code of a `<script>` element is.
#[derive(Debug)]
pub(crate) enum ScriptSource {
    /// At these bytes of the page.
    Inline(Range<usize>),
    /// At this URL.
    External(String),
}

/// A `<script>` element that a browser runs.
#[derive(Debug)]
pub(crate) struct ScriptElement {
    /// The number of nodes that the parser has inserted when it has read the element.
    pub node_count: usize,
    /// The word `script` of its start tag.
    pub span: Span,
    pub source: ScriptSource,
    pub is_module: bool,
    /// Whether it runs only after the parser has finished.
    pub is_deferred: bool,
}

/// A parsed HTML file.
#[derive(Debug)]
pub(crate) struct HtmlPage {
    pub nodes: Vec<FlatNode>,
    pub scripts: Vec<ScriptElement>,
    /// The byte ranges of the comments that hold a directive, from their `<!--` to before their `-->`.
    directive_comments: Vec<Range<usize>>,
}

impl HtmlPage {
    /// Parses `text` as a browser does. Fails on what is not modelled: malformed HTML is not an error.
    pub(crate) fn parse(text: &str) -> Result<HtmlPage, Vec<Diagnostic>> {
        if exceeds_tag_limit(text) {
            let message = format!("this page has more than the limit of {MAX_TAG_COUNT} tags");
            return Err(vec![Diagnostic::error(
                DiagnosticCode::FileSizeLimit,
                Span::NONE,
                message,
            )]);
        }
        let nodes = flatten_children(&Document::from(text).root());
        let mut page = HtmlPage {
            nodes: Vec::new(),
            scripts: Vec::new(),
            directive_comments: Vec::new(),
        };
        // The parser gives no positions, so each script and comment is searched for after the one before it.
        let mut locator = Locator {
            text,
            lowercase_text: text.to_ascii_lowercase(),
            offset: 0,
        };
        for (index, node) in nodes.iter().enumerate() {
            if UNSUPPORTED_ELEMENTS.contains(&node.name.as_str()) {
                return Err(create_unsupported_error(
                    locator.find_tag(&node.name),
                    &format!("`<{}>`", node.name),
                ));
            } else if node.name == "#comment" {
                let range = locator.find_content("<!--", &node.text, "--");
                if node.text.trim_start_matches([' ', '\t', '/']).starts_with('@') {
                    page.directive_comments
                        .extend(range.map(|range| range.start - "<!--".len()..range.end));
                }
            } else if node.name == "script" {
                let content = nodes.get(index + 1).filter(|next| next.parent_index == Some(index));
                page.scripts.extend(read_script(node, index, content, &mut locator)?);
            }
        }
        page.nodes = nodes;
        Ok(page)
    }

    /// Returns `text`, which is this page, with only its scripts and its directives, at unchanged byte offsets.
    pub(crate) fn extract_directive_text(&self, text: &str) -> String {
        let mut ranges = self.directive_comments.clone();
        for script in &self.scripts {
            if let ScriptSource::Inline(range) = &script.source {
                ranges.push(range.clone());
            }
        }
        let mut masked = mask_text(text, &ranges);
        for comment in &self.directive_comments {
            let marker_length = text[comment.clone()].find('@').expect("the comment holds a directive");
            masked.replace_range(
                comment.start..comment.start + marker_length,
                &format!("{:<marker_length$}", "//"),
            );
        }
        // A line comment must not extend into the next script on its line.
        for range in ranges.iter().filter(|range| range.end < text.len()) {
            masked.replace_range(range.end..=range.end, "\n");
        }
        masked
    }
}

/// Parses `html` as the content of an element. Returns `None` if it has too many tags.
pub(crate) fn parse_fragment(html: &str) -> Option<Vec<FlatNode>> {
    if exceeds_tag_limit(html) {
        None
    } else {
        Some(flatten_children(&Document::fragment(html).html_root()))
    }
}

/// Returns `text` with each byte outside `ranges` replaced by a space, apart from line endings.
pub(super) fn mask_text(text: &str, ranges: &[Range<usize>]) -> String {
    let mut bytes: Vec<u8> = text
        .bytes()
        .map(|byte| if matches!(byte, b'\n' | b'\r') { byte } else { b' ' })
        .collect();
    for range in ranges {
        bytes[range.clone()].copy_from_slice(text[range.clone()].as_bytes());
    }
    String::from_utf8(bytes).expect("whole characters were copied into ASCII")
}

fn exceeds_tag_limit(html: &str) -> bool {
    html.matches('<').count() > MAX_TAG_COUNT
}

fn create_unsupported_error(span: Span, feature: &str) -> Vec<Diagnostic> {
    vec![Diagnostic::error(
        DiagnosticCode::UnsupportedApi,
        span,
        format!("{feature} is not modelled"),
    )]
}

/// Reads the `<script>` element `node` at `node_index`. Returns `None` for one that a browser does not run.
fn read_script(
    node: &FlatNode,
    node_index: usize,
    content: Option<&FlatNode>,
    locator: &mut Locator,
) -> Result<Option<ScriptElement>, Vec<Diagnostic>> {
    let span = locator.find_tag("script");
    let range = locator.find_content(">", content.map_or("", |content| &content.text), "</script");
    let script_type = node
        .get_attribute("type")
        .unwrap_or_default()
        .trim()
        .to_ascii_lowercase();
    let is_module = script_type == "module";
    if script_type == "importmap" {
        return Err(create_unsupported_error(span, "an import map"));
    }
    if !is_module && (!JAVASCRIPT_TYPES.contains(&script_type.as_str()) || node.get_attribute("nomodule").is_some()) {
        return Ok(None);
    }

    let source = match (node.get_attribute("src"), range) {
        (_, None) => {
            let message = "this `<script>` has no `</script>`, so a browser does not run it";
            return Err(vec![Diagnostic::error(DiagnosticCode::JavaScriptSyntax, span, message)]);
        }
        (Some(url), _) => ScriptSource::External(url.trim().to_owned()),
        (None, Some(range)) => ScriptSource::Inline(range),
    };
    // A browser ignores `async` and `defer` on an inline classic script.
    let is_fetched = is_module || matches!(source, ScriptSource::External(_));
    if is_fetched && node.get_attribute("async").is_some() {
        return Err(create_unsupported_error(span, "an `async` script"));
    }
    Ok(Some(ScriptElement {
        node_count: node_index + 1 + usize::from(content.is_some()),
        span,
        is_deferred: is_module || is_fetched && node.get_attribute("defer").is_some(),
        source,
        is_module,
    }))
}

/// Lists the elements, texts and comments below `root` in document order.
fn flatten_children(root: &NodeRef) -> Vec<FlatNode> {
    let mut nodes = Vec::new();
    let mut pending: Vec<_> = root.children_it(true).map(|child| (child, None)).collect();
    while let Some((node, parent_index)) = pending.pop() {
        let (name, text) = node
            .query_or(None, |tree_node| match &tree_node.data {
                NodeData::Element(element) => Some((element.name.local.to_string(), String::new())),
                NodeData::Text { contents } => Some(("#text".into(), contents.to_string())),
                NodeData::Comment { contents } => Some(("#comment".into(), contents.to_string())),
                _ => None,
            })
            .unzip();
        let (Some(name), Some(text)) = (name, text) else {
            continue;
        };
        let attributes = node
            .attrs()
            .into_iter()
            .map(|attribute| (attribute.name.local.to_string(), attribute.value.to_string()));
        pending.extend(node.children_it(true).map(|child| (child, Some(nodes.len()))));
        nodes.push(FlatNode {
            parent_index,
            name,
            attributes: attributes.collect(),
            text,
        });
    }
    nodes
}

/// Finds parsed content in the page's text, from left to right.
struct Locator<'a> {
    text: &'a str,
    lowercase_text: String,
    /// The end of the content that was found last.
    offset: usize,
}

impl Locator<'_> {
    /// Returns the name in the next start tag `name`.
    fn find_tag(&self, name: &str) -> Span {
        match self.lowercase_text[self.offset..].find(&format!("<{name}")) {
            Some(distance) => Span::new(self.offset + distance + 1, self.offset + distance + 1 + name.len()),
            None => Span::NONE,
        }
    }

    /// Returns the next range that is `content` between `opener` and the lower-case `closer`, and moves past it.
    fn find_content(&mut self, opener: &str, content: &str, closer: &str) -> Option<Range<usize>> {
        let range = self.text[self.offset..]
            .match_indices(opener)
            .find_map(|(distance, _)| {
                let start = self.offset + distance + opener.len();
                let end = start + measure_normalized_prefix(&self.text[start..], content)?;
                self.lowercase_text[end..].starts_with(closer).then_some(start..end)
            })?;
        self.offset = range.end;
        Some(range)
    }
}

/// Returns the length of the prefix of `text` that is `content` once its line endings are line feeds, as HTML makes them.
fn measure_normalized_prefix(text: &str, content: &str) -> Option<usize> {
    let mut rest = text;
    for (index, line) in content.split('\n').enumerate() {
        if index > 0 {
            rest = rest.strip_prefix("\r\n").or_else(|| rest.strip_prefix(['\n', '\r']))?;
        }
        rest = rest.strip_prefix(line)?;
    }
    Some(text.len() - rest.len())
}
