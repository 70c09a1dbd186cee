"""Gaps in time stamps."""

import numpy as np
import pytest

import rescap


def test_lost_rows_split_a_recording() -> None:
    times = np.r_[0:60, 63:100]
    assert rescap.split_times(times) == ((60, 37), 1, 3, 1, 1.5, False)
    assert rescap.split_times(times, [7, 90], longest_step=5).lengths == (7, 90)
    with pytest.raises(rescap.Error, match="sort the rows"):
        rescap.split_times(times[::-1])
