"""The certified results as functions of numbers, for figures."""

from derivations.beta.density import beta_density
from derivations.beta.errata import printed_mode_line as printed_line
from derivations.beta.examples import jury_threshold
from derivations.beta.exercises import beta_mode
from derivations.beta.mode import mode_frontier
from derivations.beta.shapes import SHAPES as SHAPES
from derivations.estimators import mean_log_likelihood as mean_log_likelihood
from derivations.notation import p, α, β

density = beta_density.function(p, α, β)
mode = beta_mode.function(α, β)
mode_line = mode_frontier.function(α)
printed_mode_line = printed_line.function(α)
jury_posterior = jury_threshold.function(β)
