"""The inputs that cost a site the most, and what `neighbours` and `tenfold` need to run them."""
