//! Putting off minus signs.

use crate::Expr;

/// A value whose negation is put off. Derivatives are linear, so most minus signs cancel or become subtractions.
#[derive(Clone)]
pub(crate) struct Signed {
    pub value: Expr,
    pub is_negated: bool,
}

impl From<Expr> for Signed {
    fn from(value: Expr) -> Signed {
        Signed { value, is_negated: false }
    }
}

impl Signed {
    pub fn negate_if(self, condition: bool) -> Signed {
        Signed { is_negated: self.is_negated != condition, ..self }
    }

    pub fn resolve(self) -> Expr {
        if self.is_negated { -self.value } else { self.value }
    }

    /// The sum of this and a total, where `None` is zero.
    pub fn added_to(self, total: Option<Signed>) -> Signed {
        let Some(total) = total else { return self };
        match (total.is_negated, self.is_negated) {
            (false, true) => (total.value - self.value).into(),
            (true, false) => (self.value - total.value).into(),
            _ => Signed { value: total.value + self.value, ..total },
        }
    }
}
