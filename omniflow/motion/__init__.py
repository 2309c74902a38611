"""Human motion: BVH files, the CMU catalogue, built-in actions and retargeting."""
