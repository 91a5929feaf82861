"""Similarities and anchors, from which `auto` and `anchor_tensor` work in linear time."""
