"""The maximum-likelihood shares of a batch of samples, with the frequencies held fixed.

Samples lie side by side in tiles of one width, and SNPs are summed in blocks of one length. BLAS thus sees
the same shapes whatever the batch, and a sample's shares come out the same to the last bit.
"""

import numpy as np

from tps_galaxy.ancestry.likelihood import BLOCK_CALLS, Workspace, pair_index, share_factors
from tps_galaxy.ancestry.newton import on_simplex, share_steps
from tps_galaxy.genotypes.arrays import Bools, Bytes, Floats, Ints
from tps_galaxy.genotypes.packing import ALL_MISSING
from tps_galaxy.work import chunks

TILE_SAMPLES = 32
_TILE_BYTES = TILE_SAMPLES // 4
_BLOCK_SNPS = 512
_TILES_AT_ONCE = BLOCK_CALLS // (TILE_SAMPLES * _BLOCK_SNPS)
_ROUGH_SNPS = 8192
# Newton's method doubles the correct digits, so the error left after a step this short is far smaller.
_LAST_STEP, _LAST_GAIN = 2e-3, 0.2
_ROUGH_LOOSENESS = 20
_FULL_STEPS, _MOST_STEPS = 30, 200


def best_shares(packed: Bytes, frequencies: Floats, *, heterozygous: Bools) -> Floats:
    """Shares (samples, K) for packed calls and `frequencies` (SNPs, K) that are already bounded.

    `heterozygous` says of each sample whether it has any such call.
    """
    snps, k = frequencies.shape
    shares = np.full((len(heterozygous), k), 1 / k)
    stride = snps // _ROUGH_SNPS
    if stride > 1:
        rough = _climb(packed[::stride], frequencies[::stride].copy(), shares, heterozygous, _ROUGH_LOOSENESS)
        shares = 0.99 * rough + 0.01 * shares
    return _climb(packed, frequencies, shares, heterozygous, 1)


def _climb(
    packed: Bytes, frequencies: Floats, start: Floats, heterozygous: Bools, looseness: float
) -> Floats:
    """Take Newton steps until each sample, judged alone, has converged."""
    shares, climbing = start.copy(), np.arange(len(start))
    for number in range(_MOST_STEPS):
        gradient, pairs = _derivatives(packed, frequencies, shares, heterozygous, climbing)
        steps = share_steps(shares[climbing], gradient, pairs)
        gain = np.maximum((gradient * steps).sum(axis=1), 0)
        if number >= _FULL_STEPS:
            # The log-likelihood is self-concordant, so this damping is sure to converge (Nesterov 2004).
            steps /= 1 + np.sqrt(gain)[:, None]
        shares[climbing] = on_simplex(shares[climbing] + steps)
        moving = (np.abs(steps).max(axis=1) > _LAST_STEP * looseness) | (gain > _LAST_GAIN * looseness)
        climbing = climbing[moving]
        if not len(climbing):
            break
    return shares


def _derivatives(
    packed: Bytes, frequencies: Floats, shares: Floats, heterozygous: Bools, wanted: Ints
) -> tuple[Floats, Floats]:
    """The gradient and the curvature in the shares of the wanted samples."""
    k = frequencies.shape[1]
    tiles, places = _tiled(packed, wanted)
    placed = np.full((len(tiles) * TILE_SAMPLES, k), 1 / k, dtype=np.float32)
    placed[places] = shares[wanted]
    tiled_shares = placed.reshape(len(tiles), TILE_SAMPLES, k).swapaxes(1, 2).copy()
    with_heterozygotes = np.isin(np.arange(len(tiles)), places[heterozygous[wanted]] // TILE_SAMPLES)
    groups = [(group, bool(with_heterozygotes[group].any())) for group in chunks(len(tiles), _TILES_AT_ONCE)]

    totals = np.zeros((len(tiles), k + pair_index(k).max() + 1, TILE_SAMPLES))
    workspace = Workspace()
    for stretch in chunks(len(frequencies), 8 * _BLOCK_SNPS):
        contrasts, products = share_factors(frequencies[stretch])
        for block in chunks(contrasts.shape[1], _BLOCK_SNPS):
            for group, both_alleles in groups:
                slope, curvature = workspace.derivatives(
                    tiles[group, stretch][:, block],
                    frequencies[stretch][block],
                    tiled_shares[group],
                    heterozygous=both_alleles,
                )
                totals[group, :k] += contrasts[:, block] @ slope
                totals[group, k:] += products[:, block] @ curvature
    totals = totals.swapaxes(1, 2).reshape(len(tiles) * TILE_SAMPLES, -1)[places]
    return totals[:, :k], totals[:, k:]


def _tiled(packed: Bytes, wanted: Ints) -> tuple[Bytes, Ints]:
    """The wanted samples' calls in shape (tiles, SNPs, bytes), and each sample's place among the tiles."""
    columns, column_of = np.unique(wanted // 4, return_inverse=True)
    count = -(-len(columns) // _TILE_BYTES)
    padded = np.full((len(packed), count * _TILE_BYTES), ALL_MISSING, dtype=np.uint8)
    padded[:, : len(columns)] = packed if len(columns) == packed.shape[1] else packed.take(columns, axis=1)
    words = padded.view(np.uint64).T.copy()
    return words.view(np.uint8).reshape(count, len(packed), _TILE_BYTES), 4 * column_of + wanted % 4
