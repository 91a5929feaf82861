"""Write equations as MathML, which browsers show without a script from the network."""

import re

from docutils import nodes
from docutils.utils.math.latex2mathml import tex2mathml


def setup(app):
    """Add the renderer "mathml"."""
    app.add_html_math_renderer("mathml", (_write, None), (_write, None))
    return {"parallel_read_safe": True}


def _write(translator, node):
    is_block = isinstance(node, nodes.math_block)
    markup = tex2mathml(node.astext().strip(), as_block=is_block)
    # As operators, bars would stretch to the height of the whole equation, and get wide spaces.
    markup = re.sub(r"<mo[^>]*>([‖|/])</mo>", r"<mi>\1</mi>", markup)
    translator.body.append(f'<div class="math">{markup}</div>' if is_block else markup)
    raise nodes.SkipNode
