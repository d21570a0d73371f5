import numpy as np

from nutgraf.numeric.network import Network


def test_network_matches_matrix_products():
    random = np.random.default_rng(0)
    inputs, hidden, output = (random.normal(size=shape).astype(np.float32) for shape in ((5, 3), (4, 6), (7, 2)))
    expected = np.maximum(inputs @ hidden[:-1] + hidden[-1], 0) @ output[:-1] + output[-1]
    np.testing.assert_allclose(Network(hidden, output).predict_logits(inputs), expected, atol=1e-5)
