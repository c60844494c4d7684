"""The settings of the default method. A panel stores them, so that it always dates as it did when built."""

from dataclasses import dataclass

from tps_galaxy.chronology.priors import PriorShape


@dataclass(frozen=True)
class EstimatorSettings:
    """Widths in time are in log-age, u = ln(1 + t / 2,000): 0.1 is 700 years at 5,000 BP.

    Some settings scale with the number of reference sites, S, as their comments say.
    """

    # The networks
    folds: int = 5
    hidden_layers: int = 3
    hidden_units: int = 96
    training_steps: int = 7  # × S^(3/4), and twice that with thinned copies to learn from
    batch_size: int = 128
    learning_rate: float = 0.006
    weight_decay: float = 0.3
    dropout: float = 0.15
    feature_noise: float = 0.1
    label_smoothing: float = 0.18  # ÷ S^(1/3)
    # The place, as random Fourier features
    place_frequencies: int = 16
    shortest_place_scale_km: float = 500.0
    longest_place_scale_km: float = 4000.0
    place_noise_km: float = 100.0
    place_dropout: float = 0.4
    # The kernel on the references
    bandwidth_neighbour: int = 9
    nearby_km: float = 30.0
    # From ratios in bins to a likelihood at every date
    least_ratio: float = 0.0005
    bandwidth: float = 0.03
    pseudo_sites: float = 0.5  # × √S
    support_bandwidth: float = 0.04
    half_support_sites: float = 1.1  # × √S
    unsupported_level: float = 0.17
    # With fewer sites near it, a time counts as a gap, and a stated date there is not tested.
    least_support_sites: float = 1.0
    # The prior
    prior: PriorShape = PriorShape()  # noqa: RUF009
    present_day_prior: float = 0.1
