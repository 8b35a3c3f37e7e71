"""Continues a text with a decoder, and prints the words as they come. Needs tokenizers 1.0.

python complete.py model.onnx tokenizer.json "Once upon a time" --top-p 0.9 --stop "<|endoftext|>"
"""

import argparse

from tokenizers import Tokenizer

import lampo


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a decoder with past and present inputs")
    parser.add_argument("tokenizer", help="its tokenizer.json")
    parser.add_argument("prompt")
    parser.add_argument("--max-new-tokens", type=int, default=64)
    parser.add_argument("--top-p", type=float, help="sample, instead of taking the likeliest token")
    parser.add_argument("--seed", type=int)
    parser.add_argument("--stop", action="append", default=[], help="a token that ends the text")
    args = parser.parse_args()

    tokenizer = Tokenizer.from_file(args.tokenizer).compile()
    stop_tokens = []
    for text in args.stop:
        if (stop := tokenizer.token_to_id(text)) is None:
            parser.error(f"the tokenizer has no token {text!r}")
        stop_tokens.append(stop)
    prompt = tokenizer.encode(args.prompt).ids
    session = lampo.InferenceSession(args.model)

    # A token may be half a character, and its spacing may depend on the one before.
    stream = tokenizer.decode_stream(skip_special_tokens=True)
    print(stream.step(prompt) or "", end="")
    for token in lampo.generate(
        session,
        prompt,
        args.max_new_tokens,
        top_p=args.top_p,
        seed=args.seed,
        stop_tokens=stop_tokens,
    ):
        print(stream.step(token) or "", end="", flush=True)
    print()


if __name__ == "__main__":
    main()
