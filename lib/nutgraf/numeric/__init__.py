"""numba decorators, ragged arrays, Arrow conversion and versioned `.npz` files."""
