//! CSS selectors and HTML fragments, for the nodes that `nodes.ts` holds.

use dom_query::{Document, Matcher};

use crate::base::cost;
use crate::javascript::compile::{FlatNode, parse_fragment};
use crate::javascript::engine::{Arguments, Engine, JsResult, Value, ValueExt};

/// The pseudo-classes that depend on the tree alone. The others depend on state that is not modelled, such as focus.
const STRUCTURAL_PSEUDO_CLASSES: &[&str] = &[
    "not",
    "is",
    "where",
    "has",
    "root",
    "empty",
    "first-child",
    "last-child",
    "only-child",
    "nth-child",
    "nth-last-child",
    "first-of-type",
    "last-of-type",
    "only-of-type",
    "nth-of-type",
    "nth-last-of-type",
];
/// The matcher recurses on each parenthesis and each combinator.
const MAX_SELECTOR_BYTES: usize = 500;

/// `matchSelector(selector, nodesJson)`, which returns the indices of the matching nodes, or `undefined` if `selector` is invalid.
pub(super) fn match_selector(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let selector = arguments.get(0).to_text()?;
    if selector.len() > MAX_SELECTOR_BYTES {
        return Err(
            engine.abort_unsupported_call(&format!("a selector over {MAX_SELECTOR_BYTES} bytes is not modelled"))
        );
    }
    if let Some(name) = find_unsupported_pseudo_class(&selector) {
        return Err(engine.abort_unsupported_call(&format!("the selector `:{name}` is not modelled")));
    }
    let Ok(matcher) = Matcher::new(&selector) else {
        return Ok(engine.undefined());
    };
    // A program that defines `toJSON` on `Object.prototype` can make this anything.
    let Ok(nodes) = serde_json::from_str::<Vec<FlatNode>>(&arguments.get(1).to_text()?) else {
        return Err(engine.abort_unsupported("toJSON"));
    };
    engine.consume_steps(cost::JS_DOM_NODE * nodes.len() as u64)?;

    let document = Document::default();
    let mut tree_nodes = Vec::new();
    for node in &nodes {
        let tree_node = match node.name.as_str() {
            "#text" => document.tree.new_text(node.text.as_str()),
            "#comment" => document.tree.new_text(""),
            name => document.tree.new_element(name),
        };
        for (name, value) in &node.attributes {
            tree_node.set_attr(name, value);
        }
        let parent = node.parent_index.and_then(|index| tree_nodes.get(index).copied());
        parent.unwrap_or(document.root()).append_child(&tree_node);
        tree_nodes.push(tree_node);
    }
    let is_match = |index: &usize| tree_nodes[*index].is_element() && tree_nodes[*index].is_match(&matcher);
    engine.to_value(
        (0..tree_nodes.len())
            .filter(is_match)
            .map(|index| index as u32)
            .collect::<Vec<_>>(),
    )
}

/// Returns the first name after a `:` in `selector` that is not structural. Attribute selectors are skipped.
fn find_unsupported_pseudo_class(selector: &str) -> Option<String> {
    let outside_brackets: String = selector
        .split('[')
        .map(|part| part.rsplit(']').next().unwrap_or(part))
        .collect();
    let text = outside_brackets.replace(r"\:", "").to_ascii_lowercase();
    let read_name = |part: &str| {
        part.chars()
            .take_while(|character| character.is_alphabetic() || *character == '-')
            .collect()
    };
    let mut names = text.split(':').skip(1).map(read_name);
    names.find(|name: &String| !STRUCTURAL_PSEUDO_CLASSES.contains(&name.as_str()))
}

/// `parseFragment(html)`, which returns the nodes as JSON.
pub(super) fn parse_html_fragment(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let Some(nodes) = parse_fragment(&arguments.get(0).to_text()?) else {
        return Err(engine.abort_unsupported_call("HTML with so many tags is not modelled"));
    };
    engine.consume_steps(cost::JS_DOM_NODE * nodes.len() as u64)?;
    engine.to_value(serde_json::to_string(&nodes).expect("nodes have a JSON form"))
}
