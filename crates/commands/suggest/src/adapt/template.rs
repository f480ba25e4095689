//! Cuts what is about the twin out of a recorded test, so that it runs in a class of its own.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::checks::{class_literal, is_check};
use super::locals::{initializer, localise, stays_a_field};
use super::polish::tidy;
use super::slice::slice;
use super::unfold::unfold;
use super::{Draft, Focus, Form, Origin};
use crate::read::{Candidate, Lead, Scope};
use crate::syntax::{Kind, Node, Role, make, text_of};
use crate::write::Style;

const BEFORE: [&str; 6] = ["Before", "BeforeEach", "BeforeMethod", "BeforeClass", "BeforeAll", "BeforeTest"];
const AFTER: [&str; 6] = ["After", "AfterEach", "AfterMethod", "AfterClass", "AfterAll", "AfterTest"];
const RULES: [&str; 5] = ["Rule", "ClassRule", "RegisterExtension", "InjectMocks", "Mock"];
/// Nobody would review more than this for one method.
const MAX_BODY_LINES: usize = 40;
const MAX_SUPPORT_LINES: usize = 90;

pub fn origin<'u>(lead: &Lead, candidate: &Candidate, scope: &Rc<Scope<'u>>) -> Option<Origin<'u>> {
    let named = scope.methods().filter(|method| method.name() == lead.method);
    let (method, starter) = named.filter_map(|method| Some((method, scope.starter(method)?))).next()?;
    let lines = lead.sites.iter().filter_map(|(class, line)| Some((scope.sources.unit_of(class)?, *line))).collect();
    let focus = Focus {
        name: candidate.name.clone(),
        arity: candidate.parameters.len(),
        lines,
        classes: lead.twin_classes.clone(),
    };
    Some(Origin { lead: lead.clone(), scope: scope.clone(), style: Style::of(scope, starter), method, starter, focus })
}

/// Ways to cut it, each with more of the original than the one before. The first that passes is the template.
pub fn cuts<'u>(origin: &Rc<Origin<'u>>) -> Vec<Draft<'u>> {
    let row = Row::of(origin);
    let mut cuts: Vec<Draft<'u>> = Vec::new();
    let concerns = row.concerns();
    let parts = concerns.iter().filter(|_| concerns.len() > 1).map(|class| (Fixture::About(class), false));
    for (fixture, is_wide) in
        [(Fixture::None, false)].into_iter().chain(parts).chain([(Fixture::All, false), (Fixture::All, true)])
    {
        let Some(cut) = row.cut(origin, fixture, is_wide) else { continue };
        if cut.lines_of_body() <= MAX_BODY_LINES && cut.lines_of_support() <= MAX_SUPPORT_LINES {
            cuts.push(cut);
        }
    }
    cuts
}

/// How much of the set-up and tear-down a cut keeps.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Fixture<'a> {
    None,
    /// Of the static calls, only those on one class, such as `Locale`.
    About(&'a str),
    All,
}

