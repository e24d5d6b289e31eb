"""The learners, one module each, and Weka's names for them."""
