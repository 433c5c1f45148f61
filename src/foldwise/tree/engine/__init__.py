"""The compiled kernels, one step of the method to a file.

presort → grow (cuts, binary, subsets) → route → prune → curve; `experiments` joins them.
Kernels never allocate or recurse, and they release the GIL. Weights are whole numbers held in
floats, so every sum is exact whatever its order.
"""
