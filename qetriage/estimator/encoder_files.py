"""What a prepared encoder's folder holds."""

GRAPH_FILE = "graph.onnx"
TOKENIZER_FILE = "tokenizer.json"
VOCABULARY_FILE = "vocabulary.txt"
EMBEDDINGS_FILE = "embeddings.npy"
SCALES_FILE = "scales.npy"
WINDOW_TOKENS = 254
