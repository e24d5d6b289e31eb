"""The numbers behind curves and explanations, as functions of held-out predictions."""
