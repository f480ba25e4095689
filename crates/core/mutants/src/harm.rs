//! How much it would hurt if a survivor were a real bug.

use firsthand_analysis::{Analysis, Effects, MethodId};
use firsthand_classfile::{ClassName, MemberRef};

use crate::edit::Edit;
use crate::mutant::Mutant;
use crate::opcodes;
use crate::return_value::ReturnValue;
use crate::verdict::{Results, Verdict};

/// What is left of a survivor's weight for each more harmful one of its method.
const PER_WORSE_SURVIVOR: f64 = 0.7;
/// To leave out code with one of these is [`Harm::DropsEffect`].
const DROPPED_EFFECTS: Effects =
    Effects::PUBLISHES.union(Effects::REJECTS).union(Effects::THROWS_OWN).union(Effects::SECURITY);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Harm {
    /// A save, a send or a rejection is left out.
    DropsEffect,
    AltersAmount,
    AltersDecision,
    /// A setter or the like is left out.
    DropsChange,
    AltersResult,
    DropsCall,
    MovesBoundary,
    /// In a log message, an assertion or clean-up, or in code that is ranked down, such as a `toString`.
    Slight,
}

#[derive(Debug, Clone, Copy)]
pub struct Survivor {
    /// In [`Results::mutants`].
    pub position: usize,
    pub harm: Harm,
    /// 1 is as much as a plain line that never ran.
    pub weight: f64,
}

impl Harm {
    pub fn words(self) -> &'static str {
        match self {
            Self::DropsEffect => "drops an effect",
            Self::AltersAmount => "alters an amount",
            Self::AltersDecision => "alters a decision",
            Self::DropsChange => "drops a change of state",
            Self::AltersResult => "alters a result",
            Self::DropsCall => "drops a call",
            Self::MovesBoundary => "moves a boundary",
            Self::Slight => "does little harm",
        }
    }

    /// Whether it comes before code that never ran.
    pub fn is_severe(self) -> bool {
        matches!(self, Self::DropsEffect | Self::AltersAmount)
    }

    fn weight(self) -> f64 {
        match self {
            Self::DropsEffect => 3.0,
            Self::AltersAmount => 2.0,
            Self::AltersDecision => 1.1,
            Self::DropsChange => 1.0,
            Self::AltersResult => 0.7,
            Self::DropsCall => 0.6,
            Self::MovesBoundary => 0.5,
            Self::Slight => 0.05,
        }
    }
}

impl Mutant {
    /// What it is worth to know its verdict: the weight that it would have as a survivor.
    pub fn value(&self, analysis: &Analysis<'_>) -> f64 {
        rate(0, self, analysis).weight
    }
}

impl Results {
    /// The most harmful first. Those of one method do not crowd out the others.
    pub fn survivors_by_harm(&self, analysis: &Analysis<'_>) -> Vec<Survivor> {
        let mut survivors = Vec::new();
        let mut first_position = 0;
        for (_, results) in self.by_method() {
            let mut of_method = Vec::new();
            for (position, result) in (first_position..).zip(results) {
                if matches!(result.verdict, Some(Verdict::Survived { .. })) {
                    of_method.push(rate(position, &result.mutant, analysis));
                }
            }
            sort(&mut of_method);
            for (worse, survivor) in (0..).zip(&mut of_method) {
                survivor.weight *= PER_WORSE_SURVIVOR.powi(worse.min(3));
            }
            survivors.extend(of_method);
            first_position += results.len();
        }
        sort(&mut survivors);
        survivors
    }
}

fn sort(survivors: &mut [Survivor]) {
    survivors.sort_by(|a, b| b.harm.is_severe().cmp(&a.harm.is_severe()).then(b.weight.total_cmp(&a.weight)));
}

fn rate(position: usize, mutant: &Mutant, analysis: &Analysis<'_>) -> Survivor {
    let method = &analysis[mutant.method];
    let effects = analysis.effects_of(mutant.method);
    let harm = if analysis.minor(mutant.method).is_some() { Harm::Slight } else { harm_of(mutant, effects, analysis) };
    // An accessor or a delegate has no logic of its own to get wrong.
    let is_plain = method.shape().is_plain() && !harm.is_severe();
    Survivor { position, harm, weight: harm.weight() * effects.stakes() * if is_plain { 0.5 } else { 1.0 } }
}

/// `effects` are those of its method.
fn harm_of(mutant: &Mutant, effects: Effects, analysis: &Analysis<'_>) -> Harm {
    let returns_number = analysis[mutant.method].descriptor().ends_with(['I', 'J', 'F', 'D']);
    let has_amounts = effects.intersects(Effects::MONEY | Effects::PUBLISHES);
    match &mutant.mutation.edit {
        Edit::RemoveCall { owner, name, descriptor, .. } => {
            harm_of_call(MemberRef { owner, name, descriptor }, analysis)
        }
        Edit::EmptyBody(_) if effects.intersects(DROPPED_EFFECTS) => Harm::DropsEffect,
        Edit::EmptyBody(None | Some(ReturnValue::Unit)) => Harm::DropsChange,
        Edit::FixJump { .. } | Edit::SwapDefault => Harm::AltersDecision,
        _ if mutant.mutation.operator.is_often_equivalent() => Harm::MovesBoundary,
        Edit::Swap { from, .. } if opcodes::negated_jump(*from).is_some() => Harm::AltersDecision,
        Edit::Swap { .. } | Edit::RemoveNegation if returns_number || has_amounts => Harm::AltersAmount,
        Edit::Return(_) | Edit::EmptyBody(_) if returns_number && effects.contains(Effects::COMPUTES) => {
            Harm::AltersAmount
        }
        Edit::Return(ReturnValue::Null) if analysis[mutant.method].descriptor().ends_with("/BigDecimal;") => {
            Harm::AltersAmount
        }
        Edit::Swap { .. } | Edit::RemoveNegation | Edit::NegateIncrement { .. } => Harm::AltersResult,
        Edit::Return(_) | Edit::InlinedResult { .. } | Edit::EmptyBody(_) => Harm::AltersResult,
    }
}

fn harm_of_call(callee: MemberRef<'_>, analysis: &Analysis<'_>) -> Harm {
    let by_name = Effects::of_call(callee);
    let in_application = find(callee, analysis);
    let checks_arguments =
        ["/Assert", "/Preconditions", "/Validate", "/Objects"].iter().any(|class| callee.owner.ends_with(class));
    // The body of an application's method says more than its name.
    let effects = in_application.map_or(by_name, |id| analysis.effects_of(id) | (by_name & Effects::MUTATES));
    if effects.intersects(DROPPED_EFFECTS) {
        Harm::DropsEffect
    } else if effects.only_logs() || checks_arguments || by_name.contains(Effects::CLEANS_UP) {
        Harm::Slight
    } else if effects.contains(Effects::MUTATES) {
        Harm::DropsChange
    } else {
        Harm::DropsCall
    }
}

fn find(callee: MemberRef<'_>, analysis: &Analysis<'_>) -> Option<MethodId> {
    let owner = ClassName::from_internal(callee.owner);
    let class = analysis.classes.binary_search_by(|class| class.name.cmp(&owner)).ok()?;
    let method = analysis.classes[class].methods.iter().position(|method| method.signature() == callee.signature())?;
    Some(MethodId { class, method })
}
