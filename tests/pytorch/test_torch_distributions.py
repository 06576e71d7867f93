"""`torch.distributions` fuses whole, with validation on, and keeps PyTorch's values and gradients."""

import pytest
import torch
from torch import distributions as D

import stegun


@pytest.fixture(autouse=True)
def validation(monkeypatch):
    """`torch.compile` turns it off for the whole process."""
    monkeypatch.setattr(D.Distribution, "_validate_args", True)


def vectors(a, b):
    return torch.stack([a, b, a * b], -1)


def covariance(a, b):
    return torch.diag_embed(vectors(a, b)) + 0.2


def root(a, b):
    return covariance(a, b).tril()


# Both parameters lie between 0.5 and 2.5.
CASES = {
    "Bernoulli": lambda a, b: D.Bernoulli(logits=a - b),
    "Bernoulli of probs": lambda a, b: D.Bernoulli(a / (a + b)),
    "Beta": D.Beta,
    "Binomial": lambda a, b: D.Binomial(9, a / (a + b)),
    "Categorical": lambda a, b: D.Categorical(vectors(a, b)),
    "Categorical of logits": lambda a, b: D.Categorical(logits=vectors(a, b)),
    "Cauchy": D.Cauchy,
    "Chi2": lambda a, b: D.Chi2((a + b).detach()),
    "ContinuousBernoulli": lambda a, b: D.ContinuousBernoulli(a / (a + b)),
    "Dirichlet": lambda a, b: D.Dirichlet(vectors(a, b)),
    "Exponential": lambda a, b: D.Exponential(a * b),
    "FisherSnedecor": lambda a, b: D.FisherSnedecor(4 * a, 4 * b),
    "Gamma": lambda a, b: D.Gamma(2.5, a * b),
    "GeneralizedPareto": lambda a, b: D.GeneralizedPareto(*(it.float() for it in (a - b, a, b - 0.4))),
    "Geometric": lambda a, b: D.Geometric(logits=a - b),
    "Gumbel": D.Gumbel,
    "HalfCauchy": lambda a, b: D.HalfCauchy(a * b),
    "HalfNormal": lambda a, b: D.HalfNormal(a * b),
    "Independent": lambda a, b: D.Independent(D.Normal(a, b), 1),
    "InverseGamma": lambda a, b: D.InverseGamma(2.5, a * b),
    "Kumaraswamy": D.Kumaraswamy,
    "LKJCholesky": lambda a, b: D.LKJCholesky(3, a * b),
    "Laplace": D.Laplace,
    "LogNormal": D.LogNormal,
    "LogisticNormal": D.LogisticNormal,
    "LowRankMultivariateNormal": lambda a, b: D.LowRankMultivariateNormal(a, b[:, None], a * b),
    "MixtureSameFamily": lambda a, b: D.MixtureSameFamily(D.Categorical(logits=a), D.Normal(a, b)),
    "Multinomial": lambda a, b: D.Multinomial(7, vectors(a, b)),
    "MultivariateNormal": lambda a, b: D.MultivariateNormal(vectors(a, b), covariance(a, b)),
    "MultivariateNormal of a root": lambda a, b: D.MultivariateNormal(vectors(a, b), scale_tril=root(a, b)),
    "NegativeBinomial": lambda a, b: D.NegativeBinomial(3 * a, a / (a + b)),
    "Normal": D.Normal,
    "OneHotCategorical": lambda a, b: D.OneHotCategorical(vectors(a, b)),
    "OneHotCategoricalStraightThrough": lambda a, b: D.OneHotCategoricalStraightThrough(vectors(a, b)),
    "Pareto": D.Pareto,
    "Poisson": lambda a, b: D.Poisson(a * b),
    "RelaxedBernoulli": lambda a, b: D.RelaxedBernoulli(a[0], logits=a - b),
    "RelaxedOneHotCategorical": lambda a, b: D.RelaxedOneHotCategorical(a[0], vectors(a, b)),
    "StudentT": lambda a, b: D.StudentT(4 * a, a, b),
    "TransformedDistribution": lambda a, b: D.TransformedDistribution(
        D.Normal(a / 3, b / 3), D.TanhTransform()
    ),
    "Uniform": lambda a, b: D.Uniform(-a, b),
    "VonMises": D.VonMises,
    "Weibull": D.Weibull,
    "Wishart": lambda a, b: D.Wishart(a + 9, covariance(a, b)),
}


def problem(name, method):
    """The function of the parameters and a point, and its arguments."""
    torch.manual_seed(0)
    a, b = ((0.5 + 2 * torch.rand(6, dtype=torch.float64)).requires_grad_() for _ in range(2))
    point = CASES[name](a, b).sample()
    point = torch.rand(point.shape).to(point.dtype) if method == "icdf" else point

    def function(a, b, point):
        return getattr(CASES[name](a, b), method)(*[point][: method != "entropy"])

    return function, (a, b, point)


def is_offered(name, method):
    function, args = problem(name, method)
    try:
        function(*args)
    except NotImplementedError:
        return False
    return True


def test_every_class_has_a_case():
    classes = {
        name for name, it in vars(D).items() if isinstance(it, type) and issubclass(it, D.Distribution)
    }
    assert classes - CASES.keys() == {"Distribution", "ExponentialFamily"}


@pytest.mark.parametrize(
    ("name", "method"),
    [(name, it) for name in CASES for it in ("log_prob", "cdf", "icdf", "entropy") if is_offered(name, it)],
)
def test_a_method_fuses_whole(name, method):
    function, args = problem(name, method)
    got, expected = stegun.fuse(function, strict=True)(*args), function(*args)
    torch.testing.assert_close(got, expected)
    if not expected.requires_grad:
        assert not got.requires_grad
        return
    slopes = (torch.autograd.grad(it.sum(), args[:2], materialize_grads=True) for it in (got, expected))
    tolerance = 1e-4 if name == "GeneralizedPareto" else 1e-9
    torch.testing.assert_close(*slopes, rtol=tolerance, atol=tolerance)


@pytest.mark.parametrize(
    ("function", "complaint"),
    [
        (lambda a: D.Normal(a, -a).log_prob(a), "scale"),
        (lambda a: D.Gamma(a, a).log_prob(-a), "support"),
        (lambda a: D.Categorical(a).log_prob(a), "support"),
        (lambda a: D.MultivariateNormal(a, -a.diag()).log_prob(a), "covariance"),
    ],
)
def test_validation_raises(function, complaint):
    with pytest.raises(ValueError, match=complaint):
        stegun.fuse(function, strict=True)(torch.tensor([0.5, 1.5]))
