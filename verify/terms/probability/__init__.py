"""What the notation of probability says, for the kernel and the numerics alike.

`nodes` lists the terms. `densities` tells the densities among an author's functions. `model` holds
what a claim and its facts say of their laws. `lowering` writes every probability, moment and
information measure as totals of joint `masses`.
"""
