"""The names that `lecture5` offers."""

from typing import TYPE_CHECKING

from lecture5 import datasets
from lecture5.checking import PredictiveCheck
from lecture5.comparison import Comparison, compare
from lecture5.distributions.base import Distribution
from lecture5.distributions.beta import Beta
from lecture5.distributions.beta_binomial import BetaBinomial
from lecture5.distributions.binomial import Binomial
from lecture5.distributions.combined import Difference, Ratio
from lecture5.distributions.density import Density
from lecture5.distributions.dirichlet import Dirichlet, DirichletMultinomial
from lecture5.distributions.exponential import Exponential
from lecture5.distributions.gamma import Gamma
from lecture5.distributions.inverse_gamma import InverseGamma
from lecture5.distributions.joint import Joint
from lecture5.distributions.lomax import Lomax
from lecture5.distributions.mixture import Mixture
from lecture5.distributions.negative_binomial import NegativeBinomial
from lecture5.distributions.normal import Normal
from lecture5.distributions.normal_inverse_gamma import NormalInverseGamma
from lecture5.distributions.poisson import Poisson
from lecture5.distributions.shifted import Shifted
from lecture5.distributions.student_t import StudentT
from lecture5.errors import ImproperError, PrecisionError, UndefinedError
from lecture5.families.beta_binomial import BinomialLikelihood, beta_binomial
from lecture5.families.dirichlet_multinomial import dirichlet_multinomial
from lecture5.families.gamma_exponential import ExponentialLikelihood, gamma_exponential
from lecture5.families.gamma_poisson import PoissonLikelihood, gamma_poisson
from lecture5.families.normal_inverse_gamma import normal_inverse_gamma
from lecture5.families.normal_normal import NormalLikelihood, normal_normal
from lecture5.likelihood import Likelihood
from lecture5.numerical import numerical_update
from lecture5.planning import sample_size
from lecture5.priors import ReferencePrior
from lecture5.regression.coefficients import Coefficients
from lecture5.regression.prior import RegressionPrior
from lecture5.regression.update import RegressionUpdate, linear_regression
from lecture5.t_test import t_test_bayes_factor
from lecture5.tables.reading import read_table
from lecture5.tables.refusals import TableError
from lecture5.tables.table import Table
from lecture5.text import Text
from lecture5.update import Update

if TYPE_CHECKING:
    from lecture5.plots import explore, plot

__all__ = [
    "Beta",
    "BetaBinomial",
    "Binomial",
    "BinomialLikelihood",
    "Coefficients",
    "Comparison",
    "Density",
    "Difference",
    "Dirichlet",
    "DirichletMultinomial",
    "Distribution",
    "Exponential",
    "ExponentialLikelihood",
    "Gamma",
    "ImproperError",
    "InverseGamma",
    "Joint",
    "Likelihood",
    "Lomax",
    "Mixture",
    "NegativeBinomial",
    "Normal",
    "NormalInverseGamma",
    "NormalLikelihood",
    "Poisson",
    "PoissonLikelihood",
    "PrecisionError",
    "PredictiveCheck",
    "Ratio",
    "ReferencePrior",
    "RegressionPrior",
    "RegressionUpdate",
    "Shifted",
    "StudentT",
    "Table",
    "TableError",
    "Text",
    "UndefinedError",
    "Update",
    "beta_binomial",
    "compare",
    "datasets",
    "dirichlet_multinomial",
    "explore",
    "gamma_exponential",
    "gamma_poisson",
    "linear_regression",
    "normal_inverse_gamma",
    "normal_normal",
    "numerical_update",
    "plot",
    "read_table",
    "sample_size",
    "t_test_bayes_factor",
]
