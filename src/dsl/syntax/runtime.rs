//! Checks a program against the features of its runtime and its module type.

use super::errors::{MAX_ERRORS, create_insertion, get_prefix_span};
use super::tree::*;
use super::{Builtin, Node};
use crate::base::DiagnosticCode;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use crate::runtime::{Availability, Feature, Primitive, Profile};

/// A construct that cannot run with the chosen runtime or module type.
enum RuntimeMismatch {
    /// `return` at the top level of a module, or else of a browser's script.
    TopLevelReturn { is_module: bool },
    /// `await` at the top level of a script.
    TopLevelAwait,
    /// The runtime lacks `feature`. `construct` names its use in a message.
    MissingFeature { feature: Feature, construct: String },
    /// A built-in function that needs Node's process or timer objects is used in the browser.
    NodeOnlyBuiltin(Builtin),
    /// `primitive` exists only on the other platform. `alternative` is the nearest one on this platform.
    ForeignPrimitive {
        primitive: Primitive,
        alternative: Primitive,
    },
}

/// Returns an error for each construct in `tree` that cannot run on `profile`, as a module or as a script.
pub(crate) fn check_runtime(tree: &Tree, profile: &Profile, is_module: bool) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    let mut report = |span: Span, result: Result<(), RuntimeMismatch>| {
        if let Err(mismatch) = result
            && errors.len() < MAX_ERRORS
        {
            errors.push(mismatch.to_diagnostic(span, profile));
        }
    };
    if is_module {
        report(
            Span::NONE,
            require_feature(profile, Feature::Modules, "Running as a module"),
        );
    }

    // The walk is in source order, so a node that starts at or after this offset is at the top level.
    let mut function_end = 0;
    tree.walk(|node| match node {
        Node::Function(function) => function_end = function_end.max(function.span.end),
        Node::Statement(statement) => {
            let is_top_level_return =
                matches!(statement.kind, StatementKind::Return(_)) && statement.span.start >= function_end;
            if is_top_level_return && (is_module || profile.is_browser()) {
                report(
                    get_prefix_span(statement.span, "return"),
                    Err(RuntimeMismatch::TopLevelReturn { is_module }),
                );
            }
        }
        Node::Expression(expression) => match &expression.kind {
            ExpressionKind::Await { keyword_span, .. } if !is_module && keyword_span.start >= function_end => {
                report(*keyword_span, Err(RuntimeMismatch::TopLevelAwait));
            }
            ExpressionKind::Schedule(schedule) => {
                report(schedule.keyword_span, check_schedule(profile, schedule));
                if let (Primitive::Timeout | Primitive::Interval, Some(delay)) =
                    (schedule.primitive, &schedule.argument)
                {
                    report(delay.span, check_delay(profile, delay));
                }
            }
            ExpressionKind::Builtin {
                builtin,
                name_span,
                arguments,
            } => {
                report(*name_span, check_builtin(profile, *builtin));
                if let (Builtin::Sleep, Some(delay)) = (builtin, arguments.first()) {
                    report(delay.span, check_delay(profile, delay));
                }
            }
            _ => {}
        },
        Node::Block(_) | Node::Link(_) => {}
    });
    errors
}

fn check_schedule(profile: &Profile, schedule: &Schedule) -> Result<(), RuntimeMismatch> {
    check_platform(profile, schedule.primitive)?;
    match (schedule.primitive, schedule.event) {
        (Primitive::Microtask, _) => require_feature(profile, Feature::QueueMicrotask, "`microtask`"),
        (_, Some(ProcessEvent::UncaughtException)) => {
            require_feature(profile, Feature::UncaughtExceptionListeners, "`on uncaughtException`")
        }
        _ => Ok(()),
    }
}

fn check_builtin(profile: &Profile, builtin: Builtin) -> Result<(), RuntimeMismatch> {
    let feature = match builtin {
        Builtin::Ref | Builtin::Unref | Builtin::Refresh | Builtin::Exit if profile.is_browser() => {
            return Err(RuntimeMismatch::NodeOnlyBuiltin(builtin));
        }
        Builtin::Ref | Builtin::Unref | Builtin::Refresh => Feature::HandleMethods,
        Builtin::Any => Feature::PromiseAny,
        Builtin::AllSettled => Feature::PromiseAllSettled,
        _ => {
            return builtin
                .primitive()
                .map_or(Ok(()), |primitive| check_platform(profile, primitive));
        }
    };
    require_feature(profile, feature, &format!("`{}`", builtin.info().name))
}

