"""TSPLIB and CSV files: the right distances, or an error that names the cause."""

import numpy as np
import pytest

from labkit import tsp

HEAD = "NAME : three\nTYPE : TSP\nCOMMENT : a: b\nDIMENSION : 3\nEDGE_WEIGHT_TYPE : EUC_2D\n"
THREE = HEAD + "NODE_COORD_SECTION\n1 0 0\n2 1.5 2\n3 1.0e+01 20.4\nEOF\n"
TABLE = [[0, 1, 2, 3], [1, 0, 4, 5], [2, 4, 0, 6], [3, 5, 6, 0]]


@pytest.fixture
def read(tmp_path):
    def reader(text):
        (path := tmp_path / "towns.txt").write_bytes(text.encode())
        return tsp.read(path)

    return reader


def explicit(form, weights):
    head = f"DIMENSION: 4\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: {form}\n"
    return f"{head}EDGE_WEIGHT_SECTION\n{weights}\n"


@pytest.mark.parametrize(
    ("kind", "from_first"),
    [
        ("EUC_2D", [0, 3, 23]),  # 2.5 goes up
        ("CEIL_2D", [0, 3, 23]),
        ("ATT", [0, 1, 8]),
        ("MAN_2D", [0, 4, 30]),
        ("MAX_2D", [0, 2, 20]),
    ],
)
def test_tsplib_is_measured_as_it_says(read, kind, from_first):
    assert read(THREE.replace("EUC_2D", kind)).distances[0].tolist() == from_first


def test_places_on_the_globe(read):
    geo = HEAD.replace("EUC_2D", "GEO") + "NODE_COORD_SECTION\n1 0 0\n2 0 0.30\n3 -1.30 0\n"
    assert read(geo).distances[0].tolist() == [0, 56, 167]  # a degree is 111.3 km, and .30 is half
    towns = read("Longitude,Latitude\n0,60\n180,60\n")  # over the pole
    assert towns.distances[0, 1] == pytest.approx(60 * 111.195, abs=0.1)


@pytest.mark.parametrize(
    ("forms", "weights"),
    [
        ("FULL_MATRIX", "9999 1 2 3 1 9999 4 5\n2 4 9999 6 3 5 6 9999"),
        ("UPPER_ROW LOWER_COL", "1 2 3 4\n5 6"),
        ("LOWER_ROW UPPER_COL", "1 2 4 3 5 6"),
        ("UPPER_DIAG_ROW LOWER_DIAG_COL", "0 1 2 3 0 4 5 0 6 0"),
        ("LOWER_DIAG_ROW UPPER_DIAG_COL", "0 1 0 2 4 0 3 5 6 0"),
    ],
)
def test_every_form_of_table(read, forms, weights):
    for form in forms.split():
        assert read(explicit(form, weights)).distances.tolist() == TABLE


@pytest.mark.parametrize(
    "text",
    [
        THREE.lower(),
        "\ufeff" + THREE.replace("\n", " \r\n\r\n").replace(" : ", ":"),
        THREE.replace("EOF\n", "").replace("TSP\n", "TSP (by hand)\n").replace(" ", "\t"),
        THREE.replace("1 0 0\n2 1.5 2", "2 1.5 2\n001 0 0"),
    ],
)
def test_tsplib_as_it_is_found(read, text):
    assert np.array_equal(read(text).distances, read(THREE).distances)


@pytest.mark.parametrize(
    "text",
    [
        "name,x,y\nA,1.5,-2\nB,3,4000\n",
        "\ufeffMy towns;;\r\n\r\nY (km);Town;X (km)\r\n−2;A;1,5\r\n;;\r\n4\u00a0000;B;3\r\n",
        'sep=,\nid,City,x_coord,y_coord,people\n7,A,"1,5",-2\n9,B,3,4e3,12\n',
        "A\t1.5\t-2\nB\t3\t4000",
        "2\n  1.5  -2\n  3  4000\n",
        "# x y\n1.5 -2\n# the far one, in the north\n3 4000\n",
        ",x,y\n0,1.5,-2\n1,3,4000\n",
        "1 1.5 -2\n2 3 4000\n",
    ],
)
def test_csv_as_it_is_saved(read, text):
    towns = read(text)
    assert (towns.points.tolist(), towns.metric) == ([[1.5, -2], [3, 4000]], "plane")
    assert towns.names == ["A", "B"] or "A" not in text


