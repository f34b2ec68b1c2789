"""The networks that the tree-BiGRU's paper compares itself with."""
