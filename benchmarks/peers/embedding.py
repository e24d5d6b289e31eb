"""Embed the first column of a CSV file with sentence-transformers: embedding.py FILE."""

import sys

import pandas as pd
from sentence_transformers import SentenceTransformer

texts = pd.read_csv(sys.argv[1]).iloc[:, 0].tolist()
model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
print(model.encode(texts).shape)
