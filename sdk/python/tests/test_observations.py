"""Loads `export --observe` with the tools that people use."""

import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

TABLE = "tables/observations.parquet"


@pytest.fixture
def truth(lab):
    """Export a match in which peer 2 goes away, and give the picture and the memory of frame 200."""
    lab("run --players 3 --frames 260 --leave peer=2,at=1s --drop-after 200ms --out match")
    lab("export match --observe picture,wram:0-0x1fff --every 4 --peer 2 --out tables")
    lab("replay match --to 200 --screenshot a.png --dump wram=a.bin")
    return np.asarray(Image.open("a.png").convert("RGB")), Path("a.bin").read_bytes()[:0x2000]


def test_pandas(truth):
    table = pytest.importorskip("pandas").read_parquet(TABLE).set_index("frame")
    assert table.index.tolist() == list(range(4, 260, 4))
    assert np.array_equal(Image.open(io.BytesIO(table.picture[200]["bytes"])), truth[0])
    assert table.wram[200] == truth[1]
    assert table.seen_picture.notna()[[4, 200]].tolist() == [True, False]


def test_duckdb(truth):
    rows = pytest.importorskip("duckdb").sql(f"""
        SELECT picture.bytes, wram FROM '{TABLE}'
        JOIN 'tables/confirmed_inputs.parquet' USING (run_id, frame, input1, input2, input3)
        WHERE frame = 200 AND seen_picture IS NULL""")
    [(picture, wram)] = rows.fetchall()
    assert np.array_equal(Image.open(io.BytesIO(picture)), truth[0])
    assert wram == truth[1]


def test_datasets(truth, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    rows = pytest.importorskip("datasets").Dataset.from_parquet(TABLE, cache_dir="cache")
    row = rows[200 // 4 - 1]
    assert np.array_equal(row["picture"], truth[0])
    assert (row["frame"], row["wram"], row["seen_picture"]) == (200, truth[1], None)
    assert rows[0]["seen_picture"].mode == "RGB"