@pytest.mark.parametrize(
    "text",
    [
        "lat;lon\n50,450;30,523\n",
        "lat\tlon\n50.450\t30.523\n",
        "# lat lon\n50.45,30.523\n",
        "# lon,lat\n30.523 50.45\n",
        "name,Latitude (°N),Longitude (°E)\n#N/A,50.45,30.523\n",
        "#,lat,lon\n1,50.45,30.523\n",
    ],
)
def test_degrees_as_they_are_saved(read, text):
    towns = read(text)
    assert (towns.points.tolist(), towns.metric) == ([[50.45, 30.523]], "earth")


@pytest.mark.parametrize("line", ["1,250.5;4,000", "1.250,5;4.000", "1 250,5;4 000"])
def test_marks_for_thousands(read, line):
    towns = read(f"name;x;y\n№ 1;{line}")
    assert (towns.names, towns.points.tolist()) == (["№ 1"], [[1250.5, 4000]])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (THREE.replace(": TSP", ": ATSP"), "TYPE: ATSP is not supported"),
        (THREE.replace("EUC_2D", "EUC_3D"), "EUC_3D is not supported"),
        (THREE.replace("EDGE_WEIGHT_TYPE : EUC_2D", ""), "EDGE_WEIGHT_TYPE is missing"),
        (THREE.replace(": 3", ": 4"), "DIMENSION is 4, but NODE_COORD_SECTION has 3"),
        (THREE.replace(": 3", ": 85900"), "1 to 5,000"),
        (THREE.replace("2 1.5", "1 1.5"), "Line 8 gives town 1 for the second time"),
        (THREE.replace("1.5", "1,5"), "Line 8 has '1,5'"),
        (THREE.replace("1.5 2", "1.5"), "Line 8 must have three numbers"),
        (THREE.replace("EOF", "FIXED_EDGES_SECTION\n1 2\n-1"), "FIXED_EDGES_SECTION is not"),
        (THREE.replace("NODE_COORD_SECTION\n", ""), "Line 6 has numbers outside"),
        (explicit("UPPER_ROW", "1 2 3 4 5"), "is 6 numbers, but"),
        (explicit("UPPER_DIAG_ROW", "0 1 0 2 4 0 3 5 6 0"), "far from themselves"),
        ("", "Found no towns"),
        ("x,y\n1,2\n3,O4\n", "Line 3 has 'O4'"),
        ("x,y\n1,5,2,5\n", "Line 2 has 4 cell"),
        ("1O,2\n3,4\n", "not clear which columns of line 1"),
        ("5,1,2\n3,4,8\n", "not clear which columns"),
        ("Місто;Широта;Довгота\nКиїв;50,45;30,52\n", "Head the columns"),
        ("x,y,z\n1,2,3\n", "more than two columns"),
        ('x,y\n"1,234",5\n', "decimals or for thousands"),
        ("x;y\n1.234;5\n", "decimals or for thousands"),
        ("1.250\t980\n3\t4\n", "decimals or for thousands"),
        ("1.250 980\n3 4\n", "decimals or for thousands"),
        ("x;y\n1.250;2.300\n", "decimals or for thousands"),
        ("x,y\n1,2\n#N/A,#N/A\n", "Line 3 has '#N/A'"),
        ("Latitude,N/S,Longitude,E/W\n40.4,N,3.7,W\n", "'N/S' changes what"),
        ("lat,,lon,,name\n40.4,North,3.7,West,A\n", "minus sign for south"),
        ("Latitude,Longitude (°W)\n40.4,3.7\n", "minus sign for south"),
        ("lat,min,lon,min\n40,25,3,42\n", "'min' changes what"),
        ("Latitudes and longitudes\n40.4,3.7\n", "speaks of 'Latitudes'"),
        ("0,1\n5.5,3.5\n", "headings 0 and 1"),
        ("name,x,y\nA,1,2\nTotal,1,2\n", "Line 3 looks like a total"),
    ],
)
def test_the_cause_is_named(read, text, cause):
    with pytest.raises(ValueError, match=rf"towns\.txt: .*{cause}"):
        read(text)
