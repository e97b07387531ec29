"""Generated kernels with fakes, of which running both tells whether they agree."""
