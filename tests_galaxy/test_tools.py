"""planemo's linters, and the tests inside each wrapper."""

import shutil

import pytest
from galaxy.util.xml_macros import load

from local_galaxy.folders import CHECKOUT
from local_galaxy.stage import wrappers
from tests_galaxy.support import planemo, planemo_test

TOOLS = [*(path.name for path in wrappers(CHECKOUT / "tools")), "data_manager_tps.xml"]
# The one linter left out asks the public Tool Shed which versions it has.
STRICT = ("--fail_level", "warn", "--skip", "version_bumped")


def by_engine(wrapper):
    """The numbers of a wrapper's tests that run without ADMIXTURE, and of those that need it."""
    needs = [
        test.find(".//param[@name='engine'][@value='admixture']") is not None
        for test in load(str(CHECKOUT / "tools" / wrapper)).iterfind("tests/test")
    ]
    return [[number for number, need in enumerate(needs, 1) if need == wanted] for wanted in (False, True)]


def run_tests(galaxy, wrapper, numbers):
    options = [word for number in numbers for word in ("--test_index", number)]
    assert planemo_test(galaxy, wrapper, *options) == len(numbers) > 0


def test_lint(suite):
    assert planemo("lint", *STRICT, suite).count("Linting tool") == len(TOOLS)


def test_shed_lint(suite):
    assert "WARNING" not in planemo("shed_lint", "--tools", "--ensure_metadata", *STRICT, suite)


@pytest.mark.parametrize("wrapper", TOOLS)
def test_tool(galaxy, suite, wrapper):
    run_tests(galaxy, suite / wrapper, by_engine(wrapper)[0])


@pytest.mark.skipif(not shutil.which("admixture"), reason="ADMIXTURE is not on the PATH")
@pytest.mark.parametrize("wrapper", [wrapper for wrapper in TOOLS if by_engine(wrapper)[1]])
def test_tool_with_admixture(galaxy, suite, wrapper):
    run_tests(galaxy, suite / wrapper, by_engine(wrapper)[1])
