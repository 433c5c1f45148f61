"""The compiled kernels, one step of the method to a file.

presort → grow → route → prune → curve; `experiments` joins them. `criteria` lists what the one
grower asks of a criterion, and `binary`, `few`, `classes`, `squares` and `counts` answer. Kernels
never allocate or recurse, and they release the GIL. Weights are whole numbers held in floats, so
their sums are exact in any order.
"""
