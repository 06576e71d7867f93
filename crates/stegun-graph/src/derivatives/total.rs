//! Adding up the shares of a cotangent, at a cost that follows their sizes and not their node's.

use super::Signed;
use crate::layout::Span;
use crate::{Expr, GraphError, Layout};

/// A term of a cotangent.
#[derive(Clone)]
pub(crate) struct Share {
    pub value: Signed,
    /// The row-major positions of its elements, if it is zero elsewhere. It then has the full shape of that view.
    pub layout: Option<Box<Layout>>,
}

impl From<Expr> for Share {
    fn from(value: Expr) -> Share {
        Share { value: value.into(), layout: None }
    }
}

/// The shares that a node has had so far.
#[derive(Clone, Default)]
pub(super) struct Total {
    whole: Option<Signed>,
    parts: Vec<(Layout, Signed)>,
}

impl Total {
    pub fn add(&mut self, Share { value, layout }: Share, node: &Expr) -> Result<(), GraphError> {
        let whole = match layout {
            None => value,
            Some(layout) if 2 * value.value.size() <= node.size() => {
                self.parts.push((*layout, value));
                return Ok(());
            }
            Some(layout) => Signed { value: value.value.scatter(node.shape(), *layout)?, ..value },
        };
        self.whole = Some(whole.added_to(self.whole.take()));
        Ok(())
    }

    /// If it is all in parts that have positions in the base of a view, takes them as shares of that base.
    pub fn take_through(&mut self, view: &Layout, shape: &[usize]) -> Option<Vec<Share>> {
        let through = |(layout, value): &(Layout, Signed)| {
            let layout = layout.within(value.value.shape(), shape, view)?;
            Some(Share { value: value.clone(), layout: Some(Box::new(layout)) })
        };
        let shares =
            self.whole.is_none().then(|| self.parts.iter().map(through).collect::<Option<_>>())??;
        self.parts.clear();
        Some(shares)
    }

    /// The sum, with `None` for no shares. The parts become a chain of updates, which a plan does in one buffer.
    pub fn finish(self, node: &Expr) -> Result<Option<Signed>, GraphError> {
        let Total { whole, mut parts } = self;
        if parts.is_empty() {
            return Ok(whole);
        }
        // In this order, parts at the same positions meet, and most others are seen not to overlap.
        parts.sort_by_key(|(layout, _)| layout.offset);
        parts.dedup_by(|(layout, value), (earlier, total)| {
            let is_same = layout == earlier && value.value.shape() == total.value.shape();
            if is_same {
                *total = value.clone().added_to(Some(total.clone()));
            }
            is_same
        });
        let is_negated = whole.as_ref().unwrap_or(&parts[0].1).is_negated;
        let mut nonzero = if whole.is_some() { Span::ALL } else { Span::EMPTY };
        let mut total = whole.map(|whole| whole.value.broadcast_to(node.shape())).transpose()?;
        for (layout, part) in parts {
            let (span, part) = (layout.span(part.value.shape()), part.negate_if(is_negated));
            total = Some(match total {
                None => part.resolve().scatter(node.shape(), layout)?,
                Some(total) if !span.meets(nonzero) => total.update(layout, &part.resolve())?,
                Some(total) => {
                    let old = total.view(part.value.shape(), layout.clone())?;
                    total.update(layout, &part.added_to(Some(old.into())).resolve())?
                }
            });
            nonzero = nonzero.join(span);
        }
        Ok(total.map(|value| Signed { value, is_negated }))
    }
}
