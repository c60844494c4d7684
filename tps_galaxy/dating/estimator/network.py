"""Small neural networks that give the probability of each class.

They are written in NumPy since scikit-learn's have no dropout or soft labels, and are too slow to import.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from tps_galaxy.arrays import Floats
from tps_galaxy.dating.settings import EstimatorSettings

_WARM_UP_STEPS = 30
_DROPOUT_MASKS = 4096


def class_probabilities(
    parameters: Floats, inputs: Floats, classes: int, settings: EstimatorSettings
) -> Floats:
    """Shape (samples, classes)."""
    *hidden, last = _layers(parameters, _shapes(inputs.shape[1], classes, settings))
    for layer in hidden:
        inputs = np.maximum(_affine(inputs, layer), 0)
    return _softmax(_affine(inputs, last))


def train_networks(
    batches: Iterable[tuple[Floats, Floats]],
    *,
    steps: int,
    inputs: int,
    class_shares: Floats,
    settings: EstimatorSettings,
    rngs: Sequence[np.random.Generator],
) -> Floats:
    """Minimise cross-entropy over `steps` batches of inputs and soft labels. Returns the flat parameters.

    The networks are independent. They lie along the first axis of every array, since one alone is too small
    to keep NumPy busy. The optimiser is AdamW (Loshchilov and Hutter 2019), with a rate that falls to zero.
    """
    shapes = _shapes(inputs, class_shares.shape[1], settings)
    size = sum(map(np.prod, shapes))
    parameters, gradient, mean, square, decay = np.zeros((5, len(rngs), size), dtype=np.float32)
    layers, gradients = _layers(parameters, shapes), _layers(gradient, shapes)
    for layer, decays, (rows, columns) in zip(layers, _layers(decay, shapes), shapes, strict=True):
        layer[:, :-1] = [rng.normal(0, rows**-0.5, (rows - 1, columns)) for rng in rngs]
        decays[:, :-1] = settings.weight_decay
    # Each starts by knowing nothing but how common each class is.
    layers[-1][:, :-1] *= 0.1
    layers[-1][:, -1] = np.log(class_shares)
    kept = np.array([rng.random((_DROPOUT_MASKS, settings.hidden_units)) > settings.dropout for rng in rngs])
    masks = (kept / (1 - settings.dropout)).astype(np.float32)
    networks, batch = np.arange(len(rngs))[:, None], np.arange(settings.batch_size)

    for step, (values, labels) in enumerate(batches, start=1):
        starts = np.array([rng.integers(_DROPOUT_MASKS - len(batch), size=len(layers) - 1) for rng in rngs])
        backpropagate(layers, gradients, values, labels, masks[networks, starts.T[:, :, None] + batch])
        mean += 0.1 * (gradient - mean)
        square += 0.01 * (gradient * gradient - square)
        rate = settings.learning_rate * min(step / _WARM_UP_STEPS, 1) * (1 - step / (steps + 1))
        # The floor also keeps unused parameters from becoming denormal numbers, which are very slow.
        mean += 1e-20
        square += 1e-20
        parameters -= rate * (mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-7) + decay * parameters)
    return parameters


def backpropagate(
    layers: list[Floats], gradients: list[Floats], values: Floats, labels: Floats, masks: Floats
) -> None:
    """Fill `gradients` with those of the mean cross-entropy, given each hidden layer's dropout mask."""
    activations, slopes = [values], []
    for layer, mask in zip(layers[:-1], masks, strict=True):
        sums = _affine(activations[-1], layer)
        slopes.append(mask * (sums > 0))
        activations.append(sums * slopes[-1])
    error = (_softmax(_affine(activations[-1], layers[-1])) - labels) / values.shape[-2]
    for index in reversed(range(len(layers))):
        np.matmul(activations[index].swapaxes(-1, -2), error, out=gradients[index][..., :-1, :])
        gradients[index][..., -1, :] = error.sum(axis=-2)
        if index:
            error = (error @ layers[index][..., :-1, :].swapaxes(-1, -2)) * slopes[index - 1]


def _shapes(inputs: int, classes: int, settings: EstimatorSettings) -> list[tuple[int, int]]:
    """A layer's last row is its bias."""
    sizes = [inputs, *[settings.hidden_units] * settings.hidden_layers, classes]
    return [(before + 1, after) for before, after in pairwise(sizes)]


def _layers(parameters: Floats, shapes: list[tuple[int, int]]) -> list[Floats]:
    parts = np.split(parameters, np.cumsum([rows * columns for rows, columns in shapes])[:-1], axis=-1)
    return [part.reshape(part.shape[:-1] + shape) for part, shape in zip(parts, shapes, strict=True)]


def _affine(values: Floats, layer: Floats) -> Floats:
    return values @ layer[..., :-1, :] + layer[..., -1:, :]


def _softmax(logits: Floats) -> Floats:
    odds = np.exp((logits - logits.max(axis=-1, keepdims=True)).clip(-40))
    return odds / odds.sum(axis=-1, keepdims=True)
