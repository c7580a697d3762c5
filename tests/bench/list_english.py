#!/usr/bin/env python3
"""Writes runtime/search/english_words.h: how common each English stem is, and which exist.

usage: list_english.py VOCAB WORDS > runtime/search/english_words.h

VOCAB is vocab.txt of google-bert/bert-base-uncased, whose words stand by falling frequency. WORDS
is Debian's /usr/share/dict/american-english. Needs xxhash, and a PyStemmer before version 3.
"""

import math
import sys
from collections import defaultdict
from pathlib import Path

import Stemmer
import xxhash

COMMON_SLOTS, FILTER_WORDS, LEVELS = 4096, 3072, 15
RARE = 8.1  # the surprise, in nats, from which all words count alike
FIRST_WORD = 1996  # of the vocabulary: single characters come before it

# The vocabulary comes from books and an encyclopaedia, but these are the commonest in a request.
CHATTER = """
    thanks ok okay alright hello hi hey yeah yep sorry don doesn didn isn ll ve re s t m d
    help assist assistance need like tell show give provide find get know look try suggest
    information specific interested additionally finally currently
"""

HEAD = f"""\
/*
 * English stems as hashes, written by tests/bench/list_english.py.
 *
 * Frequencies are from the order of BERT's vocabulary: Copyright 2018 The Google AI Language Team
 * Authors, under the Apache License, Version 2.0.
 *
 * Words are also from SCOWL: Copyright 2000-2011 by Kevin Atkinson. Permission to use, copy,
 * modify, distribute and sell these word lists, the associated scripts, the output created from
 * the scripts, and its documentation for any purpose is hereby granted without fee, provided that
 * the above copyright notice appears in all copies and that both that copyright notice and this
 * permission notice appear in supporting documentation. Kevin Atkinson makes no representations
 * about the suitability of this array for any purpose. It is provided "as is" without express or
 * implied warranty.
 */
#ifndef RUNTIME_SEARCH_ENGLISH_WORDS_H
#define RUNTIME_SEARCH_ENGLISH_WORDS_H

#include <stdint.h>

#define ENGLISH_LEVELS {LEVELS}

/* clang-format off */"""

STEMMER = Stemmer.Stemmer("english")


def term(word: str) -> int:
    return int(xxhash.xxh3_64_intdigest(STEMMER.stemWord(word).encode()))


def is_plain(word: str) -> bool:
    return word.isascii() and word.isalpha() and word.islower()


def surprises(vocabulary: list[str]) -> dict[int, float]:
    """By Zipf's law, summed over the words of each stem; the commonest first."""
    shares: dict[int, float] = defaultdict(float)
    for rank, word in enumerate(vocabulary):
        if is_plain(word):
            shares[term(word)] += 1 / (rank + 10)
    for word in CHATTER.split():
        shares[term(word)] += 1 / 20
    return {t: -math.log(shares[t]) for t in sorted(shares, key=lambda t: -shares[t])}


def common_table(levels: dict[int, int]) -> list[int]:
    slots = [0] * COMMON_SLOTS
    for stem, level in levels.items():
        at = (stem >> 32) * COMMON_SLOTS >> 32
        while slots[at]:
            at = (at + 1) % COMMON_SLOTS
        slots[at] = stem & 0xFFF0 | level
    return slots


def bloom_filter(stems: set[int]) -> list[int]:
    words = [0] * FILTER_WORDS
    for stem in stems:
        for shift in range(0, 24, 6):
            words[(stem >> 32) * FILTER_WORDS >> 32] |= 1 << (stem >> shift & 63)
    return words


def print_array(declaration: str, values: list[int], digits: int) -> None:
    print(f"static const {declaration}[{len(values)}] = {{")
    each = 100 // (digits + 3)
    for at in range(0, len(values), each):
        print("".join(f"0x{value:0{digits}x}," for value in values[at : at + each]))
    print("};")


def main() -> None:
    vocabulary, words = (Path(name).read_text().split("\n") for name in sys.argv[1:3])
    ranked = surprises(vocabulary[FIRST_WORD:])
    levels = {t: max(1, round(s / RARE * LEVELS)) for t, s in ranked.items()}
    common = {t: level for t, level in levels.items() if level < LEVELS}
    others = {term(w) for w in vocabulary + words if is_plain(w) and len(w) > 4} - common.keys()
    print(HEAD)
    print_array("uint16_t COMMON_STEMS", common_table(common), 4)
    print_array("uint64_t OTHER_STEMS", bloom_filter(others), 16)
    print("/* clang-format on */\n\n#endif")
    print(f"{len(common)} common stems, {len(others)} others", file=sys.stderr)


if __name__ == "__main__":
    main()
