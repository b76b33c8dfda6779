"""Random molds end, conserve resin and air, and fill alike however they are written down or cut up.

Each seed is run twice: as drawn, and in every disguise at once on 1 to 5 ranks. WETOUT_SEEDS=100:300 runs
others. To find which disguise is to blame, name only some, as in WETOUT_WAYS=corners,place.
"""

import os

import numpy as np
import pytest
from disguises import WAYS, Disguise
from fill_audit import Fill
from random_molds import random_mold

SHORT, LONG = range(24), range(24, 96)
RANKS = (1, 1, 2, 1, 3, 1, 1, 4, 1, 1, 5)  # 11 is prime to the 24 kinds of mold


def seeds():
    if "WETOUT_SEEDS" in os.environ:
        return list(range(*map(int, os.environ["WETOUT_SEEDS"].split(":"))))
    return [*SHORT, *(pytest.param(seed, marks=pytest.mark.long) for seed in LONG)]


@pytest.fixture(scope="module", params=seeds())
def seed(request):
    return request.param


@pytest.fixture(scope="module")
def runs(seed, tmp_path_factory, program):
    """Of the mold as drawn and in disguise: the Disguise, the finished process and the results' folder."""
    mold = random_mold(seed)
    ways = os.environ.get("WETOUT_WAYS", " ".join(WAYS)).replace(",", " ").split()
    both = []
    for disguise, ranks in ((Disguise(mold), 1), (Disguise(mold, seed, ways), RANKS[seed % len(RANKS)])):
        case = disguise.write(tmp_path_factory.mktemp(f"seed{seed}-"))
        done = program("run", case, "--no-report", "--threads=1", ranks=ranks if ranks > 1 else None)
        both.append((disguise, done, case.with_suffix(".out")))
    return both


@pytest.fixture(scope="module")
def fills(runs):
    if any(done.returncode != 0 for _, done, _ in runs):
        pytest.skip("a run failed, which test_it_ends reports")
    return [Fill(disguise, folder) for disguise, _, folder in runs]


def test_it_ends(runs):
    for disguise, done, folder in runs:
        assert done.returncode == 0, done.stderr
        fill = Fill(disguise, folder)
        summary = fill.summary
        assert summary["run"]["steps"] < 600
        assert summary["status"] in ("filled", "dry-spots", "stalled")
        assert 0 < summary["filled_fraction"] <= 1
        if summary["status"] == "filled":
            assert summary["filled_fraction"] > 0.9985  # the tolerance for dry spots, and a step's slack
            assert np.all((fill.stored.arrival >= 0) & (fill.stored.arrival <= summary["fill_time"] * 1.0001))
        if fill.mold.process != "air" and "vent" not in fill.mold.case and len(fill.mold.case["gate"]) == 1:
            assert summary["status"] == "filled", "nothing can stop the resin"


def test_the_resin_that_went_in_is_in_the_pores_or_was_vented(fills):
    for fill in fills:
        mold, summary, resin = fill.mold, fill.summary, fill.summary["resin"]
        bend = mold.lift * mold.mesh.curvature  # plies on the outside of a bend are that much longer
        assert resin["injected"] - resin["vented"] == pytest.approx(
            summary["filled_fraction"] * mold.pores, rel=1e-3 + bend
        )
        assert resin["injected"] - resin["vented"] == pytest.approx(resin["in_mold"], rel=1e-4)
        gate = mold.case["gate"][0]
        if "pressure" not in gate:
            pumped = gate["flow_rate"].si * summary["end_time"]
            assert summary["gates"]["first"]["volume"] == pytest.approx(pumped, rel=1e-3)
        if mold.process == "air" and "vent" not in mold.case and len(mold.case["gate"]) == 1:
            gas = sum(spot["volume"] * spot["pressure"] for spot in summary["dry_spots"])
            assert gas == pytest.approx(mold.pores * mold.case["mold"]["air_pressure"].si, rel=0.03)


def test_the_frames_show_the_resin_that_is_counted(fills):
    for fill in fills:
        assert fill.shown_fractions[-1] == pytest.approx(fill.summary["filled_fraction"], abs=0.005)
        # Earlier frames of a coarse solid show too much: docs/method.md has the figures.
        if not fill.mold.mesh.is_solid:
            counted = np.interp(fill.stored.times, fill.history["time [s]"], fill.history["filled fraction"])
            assert fill.shown_fractions == pytest.approx(counted, abs=0.02)  # a step's resin


def test_the_ports_and_dry_spots_add_up_to_the_summary(fills):
    for fill in fills:
        summary, slack = fill.summary, 0.005 * fill.mold.pores
        for kind in ("gate", "vent"):
            for name, port in summary[f"{kind}s"].items():
                last = fill.history[f"{kind} {name} volume [m3]"][-1]
                assert last == pytest.approx(port["volume"], abs=slack)
        dry = sum(spot["volume"] for spot in summary["dry_spots"])
        assert dry == pytest.approx((1 - summary["filled_fraction"]) * fill.mold.pores, abs=slack)


