"""The label-free search and the anchors behind `auto` and `anchor_tensor`."""
