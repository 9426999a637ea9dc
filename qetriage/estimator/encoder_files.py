"""What an encoder's folder holds, as it is published and as we prepare it."""

WEIGHTS_FILE = "model.safetensors"
CONFIG_FILE = "config.json"
GRAPH_FILE = "graph.onnx"
TOKENIZER_FILE = "tokenizer.json"
VOCABULARY_FILE = "vocabulary.txt"
EMBEDDINGS_FILE = "embeddings.npy"
SCALES_FILE = "scales.npy"
WINDOW_TOKENS = 254