/// Checks a literal `delay`. A computed one is checked when it runs, and one below 1 ms becomes 1 ms on every runtime.
fn check_delay(profile: &Profile, delay: &Expression) -> Result<(), RuntimeMismatch> {
    match delay.kind {
        ExpressionKind::Number(delay_ms) if delay_ms > 1.0 && delay_ms.fract() > 0.0 => {
            require_feature(profile, Feature::FractionalDelays, "A fractional delay")
        }
        _ => Ok(()),
    }
}

fn check_platform(profile: &Profile, primitive: Primitive) -> Result<(), RuntimeMismatch> {
    let alternative = match primitive.info().availability {
        Availability::Node(alternative) if profile.is_browser() => alternative,
        Availability::Browser(alternative) if !profile.is_browser() => alternative,
        _ => return Ok(()),
    };
    Err(RuntimeMismatch::ForeignPrimitive { primitive, alternative })
}

fn require_feature(profile: &Profile, feature: Feature, construct: &str) -> Result<(), RuntimeMismatch> {
    if profile.supports(feature) {
        return Ok(());
    }
    Err(RuntimeMismatch::MissingFeature {
        feature,
        construct: construct.to_owned(),
    })
}

impl RuntimeMismatch {
    /// Returns the diagnostic for this mismatch at `span`, in a program for `profile`.
    fn to_diagnostic(&self, span: Span, profile: &Profile) -> Diagnostic {
        let create_error = |message: String| Diagnostic::error(DiagnosticCode::UnsupportedOnRuntime, span, message);
        let node_selection = describe_runtime_selection(Profile::default().name);
        match self {
            RuntimeMismatch::TopLevelReturn { is_module } => {
                let program_kind = if *is_module { "a module" } else { "a browser's script" };
                let message = format!("The top level of {program_kind} cannot `return`");
                Diagnostic::error(DiagnosticCode::InvalidControlFlow, span, message)
            }
            RuntimeMismatch::TopLevelAwait => {
                let error = Diagnostic::error(
                    DiagnosticCode::InvalidControlFlow,
                    span,
                    "`await` at the top level needs a module",
                );
                if !profile.supports(Feature::Modules) {
                    return error.with_help(format!(
                        "{} has no modules, so put this code in `async {{ … }}`.",
                        profile.name
                    ));
                }
                error
                    .with_help("Add `// @module` or pass `--module`, or put this code in `async { … }`.")
                    .with_fix("Add `// @module`", create_insertion(0, "// @module\n"))
            }
            RuntimeMismatch::MissingFeature { feature, construct } => {
                let error = create_error(format!("{construct} is not supported on {}", profile.name))
                    .with_help(format!("For a newer Node, {node_selection}."));
                match feature {
                    Feature::QueueMicrotask => {
                        error.with_label("`promise` joins the same queue, but turns a throw into a rejection")
                    }
                    _ => error,
                }
            }
            RuntimeMismatch::NodeOnlyBuiltin(builtin) => {
                let reason = if *builtin == Builtin::Exit {
                    "A page has no process"
                } else {
                    "Its timers are plain numbers"
                };
                create_error(format!(
                    "`{}` exists only in Node, not in the browser",
                    builtin.info().name
                ))
                .with_help(format!("{reason}. To use Node, {node_selection}."))
            }
            // There is no fix, because the alternative joins another queue and can change the order.
            RuntimeMismatch::ForeignPrimitive { primitive, alternative } => {
                let (platform, other_platform) = if profile.is_browser() {
                    ("the browser", "Node")
                } else {
                    ("Node", "the browser")
                };
                let selection = if profile.is_browser() {
                    node_selection
                } else {
                    describe_runtime_selection("browser")
                };
                let keyword = primitive.info().keyword;
                let alternative = alternative.info().keyword;
                create_error(format!(
                    "`{keyword}` exists only in {other_platform}, not in {platform}"
                ))
                .with_label(format!("the nearest in {platform} is `{alternative}`"))
                .with_help(format!(
                    "Write `{alternative}` instead. Or, to use {other_platform}, {selection}."
                ))
            }
        }
    }
}

fn describe_runtime_selection(runtime_name: &str) -> String {
    format!("add `// @runtime {runtime_name}` or pass `--runtime {runtime_name}`")
}