def test_no_disguise_changes_the_fill(fills, seed):
    plain, disguised = (fill.summary for fill in fills)
    assert disguised["status"] == plain["status"]
    # A front counts as at rest within 0.1% of the pores, and each run may be that far off.
    assert disguised["filled_fraction"] == pytest.approx(plain["filled_fraction"], abs=2e-3)
    if plain["status"] != "filled":
        return
    mold = fills[0].mold
    has_well = any("at" in port for port in mold.case["gate"] + mold.case.get("vent", []))
    # As in the tests of ranks. A well's flow is integrated by a rule that starts from an element's corner.
    tolerance = 3e-3 if mold.process != "steady" else 1e-3 if has_well else 1e-4
    assert disguised["fill_time"] == pytest.approx(plain["fill_time"], rel=tolerance)
    assert np.array_equal(np.isnan(fills[0].arrival), np.isnan(fills[1].arrival))
    lag = (fills[1].arrival - fills[0].arrival) / plain["fill_time"]
    spread = np.sqrt(np.nanmean(lag**2))
    if seed == 76 and 0.01 <= spread < 0.02:
        pytest.xfail("not mended: under gravity, arrivals in this coarse solid follow the steps")
    assert spread < 0.01


# Molds that were once filled wrongly.


@pytest.fixture
def fill_seed(program, tmp_path):
    def fill(seed, *options, ways=()):
        disguise = Disguise(random_mold(seed), seed, ways)
        case = disguise.write(tmp_path / str(len(list(tmp_path.iterdir()))))
        done = program("run", case, "--no-report", "--threads=1", *options)
        assert done.returncode == 0, done.stderr
        return Fill(disguise, case.with_suffix(".out"))

    return fill


@pytest.mark.parametrize("ways", [(), WAYS])
@pytest.mark.parametrize(("number", "least"), [(137, 0.99), (203, 0.95), (233, 0.9)])
def test_a_gate_that_takes_resin_back_draws_the_air_out(fill_seed, number, least, ways):
    assert fill_seed(number, ways=ways).summary["filled_fraction"] > least


@pytest.mark.parametrize(("number", "ways"), [(263, ()), (263, WAYS), (230, WAYS)])
def test_a_large_pocket_is_flushed_until_two_pore_volumes_gain_nothing(fill_seed, number, ways):
    fill = fill_seed(number, ways=ways)
    fractions, volumes = fill.history["filled fraction"], fill.history["gate second volume [m3]"]
    last_gain = np.argmax(fractions > fractions.max() - 0.002)
    if fractions[-1] < 0.97:
        assert 1.9 < (volumes[last_gain] - volumes[-1]) / fill.mold.pores < 3  # the last step is long


@pytest.mark.parametrize(
    "number", [104, *(pytest.param(n, marks=pytest.mark.long) for n in (107, 230, 263, 287))]
)
def test_a_flush_starts_from_one_standstill_whatever_the_disguise_and_the_steps(fill_seed, number):
    fills = fill_seed(number), fill_seed(number, ways=WAYS), fill_seed(number, "--set=run.steps=100")
    fractions = [fill.summary["flush"]["trapped"] for fill in fills]
    assert np.ptp(fractions) < 0.004
    case = fills[0].mold.case
    if "vent" not in case:  # all the air is still there, at a pressure between the gates'
        low, high = sorted(gate["pressure"].si for gate in case["gate"])
        assert low < case["mold"]["air_pressure"].si / fractions[0] < high


@pytest.mark.parametrize("number", [23, 35])
def test_resin_that_only_passes_pockets_on_its_way_in_is_no_flush(fill_seed, number):
    assert fill_seed(number, ways=WAYS).summary["flush"] is None


@pytest.mark.parametrize("number", [94, 382])
def test_gravity_in_a_coarse_solid_does_not_follow_the_steps(fill_seed, number):
    usual, finer = (fill_seed(number, "--set", f"run.steps={steps}").summary for steps in (50, 200))
    assert usual["fill_time"] == pytest.approx(finer["fill_time"], rel=0.01)


def test_what_negative_edges_drew_from_a_pocket_is_shown_dry(fill_seed):
    fill = fill_seed(35, ways=WAYS)
    fraction = fill.summary["filled_fraction"]
    assert fill.shown_fractions[-1] == pytest.approx(fraction, abs=0.005)
    dry = sum(spot["volume"] for spot in fill.summary["dry_spots"])
    assert dry / fill.mold.pores == pytest.approx(1 - fraction, abs=0.005)


def test_a_vent_beside_negative_edges_passes_what_the_gate_gives(fill_seed):
    history = fill_seed(107).history
    assert history["vent vent flow [m3/s]"][-1] == pytest.approx(
        history["gate first flow [m3/s]"][-1], rel=0.03
    )
