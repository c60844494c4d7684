"""Which alleles of a genotype the reads support. A caller's prior can name an allele that no read shows."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from tps_galaxy.arrays import Bytes, Ints, Strings

# A genotype is a byte with one bit for each of a record's first alleles, and a last for no call.
MOST_ALLELES = 7
NO_CALL = 1 << MOST_ALLELES
# A field's support has such bits, and above them the number of alleles that the field is about.
_SILENT, _ALLELE, _NO_READS = 0, 256, -256


def _numbers(text: str) -> list[float]:
    try:
        return [abs(float(word)) for word in text.split(",", 40)]
    except ValueError:
        return []


@lru_cache(1 << 12)
def _by_allele_depths(text: str) -> int:
    depths = _numbers(text)
    bits = sum(1 << allele for allele, reads in enumerate(depths[:MOST_ALLELES]) if reads)
    return _NO_READS if len(depths) > 1 and not any(depths) else bits + _ALLELE * len(depths)


@lru_cache(1 << 17)
def _by_likelihoods(text: str) -> int:
    """The alleles of the likeliest genotypes, by PL or GL: in both, the best is nearest to zero."""
    costs = _numbers(text)
    if len(costs) > 1 and min(costs) == max(costs):
        return _NO_READS
    genotypes = {2: (1, 2), 3: (1, 3, 2)}.get(len(costs), ())
    best = [bits for bits, cost in zip(genotypes, costs, strict=False) if cost == min(costs)]
    return (best[0] | best[-1]) + 2 * _ALLELE if best else _SILENT


READ_FIELDS: dict[str, Callable[[str], int]] = {
    "PL": _by_likelihoods,
    "GL": _by_likelihoods,
    "AD": _by_allele_depths,
    "DP": lambda text: _NO_READS if text == "0" else _SILENT,
}


def supported(genotypes: Bytes, *, key: str, texts: Strings, index: Ints, alleles: Ints) -> Bytes:
    """The genotypes without the alleles that no read shows. If that leaves none, the reads' own alleles.

    `genotypes` has a row for each record, which lists `alleles`. Their VCF field `key` is `texts[index]`.
    """
    support = np.fromiter(map(READ_FIELDS[key], texts), np.int16)[index].reshape(genotypes.shape)
    bits, about = support.astype(np.uint8), support >> 8
    fitting = ((about == alleles[:, None]) | (about < 0)) & (genotypes < NO_CALL)
    return np.select([~fitting, genotypes & bits > 0, bits > 0], [genotypes, genotypes & bits, bits], NO_CALL)
