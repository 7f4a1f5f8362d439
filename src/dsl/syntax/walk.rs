//! Tree traversal.

use super::tree::*;
use super::with_stack;

/// A reference to any node of a [`Tree`].
#[derive(Clone, Copy, Debug)]
pub(crate) enum Node<'a> {
    Block(&'a Block),
    Statement(&'a Statement),
    Expression(&'a Expression),
    Link(&'a Link),
    Function(&'a Function),
}

impl Tree {
    /// Visits the nodes in pre-order, which is source order.
    pub(crate) fn walk<'a>(&'a self, mut visit: impl FnMut(Node<'a>)) {
        Node::Block(&self.body).walk(&mut visit);
    }
}

impl<'a> Node<'a> {
    fn walk(self, visit: &mut dyn FnMut(Node<'a>)) {
        visit(self);
        with_stack(|| self.visit_children(&mut |child| child.walk(visit)));
    }

    /// Visits the nodes directly inside this one, in source order.
    pub(crate) fn visit_children(self, visit: &mut dyn FnMut(Node<'a>)) {
        match self {
            Node::Block(block) => {
                for statement in &block.statements {
                    visit(Node::Statement(statement));
                }
            }
            Node::Statement(statement) => visit_statement_children(statement, visit),
            Node::Expression(expression) => visit_expression_children(expression, visit),
            Node::Function(function) => visit(Node::Block(&function.body)),
            Node::Link(link) => match &link.kind {
                LinkKind::Call(arguments) => visit_expressions(arguments, visit),
                LinkKind::Index(index) => visit(Node::Expression(index)),
                LinkKind::Member(_) => {}
                LinkKind::Handler { callback, .. } => visit(Node::Function(callback)),
            },
        }
    }
}

fn visit_expressions<'a>(expressions: &'a [Expression], visit: &mut dyn FnMut(Node<'a>)) {
    for expression in expressions {
        visit(Node::Expression(expression));
    }
}

fn visit_statement_children<'a>(statement: &'a Statement, visit: &mut dyn FnMut(Node<'a>)) {
    use StatementKind::*;
    match &statement.kind {
        Let { value, .. } | Return(value) => visit_expressions(value.as_slice(), visit),
        Function { function, .. } => visit(Node::Function(function)),
        If { branches, else_block } => {
            for (condition, body) in branches {
                visit(Node::Expression(condition));
                visit(Node::Block(body));
            }
            if let Some(else_block) = else_block {
                visit(Node::Block(else_block));
            }
        }
        While {
            condition: header,
            body,
        }
        | ForEach { list: header, body, .. } => {
            visit(Node::Expression(header));
            visit(Node::Block(body));
        }
        ForRange { start, end, body, .. } => {
            visit(Node::Expression(start));
            visit(Node::Expression(end));
            visit(Node::Block(body));
        }
        Break | Continue => {}
        Throw(value) | Expression(value) => visit(Node::Expression(value)),
        Try { body, catch, finally } => {
            visit(Node::Block(body));
            if let Some((_, catch_block)) = catch {
                visit(Node::Block(catch_block));
            }
            if let Some(finally_block) = finally {
                visit(Node::Block(finally_block));
            }
        }
    }
}

fn visit_expression_children<'a>(expression: &'a Expression, visit: &mut dyn FnMut(Node<'a>)) {
    use ExpressionKind::*;
    match &expression.kind {
        Number(_) | Text(_) | Boolean(_) | Null | Undefined | Name(_) => {}
        Template(parts) => {
            for part in parts {
                if let TemplatePart::Value(value) = part {
                    visit(Node::Expression(value));
                }
            }
        }
        List(items) | Log { arguments: items, .. } | Builtin { arguments: items, .. } => {
            visit_expressions(items, visit)
        }
        Group(value) | Await { value, .. } | Unary(_, value) | Assign { value, .. } => visit(Node::Expression(value)),
        Function(function) | AsyncBlock(function) | NewPromise(function) | Thenable(function) => {
            visit(Node::Function(function));
        }
        Schedule(schedule) => {
            visit_expressions(schedule.argument.as_slice(), visit);
            visit(Node::Function(&schedule.callback));
        }
        Binary { first, rest } => {
            visit(Node::Expression(first));
            for (_, operand) in rest {
                visit(Node::Expression(operand));
            }
        }
        Chain { head, links } => {
            visit(Node::Expression(head));
            for link in links {
                visit(Node::Link(link));
            }
        }
    }
}
