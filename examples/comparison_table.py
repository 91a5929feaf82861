"""A comparison table in Markdown, CSV and LaTeX, written to the folder digits_table."""

import mvsc_toolbox as mv

if __name__ == "__main__":
    methods = [
        {"method": "spc", "views": "best"},
        "gmc",
        "tmscdse",
        {"method": "lt_msc", "gamma": [0.3, 1, 3]},
    ]
    print(mv.benchmark(mv.load_digit_views(150), methods, repeats=5, out="digits_table"))