/// All that ran for a test: the initializers of fields, the set-up, and the test.
struct Row<'u> {
    statements: Vec<Node>,
    /// Each set-up method, and where its statements are.
    set_ups: Vec<(&'u Node, std::ops::Range<usize>)>,
    test_start: usize,
    tear_downs: Vec<(&'u Node, Vec<Node>)>,
}

impl<'u> Row<'u> {
    fn of(origin: &Origin<'u>) -> Self {
        let Origin { scope, focus, method, style, .. } = origin;
        let fields =
            scope.classes.iter().rev().flat_map(|class| class.children()).filter(|it| it.kind == Kind::Variable);
        let mut statements: Vec<_> = fields
            .filter(|it| !stays_a_field(it, scope))
            .filter_map(|field| initializer(&scope.flatten(field)))
            .collect();
        let hooks = |annotations: &[&str], name: &str| -> Vec<&'u Node> {
            let by_name = |it: &Node| origin.starter == firsthand_worker::Starter::JUnit3 && it.name() == name;
            scope.methods().filter(|it| it.is_annotated(annotations) || by_name(it)).collect()
        };
        let mut before = hooks(&BEFORE, "setUp");
        before.reverse();
        before.sort_by_key(|it| !it.has_modifier("static"));
        let mut set_ups = Vec::new();
        for set_up in before {
            let start = statements.len();
            statements.extend(unfold(set_up, scope, focus));
            set_ups.push((set_up, start..statements.len()));
        }
        let test_start = statements.len();
        statements.extend(unfold(method, scope, focus));
        // `@Test(expected = …)`.
        let expected =
            method.annotations().filter(|it| it.annotation_type().ends_with(".Test")).find_map(class_literal);
        if let Some(exception) = expected
            && let Some(at) = statements.iter().rposition(|it| focus.is_in(it))
        {
            let call = statements[at].all().find(|it| focus.is(it)).cloned();
            statements.splice(at..=at, call.map(|call| style.expecting(exception, call)));
        }
        let tear_downs = hooks(&AFTER, "tearDown").into_iter().map(|it| (it, unfold(it, scope, focus))).collect();
        Self { statements, set_ups, test_start, tear_downs }
    }

    /// The classes whose static methods the set-up calls.
    fn concerns(&self) -> BTreeSet<&str> {
        self.statements[..self.test_start].iter().filter_map(global_changed_by).collect()
    }

    fn cut(&self, origin: &Rc<Origin<'u>>, fixture: Fixture<'_>, is_wide: bool) -> Option<Draft<'u>> {
        let kept = slice(&self.statements, &origin.scope, &origin.focus, is_wide.then_some(self.test_start))?;
        let whole = (self.test_start..self.statements.len()).all(|at| kept.contains(&at));
        // A test that changes a global and changes it back must not be cut in between.
        let changed: BTreeSet<_> = kept.iter().filter_map(|at| global_changed_by(&self.statements[*at])).collect();
        let undoes =
            |it: &Node| it.contains(|inner| global_changed_by(inner).is_some_and(|class| changed.contains(class)));
        if self.statements[kept.last()? + 1..].iter().any(undoes) {
            return None;
        }
        let mut body: Vec<_> = kept.iter().map(|at| self.statements[*at].clone()).collect();
        // What the tear-down does to the test's own objects, such as closing them, goes with them.
        let own: BTreeSet<_> = body.iter().filter_map(Node::definition).map(|(variable, _)| variable).collect();
        let cleans_up = |it: &&Node| {
            it.definition().is_none()
                && global_changed_by(it).is_none()
                && !origin.scope.variables(it).is_disjoint(&own)
        };
        body.extend(self.tear_downs.iter().flat_map(|(_, statements)| statements).filter(cleans_up).cloned());
        let mut draft =
            Draft { clean_up: body.len() - kept.len(), ..Draft::new(origin, Form::Adapted { whole }, body) };
        let has_tear_down = self.tear_downs.iter().any(|(_, undo)| !undo.is_empty());
        if fixture != Fixture::All && has_tear_down && draft.body.iter().any(|it| global_changed_by(it).is_some()) {
            return None;
        }
        if fixture != Fixture::None {
            self.add_fixture(&mut draft, &kept, fixture);
        }
        localise(&mut draft);
        tidy(&mut draft);
        Some(draft)
    }

    /// The set-up and tear-down that is not about the test's own variables.
    fn add_fixture(&self, draft: &mut Draft<'u>, kept: &BTreeSet<usize>, fixture: Fixture<'_>) {
        let Origin { scope, style, .. } = &*draft.origin.clone();
        let own = draft.body.iter().filter(|it| it.role != Role::Value).filter_map(Node::definition);
        let own: BTreeSet<_> = own.map(|(variable, _)| variable).collect();
        let rest = |range: &std::ops::Range<usize>| {
            range.clone().filter(|at| !kept.contains(at)).map(|at| self.statements[at].clone()).collect()
        };
        let mut hooks: Vec<(&Node, Vec<Node>)> =
            self.set_ups.iter().map(|(method, range)| (*method, rest(range))).collect();
        hooks.extend(self.tear_downs.iter().cloned());
        hooks.iter_mut().for_each(|(_, statements)| {
            let is_wanted = |class| fixture == Fixture::All || fixture == Fixture::About(class);
            *statements = statements
                .iter()
                .filter(|it| scope.variables(it).is_disjoint(&own) && global_changed_by(it).is_none_or(is_wanted))
                .cloned()
                .collect();
        });
        loop {
            let all = hooks.iter().flat_map(|(_, statements)| statements);
            let reading = all.filter_map(|it| it.definition().map_or(Some(it), |(_, value)| value));
            let read: BTreeSet<_> = reading.chain(&draft.body).flat_map(|it| scope.variables(it)).collect();
            let is_dead =
                |statement: &Node| statement.definition().is_some_and(|(variable, _)| !read.contains(&variable));
            if !hooks.iter().any(|(_, statements)| statements.iter().any(is_dead)) {
                break;
            }
            hooks.iter_mut().for_each(|(_, statements)| statements.retain(|it| !is_dead(it)));
        }
        let rules = scope.declarations(Kind::Variable).filter(|field| field.is_annotated(&RULES));
        draft.fixture.extend(rules.map(|field| scope.flatten(field)));
        for (method, statements) in hooks.into_iter().filter(|(_, statements)| !statements.is_empty()) {
            let mut method = scope.flatten(method);
            let block = method.children_mut().find(|it| it.kind == Kind::Block);
            block.into_iter().for_each(|block| block.replace(make::block(statements.clone(), &style.indent)));
            draft.fixture.push(method);
        }
        let is_needed =
            |it: &&Node| !it.annotation_type().starts_with("java.") && !text_of(it).contains("Parameterized");
        let is_shown = |it: &&Node| {
            !["DisplayName", "Nested", "Tag", "Test"].contains(&crate::syntax::simple_name(it.annotation_type()))
        };
        draft.annotations = scope
            .classes
            .iter()
            .flat_map(|class| class.annotations())
            .filter(is_needed)
            .filter(is_shown)
            .cloned()
            .collect();
    }
}

/// The class of a static method that is called for its effect.
fn global_changed_by(statement: &Node) -> Option<&str> {
    let call = statement.expression().filter(|call| call.has_modifier("static") && !is_check(statement))?;
    call.target().map(|method| &*method.owner)
}
