"""Times the two PyTorch models on one thread. Runs in an environment of its own, and reads pairs on stdin."""

import json
import sys
import time
from collections.abc import Callable

import torch
from sentence_transformers import SentenceTransformer
from transformers import AutoTokenizer, XLMRobertaConfig, XLMRobertaModel

BATCH = 16
LARGE = {"hidden_size": 1024, "num_hidden_layers": 24, "num_attention_heads": 16, "intermediate_size": 4096}
Pairs = list[list[str]]


def labse() -> Callable[[Pairs], object]:
    model = SentenceTransformer("sentence-transformers/LaBSE", device="cpu")
    return lambda pairs: model.encode([text for pair in pairs for text in pair])


def cometkiwi_shape() -> Callable[[Pairs], object]:
    """XLM-R large over the joined pair, with batches sorted by length as COMET sorts them."""
    # This small model has XLM-R's vocabulary.
    tokenizer = AutoTokenizer.from_pretrained("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")
    model = XLMRobertaModel(XLMRobertaConfig(vocab_size=len(tokenizer), max_position_embeddings=514, **LARGE))
    model.eval()

    def score(pairs: Pairs) -> None:
        ordered = sorted(pairs, key=lambda pair: len(tokenizer(*pair).input_ids))
        for start in range(0, len(ordered), BATCH):
            sources, targets = map(list, zip(*ordered[start : start + BATCH], strict=True))
            inputs = tokenizer(targets, sources, padding=True, return_tensors="pt")
            model(inputs.input_ids, inputs.attention_mask)

    return score


def main() -> None:
    pairs, seconds = json.load(sys.stdin), {}
    torch.set_num_threads(1)
    for name, load in (("LaBSE in sentence-transformers", labse), ("CometKiwi's shape", cometkiwi_shape)):
        score = load()
        with torch.inference_mode():
            score(pairs[:2])
            started = time.process_time()
            score(pairs)
        seconds[name] = time.process_time() - started
    print(json.dumps(seconds))


if __name__ == "__main__":
    main()
