"""The Beta distribution, step for step after two texts.

- Gabriel J. Odom, *A Primer on Statistical Distributions*, chapter 8 (28 July 2025).
- DeGroot and Schervish, *Probability and Statistics*, 4th edition, section 5.8. The names of its
  derivations begin with `ds-`.
"""
