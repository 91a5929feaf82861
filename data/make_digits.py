"""Write digits.mat, the example file: ``python data/make_digits.py``."""

from pathlib import Path

from mvsc_toolbox.io.digits import load_digit_views
from mvsc_toolbox.io.export import save_dataset

if __name__ == "__main__":
    save_dataset(load_digit_views(300), Path(__file__).with_name("digits.mat"))
