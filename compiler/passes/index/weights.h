/* The numbers that shape the index. They are the same for every library. */
#ifndef COMPILER_PASSES_INDEX_WEIGHTS_H
#define COMPILER_PASSES_INDEX_WEIGHTS_H

/* BM25F. Summed field weights want a far later saturation than the textbook's 1.2. */
#define NAME_WEIGHT 2.0F /* a search also asks how much of the name the task holds */
#define DESCRIPTION_WEIGHT 12.0F
#define TRIGGER_WEIGHT 5.0F
#define EXAMPLE_WEIGHT 4.0F
#define HEADING_WEIGHT 1.0F
#define BODY_WEIGHT 1.0F
#define PURPOSE_WEIGHT 4.5F /* more, for the body's opening and its "When to use" */
#define REFERENCE_WEIGHT 0.15F
#define EXCLUSION_WEIGHT 0.001F /* only so that the dictionary knows the word */
#define FRAGMENT_WEIGHT 0.2F    /* of a part or a compound, beside a word */
#define SATURATION 7.0F
#define LENGTH_NORMALISATION 0.88F

#define OPENING_SIZE 500 /* bytes */

/* A word's rarity is reckoned as if so many more skills lacked it, or none of a few would be rare.
 */
#define UNSEEN_SKILLS 4.0F

#define PHRASE_BITS 9 /* of filter, for each different pair of words in a SKILL.md */
#define PHRASE_GAP 1  /* bytes; in a body, more between two words is mostly markup or code */

#define ROW_TERMS 128 /* of each skill, that vectors and neighbours are learned from */
#define MAX_RANK 128  /* of learned vectors */
#define SKILLS_PER_DIMENSION 4
#define POWER_ITERATIONS 3

/* A term gets a vector if it is in the rows of one skill in this many, within these bounds. */
#define VECTOR_SHARE 128
#define LEAST_VECTOR_FLOOR 3
#define MOST_VECTOR_FLOOR 20

/* In a pretrained vector, beside the description. */
#define EMBEDDED_NAME_WEIGHT 0.5F
#define EMBEDDED_BODY_WEIGHT 1.5F
#define CENTRING_PRIOR 50

#define NEIGHBOURS 3
#define NEIGHBOUR_FLOOR 0.15F /* the least cosine of a similar-to edge */

/* Among a few skills every word is rare, and one that two share by chance counts for too much. */
#define FEW_SKILLS 16
#define FEW_NEIGHBOUR_FLOOR 0.4F

#define ENTRY_ATOM_TERMS 13 /* of each atom of a SKILL.md */
#define OTHER_ATOM_TERMS 9

#endif
